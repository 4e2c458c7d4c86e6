import plugin from 'fastify-plugin'

export function problem(statusCode, message) {
  return Object.assign(new Error(message), { statusCode })
}

export default plugin(async function problems(app) {
  app.setErrorHandler((error, request, reply) => {
    if (error.statusCode >= 400 && error.statusCode < 500) {
      return reply.code(error.statusCode).send({ message: error.message })
    }
    request.log.error(error)
    return reply.code(500).send({ message: 'Something went wrong on our side.' })
  })
})
