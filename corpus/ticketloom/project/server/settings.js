import { randomBytes } from 'node:crypto'
import { resolve } from 'node:path'

export function readSettings(env) {
  return {
    port: Number(env.PORT ?? 4100),
    dataDir: resolve(env.DATA_DIR ?? 'var'),
    tokenSecret: env.TOKEN_SECRET || randomBytes(48).toString('base64url'),
    firstAgent: env.AGENT_EMAIL && env.AGENT_PASSWORD ? { email: env.AGENT_EMAIL, password: env.AGENT_PASSWORD } : null,
    linkHosts: (env.LINK_HOSTS ?? 'files.example.com').split(',').map((host) => host.trim()),
    signInsPerMinute: Number(env.SIGN_INS_PER_MINUTE ?? 10),
    requestsPerMinute: Number(env.REQUESTS_PER_MINUTE ?? 240),
  }
}
