'use strict';

const HttpError = require('../lib/http-error');

/** Express 4 does not catch rejected promises by itself. */
function handle(route) {
  return (req, res, next) => route(req, res).catch(next);
}

function notFound(req, res, next) {
  next(new HttpError(404, 'There is no such page.'));
}

function renderError(error, req, res, next) {
  if (res.headersSent) {
    return next(error);
  }
  const status = error.status >= 400 && error.status < 500 ? error.status : 500;
  if (status === 500) {
    console.error(error);
  }
  const message = error instanceof HttpError ? error.message : 'We could not complete that request.';
  res.status(status).render('error', { message });
}

module.exports = { handle, notFound, renderError };
