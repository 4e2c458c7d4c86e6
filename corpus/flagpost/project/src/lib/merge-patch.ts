import { Refusal, type Json, type JsonObject } from '../model'

const MAX_DEPTH = 12

export function isObject(value: Json | undefined): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** Applies a JSON merge patch in place: objects merge, null removes, anything else replaces. */
export function mergePatch(target: JsonObject, patch: JsonObject, depth = 0): JsonObject {
  if (depth > MAX_DEPTH) throw new Refusal(400, 'the patch is nested too deeply')

  for (const [name, change] of Object.entries(patch)) {
    if (change === null) {
      delete target[name]
      continue
    }
    const current = target[name]
    if (isObject(change) && isObject(current)) {
      mergePatch(current, change, depth + 1)
    } else {
      target[name] = isObject(change) ? mergePatch({}, change, depth + 1) : change
    }
  }
  return target
}
