import { openCollection } from './collection'

const RETENTION_SECONDS = 90 * 24 * 60 * 60

export interface Change {
  flag: string
  summary: string
  at: Date
}

export class History {
  #docs

  constructor(dataDir: string) {
    this.#docs = openCollection<Change & { teamId: string }>(dataDir, 'history')
    this.#docs.ensureIndex({ fieldName: 'teamId' })
    this.#docs.ensureIndex({ fieldName: 'at', expireAfterSeconds: RETENTION_SECONDS })
  }

  async record(teamId: string, flag: string, summary: string) {
    await this.#docs.insertAsync({ teamId, flag, summary, at: new Date() })
  }

  async recent(teamId: string): Promise<Change[]> {
    const docs = await this.#docs.findAsync({ teamId }).sort({ at: -1 }).limit(50)
    return docs.map(({ flag, summary, at }) => ({ flag, summary, at }))
  }
}
