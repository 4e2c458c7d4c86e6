import { join } from 'node:path'
import Datastore from '@seald-io/nedb'

const COMPACTION_INTERVAL = 10 * 60 * 1000

export function openCollection<T extends object>(dataDir: string, name: string) {
  const collection = new Datastore<T>({ filename: join(dataDir, `${name}.ndjson`), autoload: true })
  collection.setAutocompactionInterval(COMPACTION_INTERVAL)
  return collection
}

export function isDuplicate(error: unknown) {
  return (error as { errorType?: string }).errorType === 'uniqueViolated'
}
