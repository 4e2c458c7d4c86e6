import jwt from '@fastify/jwt'
import plugin from 'fastify-plugin'

import { problem } from './problems.js'

export function isAgent(account) {
  return account.role === 'agent'
}

export default plugin(async function access(app) {
  await app.register(jwt, {
    secret: app.settings.tokenSecret,
    sign: { algorithm: 'HS256', expiresIn: '8h' },
    verify: { algorithms: ['HS256'] },
  })

  app.decorateRequest('account', null)
  app.decorateRequest('ticket', null)

  // The account is read on every request, so a change of role takes effect at once.
  app.decorate('signedIn', async (request) => {
    const { sub } = await request.jwtVerify()
    request.account = await app.db.users.findOneAsync({ _id: sub })
    if (!request.account) throw problem(401, 'Sign in again.')
  })

  app.decorate('withTicket', async (request) => {
    const ticket = await app.db.tickets.findOneAsync({ id: request.params.ticketId })
    if (!ticket || !(isAgent(request.account) || ticket.requesterKey === request.account._id)) {
      throw problem(404, 'No such ticket.')
    }
    request.ticket = ticket
  })
})
