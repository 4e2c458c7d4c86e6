import type { Settings } from '../model'
import type { Clients } from '../store/clients'
import type { Flags } from '../store/flags'
import type { History } from '../store/history'
import type { Teams } from '../store/teams'

declare module 'fastify' {
  interface FastifyInstance {
    settings: Settings
    teams: Teams
    flags: Flags
    history: History
    clients: Clients
  }

  interface FastifyRequest {
    teamId: string
  }
}
