'use strict';

const path = require('node:path');
const express = require('express');
const session = require('express-session');
const { rateLimit } = require('express-rate-limit');

const config = require('./config');
const SessionStore = require('./db/session-store');
const format = require('./lib/format');
const { loadUser, requireUser } = require('./middleware/auth');
const csrf = require('./middleware/csrf');
const { notFound, renderError } = require('./middleware/errors');

const app = express();

app.disable('x-powered-by');
app.set('trust proxy', 'loopback');
app.set('view engine', 'ejs');
app.set('views', path.join(__dirname, '..', 'views'));
app.locals.format = format;

app.use((req, res, next) => {
  res.set({ 'X-Content-Type-Options': 'nosniff', 'X-Frame-Options': 'DENY', 'Referrer-Policy': 'same-origin' });
  next();
});
app.use('/static', express.static(path.join(__dirname, '..', 'public')));
app.use(rateLimit({ windowMs: 60 * 1000, limit: config.requestsPerMinute }));
app.use(express.urlencoded({ extended: true, limit: '32kb' }));
app.use(express.json({ limit: '4kb' }));
app.use(
  session({
    name: 'roomly.sid',
    secret: config.sessionSecret,
    store: new SessionStore(),
    resave: false,
    saveUninitialized: false,
    cookie: { httpOnly: true, sameSite: 'lax', secure: 'auto', maxAge: 12 * 60 * 60 * 1000 },
  }),
);
app.use(loadUser);
app.use(csrf);

app.get('/', (req, res) => res.redirect('/bookings'));
app.use(require('./routes/sessions'));
app.use('/account', requireUser, require('./routes/account'));
app.use('/rooms', requireUser, require('./routes/rooms'));
app.use('/bookings', requireUser, require('./routes/bookings'));

app.use(notFound);
app.use(renderError);

module.exports = app;
