"""`sinkbench report`: a study's results."""

from typing import Annotated

import typer

from sinkbench.cli.options import Json, Reach, RuleName, StudyPath, amount_from, tolerance_from
from sinkbench.cli.output import print_json, say


def report(
    path: StudyPath,
    rule: RuleName = None,
    reach: Reach = "2",
    full: Annotated[bool, typer.Option("--full", help="Print every table.")] = False,
    budget: Annotated[float | None, typer.Option(metavar="USD", help="Name the best scanners for this much.")] = None,
    as_json: Json = False,
) -> None:
    """Print a study's results, or write them as HTML, Markdown, CSV or figures."""
    from sinkbench.analysis.analyse import analyse
    from sinkbench.report.terminal import render_report
    from sinkbench.study.store import Store

    analysis = analyse(Store(path).load(), rule, tolerance_from(reach), amount_from("--budget", budget))
    if as_json:
        print_json(analysis)
    else:
        say(render_report(analysis, full))
