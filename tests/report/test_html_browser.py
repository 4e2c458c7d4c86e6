"""The page in real Chromium."""

import re
import zlib

import pytest

from sinkbench.report.html.page import render_html
from tests.support.needs import needs_chromium
from tests.support.pages import DESKTOP, PAPER, PHONE, cell, choose, shown
from tests.support.sample_studies import HOSTILE_SHOWN, analysed, page_of

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = [needs_chromium, pytest.mark.slow]

at_both_widths = pytest.mark.parametrize("width", [DESKTOP, PHONE])
EVERY_ROW = ["shop-0", "shop-1", "shop-2", "wiki-0", "wiki-1"]


def marked(page, side):
    return [line.split() for line in page.locator(f"#detail-{side} .marked").all_inner_texts()]


@at_both_widths
def test_filters_narrow_the_explorer(visit, width):
    page = visit(page_of("mixed"), width)
    assert shown(page) == EVERY_ROW
    for labels, rows in [
        ({"application": "wiki"}, ["wiki-0", "wiki-1"]),
        ({"class": "xss", "language": "Python"}, ["shop-0", "shop-2"]),
        ({"shape": "cross-file"}, ["shop-2"]),
        ({"class": "ssrf", "application": "wiki"}, []),
    ]:
        choose(page, **labels)
        assert shown(page) == rows
        expect(page.locator("#shown")).to_have_text(f"{len(rows)} of 5 vulnerabilities")
        page.get_by_role("button", name="Clear").click()
        expect(page.locator("#shown")).to_have_text("5 of 5 vulnerabilities")
    for words, rows in [("ECHOED name", ["shop-0"]), ("views.py", ["shop-2"])]:
        page.get_by_label("Search").fill(words)
        page.keyboard.press("Enter")
        assert shown(page) == rows


def test_outcomes_count_neither_a_failed_run_as_a_miss_nor_an_arm_as_a_rival(visit):
    page = visit(page_of("mixed"))
    for configuration, outcome, rows in [
        ("All main", "Matched by any", ["shop-0", "shop-1", "wiki-0", "wiki-1"]),
        ("All main", "Matched by all", []),
        ("All main", "Matched by none", ["shop-2"]),
        ("All main", "Matched by one only", ["shop-1"]),
        ("linter", "Matched by it alone", ["shop-1"]),
        ("agent", "Matched", ["shop-0", "wiki-0", "wiki-1"]),
        ("agent", "Missed, but matched by another", ["shop-1"]),
        ("broken", "Missed", ["shop-1", "shop-2"]),
    ]:
        choose(page, configuration=configuration, outcome=outcome)
        assert shown(page) == rows, (configuration, outcome)


@at_both_widths
def test_a_cell_opens_the_flow_beside_the_nearest_finding_and_the_reason(visit, width):
    page = visit(page_of("mixed"), width)
    choose(page, **{"class": "ssrf"})
    cell(page, "shop-1", "agent").click()
    dialog = page.get_by_role("dialog", name="shop-1")
    expect(dialog).to_contain_text("right class and sink; the source is 7 lines off")
    expect(dialog).to_contain_text("The nearest finding")
    expect(dialog).to_contain_text("It fetches.")
    assert marked(page, "reference") == [
        [role, line, f"line_{line}", "=", line] for role, line in (("source", "110"), ("step", "120"), ("sink", "130"))
    ]
    assert [line[:3] for line in marked(page, "finding")] == [
        ["source", "117", "line_117"],
        ["sink", "130", "line_130"],
    ]
    assert dialog.evaluate("box => box.scrollWidth <= box.clientWidth && box.offsetWidth <= innerWidth")

    dialog.get_by_role("button", name="linter").click()
    expect(dialog).to_contain_text("The credited finding")
    dialog.get_by_role("button", name="unpriced").click()
    expect(dialog).to_contain_text("the scanner reported nothing in this application")
    assert marked(page, "finding") == []
    dialog.get_by_role("button", name="Close").click()
    expect(dialog).to_be_hidden()


def test_cells_tell_a_miss_from_a_failure_and_keep_rules_and_arms_apart(visit):
    page = visit(page_of("mixed"))
    assert page.locator(".bands th").all_inner_texts() == [
        "Endpoint rule",
        "Localized rule",
        "Arm hints, endpoint rule",
    ]
    names = [
        cell(page, "wiki-0", scanner).get_attribute("aria-label") for scanner in ("agent", "free", "broken", "linter")
    ]
    assert names == ["Matched", "Missed", "No result", "Language not covered"]
    cell(page, "wiki-0", "broken").click()
    expect(page.locator("#detail-reason")).to_contain_text("the run failed: it ran out of time")


