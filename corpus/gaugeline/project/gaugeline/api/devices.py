from typing import Annotated, Any

from fastapi import APIRouter, Body, HTTPException
from sqlalchemy import select

from .. import credentials
from ..models import Device
from ..schemas import DeviceChanges, DeviceView, KeyedDevice, NewDevice
from ..services import fleet
from .dependencies import Caller, Db, OwnDevice

router = APIRouter(prefix="/devices")


@router.get("", response_model=list[DeviceView])
def list_devices(caller: Caller, db: Db):
    return db.scalars(select(Device).where(Device.owner_id == caller.id).order_by(Device.name)).all()


@router.post("", status_code=201, response_model=KeyedDevice)
def register_device(body: NewDevice, caller: Caller, db: Db):
    if not fleet.has_room(db, caller):
        raise HTTPException(409, "Your plan's device limit has been reached")
    key, digest = credentials.issue("gld")
    device = Device(owner=caller, name=body.name, site=body.site, key_digest=digest)
    db.add(device)
    db.commit()
    return {"device": device, "key": key}


@router.patch("/{device_id}", response_model=DeviceView)
def change_device(changes: DeviceChanges, device: OwnDevice, db: Db):
    fleet.describe(device, changes.model_dump(exclude_unset=True))
    db.commit()
    return device


@router.post("/{device_id}/transfer")
def offer_device(device: OwnDevice, db: Db):
    code = fleet.start_transfer(device)
    db.commit()
    return {"code": code}


@router.post("/{device_id}/claim", response_model=KeyedDevice)
def claim_device(device_id: int, body: Annotated[dict[str, Any], Body()], caller: Caller, db: Db):
    if "code" not in body or body["code"] == "":
        raise HTTPException(422, "A transfer code is required")
    if not fleet.has_room(db, caller):
        raise HTTPException(409, "Your plan's device limit has been reached")
    device = fleet.awaiting_transfer(db, device_id, body["code"])
    if device is None:
        raise HTTPException(404, "That code does not match a device on offer")
    key = fleet.finish_transfer(db, device, caller)
    db.commit()
    return {"device": device, "key": key}
