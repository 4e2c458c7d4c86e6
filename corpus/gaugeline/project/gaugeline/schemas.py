"""Request and response bodies."""

from typing import Annotated
from uuid import UUID

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, HttpUrl, StringConstraints

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80)]
Email = Annotated[str, StringConstraints(to_lower=True, max_length=200, pattern=r"^[^@\s]+@[^@\s]+$")]
Metric = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]{0,39}$")]


class Incoming(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Outgoing(BaseModel):
    model_config = ConfigDict(from_attributes=True)


class Credentials(Incoming):
    email: Email
    password: str = Field(min_length=12, max_length=200)


class NewAccount(Credentials):
    display_name: Name


class ProfileChanges(BaseModel):
    """The dashboard sends its own preferences alongside the profile."""

    model_config = ConfigDict(extra="allow")

    display_name: Name = ""
    timezone: Name = "UTC"


class AccountView(Outgoing):
    id: int
    email: str
    display_name: str
    timezone: str
    preferences: dict
    role: str
    device_limit: int
    suspended: bool


class NewDevice(Incoming):
    name: Name
    site: Name = "Unassigned"


class DeviceChanges(Incoming):
    name: Name = ""
    site: Name = ""


class DeviceView(Outgoing):
    id: int
    name: str
    site: str
    last_seen_at: int | None


class KeyedDevice(BaseModel):
    device: DeviceView
    key: str


class Sample(Incoming):
    metric: Metric
    value: FiniteFloat
    tags: dict[Metric, Name] = Field(default_factory=dict, max_length=8)
    taken_at: int | None = Field(default=None, ge=0, lt=2**32)


class Batch(Incoming):
    samples: list[Sample] = Field(min_length=1, max_length=200)


class NewChannel(Incoming):
    name: Name
    url: HttpUrl


class ChannelView(Outgoing):
    id: int
    name: str
    url: str


class NewRule(Incoming):
    device_id: int
    metric: Metric
    condition: str = Field(min_length=1, max_length=300)
    channel_id: int | None = None


class RuleView(Outgoing):
    id: int
    device_id: int
    channel_id: int | None
    metric: str
    condition: str
    firing: bool


class AlertView(Outgoing):
    id: int
    summary: str
    raised_at: int


class NewExport(Incoming):
    device_id: int
    label: str = Field(default="Gaugeline export", pattern=r"^[ -~]{1,99}$")


class ExportView(Outgoing):
    id: UUID
    rows: int
