import { randomUUID } from 'node:crypto'
import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'

import { problem } from '../plugins/problems.js'

export const MAX_BYTES = 2 * 1024 * 1024
const MAX_PER_TICKET = 20

/** Details of attachments live in a collection, and their content in files beside it. */
export async function createShelf(attachments, dataDir) {
  const folder = join(dataDir, 'blobs')
  await mkdir(folder, { recursive: true })

  function list(ticket) {
    return attachments.findAsync({ ticketId: ticket.id }).sort({ id: 1 })
  }

  async function put(ticket, name, content) {
    if ((await list(ticket)).length >= MAX_PER_TICKET) throw problem(409, 'This ticket has too many files.')
    const blob = randomUUID()
    await writeFile(join(folder, blob), content)
    return attachments.add({ ticketId: ticket.id, name, size: content.length, blob })
  }

  async function take(attachmentId) {
    const attachment = await attachments.findOneAsync({ id: attachmentId })
    if (!attachment) throw problem(404, 'No such file.')
    return readFile(join(folder, attachment.blob))
  }

  return { list, put, take }
}
