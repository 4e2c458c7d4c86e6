import { OPERATORS } from '../model'

const string = (minLength: number, maxLength: number) => ({ type: 'string', minLength, maxLength })

function object(properties: Record<string, object>, required = Object.keys(properties)) {
  return { type: 'object', properties, required, additionalProperties: false }
}

const slug = { ...string(2, 64), pattern: '^[a-z][a-z0-9-]*$' }

export const credentials = object({ name: slug, password: string(12, 72) })

export const search = object({ search: { ...string(0, 80), default: '' } }, [])

export const newFlag = object({ key: slug, description: { ...string(0, 300), default: '' } }, ['key'])

export const state = object({
  enabled: { type: 'boolean' },
  rollout: { type: 'integer', minimum: 0, maximum: 100 },
})

const rule = object({
  attribute: string(1, 100),
  operator: { enum: OPERATORS },
  values: { type: 'array', items: string(0, 200), minItems: 1, maxItems: 100 },
})

export const rules = object({ rules: { type: 'array', items: rule, maxItems: 20 } })

export const restore = object({ snapshot: string(1, 100_000) })

export const evaluation = object({
  context: {
    type: 'object',
    required: ['id'],
    maxProperties: 50,
    additionalProperties: string(0, 300),
  },
})
