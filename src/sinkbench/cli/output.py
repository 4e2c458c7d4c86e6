"""Results go to standard output; progress and warnings go to standard error."""

import sys
from pathlib import Path

import msgspec

from sinkbench.report.plain_text import inert


def say(text: str = "") -> None:
    print(inert(text))


def tell(text: str) -> None:
    print(inert(text), file=sys.stderr, flush=True)


def write_text(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", errors="backslashreplace", newline="")
    tell(f"Wrote {path}")


def print_json(value: object) -> None:
    # JSON escapes only the C0 controls; a terminal obeys the C1 ones too.
    import json

    print(msgspec.json.format(json.dumps(msgspec.to_builtins(value), allow_nan=False)))
