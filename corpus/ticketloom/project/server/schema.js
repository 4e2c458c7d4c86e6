// Shorthand for the JSON Schemas on routes.

export const id = { type: 'integer', minimum: 1 }

export function text(maxLength, minLength = 1) {
  return { type: 'string', minLength, maxLength }
}

export function record(properties, required = Object.keys(properties)) {
  return { type: 'object', properties, required, additionalProperties: false }
}
