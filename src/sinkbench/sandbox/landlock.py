"""Isolation that needs no install: Landlock for files, and seccomp for sockets."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from sinkbench.sandbox import confine
from sinkbench.sandbox.interface import Job, Launch, system_folders
from sinkbench.sandbox.workspace import Workspace

_READABLE = (
    *("/proc", "/sys/devices/system/cpu", "/sys/fs/cgroup", "/dev/random", "/dev/urandom"),
    *("/etc/passwd", "/etc/group", "/etc/nsswitch.conf"),
)
_FOR_NETWORK = (Path("/etc/hosts"), Path("/etc/resolv.conf"))
_WRITABLE = ("/dev/null", "/dev/zero", "/dev/full")


class Landlock:
    def __init__(self, seccomp: bool = True) -> None:
        self._seccomp = seccomp and confine.has_seccomp()

    @property
    def isolation(self) -> str:
        return "landlock" if self._seccomp else "landlock (files and TCP only)"

    def isolation_of(self, job: Job) -> str:
        return "landlock (files only, open network)" if job.hosts else self.isolation

    @cached_property
    def _system(self) -> list[Path]:
        return [*system_folders(), *map(Path, _READABLE)]

    def obstacle(self) -> str | None:
        version = confine.landlock_version()
        # The first version forbids moving a file between folders, which many tools do.
        if version < 2:
            return "Landlock is not available (it needs Linux 5.19 or later)"
        if not self._seccomp and version < confine.FIRST_WITH_TCP:
            return "Landlock cannot close the network on this kernel"
        return None

    def inside(self, workspace: Workspace) -> Workspace:
        return workspace

    def launch(self, job: Job, workspace: Workspace) -> Launch:
        readable = {path.resolve() for path in (*self._system, *job.mounts, *(_FOR_NETWORK if job.hosts else ()))}
        rules = [rule for path in readable for rule in _around(path, job.hidden)]
        rules += [(str(path), "write") for path in (*workspace.shared, *job.writable, *_WRITABLE)]
        return Launch(
            job.command, {"rules": rules, "seccomp": self._seccomp and not job.hosts, "online": bool(job.hosts)}
        )


def _around(path: Path, hidden: Sequence[Path]) -> Iterator[tuple[str, str]]:
    """Landlock can only allow, so a path is hidden by allowing everything around it.

    The folders above it must stay listable, or Python could not import from `site-packages`. Listing is inherited, so
    the names inside a hidden folder show; their contents do not.
    """
    if any(path.is_relative_to(secret) for secret in hidden):
        return
    within = [secret for secret in hidden if secret.is_relative_to(path)]
    if not within:
        yield str(path), "read"
    elif os.access(path, os.R_OK) and path.is_dir():
        yield str(path), "list"
        for child in path.iterdir():
            # A rule on a link would open up its target.
            if not child.is_symlink():
                yield from _around(child, within)
