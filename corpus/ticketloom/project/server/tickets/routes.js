import { isAgent } from '../plugins/access.js'
import { problem } from '../plugins/problems.js'
import { id, record, text } from '../schema.js'
import { createDesk } from './desk.js'
import { transcript } from './transcript.js'

const status = { type: 'string', enum: ['open', 'waiting', 'solved'] }
const priority = { type: 'string', enum: ['low', 'normal', 'urgent'] }
const params = record({ ticketId: id })
const listing = record({ status, q: { ...text(100, 0), default: '' }, page: { ...id, default: 1 } }, [])
const newTicket = record({ subject: text(160), body: text(10000) })

function summary({ id, subject, status, priority, requester, updatedAt }) {
  return { id, subject, status, priority, requester, updatedAt }
}

export default async function ticketRoutes(app) {
  const desk = createDesk(app.db)
  const onTicket = (schema) => ({ preHandler: app.withTicket, schema: { params, ...schema } })

  app.addHook('onRequest', app.signedIn)

  app.get('/tickets', { schema: { querystring: listing } }, async (request) => {
    const tickets = await desk.list(request.account, request.query)
    return tickets.map(summary)
  })

  app.post('/tickets', { schema: { body: newTicket } }, async (request, reply) => {
    const { subject, body } = request.body
    const ticket = await desk.open(request.account, subject, body)
    return reply.code(201).send(summary(ticket))
  })

  app.get('/tickets/:ticketId', onTicket(), async (request) => {
    return { ...summary(request.ticket), messages: await desk.conversation(request.ticket) }
  })

  app.patch('/tickets/:ticketId', onTicket({ body: record({ status, priority }, []) }), async (request) => {
    if (request.body.priority && !isAgent(request.account)) throw problem(403, 'Only agents set priorities.')
    return summary(await desk.change(request.ticket, request.body))
  })

  app.post('/tickets/:ticketId/messages', onTicket({ body: record({ body: text(10000) }) }), async (request, reply) => {
    const ticket = await desk.reply(request.ticket, request.account, request.body.body)
    return reply.code(201).send(summary(ticket))
  })

  const transcriptOptions = onTicket({ querystring: record({ note: text(500) }, []) })
  app.get('/tickets/:ticketId/transcript', transcriptOptions, async (request, reply) => {
    const messages = await desk.conversation(request.ticket)
    const content = transcript(request.ticket, messages, request.query.note)
    return reply.type('text/plain; charset=utf-8').header('content-disposition', 'attachment').send(content)
  })
}
