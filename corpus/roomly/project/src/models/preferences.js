'use strict';

const db = require('../db');
const { text } = require('../lib/fields');
const HttpError = require('../lib/http-error');
const mergePatch = require('../lib/merge-patch');

const MAX_STORED_LENGTH = 4096;

function stored(userId) {
  return JSON.parse(db.get('SELECT preferences FROM users WHERE id = ?', userId).preferences);
}

/** What the pages use: the stored choices, with defaults for the rest. */
function forUser(userId) {
  const { booking = {}, schedule = {} } = stored(userId);
  return {
    booking: { defaultTitle: text(booking.defaultTitle, 120), alwaysPrivate: booking.alwaysPrivate === true },
    schedule: { showTimeline: schedule.showTimeline !== false },
  };
}

function update(userId, patch) {
  const document = JSON.stringify(mergePatch(stored(userId), patch));
  if (document.length > MAX_STORED_LENGTH) {
    throw new HttpError(413, 'Those preferences are too large.');
  }
  db.run('UPDATE users SET preferences = ? WHERE id = ?', [document, userId]);
}

module.exports = { forUser, update };
