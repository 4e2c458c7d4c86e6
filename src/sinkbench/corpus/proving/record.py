"""Remembers which state of an application was last proven."""

from datetime import UTC, datetime

import msgspec

from sinkbench.corpus.load import Application
from sinkbench.sandbox.tree import hash_tree, list_tree

_RECORD = "proof/record.json"


class ProofRecord(msgspec.Struct, frozen=True):
    sha256: str
    date: str
    toolchain: str


def state_of(application: Application) -> str:
    """One hash over the source, the key, the fixes and the checks."""
    tree = list_tree(application.folder)
    return hash_tree(tree._replace(files=[name for name in tree.files if name != _RECORD]))


def write_record(application: Application, state: str, toolchain: str) -> None:
    record = ProofRecord(state, datetime.now(UTC).date().isoformat(), toolchain)
    (application.folder / _RECORD).write_bytes(msgspec.json.format(msgspec.json.encode(record)) + b"\n")


def changed_since_proof(application: Application) -> bool:
    try:
        record = msgspec.json.decode((application.folder / _RECORD).read_bytes(), type=ProofRecord)
    except (OSError, msgspec.DecodeError):
        return True
    return record.sha256 != state_of(application)
