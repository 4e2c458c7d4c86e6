import secrets

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from .. import credentials
from ..models import Account, Device, Rule


def has_room(db: Session, account: Account) -> bool:
    return db.scalar(select(func.count()).where(Device.owner_id == account.id)) < account.device_limit


def describe(device: Device, details: dict[str, str]) -> None:
    for field, value in details.items():
        setattr(device, field, value)


def start_transfer(device: Device) -> str:
    device.transfer_code = secrets.token_urlsafe(18)
    return device.transfer_code


def awaiting_transfer(db: Session, device_id: int, code: str) -> Device | None:
    return db.scalar(select(Device).filter_by(id=device_id, transfer_code=code))


def finish_transfer(db: Session, device: Device, new_owner: Account) -> str:
    """The readings go with the device; the previous owner's rules and key do not. Returns the new key."""
    db.execute(delete(Rule).where(Rule.device_id == device.id))
    key, device.key_digest = credentials.issue("gld")
    device.owner = new_owner
    device.transfer_code = None
    return key
