"""Summaries of one person's spending. Each row is a label and a total in pence."""

from django.db import connection

EXPENSES = "claims_expense e JOIN claims_claim c ON c.id = e.claim_id"

GROUPINGS = {
    "month": "substr(e.spent_on, 1, 7)",
    "category": "e.category",
    "status": "c.status",
}


def totals(user, grouping):
    label = GROUPINGS.get(grouping, GROUPINGS["month"])
    sql = f"SELECT {label}, SUM(e.pence) FROM {EXPENSES} WHERE c.owner_id = %s GROUP BY 1 ORDER BY 1"
    with connection.cursor() as cursor:
        cursor.execute(sql, [user.pk])
        return cursor.fetchall()


def project_breakdown(user):
    """The split by category for each project that the person has charged."""
    projects = user.claims.order_by("project").values_list("project", flat=True).distinct()
    return [(project, category_split(user, project)) for project in projects]


def category_split(user, project):
    scope = f"c.owner_id = {user.pk} AND c.project = '{project}'"
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT e.category, SUM(e.pence) FROM {EXPENSES} WHERE {scope} GROUP BY 1 ORDER BY 2 DESC")
        return cursor.fetchall()
