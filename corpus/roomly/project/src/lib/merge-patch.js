'use strict';

function isRecord(value) {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Applies a JSON merge patch (RFC 7396) in place: records merge, null removes, anything else replaces. */
function mergePatch(target, patch) {
  for (const [key, value] of Object.entries(patch)) {
    if (key === '__proto__') {
      continue;
    }
    if (value === null) {
      delete target[key];
    } else if (isRecord(value)) {
      target[key] ??= {};
      mergePatch(target[key], value);
    } else {
      target[key] = value;
    }
  }
  return target;
}

module.exports = mergePatch;
