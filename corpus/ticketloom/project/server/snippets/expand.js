import nunjucks from 'nunjucks'

import { problem } from '../plugins/problems.js'

// The result goes into the reply box as text.
const engine = new nunjucks.Environment([], { autoescape: false })

export function expand(snippet, account, ticket) {
  const values = {
    me: { name: account.name },
    ticket: { number: ticket.id, subject: ticket.subject, requester: ticket.requester },
  }
  try {
    return engine.renderString(snippet.text, values)
  } catch {
    throw problem(422, `Check the placeholders in "${snippet.name}".`)
  }
}
