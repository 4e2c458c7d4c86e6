"""The leaderboard in real Chromium."""

import dataclasses

import pytest
from msgspec.structs import replace

from sinkbench.model.usage import Usage
from sinkbench.scanners.interface import Tool
from tests.support.command import sinkbench
from tests.support.needs import needs_chromium
from tests.support.pages import DESKTOP, PHONE, accessibility_faults, column, table
from tests.support.sample_studies import HOSTILE, alone, tiered
from tests.support.studies import stored

pytestmark = [needs_chromium, pytest.mark.slow]
MARKUP = HOSTILE.split("\x1b")[0]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder, later = tmp_path_factory.mktemp("leaderboard"), tiered([0], name="Later")
    known = {"tool": Tool("2.1", "pinned"), "started": "2026-03-04T05:06:07+00:00", "usage": Usage(2, 0.5)}
    later = dataclasses.replace(later, attempts=[replace(attempt, **known) for attempt in later.attempts])
    failed = alone(state="failed", cause="it crashed", tool=Tool(MARKUP))
    failed = dataclasses.replace(failed, manifest=replace(failed.manifest, name=f"../{MARKUP}", disclosures=[MARKUP]))
    studies = [stored(folder / str(at), one) for at, one in enumerate((tiered([0, 1, 2]), later, failed))]
    sinkbench("leaderboard", *studies, "--out", folder / "site", "--title", "Scanners")
    return folder / "site" / "index.html"


def test_it_shows_ties_versions_dates_and_cost_and_links_the_same_figures(visit, index):
    page = visit(index)
    rows = [list(map(row.get, ("Rank", "Configuration", "Cost", "Date"))) for row in table(page, "Endpoint rule")]
    assert rows == [
        ["1\N{EN DASH}2", "tool-0 version unknown", "unknown", "2026-01-01"],
        ["1\N{EN DASH}2", "tool-0 version 2.1", "$7.50", "2026-03-04"],
        ["3", "tool-1 version unknown", "unknown", "2026-01-01"],
        ["4", "tool-2 version unknown", "unknown", "2026-01-01"],
    ]
    assert page.locator(".bands").all_inner_texts() == [
        *("Group A: these 2 cannot be told apart", "Group B", "Group C", "Not ranked: runs failed or are missing")
    ]
    listed = table(page, "Endpoint rule")[2]
    with page.expect_download() as download:
        page.get_by_role("link", name="Archive of tool-1").click()
    assert download.value.suggested_filename == "study.tar.gz"
    page.get_by_role("link", name="Report of tool-1").click()
    for name in ("Macro recall", "95% interval", "Matched", "Top recall", "Precision"):
        assert column(page, "Endpoint rule", name)["tool-1"] == listed[name].strip()


@pytest.mark.parametrize(("width", "theme"), [(DESKTOP, "light"), (PHONE, "dark")])
def test_it_fits_is_accessible_and_keeps_hostile_text_as_text(visit, index, width, theme):
    page = visit(index, width, color_scheme=theme, bypass_csp=True)
    assert page.evaluate("document.documentElement.scrollWidth") == width
    score = page.locator("td.recall span").first.bounding_box()
    assert score["x"] + score["width"] < width
    assert page.locator("article h3").last.text_content() == f"../{MARKUP}"
    assert page.locator("img").count() == 0
    assert accessibility_faults(page) == []


def test_a_time_and_a_cost_that_are_lower_bounds_leave_the_links_in_view(visit, tmp_path):
    whole = tiered([0, 1])
    spent = [replace(attempt, usage=Usage(425, 123.45)) for attempt in whole.attempts[1:]]
    study = stored(tmp_path / "study", dataclasses.replace(whole, attempts=spent))
    sinkbench("leaderboard", study, "--out", tmp_path / "site")
    page = visit(tmp_path / "site" / "index.html", DESKTOP)
    assert page.locator("td", has_text="at least").count() == 2
    assert page.locator(".scroll").first.evaluate("box => box.scrollWidth - box.clientWidth") == 0
