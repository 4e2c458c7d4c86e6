'use strict';

const { Store } = require('express-session');

const db = require('./index');

/** Keeps sessions in SQLite and sweeps out expired ones on each write. */
class SessionStore extends Store {
  get(sid, done) {
    const row = db.get('SELECT data FROM sessions WHERE sid = ? AND expires_at > ?', [sid, Date.now()]);
    done(null, row ? JSON.parse(row.data) : null);
  }

  set(sid, session, done) {
    const expiresAt = new Date(session.cookie.expires).getTime();
    db.run('DELETE FROM sessions WHERE expires_at <= ?', Date.now());
    db.run('REPLACE INTO sessions VALUES (?, ?, ?)', [sid, JSON.stringify(session), expiresAt]);
    done(null);
  }

  destroy(sid, done) {
    db.run('DELETE FROM sessions WHERE sid = ?', sid);
    done(null);
  }
}

module.exports = SessionStore;
