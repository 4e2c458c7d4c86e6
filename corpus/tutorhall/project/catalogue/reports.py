"""Read-only queries that span the apps."""

from django.db import connection

from .models import Course


def courses_matching(words, levels):
    clauses = ["instr(lower(title || ' ' || summary), lower(%s))" for _ in words]
    if levels:
        clauses.append(f"level IN ({', '.join(['%s'] * len(levels))})")
    where = " AND ".join(clauses) or "1"
    return list(Course.objects.raw(f"SELECT * FROM catalogue_course WHERE {where} ORDER BY title", [*words, *levels]))


def standings(course, member):
    """How many assignments each classmate has handed in, within the member's study group if they have one."""
    scope = f"e.course_id = {course.pk}"
    if member.study_group:
        scope += f" AND m.study_group = '{member.study_group}'"
    sql = f"""
        SELECT m.username, count(s.id) AS handed_in
        FROM catalogue_course_students e
        JOIN people_member m ON m.id = e.member_id
        LEFT JOIN coursework_assignment a ON a.course_id = e.course_id
        LEFT JOIN coursework_submission s ON s.assignment_id = a.id AND s.student_id = m.id
        WHERE {scope}
        GROUP BY m.id
        ORDER BY 2 DESC, 1
    """
    with connection.cursor() as cursor:
        cursor.execute(sql)
        return cursor.fetchall()
