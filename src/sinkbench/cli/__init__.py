"""The command line. Each command imports what it needs when it runs, so that starting stays fast."""

import os
import sys
import warnings

import typer

from sinkbench.cli import corpus
from sinkbench.cli.output import tell
from sinkbench.model.errors import SinkbenchError, SinkbenchWarning

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    help="Find out which security scanner finds the vulnerabilities an attacker can reach, and at what cost.",
)
app.add_typer(corpus.app, name="corpus")


def main() -> None:
    warnings.simplefilter("always", SinkbenchWarning)
    warnings.showwarning = lambda message, *_, **__: tell(f"warning: {message}")
    try:
        app(prog_name="sinkbench")
    except SinkbenchError as error:
        tell(f"error: {error}")
        sys.exit(2)
    except OSError as error:
        tell(f"error: {os.fsdecode(error.filename) + ': ' if error.filename else ''}{error.strerror or error}")
        sys.exit(2)
