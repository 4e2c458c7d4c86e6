"""One attempt's sandbox, as an adapter uses it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Event

from sinkbench.sandbox.interface import Backend, Job
from sinkbench.sandbox.process import LOG_LIMIT, Exit, Stop, run_job
from sinkbench.sandbox.workspace import Workspace


class StoppedError(Exception):
    """A limit, or the user, stopped the scanner."""

    def __init__(self, reason: Stop) -> None:
        self.reason = reason


@dataclass
class SandboxSession:
    workspace: Workspace
    backend: Backend
    job: Job
    """Everything but the command. Its time-out covers all the attempt's commands together."""
    variables: Mapping[str, str]
    output_limit: int
    cancel: Event
    exits: list[Exit] = field(default_factory=list)
    raw: dict[str, bytes] = field(default_factory=dict)
    doubts: list[str] = field(default_factory=list)
    doubts_if_empty: list[str] = field(default_factory=list)

    @property
    def inside(self) -> Workspace:
        return self.backend.inside(self.workspace)

    @property
    def seconds(self) -> float:
        return sum(ended.seconds for ended in self.exits)

    def run(self, command: Sequence[str | Path], environment: Mapping[str, str] | None = None) -> Exit:
        job = replace(
            self.job,
            command=[str(part) for part in command],
            timeout=self.job.timeout - self.seconds,
            environment={**self.variables, **(environment or {})},
        )
        ended = run_job(job, self.workspace, self.backend, self.cancel, self.output_limit)
        self.exits.append(ended)
        if ended.stopped:
            raise StoppedError(ended.stopped)
        return ended

    def written(self, name: str) -> bytes | None:
        path = self.workspace.written_file(self.workspace.output / name)
        try:
            return path.read_bytes() if path else None
        except PermissionError:
            return None

    def keep(self, name: str, data: bytes | None) -> None:
        if data is not None:
            self.raw[name] = data

    def doubt(self, cause: str) -> None:
        self.doubts.append(cause)

    def expect_findings(self, cause: str) -> None:
        self.doubts_if_empty.append(cause)

    def logs(self) -> dict[str, bytes]:
        """The end of each stream. Standard output that is kept as raw output is not stored twice."""
        stdout = b"".join(ended.stdout for ended in self.exits if ended.stdout not in self.raw.values())
        stderr = b"".join(ended.stderr for ended in self.exits)
        return {
            name: b"[the start is cut off]\n" + data[-LOG_LIMIT:] if len(data) >= LOG_LIMIT else data
            for name, data in (("stdout.log", stdout), ("stderr.log", stderr))
            if data
        }
