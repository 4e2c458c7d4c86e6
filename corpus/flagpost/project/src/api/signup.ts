import type { FastifyInstance } from 'fastify'
import type { Credentials } from '../model'
import * as schemas from './schemas'

export async function signupApi(app: FastifyInstance) {
  const config = { rateLimit: { max: app.settings.authRate } }

  app.post<{ Body: Credentials }>(
    '/teams',
    { config, schema: { body: schemas.credentials } },
    async (request, reply) => {
      const keys = await app.teams.create(request.body)
      return reply.code(201).send({ name: request.body.name, keys })
    },
  )
}
