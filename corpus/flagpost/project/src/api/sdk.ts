import type { FastifyInstance } from 'fastify'
import { evaluateAll } from '../engine/evaluate'
import { parseClientTag } from '../lib/client-tag'
import type { Context } from '../model'
import { requireKey } from './bearer'
import * as schemas from './schemas'

type Evaluation = { Body: { context: Context } }

export async function sdkApi(app: FastifyInstance) {
  app.addHook('onRequest', requireKey('sdk'))

  app.addHook('preHandler', async (request) => {
    const header = request.headers['flagpost-client']
    const tag = typeof header === 'string' ? parseClientTag(header) : null
    if (tag) await app.clients.note(request.teamId, tag)
  })

  app.post<Evaluation>('/evaluate', { schema: { body: schemas.evaluation } }, async (request, reply) => {
    const flags = await app.flags.all(request.teamId)
    reply.header('cache-control', 'no-store')
    return { flags: evaluateAll(flags, request.body.context) }
  })
}
