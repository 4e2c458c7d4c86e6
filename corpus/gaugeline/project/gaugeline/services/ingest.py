from sqlalchemy import select
from sqlalchemy.orm import Session

from ..models import Alert, Device, Reading, Rule, now
from ..schemas import Sample
from . import conditions


def latest_value(db: Session, device: Device, metric: str) -> float | None:
    series = select(Reading.value).filter_by(device_id=device.id, metric=metric)
    return db.scalar(series.order_by(Reading.taken_at.desc(), Reading.id.desc()).limit(1))


def store(db: Session, device: Device, samples: list[Sample]) -> list[tuple[Rule, Alert]]:
    """Save a batch. A rule raises one alert when it starts to match, and no more until it has cleared."""
    rules = db.scalars(select(Rule).where(Rule.device_id == device.id)).all()
    device.last_seen_at = now()
    raised = []
    for sample in samples:
        previous = latest_value(db, device, sample.metric)
        db.add(
            Reading(
                device_id=device.id,
                metric=sample.metric,
                value=sample.value,
                tags=sample.tags,
                taken_at=sample.taken_at or device.last_seen_at,
            )
        )
        for rule in rules:
            if rule.metric != sample.metric:
                continue
            matches = conditions.holds(rule.condition, sample.value, previous)
            if matches and not rule.firing:
                alert = Alert(owner_id=rule.owner_id, summary=f"{device.name}: {sample.metric} is {sample.value:g}")
                db.add(alert)
                raised.append((rule, alert))
            rule.firing = matches
    return raised
