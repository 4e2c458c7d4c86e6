'use strict';

const config = require('../config');

function isFacilities(user) {
  return user.role === 'facilities';
}

function mayBook(user, roomSlug) {
  return isFacilities(user) || !config.managedRooms.includes(roomSlug);
}

function mayEdit(user, booking) {
  return isFacilities(user) || booking.user_id === user.id;
}

function mayView(user, booking) {
  return !booking.is_private || mayEdit(user, booking);
}

module.exports = { mayBook, mayEdit, mayView };
