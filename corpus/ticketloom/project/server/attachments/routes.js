import { problem } from '../plugins/problems.js'
import { id, record, text } from '../schema.js'
import { fetchShared } from './links.js'
import { createShelf, MAX_BYTES } from './shelf.js'

const BASE = '/tickets/:ticketId/attachments'
const params = record({ ticketId: id, attachmentId: id }, ['ticketId'])

function view({ id, name, size }) {
  return { id, name, size }
}

export default async function attachmentRoutes(app) {
  const shelf = await createShelf(app.db.attachments, app.settings.dataDir)

  app.addHook('onRequest', app.signedIn)
  app.addHook('preHandler', app.withTicket)
  app.addContentTypeParser('application/octet-stream', { parseAs: 'buffer' }, async (request, body) => body)

  app.get(BASE, { schema: { params } }, async (request) => {
    const attachments = await shelf.list(request.ticket)
    return attachments.map(view)
  })

  const upload = { bodyLimit: MAX_BYTES, schema: { params, querystring: record({ name: text(120) }) } }
  app.post(BASE, upload, async (request, reply) => {
    if (!Buffer.isBuffer(request.body)) throw problem(415, 'Send the file as application/octet-stream.')
    const attachment = await shelf.put(request.ticket, request.query.name, request.body)
    return reply.code(201).send(view(attachment))
  })

  app.post(`${BASE}/links`, { schema: { params, body: record({ link: text(1000) }) } }, async (request, reply) => {
    const { name, content } = await fetchShared(request.body.link, app.settings.linkHosts)
    const attachment = await shelf.put(request.ticket, name, content)
    return reply.code(201).send(view(attachment))
  })

  app.get(`${BASE}/:attachmentId`, { schema: { params } }, async (request, reply) => {
    const content = await shelf.take(request.params.attachmentId)
    return reply.type('application/octet-stream').header('content-disposition', 'attachment').send(content)
  })
}
