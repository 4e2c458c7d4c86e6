import { problem } from '../plugins/problems.js'
import { id, record, text } from '../schema.js'
import { expand } from './expand.js'

const MAX_SNIPPETS = 50
const newSnippet = record({ name: text(60), text: text(2000) })

function view({ id, name, text }) {
  return { id, name, text }
}

export default async function snippetRoutes(app) {
  const { snippets } = app.db

  app.addHook('onRequest', app.signedIn)
  app.decorateRequest('snippet', null)

  async function withSnippet(request) {
    request.snippet = await snippets.findOneAsync({ id: request.params.snippetId, ownerKey: request.account._id })
    if (!request.snippet) throw problem(404, 'No such snippet.')
  }

  app.get('/snippets', async (request) => {
    const own = await snippets.findAsync({ ownerKey: request.account._id }).sort({ name: 1 })
    return own.map(view)
  })

  app.post('/snippets', { schema: { body: newSnippet } }, async (request, reply) => {
    const ownerKey = request.account._id
    if ((await snippets.countAsync({ ownerKey })) >= MAX_SNIPPETS) throw problem(409, 'You have too many snippets.')

    const { name, text } = request.body
    return reply.code(201).send(view(await snippets.add({ ownerKey, name, text })))
  })

  const removal = { preHandler: withSnippet, schema: { params: record({ snippetId: id }) } }
  app.delete('/snippets/:snippetId', removal, async (request, reply) => {
    const { snippetId } = request.params
    await snippets.removeAsync({ id: snippetId })
    return reply.code(204).send()
  })

  const draft = {
    preHandler: [app.withTicket, withSnippet],
    schema: { params: record({ ticketId: id, snippetId: id }) },
  }
  app.get('/tickets/:ticketId/drafts/:snippetId', draft, async (request) => {
    return { text: expand(request.snippet, request.account, request.ticket) }
  })
}
