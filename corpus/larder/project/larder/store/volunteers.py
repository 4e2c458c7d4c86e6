import secrets

from werkzeug.security import check_password_hash, generate_password_hash

from ..db import connection

# Compared against when an address is unknown, so that both cases take as long.
PLACEHOLDER_HASH = generate_password_hash(secrets.token_hex())
ALLOWED_FAILURES = 8


def by_id(volunteer_id):
    query = "SELECT id, email, name, is_coordinator FROM volunteers WHERE id = ?"
    return connection().execute(query, (volunteer_id,)).fetchone()


def create(email, name, password, is_coordinator=False):
    """Return the new volunteer's id, or None if the address is taken."""
    with connection() as db:
        cursor = db.execute(
            "INSERT OR IGNORE INTO volunteers (email, name, password_hash, is_coordinator) VALUES (?, ?, ?, ?)",
            (email, name, generate_password_hash(password), is_coordinator),
        )
    return cursor.lastrowid if cursor.rowcount else None


def authenticate(email, password):
    """Return the volunteer's id, or None. Repeated failures pause an address for five minutes."""
    with connection() as db:
        db.execute("DELETE FROM sign_in_failures WHERE failed_at < datetime('now', '-5 minutes')")
        failures = db.execute("SELECT count(*) FROM sign_in_failures WHERE email = ?", (email,)).fetchone()[0]
        if failures >= ALLOWED_FAILURES:
            return None
        db.execute("INSERT INTO sign_in_failures (email) VALUES (?)", (email,))
    row = db.execute("SELECT id, password_hash FROM volunteers WHERE email = ?", (email,)).fetchone()
    if not check_password_hash(row["password_hash"] if row else PLACEHOLDER_HASH, password) or row is None:
        return None
    with db:
        db.execute("DELETE FROM sign_in_failures WHERE email = ?", (email,))
    return row["id"]
