export type Json = null | boolean | number | string | Json[] | JsonObject
export type JsonObject = { [key: string]: Json }

export const OPERATORS = ['in', 'notIn', 'startsWith', 'endsWith', 'atLeast', 'below'] as const

export interface Rule {
  attribute: string
  operator: (typeof OPERATORS)[number]
  values: string[]
}

export interface FlagState {
  enabled: boolean
  rollout: number
}

export interface Flag extends FlagState {
  key: string
  description: string
  rules: Rule[]
  values: JsonObject
}

/** What an application knows about the user it is asking for. */
export type Context = { id: string } & Record<string, string>

export interface Credentials {
  name: string
  password: string
}

export interface Settings {
  dataDir: string
  cookieSecret: string
  https: boolean
  authRate: number
}

export class Refusal extends Error {
  constructor(
    readonly statusCode: number,
    message: string,
  ) {
    super(message)
  }
}
