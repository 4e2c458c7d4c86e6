import { reactive } from 'vue'

export const state = reactive({ session: JSON.parse(sessionStorage.getItem('session')), notice: '' })

export function setSession(session) {
  state.session = session
  sessionStorage.setItem('session', JSON.stringify(session))
}

async function send(method, path, payload) {
  const headers = state.session ? { authorization: `Bearer ${state.session.token}` } : {}
  const isFile = payload instanceof Blob
  if (payload) headers['content-type'] = isFile ? 'application/octet-stream' : 'application/json'

  const response = await fetch(`/api${path}`, { method, headers, body: isFile ? payload : JSON.stringify(payload) })
  if (response.status === 401) setSession(null)
  if (!response.ok) throw new Error((await response.json()).message)
  return response
}

export async function api(method, path, payload) {
  const response = await send(method, path, payload)
  return response.status === 204 ? null : response.json()
}

/** A plain link cannot carry the bearer token, so files are fetched and then handed to the browser. */
export async function save(path, filename) {
  const response = await send('GET', path)
  const link = document.createElement('a')
  link.href = URL.createObjectURL(await response.blob())
  link.download = filename
  link.click()
  URL.revokeObjectURL(link.href)
}
