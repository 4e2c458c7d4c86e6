from fastapi import APIRouter, HTTPException
from sqlalchemy import select
from sqlalchemy.exc import IntegrityError

from .. import credentials
from ..models import Account, Token, now
from ..schemas import AccountView, Credentials, NewAccount, ProfileChanges
from ..services import profiles
from .dependencies import Caller, CurrentToken, Db

router = APIRouter()

TOKEN_LIFETIME = 8 * 60 * 60


@router.post("/accounts", status_code=201, response_model=AccountView)
def open_account(body: NewAccount, db: Db):
    account = Account(
        email=body.email,
        display_name=body.display_name,
        password_hash=credentials.hash_password(body.password),
    )
    db.add(account)
    try:
        db.commit()
    except IntegrityError:
        raise HTTPException(409, "The account could not be opened") from None
    return account


@router.post("/tokens", status_code=201)
def sign_in(body: Credentials, db: Db):
    account = db.scalar(select(Account).where(Account.email == body.email))
    if not credentials.password_matches(body.password, account and account.password_hash) or account.suspended:
        raise HTTPException(401, "Wrong email or password")
    token, digest = credentials.issue("gla")
    db.add(Token(digest=digest, account=account, expires_at=now() + TOKEN_LIFETIME))
    db.commit()
    return {"token": token, "expires_in": TOKEN_LIFETIME}


@router.delete("/tokens/current", status_code=204)
def sign_out(token: CurrentToken, db: Db):
    db.delete(token)
    db.commit()


@router.get("/me", response_model=AccountView)
def show_profile(caller: Caller):
    return caller


@router.patch("/me", response_model=AccountView)
def change_profile(changes: ProfileChanges, caller: Caller, db: Db):
    profiles.apply(caller, changes.model_dump(exclude_unset=True))
    db.commit()
    return caller
