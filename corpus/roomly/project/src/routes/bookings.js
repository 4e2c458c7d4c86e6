'use strict';

const express = require('express');

const fields = require('../lib/fields');
const HttpError = require('../lib/http-error');
const policy = require('../lib/policy');
const { handle } = require('../middleware/errors');
const bookings = require('../models/bookings');
const handouts = require('../models/handouts');
const rooms = require('../models/rooms');

const router = express.Router();
const fileBody = express.raw({ type: 'application/octet-stream', limit: '2mb' });

router.param('id', (req, res, next, id) => {
  req.booking = bookings.byId(id);
  if (!req.booking || !policy.mayView(req.user, req.booking)) {
    return next(new HttpError(404, 'There is no such booking.'));
  }
  next();
});

function organiserOnly(req, res, next) {
  if (!policy.mayEdit(req.user, req.booking)) {
    return next(new HttpError(403, 'Only the organiser can change this booking.'));
  }
  next();
}

router.get('/', (req, res) => {
  res.render('bookings/index', { bookings: bookings.upcoming(req.user.id) });
});

router.post('/', (req, res) => {
  const slug = req.body.room;
  if (!policy.mayBook(req.user, slug)) {
    throw new HttpError(403, 'Ask the facilities desk to book this room.');
  }
  const room = slug && rooms.bySlug(slug);
  if (!room) {
    throw new HttpError(400, 'Choose a room.');
  }

  const id = bookings.create(req.user, room, {
    title: fields.text(req.body.title, 120) || 'Meeting',
    day: fields.day(req.body.day),
    start: fields.minuteOfDay(req.body.start),
    end: fields.minuteOfDay(req.body.end),
    isPrivate: req.body.private === 'on',
    agenda: fields.text(req.body.agenda, 4000),
  });
  res.redirect(`/bookings/${id}`);
});

router.get('/:id', (req, res) => {
  const editable = policy.mayEdit(req.user, req.booking);
  res.render('bookings/show', {
    booking: req.booking,
    editable,
    guests: editable ? bookings.guests(req.booking.id) : [],
    handouts: handouts.list(req.booking),
  });
});

router.post('/:id/guests', organiserOnly, (req, res) => {
  bookings.replaceGuests(req.booking, fields.addressList(req.body.guests));
  res.redirect(`/bookings/${req.booking.id}`);
});

router.put('/:id/handouts/:name', organiserOnly, fileBody, (req, res) => {
  if (!Buffer.isBuffer(req.body)) {
    throw new HttpError(415, 'Send the file as application/octet-stream.');
  }
  handouts.save(req.booking, req.params.name, req.body);
  res.sendStatus(204);
});

router.get(
  '/:id/handouts/:name',
  handle(async (req, res) => {
    const { name } = req.params;
    const content = await handouts.read(req.booking, name);
    res.attachment(name).type('application/octet-stream').send(content);
  }),
);

router.post('/:id/cancel', organiserOnly, (req, res) => {
  bookings.cancel(req.booking.id);
  handouts.removeAll(req.booking);

  // Someone who cancels in order to move a meeting goes back to that day's schedule.
  const rebookDay = fields.text(req.body.rebook, 200);
  if (rebookDay) {
    return res.redirect(`/rooms/${req.booking.room_slug}?day=${encodeURIComponent(rebookDay)}`);
  }
  res.redirect('/bookings');
});

module.exports = router;
