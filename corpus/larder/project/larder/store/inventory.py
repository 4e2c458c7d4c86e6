import sqlite3

from ..db import connection


class NotEnoughStock(Exception):
    pass


def categories():
    return [row[0] for row in connection().execute("SELECT DISTINCT category FROM items ORDER BY category")]


def all_items():
    return connection().execute("SELECT * FROM items ORDER BY category, name").fetchall()


def search(in_categories, low_only):
    conditions = ["1"]
    if in_categories:
        names = ", ".join(f"'{category}'" for category in in_categories)
        conditions.append(f"category IN ({names})")
    if low_only:
        conditions.append("quantity <= reorder_level")
    query = f"SELECT id, name, category, quantity, reorder_level FROM items WHERE {' AND '.join(conditions)}"
    return connection().execute(query + " ORDER BY category, name").fetchall()


def add_item(name, category, quantity, reorder_level):
    with connection() as db:
        db.execute(
            "INSERT OR IGNORE INTO items (name, category, quantity, reorder_level) VALUES (?, ?, ?, ?)",
            (name, category, quantity, reorder_level),
        )


def set_quantity(item_id, quantity):
    with connection() as db:
        db.execute("UPDATE items SET quantity = ? WHERE id = ?", (quantity, item_id))


def pack_parcel(picks, household_size, volunteer_id):
    """Take every pick off the shelves, or none of them."""
    try:
        with connection() as db:
            for item_id, count in picks.items():
                db.execute("UPDATE items SET quantity = quantity - ? WHERE id = ?", (count, item_id))
            db.execute(
                "INSERT INTO parcels (household_size, units, packed_by) VALUES (?, ?, ?)",
                (household_size, sum(picks.values()), volunteer_id),
            )
    except sqlite3.IntegrityError as error:
        raise NotEnoughStock from error


def parcels_this_month():
    query = "SELECT count(*) FROM parcels WHERE packed_on >= date('now', 'start of month')"
    return connection().execute(query).fetchone()[0]
