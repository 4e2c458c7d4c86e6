"""Options that several commands share."""

from typing import Annotated

import typer

Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Apps = Annotated[list[str] | None, typer.Option("--app", metavar="ID", help="Only this application; repeatable.")]
