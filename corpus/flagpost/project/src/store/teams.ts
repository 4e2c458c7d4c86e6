import { createHash, randomBytes, randomUUID } from 'node:crypto'
import { compare, hash } from 'bcryptjs'
import { Refusal, type Credentials } from '../model'
import { isDuplicate, openCollection } from './collection'

export type KeyKind = 'manage' | 'sdk'

interface TeamDocument {
  _id: string
  name: string
  passwordHash: string
  keys: Record<KeyKind, string>
  /** Goes up at each sign-out, which ends the team's earlier console sessions. */
  epoch: number
}

const fingerprint = (key: string) => createHash('sha256').update(key).digest('hex')

function mintKeys() {
  const manage = `fpm_${randomBytes(24).toString('base64url')}`
  const sdk = `fps_${randomBytes(24).toString('base64url')}`
  return { shown: { manage, sdk }, kept: { manage: fingerprint(manage), sdk: fingerprint(sdk) } }
}

export class Teams {
  #docs

  constructor(dataDir: string) {
    this.#docs = openCollection<TeamDocument>(dataDir, 'teams')
    this.#docs.ensureIndex({ fieldName: 'name', unique: true })
  }

  async create({ name, password }: Credentials) {
    const keys = mintKeys()
    const passwordHash = await hash(password, 10)
    try {
      await this.#docs.insertAsync({ _id: randomUUID(), name, passwordHash, keys: keys.kept, epoch: 0 })
    } catch (error) {
      throw isDuplicate(error) ? new Refusal(409, 'that name is taken') : error
    }
    return keys.shown
  }

  async rotateKeys(teamId: string) {
    const keys = mintKeys()
    await this.#docs.updateAsync({ _id: teamId }, { $set: { keys: keys.kept } })
    return keys.shown
  }

  async byCredentials({ name, password }: Credentials) {
    const team = await this.#docs.findOneAsync({ name })
    return team && (await compare(password, team.passwordHash)) ? team : null
  }

  async byKey(kind: KeyKind, key: string): Promise<TeamDocument | null> {
    return this.#docs.findOneAsync({ [`keys.${kind}`]: fingerprint(key) })
  }

  async bySession(teamId: string, epoch: number): Promise<TeamDocument | null> {
    return this.#docs.findOneAsync({ _id: teamId, epoch })
  }

  async endSessions(teamId: string) {
    await this.#docs.updateAsync({ _id: teamId }, { $inc: { epoch: 1 } })
  }
}
