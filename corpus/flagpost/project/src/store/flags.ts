import { mergePatch } from '../lib/merge-patch'
import { Refusal, type Flag, type FlagState, type JsonObject, type Rule } from '../model'
import { isDuplicate, openCollection } from './collection'
import type { History } from './history'

const FLAGS_PER_TEAM = 500
const VALUES_SIZE = 8 * 1024

// Values are kept as text because document field names cannot hold dots or dollars.
type FlagDocument = Omit<Flag, 'values'> & { _id: string; teamId: string; values: string }

const idOf = (teamId: string, key: string) => `${teamId}/${key}`

function toFlag({ key, description, enabled, rollout, rules, values }: FlagDocument): Flag {
  return { key, description, enabled, rollout, rules, values: JSON.parse(values) }
}

export class Flags {
  #docs
  #history

  constructor(dataDir: string, history: History) {
    this.#docs = openCollection<FlagDocument>(dataDir, 'flags')
    this.#docs.ensureIndex({ fieldName: 'teamId' })
    this.#history = history
  }

  async all(teamId: string) {
    const docs = await this.#docs.findAsync({ teamId }).sort({ key: 1 })
    return docs.map(toFlag)
  }

  async search(teamId: string, words: string) {
    const literal = words.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
    const pattern = new RegExp(literal, 'i')
    const flags = await this.all(teamId)
    return flags.filter((flag) => pattern.test(flag.key) || pattern.test(flag.description))
  }

  async get(teamId: string, key: string) {
    const doc = await this.#docs.findOneAsync({ _id: idOf(teamId, key) })
    if (!doc) throw new Refusal(404, 'no such flag')
    return toFlag(doc)
  }

  async create(teamId: string, key: string, description: string) {
    if ((await this.#docs.countAsync({ teamId })) >= FLAGS_PER_TEAM) {
      throw new Refusal(409, `a team can have ${FLAGS_PER_TEAM} flags`)
    }
    const doc = {
      _id: idOf(teamId, key),
      teamId,
      key,
      description,
      enabled: false,
      rollout: 100,
      rules: [],
      values: '{}',
    }
    try {
      await this.#docs.insertAsync(doc)
    } catch (error) {
      throw isDuplicate(error) ? new Refusal(409, 'that key is in use') : error
    }
    await this.#history.record(teamId, key, 'created')
    return toFlag(doc)
  }

  async setState(teamId: string, key: string, { enabled, rollout }: FlagState) {
    return this.#change(teamId, key, { enabled, rollout }, enabled ? `on for ${rollout}%` : 'off')
  }

  async setRules(teamId: string, key: string, rules: Rule[]) {
    return this.#change(teamId, key, { rules }, 'rules replaced')
  }

  async patchValues(teamId: string, key: string, patch: JsonObject) {
    const flag = await this.get(teamId, key)
    const values = JSON.stringify(mergePatch(flag.values, patch))
    if (values.length > VALUES_SIZE) throw new Refusal(413, 'the values are too large')
    return this.#change(teamId, key, { values }, 'values changed')
  }

  async remove(teamId: string, key: string) {
    const removed = await this.#docs.removeAsync({ _id: idOf(teamId, key) }, {})
    if (!removed) throw new Refusal(404, 'no such flag')
    await this.#history.record(teamId, key, 'deleted')
  }

  async #change(teamId: string, key: string, fields: Partial<FlagDocument>, summary: string) {
    await this.#docs.updateAsync({ _id: idOf(teamId, key) }, { $set: fields })
    const flag = await this.get(teamId, key)
    await this.#history.record(teamId, key, summary)
    return flag
  }
}
