from ..db import connection


def latest():
    query = """
        SELECT n.*, v.name AS author FROM notices n JOIN volunteers v ON v.id = n.author_id
        ORDER BY n.id DESC LIMIT 30
    """
    return connection().execute(query).fetchall()


def pin(author_id, body):
    with connection() as db:
        db.execute("INSERT INTO notices (author_id, body) VALUES (?, ?)", (author_id, body))


def take_down(notice_id, volunteer):
    """Authors can remove their own notices, and coordinators anyone's."""
    with connection() as db:
        return db.execute(
            "DELETE FROM notices WHERE id = ? AND (author_id = ? OR ?)",
            (notice_id, volunteer["id"], volunteer["is_coordinator"]),
        ).rowcount
