'use strict';

const config = require('../config');
const users = require('../models/users');
const db = require('./index');

const ROOMS = [
  ['alder', 'Alder', 1, 4, 'Whiteboard, screen'],
  ['birch', 'Birch', 1, 6, 'Screen, video conferencing'],
  ['cedar', 'Cedar', 2, 10, 'Projector, whiteboard, speakerphone'],
  ['nook', 'The Nook', 2, 2, 'Standing desk'],
  ['boardroom', 'Boardroom', 3, 18, 'Video conferencing, catering hatch'],
  ['auditorium', 'Auditorium', 0, 90, 'Projector, stage microphones, hearing loop'],
];

module.exports = async function seed() {
  for (const room of ROOMS) {
    db.run('INSERT OR IGNORE INTO rooms (slug, name, floor, seats, equipment) VALUES (?, ?, ?, ?, ?)', room);
  }
  if (config.facilitiesPassword) {
    await users.create(
      { email: 'facilities@roomly.example', name: 'Facilities desk', password: config.facilitiesPassword },
      'facilities',
    );
  }
};
