from typing import Annotated

from fastapi import APIRouter, BackgroundTasks, Query

from ..models import now
from ..schemas import Batch, Metric
from ..services import ingest, statistics, webhooks
from .dependencies import Db, OwnDevice, Sender

router = APIRouter()

Hours = Annotated[int, Query(ge=1, le=24 * 90)]


@router.post("/readings", status_code=202)
def receive(batch: Batch, device: Sender, db: Db, tasks: BackgroundTasks):
    raised = ingest.store(db, device, batch.samples)
    db.commit()
    for rule, alert in raised:
        if rule.channel is not None:
            tasks.add_task(webhooks.deliver, rule.channel.url, {"event": "alert", "summary": alert.summary})
    return {"stored": len(batch.samples), "alerts": len(raised)}


@router.get("/devices/{device_id}/series")
def series(
    device: OwnDevice,
    db: Db,
    metric: Metric,
    hours: Hours = 24,
    step: Annotated[int, Query(ge=60, le=86400)] = 300,
    aggregate: statistics.Aggregate = statistics.Aggregate.AVG,
):
    return statistics.over_time(db, device.id, metric, now() - hours * 3600, step, aggregate)


@router.get("/devices/{device_id}/breakdown")
def breakdown(
    device: OwnDevice,
    db: Db,
    metric: Metric,
    tag: Annotated[str, Query(min_length=1, max_length=120)],
    hours: Hours = 24,
):
    return statistics.by_tag(db, device.id, metric, now() - hours * 3600, tag)
