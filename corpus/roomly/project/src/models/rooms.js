'use strict';

const db = require('../db');

const ORDERINGS = new Map([
  ['name', 'name'],
  ['smallest', 'seats, name'],
  ['largest', 'seats DESC, name'],
  ['floor', 'floor, name'],
]);

function search({ seats, equipment, sort }) {
  const ordering = ORDERINGS.get(sort) ?? 'name';
  const rooms = db.all(`SELECT * FROM rooms WHERE seats >= ? ORDER BY ${ordering}`, seats);

  // Whole words only, so that "phone" does not find "microphones".
  const literal = equipment.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
  const wanted = new RegExp(`\\b${literal}\\b`, 'i');
  return rooms.filter((room) => wanted.test(room.equipment));
}

function bySlug(slug) {
  return db.get('SELECT * FROM rooms WHERE slug = ?', slug);
}

module.exports = { search, bySlug, sortNames: [...ORDERINGS.keys()] };
