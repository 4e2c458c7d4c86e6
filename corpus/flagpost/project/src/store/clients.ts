import type { ClientTag } from '../lib/client-tag'
import { openCollection } from './collection'

const CLIENTS_PER_TEAM = 100

/** Which SDK versions a team still has in the field. */
export class Clients {
  #docs

  constructor(dataDir: string) {
    this.#docs = openCollection<ClientTag & { teamId: string; calls: number }>(dataDir, 'clients')
    this.#docs.ensureIndex({ fieldName: 'teamId' })
  }

  async note(teamId: string, { sdk, version }: ClientTag) {
    const upsert = (await this.#docs.countAsync({ teamId })) < CLIENTS_PER_TEAM
    await this.#docs.updateAsync({ teamId, sdk, version }, { $inc: { calls: 1 } }, { upsert })
  }

  async seen(teamId: string) {
    const docs = await this.#docs.findAsync({ teamId }).sort({ calls: -1 })
    return docs.map(({ sdk, version, calls }) => ({ sdk, version, calls }))
  }
}
