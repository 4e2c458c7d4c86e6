CREATE TABLE IF NOT EXISTS owners (
  id            INTEGER PRIMARY KEY,
  email         TEXT NOT NULL UNIQUE COLLATE NOCASE,
  password_hash TEXT NOT NULL,
  name          TEXT NOT NULL,
  phone         TEXT NOT NULL DEFAULT '',
  address       TEXT NOT NULL DEFAULT '',
  plan          TEXT NOT NULL DEFAULT 'standard' CHECK (plan IN ('standard', 'wellness')),
  credit_cents  INTEGER NOT NULL DEFAULT 0 CHECK (credit_cents >= 0)
);

CREATE TABLE IF NOT EXISTS pets (
  id       INTEGER PRIMARY KEY,
  owner_id INTEGER NOT NULL REFERENCES owners (id),
  tag_code TEXT NOT NULL UNIQUE,
  name     TEXT NOT NULL,
  species  TEXT NOT NULL,
  breed    TEXT NOT NULL,
  missing  BOOLEAN NOT NULL DEFAULT FALSE
);

CREATE TABLE IF NOT EXISTS visits (
  id        INTEGER PRIMARY KEY,
  pet_id    INTEGER NOT NULL REFERENCES pets (id),
  starts_at TEXT NOT NULL,
  reason    TEXT NOT NULL,
  status    TEXT NOT NULL DEFAULT 'booked'
);
CREATE UNIQUE INDEX IF NOT EXISTS one_visit_per_slot ON visits (starts_at) WHERE status = 'booked';

CREATE TABLE IF NOT EXISTS invoices (
  id           INTEGER PRIMARY KEY,
  owner_id     INTEGER NOT NULL REFERENCES owners (id),
  visit_id     INTEGER NOT NULL REFERENCES visits (id),
  description  TEXT NOT NULL,
  amount_cents INTEGER NOT NULL,
  status       TEXT NOT NULL DEFAULT 'open'
);

-- A guide with no breed applies to the whole species.
CREATE TABLE IF NOT EXISTS care_guides (
  title   TEXT PRIMARY KEY,
  species TEXT NOT NULL,
  breed   TEXT NOT NULL,
  advice  TEXT NOT NULL
);
INSERT OR IGNORE INTO care_guides VALUES
  ('Boosters', 'dog', '', 'Book a vaccination review once a year.'),
  ('Back care', 'dog', 'dachshund', 'Use ramps in place of stairs, and keep weight down.'),
  ('Hot weather', 'dog', 'pug', 'Walk early or late, and call us about any noisy breathing.'),
  ('Drinking', 'cat', '', 'Tell us if your cat starts to drink more than usual.'),
  ('Grooming', 'cat', 'maine coon', 'Comb the coat twice a week to prevent mats.'),
  ('Hay', 'rabbit', '', 'Hay should make up most of the diet.');
