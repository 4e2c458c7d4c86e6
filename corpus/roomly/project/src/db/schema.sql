PRAGMA foreign_keys = ON;

CREATE TABLE IF NOT EXISTS users (
  id INTEGER PRIMARY KEY,
  email TEXT NOT NULL UNIQUE,
  name TEXT NOT NULL,
  team TEXT NOT NULL DEFAULT '',
  role TEXT NOT NULL DEFAULT 'member',
  password_hash TEXT NOT NULL,
  preferences TEXT NOT NULL DEFAULT '{}'
);

CREATE TABLE IF NOT EXISTS rooms (
  id INTEGER PRIMARY KEY,
  slug TEXT NOT NULL UNIQUE,
  name TEXT NOT NULL,
  floor INTEGER NOT NULL,
  seats INTEGER NOT NULL,
  equipment TEXT NOT NULL
);

CREATE TABLE IF NOT EXISTS bookings (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  room_id INTEGER NOT NULL REFERENCES rooms (id),
  user_id INTEGER NOT NULL REFERENCES users (id),
  title TEXT NOT NULL,
  agenda TEXT NOT NULL,
  is_private INTEGER NOT NULL,
  day TEXT NOT NULL,
  start_minute INTEGER NOT NULL,
  end_minute INTEGER NOT NULL
);

CREATE INDEX IF NOT EXISTS bookings_by_room_day ON bookings (room_id, day);

CREATE TABLE IF NOT EXISTS guests (
  booking_id INTEGER NOT NULL REFERENCES bookings (id) ON DELETE CASCADE,
  email TEXT NOT NULL,
  PRIMARY KEY (booking_id, email)
);

CREATE TABLE IF NOT EXISTS sessions (
  sid TEXT PRIMARY KEY,
  data TEXT NOT NULL,
  expires_at INTEGER NOT NULL
);
