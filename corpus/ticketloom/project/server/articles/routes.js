import { isAgent } from '../plugins/access.js'
import { problem } from '../plugins/problems.js'
import { record, text } from '../schema.js'
import { searchArticles } from './search.js'
import starter from './starter.js'

const search = record({ q: { ...text(100, 0), default: '' } }, [])
const newArticle = record({ title: text(160), body: text(20000) })

function view({ id, title, body }) {
  return { id, title, body }
}

export default async function articleRoutes(app) {
  const { articles } = app.db

  if ((await articles.countAsync({})) === 0) {
    await Promise.all(starter.map((article) => articles.add(article)))
  }

  app.get('/articles', { schema: { querystring: search } }, async (request) => {
    const found = await searchArticles(articles, request.query.q)
    return found.map(view)
  })

  app.post('/articles', { onRequest: app.signedIn, schema: { body: newArticle } }, async (request, reply) => {
    if (!isAgent(request.account)) throw problem(403, 'Only agents publish articles.')
    return reply.code(201).send(view(await articles.add(request.body)))
  })
}
