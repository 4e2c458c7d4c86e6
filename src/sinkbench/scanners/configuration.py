"""A scanner with its settings."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

Metric = Literal["endpoint", "localized"]
MAIN_ARM = "main"
Count = Annotated[int, Meta(ge=1, le=10_000)]


class Configuration(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: str
    adapter: str
    metric: Metric
    options: dict[str, Any] = {}
    """The settings that belong to the adapter."""
    repeats: Count = 1
    arm: str = MAIN_ARM
    controls: str | None = None
    """For a supplementary configuration: the main one that it is compared with."""
    languages: list[str] | None = None
    classes: dict[str, str] = {}
    model_family: str | None = None
    adapted: str | None = None
    """How it differs from a published configuration of the same id."""
    mounts: list[str] = []
    env: list[str] = []
    """Names of variables to pass in. Their values are never stored."""
    hosts: list[str] = []
    timeout: Annotated[float, Meta(gt=0)] | None = None
    retries: Annotated[int, Meta(ge=0, le=100)] = 2
    retry_delay: Annotated[float, Meta(ge=0, le=86_400)] | None = None
    max_parallel: Count | None = None
    output_limit_mb: Annotated[int, Meta(ge=1, le=1024)] = 1024


# Settings that cannot change what a finished run found, so a study may go on with other values.
ADJUSTABLE = frozenset(("repeats", "timeout", "retries", "retry_delay", "max_parallel", "output_limit_mb"))
