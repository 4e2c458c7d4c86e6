from ..db import connection

BOOKINGS = """
    SELECT b.*, s.day, s.task, v.name
    FROM bookings b
    JOIN shifts s ON s.id = b.shift_id
    JOIN volunteers v ON v.id = b.volunteer_id
"""


def create(day, task, places):
    with connection() as db:
        db.execute("INSERT INTO shifts (day, task, places) VALUES (?, ?, ?)", (day.isoformat(), task, places))


def upcoming(volunteer_id):
    query = """
        SELECT s.*, s.places - count(b.id) AS free, max(CASE WHEN b.volunteer_id = ? THEN b.id END) AS booking_id
        FROM shifts s LEFT JOIN bookings b ON b.shift_id = s.id
        WHERE s.day >= date('now')
        GROUP BY s.id ORDER BY s.day
    """
    return connection().execute(query, (volunteer_id,)).fetchall()


def book(shift_id, volunteer_id, emergency_contact, health_notes):
    """Return the new booking's id, or None if the shift is over, full or already booked by this volunteer."""
    query = """
        INSERT OR IGNORE INTO bookings (shift_id, volunteer_id, emergency_contact, health_notes)
        SELECT id, ?, ?, ? FROM shifts
        WHERE id = ? AND day >= date('now') AND places > (SELECT count(*) FROM bookings WHERE shift_id = shifts.id)
    """
    with connection() as db:
        cursor = db.execute(query, (volunteer_id, emergency_contact, health_notes, shift_id))
    return cursor.lastrowid if cursor.rowcount else None


def booking(booking_id):
    return connection().execute(BOOKINGS + " WHERE b.id = ?", (booking_id,)).fetchone()


def roster(shift_id):
    return connection().execute(BOOKINGS + " WHERE b.shift_id = ? ORDER BY v.name", (shift_id,)).fetchall()


def cancel(booking_id, volunteer_id):
    with connection() as db:
        return db.execute("DELETE FROM bookings WHERE id = ? AND volunteer_id = ?", (booking_id, volunteer_id)).rowcount
