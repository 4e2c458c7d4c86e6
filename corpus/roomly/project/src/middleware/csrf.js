'use strict';

const crypto = require('node:crypto');

const { text } = require('../lib/fields');
const HttpError = require('../lib/http-error');

const READ_METHODS = new Set(['GET', 'HEAD', 'OPTIONS']);

/** Forms send the session's token as _csrf, scripts as X-CSRF-Token. */
module.exports = function csrf(req, res, next) {
  req.session.csrfToken ??= crypto.randomBytes(24).toString('hex');
  res.locals.csrfToken = req.session.csrfToken;
  if (READ_METHODS.has(req.method)) {
    return next();
  }

  const expected = Buffer.from(req.session.csrfToken);
  const given = Buffer.from(text(req.get('x-csrf-token') || req.body._csrf, 100));
  if (given.length !== expected.length || !crypto.timingSafeEqual(given, expected)) {
    return next(new HttpError(403, 'This form has expired. Reload the page and try again.'));
  }
  next();
};
