'use strict';

const config = require('../config');
const db = require('../db');
const { today } = require('../lib/fields');
const HttpError = require('../lib/http-error');

const MAX_UPCOMING = 40;
const SELECT = `
  SELECT b.*, r.name AS room_name, r.slug AS room_slug, r.seats, u.name AS organiser
  FROM bookings b
  JOIN rooms r ON r.id = b.room_id
  JOIN users u ON u.id = b.user_id`;

function byId(id) {
  return db.get(`${SELECT} WHERE b.id = ?`, id);
}

function forRoom(roomId, day) {
  return db.all(`${SELECT} WHERE b.room_id = ? AND b.day = ? ORDER BY b.start_minute`, [roomId, day]);
}

function upcoming(userId) {
  return db.all(`${SELECT} WHERE b.user_id = ? AND b.day >= ? ORDER BY b.day, b.start_minute`, [userId, today()]);
}

function checkSlot(room, { day, start, end }) {
  if (day < today()) {
    throw new HttpError(400, 'That day has passed.');
  }
  if (start >= end || start < config.openingHour * 60 || end > config.closingHour * 60) {
    throw new HttpError(400, `Pick a slot between ${config.openingHour}:00 and ${config.closingHour}:00.`);
  }
  if (forRoom(room.id, day).some((other) => other.start_minute < end && start < other.end_minute)) {
    throw new HttpError(409, `${room.name} is taken at that time.`);
  }
}

function create(user, room, details) {
  checkSlot(room, details);
  if (upcoming(user.id).length >= MAX_UPCOMING) {
    throw new HttpError(409, `You can hold up to ${MAX_UPCOMING} bookings at a time.`);
  }
  const { title, agenda, isPrivate, day, start, end } = details;
  const result = db.run(
    `INSERT INTO bookings (room_id, user_id, title, agenda, is_private, day, start_minute, end_minute)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
    [room.id, user.id, title, agenda, isPrivate, day, start, end],
  );
  return result.lastInsertRowid;
}

function cancel(id) {
  db.run('DELETE FROM bookings WHERE id = ?', id);
}

function guests(id) {
  return db.all('SELECT email FROM guests WHERE booking_id = ? ORDER BY email', id).map((row) => row.email);
}

function replaceGuests(booking, addresses) {
  if (addresses.length >= booking.seats) {
    throw new HttpError(400, `${booking.room_name} seats ${booking.seats}, including you.`);
  }
  db.run('DELETE FROM guests WHERE booking_id = ?', booking.id);
  for (const address of addresses) {
    db.run('INSERT INTO guests (booking_id, email) VALUES (?, ?)', [booking.id, address]);
  }
}

module.exports = { byId, forRoom, upcoming, create, cancel, guests, replaceGuests };
