'use strict';

const fs = require('node:fs');
const path = require('node:path');

const config = require('../config');
const HttpError = require('../lib/http-error');

const FILE_NAME = /^\w[\w .()-]{0,79}$/;
const MAX_FILES = 8;

function folder(booking) {
  return path.join(config.handoutDir, String(booking.id));
}

function list(booking) {
  return fs.existsSync(folder(booking)) ? fs.readdirSync(folder(booking)).sort() : [];
}

function save(booking, name, content) {
  if (!FILE_NAME.test(name)) {
    throw new HttpError(400, 'Use letters, digits, spaces and dashes in file names.');
  }
  if (list(booking).length >= MAX_FILES) {
    throw new HttpError(409, `A booking can have up to ${MAX_FILES} handouts.`);
  }
  fs.mkdirSync(folder(booking), { recursive: true });
  fs.writeFileSync(path.join(folder(booking), name), content);
}

function removeAll(booking) {
  fs.rmSync(folder(booking), { recursive: true, force: true });
}

async function read(booking, name) {
  const file = path.join(folder(booking), name);
  try {
    return await fs.promises.readFile(file);
  } catch {
    throw new HttpError(404, 'There is no such handout.');
  }
}

module.exports = { list, save, removeAll, read };
