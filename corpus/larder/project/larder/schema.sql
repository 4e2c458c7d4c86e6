CREATE TABLE IF NOT EXISTS volunteers (
    id INTEGER PRIMARY KEY,
    email TEXT NOT NULL UNIQUE COLLATE NOCASE,
    name TEXT NOT NULL,
    password_hash TEXT NOT NULL,
    is_coordinator INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE IF NOT EXISTS sign_in_failures (
    email TEXT NOT NULL COLLATE NOCASE,
    failed_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);

CREATE TABLE IF NOT EXISTS items (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    category TEXT NOT NULL,
    quantity INTEGER NOT NULL DEFAULT 0 CHECK (quantity >= 0),
    reorder_level INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE IF NOT EXISTS donations (
    id INTEGER PRIMARY KEY,
    donor TEXT NOT NULL,
    item_id INTEGER NOT NULL REFERENCES items,
    quantity INTEGER NOT NULL,
    received_by INTEGER NOT NULL REFERENCES volunteers,
    received_on TEXT NOT NULL DEFAULT CURRENT_DATE
);

CREATE TABLE IF NOT EXISTS parcels (
    id INTEGER PRIMARY KEY,
    household_size INTEGER NOT NULL,
    units INTEGER NOT NULL,
    packed_by INTEGER NOT NULL REFERENCES volunteers,
    packed_on TEXT NOT NULL DEFAULT CURRENT_DATE
);

CREATE TABLE IF NOT EXISTS shifts (
    id INTEGER PRIMARY KEY,
    day TEXT NOT NULL,
    task TEXT NOT NULL,
    places INTEGER NOT NULL
);

CREATE TABLE IF NOT EXISTS bookings (
    id INTEGER PRIMARY KEY,
    shift_id INTEGER NOT NULL REFERENCES shifts,
    volunteer_id INTEGER NOT NULL REFERENCES volunteers,
    emergency_contact TEXT NOT NULL,
    health_notes TEXT NOT NULL,
    UNIQUE (shift_id, volunteer_id)
);

CREATE TABLE IF NOT EXISTS notices (
    id INTEGER PRIMARY KEY,
    author_id INTEGER NOT NULL REFERENCES volunteers,
    body TEXT NOT NULL,
    posted_on TEXT NOT NULL DEFAULT CURRENT_DATE
);
