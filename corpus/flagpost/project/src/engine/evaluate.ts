import { createHash } from 'node:crypto'
import type { Context, Flag, Json } from '../model'
import { compileRules } from './compile'

export interface Verdict {
  value: Json
  reason: 'disabled' | 'rules' | 'rollout' | 'match'
}

/** A user keeps their bucket for a flag, so raising the rollout only ever adds users. */
function bucket(flag: Flag, context: Context) {
  return createHash('sha256').update(`${flag.key}:${context.id}`).digest().readUInt32BE() % 100
}

function evaluate(flag: Flag, context: Context): Verdict {
  const { whenOn = true, whenOff = false } = flag.values
  if (!flag.enabled) return { value: whenOff, reason: 'disabled' }

  const matches = compileRules(flag.rules)
  if (!matches(context)) return { value: whenOff, reason: 'rules' }
  if (bucket(flag, context) >= flag.rollout) return { value: whenOff, reason: 'rollout' }
  return { value: whenOn, reason: 'match' }
}

export function evaluateAll(flags: Flag[], context: Context) {
  const verdicts: Record<string, Verdict> = {}
  for (const flag of flags) {
    verdicts[flag.key] = evaluate(flag, context)
  }
  return verdicts
}
