from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Query
from sqlalchemy import delete, select

from ..models import Account, Token
from ..schemas import AccountView
from .dependencies import Db, require_staff

router = APIRouter(prefix="/staff", dependencies=[Depends(require_staff)])


@router.get("/accounts", response_model=list[AccountView])
def list_accounts(db: Db, offset: Annotated[int, Query(ge=0)] = 0):
    return db.scalars(select(Account).order_by(Account.id.desc()).offset(offset).limit(100)).all()


@router.post("/accounts/{account_id}/suspend", response_model=AccountView)
def suspend(account_id: int, db: Db):
    account = db.get(Account, account_id)
    if account is None:
        raise HTTPException(404, "No such account")
    account.suspended = True
    db.execute(delete(Token).where(Token.account_id == account.id))
    db.commit()
    return account
