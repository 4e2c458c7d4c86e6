import http from 'node:http'
import https from 'node:https'

import { problem } from '../plugins/problems.js'
import { MAX_BYTES } from './shelf.js'

const TIMEOUT_MS = 8000

function hostOf(link) {
  return /^https?:\/\/([^/:?#]+)/.exec(link)?.[1].toLowerCase()
}

function get(url) {
  const transport = url.protocol === 'https:' ? https : http
  return new Promise((resolve, reject) => {
    transport.get(url, { signal: AbortSignal.timeout(TIMEOUT_MS) }, resolve).on('error', reject)
  })
}

async function collect(response) {
  const chunks = []
  let size = 0
  for await (const chunk of response) {
    size += chunk.length
    if (size > MAX_BYTES) throw new Error('response too large')
    chunks.push(chunk)
  }
  return Buffer.concat(chunks)
}

/** Copies a shared file, because share links tend to expire before a ticket is solved. */
export async function fetchShared(link, hosts) {
  if (!URL.canParse(link) || !hosts.includes(hostOf(link))) {
    throw problem(422, `Links must point to ${hosts.join(' or ')}.`)
  }

  const url = new URL(link)
  try {
    const response = await get(url)
    const content = await collect(response)
    if (response.statusCode !== 200) throw new Error(`status ${response.statusCode}`)
    return { name: url.pathname.split('/').pop().slice(0, 120) || 'shared-file', content }
  } catch {
    throw problem(422, 'We could not fetch that file.')
  }
}
