"""A finding's text and path, and a key's ids, stay text in the terminal, Markdown and CSV."""

import csv
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from sinkbench.report.markdown import escaped
from sinkbench.report.plain_text import one_line
from sinkbench.report.spreadsheet import as_csv
from tests.support.command import sinkbench
from tests.support.files import finding, flow, shell_scanner, write_application, write_json, writing
from tests.support.running import Harness

HOSTILE = "=1+1 <b>[red]x[/red]\x1b[2J\x9b\u202e|![a](http://x.invalid)\n# @someone"
ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]")
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


@pytest.fixture(scope="module")
def harness(tmp_path_factory):
    harness = Harness(tmp_path_factory.mktemp("hostile"), [])
    write_application(harness.corpus, "alpha", [flow(HOSTILE, description=HOSTILE), flow("odd", HOSTILE, 50, 70)])
    findings = [finding(description=HOSTILE, rule=HOSTILE), finding(HOSTILE, file=HOSTILE, description=HOSTILE)]
    write_json(harness.folder / "findings.json", findings)
    complains = shell_scanner("fails", "printf '\\033[2J[red]<b>' >&2; exit 2", retries=0)
    harness.ran = harness.run(shell_scanner("t", writing(findings)), complains, code=1, name=ACTIVE.sub("", HOSTILE))
    return harness


@pytest.mark.slow
def test_the_terminal(harness):
    findings, key = harness.folder / "findings.json", harness.corpus / "alpha" / "findings-attacker-reachable.json"
    commands = [
        ("report", harness.out, "--full"),
        ("report", harness.out, "--json"),
        ("explain", harness.out, HOSTILE),
        ("findings", findings),
        ("score", findings, "--key", key),
    ]
    for done in (harness.ran, *(sinkbench(*command) for command in commands)):
        assert "<b>[red]x[/red]" in done.stdout
        assert not ACTIVE.search(done.stdout + done.stderr)
        assert not re.search("^# @", done.stdout + done.stderr, re.MULTILINE)


def test_markdown_and_csv_files(harness, tmp_path):
    sinkbench("report", harness.out, "--full", "--markdown", tmp_path / "report.md", "--csv", tmp_path)
    sinkbench("review", "export", harness.out, tmp_path / "review.csv")
    page = MARKDOWN.render((tmp_path / "report.md").read_text())
    assert "&lt;b&gt;[red]x[/red]" in page
    assert set(re.findall(r"<(\w+)", page)) == {
        "h2",
        "h3",
        "p",
        "ul",
        "li",
        "table",
        "thead",
        "tbody",
        "tr",
        "th",
        "td",
    }
    assert "@someone" not in page
    for name in ("review.csv", "match_matrix.csv", "reasons.csv", "groups.csv"):
        cells = [cell for row in csv.reader(io.StringIO((tmp_path / name).read_text("utf-8-sig"))) for cell in row]
        assert any(cell.startswith("'=1+1") for cell in cells)
        assert not any(cell.startswith("=") or ACTIVE.search(cell) for cell in cells)


@given(st.text("a1.) \\`*_[](<>|~&#;!-+=@:/\t\n", min_size=1, max_size=12).filter(str.strip))
def test_escaped_markdown_is_one_paragraph_of_the_same_text(text):
    opening, inline, _ = MARKDOWN.parse(escaped(text))
    assert (opening.type, {child.type for child in inline.children}) == ("paragraph_open", {"text"})
    assert "".join(child.content for child in inline.children).replace("\u200b", "") == one_line(text)


def test_numbers_stay_numbers_and_formulas_do_not():
    rows = [[-0.5, "-0.5", "\t=A1", "@x", None, True]]
    assert as_csv("abcdef", rows).splitlines()[1] == '-0.5,"\'-0.5","\'=A1","\'@x","","true"'
