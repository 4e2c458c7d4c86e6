"""A study's folder. Each file appears whole or not at all, and an attempt's record is written last."""

import errno
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

import msgspec
from filelock import FileLock, Timeout

from sinkbench.formats.text import read_bytes
from sinkbench.model.errors import InputError
from sinkbench.study.records import (
    FORMAT,
    FORMAT_VERSION,
    Attempt,
    Excerpts,
    Manifest,
    RunId,
    Source,
    Study,
    Verdict,
    planned_runs,
)

MANIFEST = "manifest.json"
RECORD = "record.json"
EXCERPTS = "excerpts.json"
RAW = "raw"
REVIEW = "review.json"
_UNFINISHED = ".unfinished"
Stored = TypeVar("Stored")


class NewerFormatError(InputError):
    """The study may be sound, and this release cannot tell."""


def encode_manifest(manifest: Manifest) -> bytes:
    return msgspec.json.format(msgspec.json.encode(manifest), indent=1) + b"\n"


def write_whole(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}{_UNFINISHED}")
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        error.filename = str(path)
        raise


def _file_name(identifier: str) -> str:
    """Ids can come from imported files, and must not be able to name a path."""
    name = quote(identifier, safe="+@")
    return "%2E" + name[1:] if name.startswith(".") else name


def _decoded(path: Path, kind: type[Stored]) -> Stored:
    try:
        return msgspec.json.decode(read_bytes(path), type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(path, f"is damaged: {error}") from None


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @property
    def exists(self) -> bool:
        return (self.folder / MANIFEST).exists()

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Holds the folder for one writer. The system frees the lock when the process dies."""
        if self.folder.exists() and not self.folder.is_dir():
            raise InputError(self.folder, "is a file, and a study needs a folder")
        self.folder.mkdir(parents=True, exist_ok=True)
        if not self.exists and any(not path.name.startswith(".") for path in self.folder.iterdir()):
            raise InputError(self.folder, "is not empty, and holds no study; choose a new folder")
        lock = FileLock(self.folder / ".lock", timeout=0)
        try:
            lock.acquire()
        except Timeout:
            raise InputError(self.folder, "is in use by another Sinkbench process; wait for it, or stop it") from None
        try:
            yield
        finally:
            lock.release()

    def manifest(self) -> Manifest:
        if not self.exists:
            raise InputError(
                self.folder, f"holds no study: it has no {MANIFEST}" if self.folder.exists() else "no such study"
            )
        head = _decoded(self.folder / MANIFEST, dict[str, Any])
        if head.get("format") != FORMAT:
            raise InputError(
                self.folder / MANIFEST, "is not a Sinkbench study; for other results, see `sinkbench import`"
            )
        if head.get("format_version") != FORMAT_VERSION:
            cause = f"has format version {head.get('format_version')}, and this release reads {FORMAT_VERSION}"
            raise NewerFormatError(self.folder / MANIFEST, f"{cause}; upgrade Sinkbench")
        return _decoded(self.folder / MANIFEST, Manifest)

    def write_manifest(self, manifest: Manifest) -> None:
        write_whole(self.folder / MANIFEST, encode_manifest(manifest))

    def load(self) -> Study:
        manifest = self.manifest()
        attempts = [attempt for run in planned_runs(manifest) for attempt in self.attempts(run)]
        review = _decoded(self.folder / REVIEW, list[Verdict]) if (self.folder / REVIEW).exists() else []
        return Study(manifest, attempts, review)

    def _run_folder(self, run: RunId) -> Path:
        repeat = f"{'patched' if run.patched else 'repeat'}-{run.repeat}"
        return self.folder / "runs" / _file_name(run.configuration) / _file_name(run.application) / repeat

    def attempt_folder(self, run: RunId, number: int) -> Path:
        return self._run_folder(run) / f"attempt-{number}"

    def attempts(self, run: RunId) -> list[Attempt]:
        """An attempt's folder without a record means that its process died, or is still at work."""
        found = []
        for folder in self._run_folder(run).glob("attempt-*"):
            digits = folder.name.removeprefix("attempt-")
            if not digits.isdecimal():
                continue
            if (folder / RECORD).exists():
                attempt = _decoded(folder / RECORD, Attempt)
                if (attempt.run, attempt.number) != (run, int(digits)):
                    raise InputError(folder / RECORD, f"is in the wrong place: it records {attempt.run}")
            else:
                attempt = Attempt(run=run, number=int(digits), state="interrupted", cause="it left no record")
            found.append(attempt)
        return sorted(found, key=lambda attempt: attempt.number)

    def begin(self, run: RunId, number: int) -> None:
        self.attempt_folder(run, number).mkdir(parents=True, exist_ok=True)

    def finish(self, attempt: Attempt, files: Mapping[str, bytes], excerpts: Excerpts | None = None) -> None:
        folder = self.attempt_folder(attempt.run, attempt.number)
        for name, data in files.items():
            write_whole(folder / name, data)
        if excerpts:
            write_whole(folder / EXCERPTS, msgspec.json.encode(excerpts))
        write_whole(folder / RECORD, msgspec.json.encode(attempt) + b"\n")

    def raw(self, attempt: Attempt) -> dict[str, bytes]:
        folder = self.attempt_folder(attempt.run, attempt.number) / RAW
        return {path.name: read_bytes(path) for path in sorted(folder.glob("[!.]*"))}

    def excerpts(self, attempt: Attempt) -> Excerpts:
        path = self.attempt_folder(attempt.run, attempt.number) / EXCERPTS
        return _decoded(path, dict[str, dict[int, str]]) if path.exists() else {}

    def source_file(self, application: str) -> Path:
        return self.folder / "source" / f"{_file_name(application)}.json"

    def source(self, application: str) -> Source:
        path = self.source_file(application)
        return _decoded(path, Source) if path.exists() else Source()

    def write_source(self, application: str, source: Source) -> None:
        write_whole(self.source_file(application), msgspec.json.encode(source))

    def write_review(self, review: list[Verdict]) -> None:
        write_whole(self.folder / REVIEW, msgspec.json.format(msgspec.json.encode(review)) + b"\n")


def is_disk_full(error: OSError) -> bool:
    return error.errno in (errno.ENOSPC, errno.EDQUOT)
