import { mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import Datastore from '@seald-io/nedb'
import plugin from 'fastify-plugin'

const COLLECTIONS = ['users', 'tickets', 'messages', 'attachments', 'snippets', 'articles']

/** Opens a collection whose documents are numbered 1, 2, 3... in `id`. */
async function open(filename) {
  const collection = new Datastore({ filename, timestampData: true })
  await collection.loadDatabaseAsync()
  await collection.ensureIndexAsync({ fieldName: 'id' })

  const [newest] = await collection.findAsync({}).sort({ id: -1 }).limit(1)
  let lastId = newest?.id ?? 0
  collection.add = (fields) => collection.insertAsync({ ...fields, id: ++lastId })
  return collection
}

export default plugin(async function store(app) {
  await mkdir(app.settings.dataDir, { recursive: true, mode: 0o700 })

  const db = {}
  for (const name of COLLECTIONS) {
    db[name] = await open(join(app.settings.dataDir, `${name}.ndjson`))
  }
  await db.users.ensureIndexAsync({ fieldName: 'email', unique: true })
  app.decorate('db', db)
})
