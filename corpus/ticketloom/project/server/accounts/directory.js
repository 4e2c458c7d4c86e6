import { randomUUID } from 'node:crypto'
import bcrypt from 'bcryptjs'

import { problem } from '../plugins/problems.js'

const ROUNDS = 11

// Compared against for unknown addresses, so that every sign-in takes as long.
const placeholderHash = bcrypt.hashSync(randomUUID(), ROUNDS)

export function createDirectory(users) {
  async function enrol({ email, name, password }, role) {
    const passwordHash = await bcrypt.hash(password, ROUNDS)
    try {
      return await users.add({ email: email.toLowerCase(), name, role, passwordHash, company: '', phone: '' })
    } catch (error) {
      if (error.errorType === 'uniqueViolated') throw problem(409, 'That address cannot be registered.')
      throw error
    }
  }

  async function findByEmail(email) {
    return users.findOneAsync({ email: email.toLowerCase() })
  }

  async function check({ email, password }) {
    const account = await findByEmail(email)
    const matches = await bcrypt.compare(password, account?.passwordHash ?? placeholderHash)
    if (!account || !matches) throw problem(401, 'Wrong email or password.')
    return account
  }

  async function amend(account, changes) {
    const amended = { ...account, ...changes }
    await users.updateAsync({ _id: account._id }, amended)
    return amended
  }

  return { enrol, findByEmail, check, amend }
}
