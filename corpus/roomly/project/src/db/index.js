'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { Database } = require('node-sqlite3-wasm');

const config = require('../config');

fs.mkdirSync(config.dataDir, { recursive: true, mode: 0o700 });

const db = new Database(path.join(config.dataDir, 'roomly.db'));
db.exec(fs.readFileSync(path.join(__dirname, 'schema.sql'), 'utf8'));

module.exports = db;
