"""Chooses an isolation back end."""

from collections.abc import Callable

from sinkbench.model.errors import SinkbenchError, suggest
from sinkbench.sandbox.bubblewrap import Bubblewrap
from sinkbench.sandbox.interface import Backend
from sinkbench.sandbox.landlock import Landlock
from sinkbench.sandbox.unconfined import Unconfined

BACKENDS: dict[str, Callable[[], Backend]] = {"bwrap": Bubblewrap, "landlock": Landlock, "none": Unconfined}


def choose_backend(name: str) -> Backend:
    """The named back end, or for `auto` the strongest that works here, which may be none."""
    if name == "auto":
        return next(backend for backend in (make() for make in BACKENDS.values()) if backend.obstacle() is None)
    if name not in BACKENDS:
        raise SinkbenchError(f"unknown isolation {name!r}; {suggest(name, ['auto', *BACKENDS])}")
    backend = BACKENDS[name]()
    if obstacle := backend.obstacle():
        raise SinkbenchError(obstacle)
    return backend
