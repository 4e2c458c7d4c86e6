"""Results go to standard output; progress and warnings go to standard error."""

import sys

import msgspec

from sinkbench.report.plain_text import inert


def say(text: str = "") -> None:
    print(inert(text))


def tell(text: str) -> None:
    print(inert(text), file=sys.stderr, flush=True)


def print_json(value: object) -> None:
    # JSON escapes only the C0 controls; a terminal obeys the C1 ones too.
    import json

    print(json.dumps(msgspec.to_builtins(value), indent=2, allow_nan=False))
