import { randomBytes } from 'node:crypto'
import { buildApp } from './app'

async function main() {
  const app = await buildApp({
    dataDir: process.env.DATA_DIR ?? 'data',
    cookieSecret: process.env.COOKIE_SECRET ?? randomBytes(32).toString('hex'),
    https: process.env.HTTPS === '1',
    authRate: Number(process.env.AUTH_RATE ?? 10),
  })
  await app.listen({ host: '127.0.0.1', port: Number(process.env.PORT ?? 4200) })
}

main().catch((error) => {
  console.error(error)
  process.exit(1)
})
