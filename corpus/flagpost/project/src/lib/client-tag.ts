export interface ClientTag {
  sdk: string
  version: string
}

const MAX_LENGTH = 120
const SDK_NAME = /^[a-z][a-z0-9-]*$/
const VERSION = /^(\d+\.?)+(-[a-z0-9.]+)?$/

/** Reads a tag like "flagpost-go/1.4.2" or "flagpost-js/2.0-beta.1". */
export function parseClientTag(header: string): ClientTag | null {
  if (header.length > MAX_LENGTH) return null

  const [sdk, version = ''] = header.trim().toLowerCase().split('/')
  if (!SDK_NAME.test(sdk)) return null

  return VERSION.test(version) ? { sdk, version } : null
}
