import { record, text } from '../schema.js'
import { createDirectory } from './directory.js'

const email = { ...text(200), format: 'email' }
const registration = record({ email, name: text(80), password: text(72, 12) })
const credentials = record({ email, password: text(72) })
const contactDetails = {
  type: 'object',
  properties: { name: text(80), company: text(120, 0), phone: text(40, 0) },
}

function profile({ email, name, company, phone, role }) {
  return { email, name, company, phone, role }
}

export default async function accountRoutes(app) {
  const directory = createDirectory(app.db.users)
  const config = { rateLimit: { max: app.settings.signInsPerMinute, timeWindow: '1 minute' } }

  const { firstAgent } = app.settings
  if (firstAgent && !(await directory.findByEmail(firstAgent.email))) {
    await directory.enrol({ ...firstAgent, name: 'Support' }, 'agent')
  }

  function session(account) {
    return { token: app.jwt.sign({ sub: account._id }), profile: profile(account) }
  }

  app.post('/accounts', { config, schema: { body: registration } }, async (request, reply) => {
    const account = await directory.enrol(request.body, 'customer')
    return reply.code(201).send(session(account))
  })

  app.post('/sessions', { config, schema: { body: credentials } }, async (request) => {
    return session(await directory.check(request.body))
  })

  app.get('/me', { onRequest: app.signedIn }, async (request) => profile(request.account))

  app.patch('/me', { onRequest: app.signedIn, schema: { body: contactDetails } }, async (request) => {
    return profile(await directory.amend(request.account, request.body))
  })
}
