from typing import Annotated, TypeVar

from fastapi import Depends, HTTPException
from fastapi.security import APIKeyHeader, HTTPAuthorizationCredentials, HTTPBearer
from sqlalchemy import select
from sqlalchemy.orm import Session

from ..credentials import digest
from ..database import open_session
from ..models import Account, Channel, Device, Export, Rule, Token, now

Db = Annotated[Session, Depends(open_session)]
Owned = TypeVar("Owned", Device, Channel, Rule, Export)


def current_token(db: Db, bearer: Annotated[HTTPAuthorizationCredentials, Depends(HTTPBearer())]) -> Token:
    token = db.get(Token, digest(bearer.credentials))
    if token is None or token.expires_at < now() or token.account.suspended:
        raise HTTPException(401, "Sign in again")
    return token


CurrentToken = Annotated[Token, Depends(current_token)]


def current_account(token: CurrentToken) -> Account:
    return token.account


Caller = Annotated[Account, Depends(current_account)]


def require_staff(caller: Caller) -> None:
    if caller.role != "staff":
        raise HTTPException(403, "Staff only")


def sending_device(db: Db, key: Annotated[str, Depends(APIKeyHeader(name="X-Device-Key"))]) -> Device:
    device = db.scalar(select(Device).where(Device.key_digest == digest(key)))
    if device is None or device.owner.suspended:
        raise HTTPException(401, "Unknown device key")
    return device


def owned(db: Session, model: type[Owned], row_id: object, caller: Account) -> Owned:
    row = db.get(model, row_id)
    if row is None or row.owner_id != caller.id:
        raise HTTPException(404, f"No such {model.__name__.lower()}")
    return row


def device_in_path(device_id: int, db: Db, caller: Caller) -> Device:
    return owned(db, Device, device_id, caller)


OwnDevice = Annotated[Device, Depends(device_in_path)]
Sender = Annotated[Device, Depends(sending_device)]
