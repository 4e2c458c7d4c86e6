import { fileURLToPath } from 'node:url'
import rateLimit from '@fastify/rate-limit'
import fastifyStatic from '@fastify/static'
import Fastify from 'fastify'

import accountRoutes from './accounts/routes.js'
import articleRoutes from './articles/routes.js'
import attachmentRoutes from './attachments/routes.js'
import access from './plugins/access.js'
import problems from './plugins/problems.js'
import store from './plugins/store.js'
import { readSettings } from './settings.js'
import snippetRoutes from './snippets/routes.js'
import ticketRoutes from './tickets/routes.js'

const settings = readSettings(process.env)
const app = Fastify({ logger: { level: 'warn' }, bodyLimit: 64 * 1024 })

app.decorate('settings', settings)
app.addHook('onRequest', async (request, reply) => {
  reply.header('x-content-type-options', 'nosniff').header('x-frame-options', 'DENY')
})

await app.register(rateLimit, { max: settings.requestsPerMinute, timeWindow: '1 minute' })
await app.register(problems)
await app.register(store)
await app.register(access)
await app.register(fastifyStatic, { root: fileURLToPath(new URL('../dist', import.meta.url)) })

for (const routes of [accountRoutes, articleRoutes, ticketRoutes, attachmentRoutes, snippetRoutes]) {
  await app.register(routes, { prefix: '/api' })
}

await app.listen({ host: '127.0.0.1', port: settings.port })
