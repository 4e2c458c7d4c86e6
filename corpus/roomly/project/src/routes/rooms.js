'use strict';

const express = require('express');

const config = require('../config');
const fields = require('../lib/fields');
const policy = require('../lib/policy');
const bookings = require('../models/bookings');
const preferences = require('../models/preferences');
const rooms = require('../models/rooms');

const router = express.Router();

router.get('/', (req, res) => {
  const filter = {
    seats: Number.parseInt(fields.text(req.query.seats, 3), 10) || 1,
    equipment: fields.text(req.query.equipment, 40),
    sort: fields.text(req.query.sort, 80),
  };
  res.render('rooms/index', { filter, rooms: rooms.search(filter), sortNames: rooms.sortNames });
});

router.get('/:slug', (req, res, next) => {
  const room = rooms.bySlug(req.params.slug);
  if (!room) {
    return next();
  }

  const day = fields.day(req.query.day);
  const slots = bookings.forRoom(room.id, day).map((booking) => {
    const visible = policy.mayView(req.user, booking);
    return {
      id: visible ? booking.id : null,
      title: visible ? booking.title : 'Private meeting',
      start_minute: booking.start_minute,
      end_minute: booking.end_minute,
    };
  });

  res.render('rooms/show', {
    room,
    day,
    slots,
    hours: [config.openingHour, config.closingHour],
    bookable: policy.mayBook(req.user, room.slug),
    preferences: preferences.forUser(req.user.id),
  });
});

module.exports = router;
