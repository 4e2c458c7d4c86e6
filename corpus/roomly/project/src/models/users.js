'use strict';

const db = require('../db');
const passwords = require('../lib/passwords');

function byId(id) {
  return db.get('SELECT id, email, name, team, role FROM users WHERE id = ?', id);
}

/** Resolves to null when the address is taken. */
async function create({ email, name, password }, role = 'member') {
  const passwordHash = await passwords.hash(password);
  const result = db.run('INSERT OR IGNORE INTO users (email, name, role, password_hash) VALUES (?, ?, ?, ?)', [
    email,
    name,
    role,
    passwordHash,
  ]);
  return result.changes ? byId(result.lastInsertRowid) : null;
}

async function authenticate(email, password) {
  const row = db.get('SELECT id, password_hash FROM users WHERE email = ?', email);
  if (!row) {
    await passwords.hash(password);
    return null;
  }
  return (await passwords.verify(password, row.password_hash)) ? byId(row.id) : null;
}

function updateProfile(id, name, team) {
  db.run('UPDATE users SET name = ?, team = ? WHERE id = ?', [name, team, id]);
}

module.exports = { byId, create, authenticate, updateProfile };
