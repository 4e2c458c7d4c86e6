"""A study's folder. Each file appears whole or not at all, and an attempt's record is written last."""

import errno
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

import msgspec
from filelock import FileLock, Timeout

from sinkbench.formats.text import read_bytes
from sinkbench.model.errors import InputError, warn
from sinkbench.sandbox.tree import readable
from sinkbench.study.records import (
    FORMAT,
    FORMAT_VERSION,
    Attempt,
    Excerpts,
    Fingerprint,
    Manifest,
    RunId,
    Source,
    Study,
    Verdict,
    planned_runs,
    uncounted_runs,
)

MANIFEST = "manifest.json"
RECORD = "record.json"
DAMAGED_RECORD = "record.damaged"
EXCERPTS = "excerpts.json"
RAW = "raw"
REVIEW = "review.json"
SUMS = "SHA256SUMS"
_UNFINISHED = ".unfinished"
Stored = TypeVar("Stored")


class NewerFormatError(InputError):
    """The study may be sound, and this release cannot tell."""


class DamagedFileError(InputError):
    """A file of the study is cut short, or is not what its name says."""


def encode(value: object) -> bytes:
    """JSON, in which a file name that is not UTF-8 is written as Latin-1."""
    try:
        return msgspec.json.encode(value)
    except UnicodeEncodeError:
        return readable(json.dumps(msgspec.to_builtins(value), ensure_ascii=False)).encode()


def encode_manifest(manifest: Manifest) -> bytes:
    """The manifest as indented JSON, for people to read too."""
    return msgspec.json.format(encode(manifest), indent=1) + b"\n"


def write_whole(path: Path, data: bytes) -> None:
    """Writes a draft beside the file and then renames it, so that no reader sees a part."""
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
    name = quote(readable(identifier), safe="+@")
    return "%2E" + name[1:] if name.startswith(".") else name


