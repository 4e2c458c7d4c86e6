"""Carries out attempts on a Dask cluster. A worker gets an application's source and never its key."""

import logging
import time
import uuid
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from threading import Event, Lock, Thread
from typing import Any

import msgspec

import sinkbench
from sinkbench.model.errors import SinkbenchError
from sinkbench.runner import remote
from sinkbench.runner.attempt import Keep, MachineError, Result, Task
from sinkbench.runner.copies import SourceChangedError
from sinkbench.runner.fingerprint import file_changes, with_scanners_writes
from sinkbench.runner.remote import Parcel, WorkerSettings
from sinkbench.runner.resuming import describe
from sinkbench.sandbox.change_marks import ChangeMarks, take_marks
from sinkbench.scanners.configuration import Configuration
from sinkbench.scanners.interface import TRANSIENT, Tool
from sinkbench.study.records import Attempt, Fingerprint

_POLL_SECONDS = 0.2
_WAIT_FOR_WORKER_SECONDS = 120
_CLOSING_SECONDS = 10
_SCHEDULER_LOST = "the Dask scheduler no longer answers; start it again"
_log = logging.getLogger(__name__)


@contextmanager
def connect(address: str, isolation: str, key_paths: Sequence[Path]) -> Iterator["Cluster"]:
    """The cluster of the scheduler at `address`, for as long as the context lasts."""
    try:
        from distributed import Client
    except ImportError:
        raise SinkbenchError("--cluster needs Dask: install Sinkbench with its extra, as '.[cluster]'") from None
    try:
        client: Any = Client(address, timeout=15, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise SinkbenchError(f"no Dask scheduler answers at {address}: {error}") from None
    # Dask prints a traceback for each lost connection, where the study says what was lost.
    names = ("distributed", "distributed.client", "tornado", "tornado.application", "asyncio")
    loggers = [*map(logging.getLogger, names)]
    before = [(logger.handlers, logger.propagate) for logger in loggers]
    for logger in loggers:
        logger.handlers, logger.propagate = [logging.NullHandler()], False
    # A source is sent on purpose, once for each worker.
    warnings.filterwarnings("ignore", "Sending large graph", module="distributed")
    settings = WorkerSettings(uuid.uuid4().hex, sinkbench.__version__, isolation, [*map(Path.resolve, key_paths)])
    try:
        yield Cluster(client, settings)
    finally:
        was_connected = client.status == "running"
        if was_connected:
            wait([_in_background(lambda: client.run(remote.close, settings, on_error="ignore"))], _CLOSING_SECONDS)
        with suppress(Exception):
            client.close(timeout=5 if was_connected else _POLL_SECONDS)
        # A client that lost its scheduler goes on complaining after it is closed.
        for logger, earlier in zip(loggers, before, strict=True) if was_connected else ():
            logger.handlers, logger.propagate = earlier


def _in_background(call: Callable[[], Any]) -> Future[Any]:
    """Dask's calls block, and one on a lost worker or scheduler may never return."""
    outcome: Future[Any] = Future()

    def work() -> None:
        try:
            outcome.set_result(call())
        except BaseException as error:
            outcome.set_exception(error)

    Thread(target=work, daemon=True).start()
    return outcome


class Cluster:
    """Each attempt is tied to one worker. Dask would otherwise run a lost one again unseen, and pay for it twice."""

    def __init__(self, client: Any, settings: WorkerSettings) -> None:
        self._client = client
        self._settings = settings
        self._busy: list[str] = []
        self._lock = Lock()
        self._fingerprints: dict[str, Fingerprint] = {}
        self._compared: set[tuple[str, str]] = set()
        self._sending: dict[tuple[str, str], Lock] = {}
        self._sent: dict[tuple[str, str], tuple[ChangeMarks, Path]] = {}

    def _workers(self) -> dict[str, int]:
        answer = _in_background(self._client.nthreads)
        deadline = time.monotonic() + _WAIT_FOR_WORKER_SECONDS
        while self._client.status == "running" and time.monotonic() < deadline:
            if wait([answer], _POLL_SECONDS).done:
                if answer.exception():
                    break
                threads: dict[str, int] = answer.result()
                return threads
        raise MachineError(_SCHEDULER_LOST)

    @property
    def slots(self) -> int:
        return max(sum(self._workers().values()), 1)

    def _on_each_worker(self, function: Any, configurations: list[Configuration]) -> Iterator[tuple[str, Any]]:
        if not configurations:
            return
        self._release(self._claim(Event()))
        for worker, future in [(worker, self._submit(worker, function, configurations)) for worker in self._workers()]:
            try:
                answer = self._wait(future, worker, Event())
            except MachineError:
                raise
            except Exception as error:
                raise SinkbenchError(f"the worker {worker} is not ready: {error}") from None
            yield worker, answer or {}

    def fingerprints(self, configurations: list[Configuration]) -> dict[str, Fingerprint]:
        """Taken on the workers, which must agree."""
        found: dict[str, Fingerprint] = {}
        for worker, fingerprints in self._on_each_worker(remote.fingerprints, configurations):
            self._compare(worker, fingerprints)
            found |= fingerprints
        return found

    def _compare(self, worker: str, fingerprints: dict[str, Fingerprint]) -> None:
        for name, fingerprint in fingerprints.items():
            first = with_scanners_writes(self._fingerprints.setdefault(name, fingerprint), fingerprint)
            if changes := file_changes(first, fingerprint):
                raise SinkbenchError(f"{name} is not the same on the worker {worker} as on others: {describe(changes)}")
            self._compared.add((worker, name))

    def prepare(self, configurations: list[Configuration]) -> dict[str, Tool]:
        return {
            name: tool
            for _, tools in self._on_each_worker(remote.prepare, configurations)
            for name, tool in tools.items()
        }

    def perform(self, task: Task, cancel: Event, keep: Keep | None = None) -> Result:
        """The raw output comes back with the record, so `keep` is not called."""
        worker, result = self._claim(cancel), None
        try:
            if worker is not None:
                if (worker, task.configuration.id) not in self._compared:
                    asked = self._submit(worker, remote.fingerprints, [task.configuration])
                    self._compare(worker, self._wait(asked, worker, cancel) or {})
                if root := self._source_on(worker, task, cancel):
                    _log.info("%s, attempt %d: sent to the worker %s", task.run, task.number, worker)
                    sent = replace(task, tree=task.tree._replace(root=root))
                    result = self._wait(self._submit(worker, remote.perform, Parcel(sent)), worker, cancel)
        finally:
            self._release(worker)
        if isinstance(result, Result):
            for line in result.log:
                _log.info("%s", line)
            return result
        lost = Attempt(run=task.run, number=task.number, state="interrupted", cause="the study was stopped")
        return Result(
            lost if cancel.is_set() else msgspec.structs.replace(lost, cause="its worker was lost", fault=TRANSIENT)
        )

    def _source_on(self, worker: str, task: Task, cancel: Event) -> Path | None:
        """Where the worker has the task's source. It is sent once, and again only if a file of it was touched."""
        tree, place = task.tree, (worker, task.sha256)
        with self._sending.setdefault(place, Lock()):
            try:
                marks = take_marks(tree.root, tree.files)
            except FileNotFoundError:
                raise SourceChangedError(task.run.application) from None
            sent_marks, root = self._sent.get(place, (None, None))
            # A worker that was started again at its old address has lost what it had.
            if marks == sent_marks and self._wait(self._submit(worker, remote.holds, root), worker, cancel):
                return root
            _log.info("the source of %s is sent to the worker %s", task.run.application, worker)
            paths = {name: tree.root / name for name in tree.files}
            files = {name: (path.read_bytes(), path.stat().st_mode) for name, path in paths.items()}
            if root := self._wait(self._submit(worker, remote.receive, Parcel(files)), worker, cancel):
                self._sent[place] = marks, root
            return root

    def _claim(self, cancel: Event) -> str | None:
        deadline = time.monotonic() + _WAIT_FOR_WORKER_SECONDS
        while not cancel.is_set():
            with self._lock:
                spare = {worker: threads - self._busy.count(worker) for worker, threads in self._workers().items()}
                if spare and max(spare.values()) > 0:
                    self._busy.append(max(spare, key=spare.__getitem__))
                    return self._busy[-1]
            if spare:
                deadline = time.monotonic() + _WAIT_FOR_WORKER_SECONDS
            elif time.monotonic() > deadline:
                raise MachineError("the cluster has no worker; start one")
            time.sleep(_POLL_SECONDS)
        return None

    def _release(self, worker: str | None) -> None:
        with self._lock, suppress(ValueError):
            self._busy.remove(worker or "")

    def _submit(self, worker: str, function: Any, argument: Any) -> Any:
        key = f"sinkbench-{uuid.uuid4().hex}"
        try:
            return self._client.submit(function, self._settings, argument, workers=[worker], key=key)
        except Exception:
            self._workers()
            raise

    def _wait(self, future: Any, worker: str, cancel: Event) -> Any:
        """The result, or `None` when the worker is lost or the study is stopped. Its download may take any time."""
        from distributed import CancelledError, KilledWorker

        download = _in_background(future.result)
        try:
            while not wait([download], 5 * _POLL_SECONDS).done:
                if cancel.is_set() or worker not in self._workers():
                    return None
            if download.exception():
                # If the scheduler has gone, that is the cause.
                self._workers()
            return download.result()
        except (CancelledError, KilledWorker):
            return None
        finally:
            _in_background(future.cancel)