def test_a_finding_from_a_repeat_that_missed_is_not_called_credited(visit):
    page = visit(page_of("crowded"))
    for sign, heading in (("1/3", "The nearest finding"), ("2/3", "The credited finding")):
        page.locator("#matrix button", has_text=sign).first.click()
        expect(page.locator("#detail-finding h4")).to_have_text(heading)
        page.mouse.click(2, 400)
        expect(page.locator("#detail")).to_be_hidden()


def test_the_keyboard_reaches_every_cell(visit):
    page = visit(page_of("mixed"))
    choose(page, **{"class": "xss"})
    page.get_by_role("button", name="Clear").focus()
    for key in ("Tab", "ArrowUp", "ArrowDown", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#detail-title")).to_have_text("shop-2")
    expect(page.locator("#detail-reason small")).to_have_text("zero · Endpoint rule")
    page.keyboard.press("Escape")
    expect(cell(page, "shop-2", "zero")).to_be_focused()


def test_without_source_a_cell_still_gives_the_places(visit):
    page = visit(render_html(analysed("alone"), {}))
    cell(page, "one-0", "only").click()
    assert marked(page, "finding") == [
        [role, line, "code", "not", "kept"] for role, line in (("source", "10"), ("sink", "30"))
    ]


@at_both_widths
def test_hostile_text_stays_text_even_without_the_policy(visit, width):
    page = visit(page_of("hostile"), width, bypass_csp=True)
    page.locator("#matrix button").first.click()
    for place in ("h1", "#matrix tbody th", "#detail-title", "#detail-description", ".path", ".line code", ".message"):
        assert HOSTILE_SHOWN in page.locator(place).first.text_content(), place
    assert page.locator("img:not([src^='data:'])").count() == 0
    assert page.locator("script").count() == 2


def test_the_policy_stops_a_script_or_an_image_that_got_in(visit, noise, tmp_path):
    (tmp_path / "picture.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>')
    smuggled = "<script>document.title = 'ran'</script><img id='stray' src='picture.svg'></main>"
    page = visit(page_of("no findings").replace("</main>", smuggled))
    assert page.title() == "A study · Sinkbench"
    assert page.locator("#stray").evaluate("image => image.naturalWidth") == 0
    assert sum("Content Security Policy" in said for said in noise) == 2
    noise.clear()


@pytest.mark.parametrize("name", ["mixed", "crowded", "hostile", "reviewed", "all failed"])
def test_every_figure_loads_and_nothing_is_wider_than_a_phone_or_the_paper(visit, name):
    page = visit(page_of(name))
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
    for width, media in ((DESKTOP, "screen"), (PHONE, "screen"), (PAPER, "print")):
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(media=media)
        if media == "print":
            page.evaluate("dispatchEvent(new Event('beforeprint'))")
        assert page.evaluate("document.documentElement.scrollWidth") == width
        assert page.evaluate("[...document.querySelectorAll('.heat td')].every(td => td.scrollWidth <= td.offsetWidth)")


def test_the_widest_scorecard_fits_and_a_cell_shows_the_lines_at_fault(visit):
    page = visit(page_of("hosts"))
    cut_off = "[...document.querySelectorAll('#recall .table .scroll')].some(box => box.scrollWidth > box.clientWidth)"
    assert not page.evaluate(cut_off)
    page.locator("#matrix tbody tr").nth(1).locator("button").first.click()
    # The study kept no code, so the range shows as its two ends.
    expect(page.locator("#detail-reference .defect .at")).to_have_text(["115", "122"])


def test_twenty_configurations_print_at_full_size(visit):
    """Chromium shrinks a page that is too wide, and then cuts it. Print emulation shows neither."""

    def scale(name):
        first_sheet = re.search(rb"stream\n(.*?)\nendstream", visit(page_of(name)).pdf(format="A4"), re.DOTALL)[1]
        return float(re.findall(rb"(\S+) 0 0 \S+ \S+ \S+ cm", zlib.decompress(first_sheet))[1])

    assert scale("crowded") == pytest.approx(scale("all failed"), rel=0.02)


def test_folded_tables_are_open_only_while_it_prints(visit):
    page = visit(page_of("reviewed"))
    page.evaluate("addEventListener('beforeprint', () => window.opened = document.querySelectorAll('[open]').length)")
    assert page.pdf().startswith(b"%PDF")
    assert page.evaluate("opened") == page.locator("section > details").count() > 0
    assert page.locator("[open]").count() == 0


def test_without_scripts_the_grid_is_there_and_the_filters_are_not(visit):
    page = visit(page_of("mixed"), java_script_enabled=False)
    assert shown(page) == EVERY_ROW
    expect(page.locator("#filters")).to_be_hidden()
