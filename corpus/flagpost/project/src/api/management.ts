import type { FastifyInstance, FastifyRequest } from 'fastify'
import { isObject } from '../lib/merge-patch'
import { packSnapshot, unpackSnapshot } from '../lib/snapshot'
import { Refusal, type FlagState, type Json, type Rule } from '../model'
import { requireKey } from './bearer'
import * as schemas from './schemas'

type OnFlag<Body = unknown> = { Params: { key: string }; Body: Body }
type Listing = { Querystring: { search: string } }
type Creation = { Body: { key: string; description: string } }
type Retargeting = OnFlag<{ rules: Rule[] }>
type Restoration = { Body: { snapshot: string } }

async function parseMergePatch(_request: FastifyRequest, body: string) {
  try {
    return JSON.parse(body)
  } catch {
    throw new Refusal(400, 'the patch is not JSON')
  }
}

export async function managementApi(app: FastifyInstance) {
  app.addHook('onRequest', requireKey('manage'))

  app.get<Listing>('/flags', { schema: { querystring: schemas.search } }, async (request) => {
    return { flags: await app.flags.search(request.teamId, request.query.search) }
  })

  app.post<Creation>('/flags', { schema: { body: schemas.newFlag } }, async (request, reply) => {
    const { key, description } = request.body
    return reply.code(201).send(await app.flags.create(request.teamId, key, description))
  })

  app.get<OnFlag>('/flags/:key', async (request) => {
    return app.flags.get(request.teamId, request.params.key)
  })

  app.delete<OnFlag>('/flags/:key', async (request, reply) => {
    await app.flags.remove(request.teamId, request.params.key)
    return reply.code(204).send()
  })

  app.put<OnFlag<FlagState>>('/flags/:key/state', { schema: { body: schemas.state } }, async (request) => {
    return app.flags.setState(request.teamId, request.params.key, request.body)
  })

  app.put<Retargeting>('/flags/:key/rules', { schema: { body: schemas.rules } }, async (request) => {
    const { rules } = request.body
    return app.flags.setRules(request.teamId, request.params.key, rules)
  })

  // Only this route speaks the merge patch media type.
  app.register(async (scope) => {
    scope.addContentTypeParser('application/merge-patch+json', { parseAs: 'string' }, parseMergePatch)

    scope.patch<OnFlag<Json>>('/flags/:key/values', async (request) => {
      const patch = request.body
      if (!isObject(patch)) throw new Refusal(400, 'the patch must be an object')
      return app.flags.patchValues(request.teamId, request.params.key, patch)
    })
  })

  app.get('/snapshot', async (request) => {
    return { snapshot: packSnapshot(await app.flags.all(request.teamId)) }
  })

  // Flags made since the snapshot are left alone, and deleted ones stay deleted.
  app.post<Restoration>('/snapshot/restore', { schema: { body: schemas.restore } }, async (request) => {
    const states = unpackSnapshot(request.body.snapshot)
    const restored = []
    for (const flag of await app.flags.all(request.teamId)) {
      const state = states.get(flag.key)
      if (!state || (state.enabled === flag.enabled && state.rollout === flag.rollout)) continue
      await app.flags.setState(request.teamId, flag.key, state)
      restored.push(flag.key)
    }
    return { restored }
  })

  app.get('/history', async (request) => ({ changes: await app.history.recent(request.teamId) }))

  app.get('/clients', async (request) => ({ clients: await app.clients.seen(request.teamId) }))
}
