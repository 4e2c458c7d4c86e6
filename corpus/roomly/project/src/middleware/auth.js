'use strict';

const users = require('../models/users');

function loadUser(req, res, next) {
  req.user = req.session.userId ? users.byId(req.session.userId) : null;
  res.locals.user = req.user;
  next();
}

function requireUser(req, res, next) {
  if (req.user) {
    return next();
  }
  res.redirect(`/login?next=${encodeURIComponent(req.originalUrl)}`);
}

/** Holds on to the page someone was heading for while they sign in. */
function rememberDestination(req, res, next) {
  const destination = req.query.next;
  if (typeof destination === 'string' && destination.startsWith('/') && !destination.startsWith('//')) {
    req.session.destination = destination;
  }
  next();
}

function signIn(req, user) {
  return new Promise((resolve, reject) => {
    req.session.regenerate((error) => {
      if (error) {
        return reject(error);
      }
      req.session.userId = user.id;
      resolve();
    });
  });
}

module.exports = { loadUser, requireUser, rememberDestination, signIn };
