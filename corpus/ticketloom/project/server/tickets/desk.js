import { isAgent } from '../plugins/access.js'

const PAGE_SIZE = 50

export function createDesk({ tickets, messages }) {
  function record(ticket, author, body) {
    return messages.add({ ticketId: ticket.id, author: author.name, fromAgent: isAgent(author), body })
  }

  async function open(requester, subject, body) {
    const ticket = await tickets.add({
      subject,
      status: 'open',
      priority: 'normal',
      requesterKey: requester._id,
      requester: requester.name,
    })
    await record(ticket, requester, body)
    return ticket
  }

  /** The queue for an agent, or a customer's own tickets, most recently touched first. */
  async function list(viewer, { status, q, page }) {
    const filter = isAgent(viewer) ? {} : { requesterKey: viewer._id }
    if (status) filter.status = status

    const found = await tickets.findAsync(filter).sort({ updatedAt: -1 })
    const matching = found.filter((ticket) => ticket.subject.toLowerCase().includes(q.toLowerCase()))
    return matching.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE)
  }

  function conversation(ticket) {
    return messages.findAsync({ ticketId: ticket.id }, { _id: 0 }).sort({ id: 1 })
  }

  async function change(ticket, fields) {
    const result = await tickets.updateAsync({ _id: ticket._id }, { $set: fields }, { returnUpdatedDocs: true })
    return result.affectedDocuments
  }

  /** A reply hands the ticket to the other side. */
  async function reply(ticket, author, body) {
    await record(ticket, author, body)
    return change(ticket, { status: isAgent(author) ? 'waiting' : 'open' })
  }

  return { open, list, conversation, change, reply }
}
