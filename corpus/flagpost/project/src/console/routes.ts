import cookie from '@fastify/cookie'
import formbody from '@fastify/formbody'
import type { FastifyInstance } from 'fastify'
import * as schemas from '../api/schemas'
import { Refusal, type Credentials } from '../model'
import { flagsPage, keysPage, signInPage } from './pages'
import { csrfToken, requireSession, startSession } from './session'

const HTML = 'text/html; charset=utf-8'

type Listing = { Querystring: { search: string } }

async function teamPages(app: FastifyInstance) {
  app.addHook('preHandler', requireSession)

  app.get<Listing>('/', { schema: { querystring: schemas.search } }, async (request, reply) => {
    const { search } = request.query
    const flags = await app.flags.search(request.teamId, search)
    const changes = await app.history.recent(request.teamId)
    return reply.type(HTML).send(flagsPage(flags, changes, search, csrfToken(request)))
  })

  app.post<{ Params: { key: string } }>('/flags/:key/toggle', async (request, reply) => {
    const flag = await app.flags.get(request.teamId, request.params.key)
    await app.flags.setState(request.teamId, flag.key, { enabled: !flag.enabled, rollout: flag.rollout })
    return reply.redirect('/console', 303)
  })

  app.post('/keys', async (request, reply) => {
    return reply.type(HTML).send(keysPage(await app.teams.rotateKeys(request.teamId)))
  })

  app.post('/sign-out', async (request, reply) => {
    await app.teams.endSessions(request.teamId)
    return reply.redirect('/console/sign-in', 303)
  })
}

export async function webConsole(app: FastifyInstance) {
  await app.register(cookie, { secret: app.settings.cookieSecret })
  await app.register(formbody)

  app.addHook('onRequest', async (request, reply) => {
    reply.headers({
      'x-frame-options': 'DENY',
      'x-content-type-options': 'nosniff',
      'cache-control': 'no-store',
    })
    const site = request.headers['sec-fetch-site'] ?? 'same-origin'
    if (request.method === 'POST' && site !== 'same-origin')
      throw new Refusal(403, 'use the console to do that')
  })

  app.get('/sign-in', async (_request, reply) => reply.type(HTML).send(signInPage()))

  const signIn = {
    schema: { body: schemas.credentials },
    config: { rateLimit: { max: app.settings.authRate } },
  }
  app.post<{ Body: Credentials }>('/sign-in', signIn, async (request, reply) => {
    const team = await app.teams.byCredentials(request.body)
    if (!team) return reply.code(401).type(HTML).send(signInPage('Wrong team or password.'))
    startSession(reply, team._id, team.epoch)
    return reply.redirect('/console', 303)
  })

  await app.register(teamPages)
}
