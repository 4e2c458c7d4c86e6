'use strict';

const crypto = require('node:crypto');
const path = require('node:path');

const dataDir = path.resolve(process.env.DATA_DIR || 'data');

module.exports = {
  port: Number(process.env.PORT) || 3000,
  dataDir,
  handoutDir: path.join(dataDir, 'handouts'),
  sessionSecret: process.env.SESSION_SECRET || crypto.randomBytes(32).toString('hex'),
  facilitiesPassword: process.env.FACILITIES_PASSWORD,
  requestsPerMinute: Number(process.env.REQUESTS_PER_MINUTE) || 300,
  managedRooms: ['boardroom', 'auditorium'],
  openingHour: 7,
  closingHour: 21,
};
