"""One attempt from start to end: copy the source, scan it, store the raw output, and only then read it."""

import dataclasses
import errno
import logging
import os
import traceback
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain
from threading import Event
from typing import Any

from msgspec.structs import replace

from sinkbench.formats.text import MEGABYTE
from sinkbench.model.errors import SinkbenchError
from sinkbench.model.usage import Usage
from sinkbench.runner import judging
from sinkbench.runner.copies import SourceCopies
from sinkbench.runner.redaction import Redactor
from sinkbench.sandbox.disk import is_full
from sinkbench.sandbox.interface import Backend, Job
from sinkbench.sandbox.tree import Tree, readable
from sinkbench.sandbox.workspace import Workspace, workspaces_folder
from sinkbench.scanners.configuration import Configuration
from sinkbench.scanners.interface import OUTPUT, PERMANENT, Adapter, Installation
from sinkbench.scanners.session import SandboxSession, StoppedError
from sinkbench.study.records import Attempt, Excerpts, RunId
from sinkbench.study.source import excerpts_at
from sinkbench.study.store import RAW, is_disk_full

CRASH_LOG = "crash.log"
Keep = Callable[[Mapping[str, bytes]], None]
"""Stores an attempt's files at once."""
_OUT_OF_RESOURCES = (errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.EAGAIN, errno.EIO, errno.EROFS)
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Task:
    run: RunId
    number: int
    configuration: Configuration
    languages: tuple[str, ...]
    tree: Tree
    sha256: str


@dataclass(frozen=True)
class Result:
    attempt: Attempt
    files: dict[str, bytes] = field(default_factory=dict)
    """Those that are not stored yet."""
    excerpts: Excerpts = field(default_factory=dict)
    machine_fault: str | None = None
    """Trouble of the machine and not of the scanner. The attempt is interrupted, and no other should start."""
    label_digests: dict[str, str] = field(default_factory=dict)
    log: list[str] = field(default_factory=list)
    """What `--verbose` shows, for a study whose attempts run elsewhere."""


@dataclass(frozen=True)
class Prepared:
    adapter: Adapter[Any]
    installation: Installation
    job: Job

    @property
    def languages(self) -> Collection[str] | None:
        """Those that the tool covers, where that is known."""
        return self.adapter.configuration.languages or self.installation.languages

    def job_for(self, tree: Tree) -> Job:
        """A time-out that the study does not set may grow with the project."""
        if not self.adapter.timeout_grows:
            return self.job
        megabytes = sum((tree.root / file).stat().st_size for file in tree.files) // MEGABYTE
        return dataclasses.replace(self.job, timeout=self.job.timeout + megabytes * self.adapter.seconds_per_megabyte)


class MachineError(SinkbenchError):
    """The machine or the cluster cannot carry out attempts now."""


def crashed(attempt: Attempt, error: BaseException) -> Result:
    """The result of an attempt that an exception ended. Only a fault of the machine or the set-up affects others."""
    if isinstance(error, OSError) and is_disk_full(error):
        error = _full_disk()
    if isinstance(error, MachineError) or (isinstance(error, OSError) and error.errno in _OUT_OF_RESOURCES):
        return Result(replace(attempt, state="interrupted", cause=str(error)), machine_fault=str(error))
    if isinstance(error, SinkbenchError):
        return Result(replace(attempt, cause=str(error), fault="setup"))
    # It is not retried: the same bug would follow the same paid scan.
    cause = f"Sinkbench or the adapter crashed: {type(error).__name__}: {error}"
    trace = "".join(traceback.format_exception(error)).encode(errors="backslashreplace")
    return Result(replace(attempt, cause=cause, fault=PERMANENT), {CRASH_LOG: trace})


def _full_disk() -> MachineError:
    return MachineError(f"the temporary disk is full ({workspaces_folder()}); free some room, or set TMPDIR")


def carry_out(
    task: Task,
    prepared: Prepared,
    backend: Backend,
    copies: SourceCopies,
    attempt: Attempt,
    cancel: Event,
    keep: Keep | None,
) -> Result:
    """Raises only before the scanner starts, when there is nothing to lose."""
    attempt = replace(attempt, tool=prepared.installation.tool, usage=Usage(metered=prepared.adapter.is_metered()))
    covered = prepared.languages
    if covered is not None and task.languages and set(covered).isdisjoint(task.languages):
        return Result(replace(attempt, state="unsupported", cause=f"it covers no {' or '.join(task.languages)}"))
    with copies.workspace(task.run.application, task.tree, task.sha256) as workspace:
        if is_full(workspace.root):
            raise _full_disk()
        return _Scan(task, prepared, backend, workspace, cancel).carry_out(attempt, keep)


