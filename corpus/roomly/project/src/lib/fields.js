'use strict';

const HttpError = require('./http-error');

const DAY = /^\d{4}-\d{2}-\d{2}$/;
const CLOCK = /^([01]\d|2[0-3]):([0-5]\d)$/;
const GUEST_ADDRESS = /^([a-z0-9]+[._+-]?)+@[a-z0-9-]+(\.[a-z0-9-]+)+$/;

function text(value, maxLength) {
  return typeof value === 'string' ? value.trim().slice(0, maxLength) : '';
}

function today() {
  return new Date().toLocaleDateString('sv-SE');
}

/** A calendar day as YYYY-MM-DD; today when the field is blank. */
function day(value) {
  const given = text(value, 10) || today();
  if (!DAY.test(given) || new Date(given).toJSON()?.slice(0, 10) !== given) {
    throw new HttpError(400, 'That is not a date.');
  }
  return given;
}

/** Minutes since midnight for an HH:MM field. */
function minuteOfDay(value) {
  const match = CLOCK.exec(text(value, 5));
  if (!match) {
    throw new HttpError(400, 'Give times as HH:MM.');
  }
  return Number(match[1]) * 60 + Number(match[2]);
}

/** People paste these from their mail client, so any common separator will do. */
function addressList(value) {
  const addresses = text(value, 2000)
    .toLowerCase()
    .split(/[\s,;]+/)
    .filter(Boolean);
  for (const address of addresses) {
    if (!GUEST_ADDRESS.test(address)) {
      throw new HttpError(400, `Reception cannot send a pass to ${address}.`);
    }
  }
  return [...new Set(addresses)];
}

module.exports = { text, today, day, minuteOfDay, addressList };
