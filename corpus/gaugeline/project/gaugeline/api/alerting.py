from fastapi import APIRouter, HTTPException
from sqlalchemy import select

from ..models import Alert, Channel, Device, Rule
from ..schemas import AlertView, ChannelView, NewChannel, NewRule, RuleView
from ..services import conditions, webhooks
from .dependencies import Caller, Db, owned

router = APIRouter()


@router.get("/channels", response_model=list[ChannelView])
def list_channels(caller: Caller, db: Db):
    return db.scalars(select(Channel).where(Channel.owner_id == caller.id)).all()


@router.post("/channels", status_code=201, response_model=ChannelView)
def add_channel(body: NewChannel, caller: Caller, db: Db):
    channel = Channel(owner_id=caller.id, name=body.name, url=str(body.url))
    db.add(channel)
    db.commit()
    return channel


@router.post("/channels/{channel_id}/ping")
def ping_channel(channel_id: int, caller: Caller, db: Db) -> webhooks.Delivery:
    channel = owned(db, Channel, channel_id, caller)
    return webhooks.deliver(channel.url, {"event": "ping", "summary": f"Test message for {channel.name}"})


@router.get("/rules", response_model=list[RuleView])
def list_rules(caller: Caller, db: Db):
    return db.scalars(select(Rule).where(Rule.owner_id == caller.id)).all()


@router.post("/rules", status_code=201, response_model=RuleView)
def add_rule(body: NewRule, caller: Caller, db: Db):
    device = owned(db, Device, body.device_id, caller)
    channel = None if body.channel_id is None else owned(db, Channel, body.channel_id, caller)
    try:
        conditions.validate(body.condition)
    except conditions.InvalidCondition as error:
        raise HTTPException(422, str(error)) from None
    rule = Rule(owner_id=caller.id, device_id=device.id, channel=channel, metric=body.metric, condition=body.condition)
    db.add(rule)
    db.commit()
    return rule


@router.delete("/rules/{rule_id}", status_code=204)
def remove_rule(rule_id: int, caller: Caller, db: Db):
    db.delete(owned(db, Rule, rule_id, caller))
    db.commit()


@router.get("/alerts", response_model=list[AlertView])
def recent_alerts(caller: Caller, db: Db):
    return db.scalars(select(Alert).where(Alert.owner_id == caller.id).order_by(Alert.id.desc()).limit(50)).all()
