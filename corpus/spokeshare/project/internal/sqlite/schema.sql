CREATE TABLE IF NOT EXISTS riders (
    id            INTEGER PRIMARY KEY,
    email         TEXT NOT NULL UNIQUE,
    name          TEXT NOT NULL,
    phone         TEXT NOT NULL DEFAULT '',
    role          TEXT NOT NULL,
    balance       INTEGER NOT NULL DEFAULT 0,
    password_hash TEXT NOT NULL
);

CREATE TABLE IF NOT EXISTS stations (
    id       INTEGER PRIMARY KEY,
    name     TEXT NOT NULL,
    district TEXT NOT NULL,
    docks    INTEGER NOT NULL
);

-- A bike that is out on a ride has no station.
CREATE TABLE IF NOT EXISTS bikes (
    id         INTEGER PRIMARY KEY,
    electric   INTEGER NOT NULL,
    station_id INTEGER REFERENCES stations
);

CREATE TABLE IF NOT EXISTS rides (
    id         INTEGER PRIMARY KEY,
    rider_id   INTEGER NOT NULL REFERENCES riders,
    bike_id    INTEGER NOT NULL REFERENCES bikes,
    electric   INTEGER NOT NULL,
    origin     INTEGER NOT NULL REFERENCES stations,
    terminus   INTEGER REFERENCES stations,
    started_at INTEGER NOT NULL,
    ended_at   INTEGER,
    fare       INTEGER NOT NULL DEFAULT 0,
    note       TEXT NOT NULL
);

CREATE INDEX IF NOT EXISTS rides_by_rider ON rides (rider_id);

CREATE TABLE IF NOT EXISTS faults (
    id       INTEGER PRIMARY KEY,
    bike_id  INTEGER NOT NULL REFERENCES bikes,
    rider_id INTEGER NOT NULL REFERENCES riders,
    detail   TEXT NOT NULL,
    closed   INTEGER NOT NULL DEFAULT 0
);

INSERT OR IGNORE INTO stations VALUES
    (1, 'Central Station', 'centre', 20),
    (2, 'Corn Market', 'centre', 12),
    (3, 'Ferry Steps', 'harbour', 14),
    (4, 'Rope Walk', 'harbour', 12),
    (5, 'Observatory', 'university', 16);

WITH RECURSIVE frames (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM frames WHERE n < 40)
INSERT OR IGNORE INTO bikes SELECT n, n % 4 = 0, n % 5 + 1 FROM frames;
