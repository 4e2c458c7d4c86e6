"""What an application's `proof/checks.py` imports."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from sinkbench.corpus.proving.plan import Kind
from sinkbench.corpus.proving.target import Target

__all__ = ["Target", "decoy", "feature", "proof"]

Function = TypeVar("Function", bound=Callable[[Target], object])


@dataclass(frozen=True)
class Check:
    run: Callable[[Target], object]
    restart: bool


REGISTERED: dict[tuple[Kind, str], Check] = {}


def _register(kind: Kind, label: str, restart: bool) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        if (kind, label) in REGISTERED:
            raise ValueError(f"{label} has two {kind} checks")
        REGISTERED[kind, label] = Check(function, restart)
        return function

    return register


def proof(vulnerability_id: str, *, restart: bool = False) -> Callable[[Function], Function]:
    """Attacks the flaw, and returns whether the marker showed."""
    return _register("proof", vulnerability_id, restart)


def feature(vulnerability_id: str) -> Callable[[Function], Function]:
    """Asserts normal use of the code that the fix touches."""
    return _register("feature", vulnerability_id, False)


def decoy(decoy_id: str, *, restart: bool = False) -> Callable[[Function], Function]:
    """Asserts normal use, attacks the decoy, and returns whether the marker showed."""
    return _register("decoy", decoy_id, restart)
