'use strict';

const express = require('express');
const { rateLimit } = require('express-rate-limit');

const { text } = require('../lib/fields');
const { rememberDestination, signIn } = require('../middleware/auth');
const { handle } = require('../middleware/errors');
const users = require('../models/users');

const router = express.Router();
const failedAttempts = rateLimit({ windowMs: 15 * 60 * 1000, limit: 20, skipSuccessfulRequests: true });

router.get('/login', rememberDestination, (req, res) => {
  res.render('account/login', { problem: null });
});

router.post(
  '/login',
  failedAttempts,
  handle(async (req, res) => {
    const user = await users.authenticate(text(req.body.email, 200).toLowerCase(), text(req.body.password, 200));
    if (!user) {
      return res.status(401).render('account/login', { problem: 'Wrong email or password.' });
    }
    const destination = req.session.destination || '/bookings';
    await signIn(req, user);
    res.redirect(destination);
  }),
);

router.get('/register', (req, res) => {
  res.render('account/register', { problem: null });
});

router.post(
  '/register',
  failedAttempts,
  handle(async (req, res) => {
    const name = text(req.body.name, 80);
    const email = text(req.body.email, 200).toLowerCase();
    const password = text(req.body.password, 200);
    const refuse = (problem) => res.status(400).render('account/register', { problem });

    if (!name || !/^[^\s@]+@[^\s@]+$/.test(email) || password.length < 12) {
      return refuse('We need your name, an email address and a password of 12 or more characters.');
    }
    const user = await users.create({ email, name, password });
    if (!user) {
      return refuse('We could not register that address.');
    }
    await signIn(req, user);
    res.redirect('/rooms');
  }),
);

router.post('/logout', (req, res, next) => {
  req.session.destroy((error) => (error ? next(error) : res.redirect('/login')));
});

module.exports = router;
