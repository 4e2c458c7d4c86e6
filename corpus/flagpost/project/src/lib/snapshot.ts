import { serialize, unserialize } from 'node-serialize'
import { Refusal, type Flag, type FlagState } from '../model'

const FORMAT = 1

interface Snapshot {
  format: number
  taken: string
  states: Record<string, FlagState>
}

/** Packs the state of each flag into one line that fits in a release ticket or a CI variable. */
export function packSnapshot(flags: Flag[]) {
  const states = Object.fromEntries(flags.map(({ key, enabled, rollout }) => [key, { enabled, rollout }]))
  const snapshot: Snapshot = { format: FORMAT, taken: new Date().toISOString(), states }
  return Buffer.from(serialize(snapshot)).toString('base64url')
}

function isState(state: FlagState | null) {
  return (
    typeof state?.enabled === 'boolean' &&
    Number.isInteger(state.rollout) &&
    state.rollout >= 0 &&
    state.rollout <= 100
  )
}

export function unpackSnapshot(packed: string): Map<string, FlagState> {
  const text = Buffer.from(packed, 'base64url').toString('utf8')
  try {
    const snapshot = unserialize(text) as Snapshot
    if (snapshot.format === FORMAT && Object.values(snapshot.states).every(isState)) {
      return new Map(Object.entries(snapshot.states))
    }
  } catch {
    throw new Refusal(400, 'the snapshot is damaged')
  }
  throw new Refusal(400, 'the snapshot is in an unknown format')
}
