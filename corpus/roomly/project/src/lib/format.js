'use strict';

const ENTITIES = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

function escapeText(value) {
  return value.replace(/[&<>]/g, (character) => ENTITIES[character]);
}

function clock(minute) {
  const pad = (number) => String(number).padStart(2, '0');
  return `${pad(Math.floor(minute / 60))}:${pad(minute % 60)}`;
}

function span(booking) {
  return `${clock(booking.start_minute)}–${clock(booking.end_minute)}`;
}

/** Agendas keep their line breaks, and call links become clickable. */
function agenda(source) {
  return escapeText(source)
    .replace(/https?:\/\/\S+/g, (url) => `<a href="${url}" rel="noreferrer">${url}</a>`)
    .replace(/\r?\n/g, '<br>');
}

/** Data for the scripts in public/. */
function pageData(value) {
  return JSON.stringify(value).replace(/</g, '\\u003c');
}

module.exports = { clock, span, agenda, pageData };