class _Scan:
    def __init__(self, task: Task, prepared: Prepared, backend: Backend, workspace: Workspace, cancel: Event) -> None:
        self._task = task
        self._prepared = prepared
        self._adapter = prepared.adapter
        self._files = [*map(readable, (*task.tree.files, *task.tree.links))]
        self._lines: list[str] = []
        variables = {name: os.environ[name] for name in self._adapter.variables()}
        limit = task.configuration.output_limit_mb * MEGABYTE
        self._redactor = Redactor(variables)
        job = prepared.job_for(task.tree)
        self._session = SandboxSession(
            workspace, backend, job, variables, limit, cancel, self._log, self._redactor.text
        )

    def _log(self, line: str) -> None:
        self._lines.append(f"{self._task.run}, attempt {self._task.number}: {self._redactor.text(line)}")
        _log.info("%s", self._lines[-1])

    def carry_out(self, attempt: Attempt, keep: Keep | None) -> Result:
        session, redactor = self._session, self._redactor
        isolation = session.backend.isolation_of(session.job)
        self._log(f"sandbox: {isolation}, in {session.workspace.root}, for at most {session.job.timeout:g} s")
        if session.job.mounts:
            self._log(f"mounts: {', '.join(map(str, session.job.mounts))}")
        if hosts := self._adapter.hosts():
            self._log(f"hosts: {', '.join(hosts)}")
        ending = self._scan()
        raw = {name: redactor.data(data) for name, data in session.raw.items()}
        files = {f"{RAW}/{name}": data for name, data in raw.items()}
        files |= {name: redactor.data(data) for name, data in session.logs().items()}
        if keep:
            # On a full disk the recorder tries again, with the room that it set aside.
            with suppress(OSError):
                keep(files)
                files = {}
        try:
            result = self._read(attempt, ending, raw)
        except (Exception, SystemExit) as error:
            result = crashed(attempt, error)
        usage = self._usage(result.attempt)
        if not isinstance(ending, StoppedError) or ending.reason == "timeout":
            result = self._blaming_disk(attempt, result)
        attempt = replace(
            result.attempt,
            cause=result.attempt.cause and redactor.text(result.attempt.cause),
            usage=replace(usage, seconds=session.seconds),
            exit_code=session.exits[-1].code if session.exits else None,
            refused_hosts=sorted({redactor.text(host) for ended in session.exits for host in ended.refused_hosts}),
            isolation=isolation,
        )
        files |= {name: redactor.data(data) for name, data in result.files.items()}
        self._log(f"{attempt.state}, after {session.seconds:.2f} s of scanning")
        return Result(attempt, files, result.excerpts, result.machine_fault, redactor.label_digests, self._lines)

    def _scan(self) -> BaseException | None:
        """Returns what cut the scan short, if anything, having saved the output that the adapter did not keep."""
        session = self._session
        try:
            self._adapter.scan(session, self._prepared.installation)
        except (Exception, SystemExit) as error:
            with suppress(OSError):
                if not isinstance(error, StoppedError):
                    session.keep_what_was_written()
                elif error.reason == "timeout":
                    session.keep(OUTPUT, session.raw.get(OUTPUT) or session.written(OUTPUT))
            return error
        return None

    def _read(self, attempt: Attempt, ending: BaseException | None, stored: Mapping[str, bytes]) -> Result:
        session, redactor, tree = self._session, self._redactor, self._task.tree
        if isinstance(ending, StoppedError):
            return Result(judging.stopped(attempt, self._adapter, session, ending))
        if ending:
            return crashed(attempt, ending)
        attempt = judging.judged(attempt, self._adapter, session, self._files, self._prepared.languages, redactor)
        attempt = redactor.attempt(attempt, self._files, session.raw.values())
        if attempt.findings is not None and stored != session.raw:
            same = judging.reads_the_same(attempt, self._adapter, stored, self._files)
            attempt = replace(attempt, changed_by_redaction=not same)
        locations = chain.from_iterable(finding.locations for finding in attempt.findings or ())
        return Result(attempt, excerpts=redactor.excerpts(excerpts_at(locations, tree.root, self._files)))

    def _usage(self, attempt: Attempt) -> Usage:
        if not attempt.scored and attempt.usage.cost_usd is None:
            # The cost stays unknown, and the attempt keeps its own cause.
            with suppress(Exception):
                if spent := self._adapter.spent(self._session.raw):
                    return replace(spent, metered=attempt.usage.metered)
        return attempt.usage

    def _blaming_disk(self, blank: Attempt, result: Result) -> Result:
        """A scanner that could not write may say nothing, so even a run that looks complete does not count."""
        attempt, exits = result.attempt, self._session.exits
        if any(ended.disk_was_full for ended in exits) or is_full(self._session.workspace.root):
            return crashed(blank, _full_disk())
        said = [attempt.cause or "", *attempt.problems, *(ended.stderr.decode("latin-1") for ended in exits)]
        signs = [os.strerror(code).lower() for code in (errno.ENOSPC, errno.EDQUOT)]
        if attempt.state != "complete" and any(sign in text.lower() for text in said for sign in signs):
            # Only the scanner's word says so, which is not enough to stop the other runs.
            return Result(crashed(blank, _full_disk()).attempt, result.files)
        return result
