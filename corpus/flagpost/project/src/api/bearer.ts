import type { FastifyRequest } from 'fastify'
import { Refusal } from '../model'
import type { KeyKind } from '../store/teams'

export function requireKey(kind: KeyKind) {
  return async (request: FastifyRequest) => {
    const [scheme, key] = (request.headers.authorization ?? '').split(' ')
    const team = scheme === 'Bearer' && key ? await request.server.teams.byKey(kind, key) : null
    if (!team) throw new Refusal(401, `this route needs the ${kind} key`)
    request.teamId = team._id
  }
}
