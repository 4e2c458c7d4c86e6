import { createHmac, timingSafeEqual } from 'node:crypto'
import type { FastifyReply, FastifyRequest } from 'fastify'
import { Refusal } from '../model'

const COOKIE = 'flagpost'
const LIFETIME_SECONDS = 8 * 60 * 60

export function startSession(reply: FastifyReply, teamId: string, epoch: number) {
  reply.setCookie(COOKIE, [teamId, epoch, Date.now() + LIFETIME_SECONDS * 1000].join(':'), {
    path: '/console',
    signed: true,
    httpOnly: true,
    sameSite: 'strict',
    secure: reply.server.settings.https,
    maxAge: LIFETIME_SECONDS,
  })
}

export function csrfToken(request: FastifyRequest) {
  return createHmac('sha256', request.server.settings.cookieSecret)
    .update(`form ${request.cookies[COOKIE]}`)
    .digest('hex')
}

function checkForm(request: FastifyRequest) {
  const { csrf } = (request.body ?? {}) as { csrf?: unknown }
  const given = Buffer.from(typeof csrf === 'string' ? csrf : '')
  const expected = Buffer.from(csrfToken(request))
  if (given.length !== expected.length || !timingSafeEqual(given, expected)) {
    throw new Refusal(403, 'the form has expired')
  }
}

export async function requireSession(request: FastifyRequest, reply: FastifyReply) {
  const cookie = request.unsignCookie(request.cookies[COOKIE] ?? '')
  const [teamId, epoch, expires] = cookie.valid ? cookie.value.split(':') : []
  const team =
    Number(expires) > Date.now() ? await request.server.teams.bySession(teamId, Number(epoch)) : null
  if (!team) return reply.redirect('/console/sign-in', 303)

  if (request.method === 'POST') checkForm(request)
  request.teamId = team._id
}
