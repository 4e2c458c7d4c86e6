from ..db import connection

ORDERINGS = {"newest": "d.id DESC", "donor": "d.donor COLLATE NOCASE", "largest": "d.quantity DESC"}

SELECT = """
    SELECT d.id, d.donor, d.quantity, d.received_on, i.name AS item
    FROM donations d JOIN items i ON i.id = d.item_id
"""


def received_by(volunteer_id, donor, order):
    order = ORDERINGS.get(order, ORDERINGS["newest"])
    query = f"{SELECT} WHERE d.received_by = ? AND instr(lower(d.donor), lower(?)) ORDER BY {order} LIMIT 100"
    return connection().execute(query, (volunteer_id, donor)).fetchall()


def find(donation_id, volunteer_id):
    query = SELECT + " WHERE d.id = ? AND d.received_by = ?"
    return connection().execute(query, (donation_id, volunteer_id)).fetchone()


def record(donor, item_id, quantity, volunteer_id):
    """Log a donation and shelve it. Return False if there is no such item."""
    with connection() as db:
        if not db.execute("UPDATE items SET quantity = quantity + ? WHERE id = ?", (quantity, item_id)).rowcount:
            return False
        db.execute(
            "INSERT INTO donations (donor, item_id, quantity, received_by) VALUES (?, ?, ?, ?)",
            (donor, item_id, quantity, volunteer_id),
        )
    return True
