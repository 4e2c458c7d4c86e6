"""Tables. Times are whole seconds since the Unix epoch."""

import time
import uuid

from sqlalchemy import JSON, ForeignKey, Index
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship


def now() -> int:
    return int(time.time())


class Base(DeclarativeBase):
    pass


class Account(Base):
    __tablename__ = "accounts"

    id: Mapped[int] = mapped_column(primary_key=True)
    email: Mapped[str] = mapped_column(unique=True)
    password_hash: Mapped[str]
    display_name: Mapped[str]
    timezone: Mapped[str] = mapped_column(default="UTC")
    preferences: Mapped[dict] = mapped_column(JSON, default=dict)
    role: Mapped[str] = mapped_column(default="customer")
    device_limit: Mapped[int] = mapped_column(default=10)
    suspended: Mapped[bool] = mapped_column(default=False)


class Token(Base):
    __tablename__ = "tokens"

    digest: Mapped[str] = mapped_column(primary_key=True)
    account_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"))
    expires_at: Mapped[int]

    account: Mapped[Account] = relationship()


class Device(Base):
    __tablename__ = "devices"

    id: Mapped[int] = mapped_column(primary_key=True)
    owner_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"), index=True)
    name: Mapped[str]
    site: Mapped[str]
    key_digest: Mapped[str] = mapped_column(unique=True)
    transfer_code: Mapped[str | None]
    last_seen_at: Mapped[int | None]

    owner: Mapped[Account] = relationship()


class Reading(Base):
    __tablename__ = "readings"
    __table_args__ = (Index("readings_by_series", "device_id", "metric", "taken_at"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    device_id: Mapped[int] = mapped_column(ForeignKey("devices.id"))
    metric: Mapped[str]
    value: Mapped[float]
    tags: Mapped[dict] = mapped_column(JSON)
    taken_at: Mapped[int]


class Channel(Base):
    __tablename__ = "channels"

    id: Mapped[int] = mapped_column(primary_key=True)
    owner_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"), index=True)
    name: Mapped[str]
    url: Mapped[str]


class Rule(Base):
    __tablename__ = "rules"

    id: Mapped[int] = mapped_column(primary_key=True)
    owner_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"), index=True)
    device_id: Mapped[int] = mapped_column(ForeignKey("devices.id"), index=True)
    channel_id: Mapped[int | None] = mapped_column(ForeignKey("channels.id"))
    metric: Mapped[str]
    condition: Mapped[str]
    firing: Mapped[bool] = mapped_column(default=False)

    channel: Mapped[Channel | None] = relationship()


class Alert(Base):
    __tablename__ = "alerts"

    id: Mapped[int] = mapped_column(primary_key=True)
    owner_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"), index=True)
    summary: Mapped[str]
    raised_at: Mapped[int] = mapped_column(default=now)


class Export(Base):
    __tablename__ = "exports"

    id: Mapped[uuid.UUID] = mapped_column(primary_key=True)
    owner_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"), index=True)
    rows: Mapped[int]