def _decoded(path: Path, kind: type[Stored]) -> Stored:
    try:
        return msgspec.json.decode(read_bytes(path), type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise DamagedFileError(path, f"is damaged: {error}") from None


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.damaged: dict[Path, DamagedFileError] = {}
        """The files that were passed over so far."""

    @property
    def exists(self) -> bool:
        """Whether the folder holds a study."""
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
        """The frozen plan. Raises `InputError` when the folder holds no study that this version can read."""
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
        """Replaces the frozen plan."""
        write_whole(self.folder / MANIFEST, encode_manifest(manifest))

    def load(self) -> Study:
        """The manifest, the attempts at its planned runs, and the review. Raw output stays on disk."""
        manifest = self.manifest()
        attempts = [attempt for run in planned_runs(manifest) for attempt in self.attempts(run)]
        review = _decoded(self.folder / REVIEW, list[Verdict]) if (self.folder / REVIEW).exists() else []
        return Study(manifest, attempts, review)

    def _run_folder(self, run: RunId) -> Path:
        repeat = f"{run.variant.mark or 'repeat'}-{run.repeat}"
        return self.folder.joinpath("runs", _file_name(run.configuration), _file_name(run.application), repeat)

    def attempt_folder(self, run: RunId, number: int) -> Path:
        """Where the attempt's record, raw output and logs lie."""
        return self._run_folder(run) / f"attempt-{number}"

    def attempts(self, run: RunId) -> list[Attempt]:
        """An attempt without a record (its process died, or is at work) or with a damaged one is interrupted."""
        found = []
        for folder in self._run_folder(run).glob("attempt-*"):
            digits = folder.name.removeprefix("attempt-")
            if not digits.isdecimal():
                continue
            if (folder / RECORD).exists():
                lost = Attempt(run=run, number=int(digits), state="interrupted", cause="its record is damaged")
                attempt = self._or_else(folder / RECORD, Attempt, lost, "it counts as interrupted, and `run` redoes it")
                if (attempt.run, attempt.number) != (run, int(digits)):
                    raise InputError(folder / RECORD, f"is in the wrong place: it records {attempt.run}")
            else:
                attempt = Attempt(run=run, number=int(digits), state="interrupted", cause="it left no record")
            found.append(attempt)
        return sorted(found, key=lambda attempt: attempt.number)

    def uncounted_attempts(self, manifest: Manifest) -> list[Attempt]:
        """Those of repeats that are no longer planned."""
        return [attempt for run in uncounted_runs(manifest) for attempt in self.attempts(run)]

    def _or_else(self, path: Path, kind: type[Stored], substitute: Stored, consequence: str) -> Stored:
        try:
            return _decoded(path, kind)
        except DamagedFileError as error:
            if path not in self.damaged:
                warn(f"{error}; {consequence}")
            self.damaged[path] = error
            return substitute

    def close_interrupted(self, attempt: Attempt) -> None:
        """Gives a record to an attempt that has no readable one. A damaged one is kept beside it."""
        record = self.attempt_folder(attempt.run, attempt.number) / RECORD
        if self.damaged.pop(record, None):
            record.replace(record.with_name(DAMAGED_RECORD))
            self.finish(attempt, {})
        elif not record.exists():
            self.finish(msgspec.structs.replace(attempt, cause="the study's process died, or could not write"), {})

    def begin(self, run: RunId, number: int) -> None:
        """Makes the attempt's folder, which shows that it was started."""
        self.attempt_folder(run, number).mkdir(parents=True, exist_ok=True)

    def write_files(self, run: RunId, number: int, files: Mapping[str, bytes]) -> None:
        """Stores an attempt's raw output and logs."""
        for name, data in files.items():
            write_whole(self.attempt_folder(run, number) / name, data)

    def finish(self, attempt: Attempt, files: Mapping[str, bytes], excerpts: Excerpts | None = None) -> None:
        """Stores the attempt's files and excerpts, and then its record."""
        folder = self.attempt_folder(attempt.run, attempt.number)
        self.write_files(attempt.run, attempt.number, files)
        if excerpts:
            write_whole(folder / EXCERPTS, encode(excerpts))
        write_whole(folder / RECORD, encode(attempt) + b"\n")

    def raw(self, attempt: Attempt) -> dict[str, bytes]:
        """The attempt's raw output, by file name."""
        folder = self.attempt_folder(attempt.run, attempt.number) / RAW
        return {path.name: read_bytes(path) for path in sorted(folder.glob("[!.]*"))}

    def excerpts(self, attempt: Attempt) -> Excerpts:
        """The lines of code that its findings point at. Empty where none were kept."""
        path = self.attempt_folder(attempt.run, attempt.number) / EXCERPTS
        if not path.exists():
            return {}
        return self._or_else(path, dict[str, dict[int, str]], {}, "its lines of code are not shown")

    def source_file(self, application: str) -> Path:
        """Where the application's `Source` is stored."""
        return self.folder / "source" / f"{_file_name(application)}.json"

    def source(self, application: str) -> Source:
        """What is kept of the application's source, which may be nothing."""
        path = self.source_file(application)
        return _decoded(path, Source) if path.exists() else Source()

    def key_excerpts(self, application: str) -> Excerpts:
        """The lines round the key's flows. A report can do without them."""
        path = self.source_file(application)
        if not path.exists():
            return {}
        return self._or_else(path, Source, Source(), "its lines of code are not shown until `run` rewrites it").excerpts

    def write_source(self, application: str, source: Source) -> None:
        """Stores the application's file names and the lines that its key points at."""
        write_whole(self.source_file(application), encode(source))

    def _fingerprint_file(self, configuration: str) -> Path:
        return self.folder / "fingerprints" / f"{_file_name(configuration)}.json"

    def fingerprint(self, configuration: str) -> Fingerprint | None:
        """The files that the configuration's runs were made with, where the study recorded them."""
        path, unknown = self._fingerprint_file(configuration), Fingerprint()
        found = self._or_else(path, Fingerprint, unknown, "it is taken again") if path.exists() else unknown
        return None if found is unknown else found

    def write_fingerprint(self, configuration: str, fingerprint: Fingerprint) -> None:
        """Records the files that the configuration runs, for a resumed study to compare."""
        write_whole(self._fingerprint_file(configuration), encode(fingerprint))

    def write_review(self, review: list[Verdict]) -> None:
        """Replaces all the verdicts on findings outside the key."""
        write_whole(self.folder / REVIEW, msgspec.json.format(msgspec.json.encode(review)) + b"\n")


def is_disk_full(error: OSError) -> bool:
    """Whether the disk, or the user's quota on it, ran out."""
    return error.errno in (errno.ENOSPC, errno.EDQUOT)
