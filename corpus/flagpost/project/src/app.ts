import rateLimit from '@fastify/rate-limit'
import Fastify, { type FastifyError } from 'fastify'
import { managementApi } from './api/management'
import { sdkApi } from './api/sdk'
import { signupApi } from './api/signup'
import { webConsole } from './console/routes'
import type { Settings } from './model'
import { Clients } from './store/clients'
import { Flags } from './store/flags'
import { History } from './store/history'
import { Teams } from './store/teams'

export async function buildApp(settings: Settings) {
  const app = Fastify({ logger: { level: 'warn' }, bodyLimit: 128 * 1024, trustProxy: 'loopback' })

  const history = new History(settings.dataDir)
  app.decorate('settings', settings)
  app.decorate('history', history)
  app.decorate('teams', new Teams(settings.dataDir))
  app.decorate('flags', new Flags(settings.dataDir, history))
  app.decorate('clients', new Clients(settings.dataDir))
  app.decorateRequest('teamId', '')

  app.setErrorHandler((error: FastifyError, request, reply) => {
    const status = error.statusCode ?? 500
    if (status >= 500) request.log.error(error)
    const message = status < 500 ? error.message : 'internal error'
    return reply.code(status).send({ error: message })
  })

  await app.register(rateLimit, { max: 1200, timeWindow: '1 minute' })
  await app.register(signupApi, { prefix: '/v1' })
  await app.register(managementApi, { prefix: '/v1' })
  await app.register(sdkApi, { prefix: '/v1' })
  await app.register(webConsole, { prefix: '/console' })
  app.get('/healthz', async () => ({ ok: true }))

  return app
}
