"""Aggregates over readings, in SQL for speed."""

from enum import StrEnum

from sqlalchemy import text
from sqlalchemy.orm import Session

WINDOW = "device_id = :device AND metric = :metric AND taken_at >= :since"


class Aggregate(StrEnum):
    AVG = "avg"
    MIN = "min"
    MAX = "max"
    SUM = "sum"
    COUNT = "count"


def over_time(db: Session, device_id: int, metric: str, since: int, step: int, aggregate: Aggregate) -> list[dict]:
    statement = text(
        f"SELECT taken_at / {step} * {step} AS at, {aggregate}(value) AS value "
        f"FROM readings WHERE {WINDOW} GROUP BY 1 ORDER BY 1 LIMIT 2000"
    )
    points = db.execute(statement, {"device": device_id, "metric": metric, "since": since})
    return [dict(point) for point in points.mappings()]


def by_tag(db: Session, device_id: int, metric: str, since: int, tag: str) -> list[dict]:
    label = f"json_extract(tags, '$.{tag}')"
    statement = text(
        f"SELECT {label} AS label, count(*) AS readings, min(value) AS low, avg(value) AS mean, max(value) AS high "
        f"FROM readings WHERE {WINDOW} GROUP BY 1 ORDER BY 2 DESC LIMIT 100"
    )
    groups = db.execute(statement, {"device": device_id, "metric": metric, "since": since})
    return [dict(group) for group in groups.mappings()]
