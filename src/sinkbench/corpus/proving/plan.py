"""The records that pass between the prover and its driver inside the sandbox."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Kind = Literal["proof", "feature", "decoy"]
Command = Annotated[list[str], Meta(min_length=1)]


class Recipe(Struct, frozen=True):
    """An application's `proof/app.toml`."""

    toolchain: Literal["python", "node", "go", "maven"]
    start: Command
    build: list[Command] = []
    ready: str = "/"
    environment: dict[str, str] = {}


class Orders(Struct, frozen=True):
    recipe: Recipe
    checks_file: str
    checks: list[tuple[Kind, str]]
    chromium: str | None


class Observation(Struct, frozen=True):
    kind: Kind
    label: str
    marker_seen: bool = False
    used_browser: bool = False
    error: str | None = None
