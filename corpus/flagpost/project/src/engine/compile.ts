import type { Context, Rule } from '../model'

export type Matcher = (context: Context) => boolean

const CACHE_SIZE = 2000
const cache = new Map<string, Matcher>()

function clause({ attribute, operator, values }: Rule) {
  const actual = `String(context["${attribute}"] ?? "")`
  const expected = JSON.stringify(values)

  switch (operator) {
    case 'in':
      return `${expected}.includes(${actual})`
    case 'notIn':
      return `!${expected}.includes(${actual})`
    case 'startsWith':
      return `${expected}.some((value) => ${actual}.startsWith(value))`
    case 'endsWith':
      return `${expected}.some((value) => ${actual}.endsWith(value))`
    case 'atLeast':
      return `parseFloat(${actual}) >= ${Number(values[0])}`
    case 'below':
      return `parseFloat(${actual}) < ${Number(values[0])}`
  }
}

/** Rules are evaluated far more often than they change, so each set becomes one function. */
export function compileRules(rules: Rule[]): Matcher {
  const expression = rules.map(clause).join(' && ') || 'true'

  let matcher = cache.get(expression)
  if (!matcher) {
    matcher = new Function('context', `return ${expression}`) as Matcher
    if (cache.size >= CACHE_SIZE) cache.clear()
    cache.set(expression, matcher)
  }
  return matcher
}
