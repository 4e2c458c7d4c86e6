import re
import subprocess
import sys
from functools import cache
from xml.etree import ElementTree

import matplotlib
import pytest

from sinkbench.analysis.analyse import analyse
from sinkbench.model.usage import Usage
from sinkbench.report.figures import palette
from sinkbench.report.figures.canvas import blank_canvas
from sinkbench.report.figures.export import all_charts, write_figures
from sinkbench.report.figures.grids import heat_maps, rank_grids
from sinkbench.report.figures.placing import place_labels
from tests.support.sample_studies import STUDIES, analysed
from tests.support.studies import attempt, frozen_application, hit, study

pytestmark = pytest.mark.filterwarnings("error")


def chart(name, figure):
    [found] = (chart for chart in all_charts(analysed(name)) if chart.name == figure)
    return found


@cache
def drawing(name, figure):
    return ElementTree.fromstring(chart(name, figure).render("svg", captioned=False))


def texts(svg):
    return [text.text for text in svg.iterfind(".//{*}text")]


def extents(svg, style):
    """The left and right ends of each shape of that style."""
    paths = (path for path in svg.iterfind(".//{*}g/{*}path") if style in path.get("style", ""))
    ends = ([float(x) for x in re.findall(r"[ML] (\S+)", path.get("d"))] for path in paths)
    return [(min(xs), max(xs)) for xs in ends]


@pytest.mark.slow
def test_each_rule_and_each_arm_has_figures_of_its_own(tmp_path):
    written = write_figures(analysed("mixed"), tmp_path / "new", "svg")
    by_rule = ["recall", "class", "application", "language", "flow-shape", "time", "tolerance", "false-alarms"]
    unions, endpoint_only = ["overlap", "cover"], ["supplementary", "cost", "ranks"]
    assert sorted(path.name for path in written) == sorted(
        [f"{name}-{rule}.svg" for name in by_rule + unions for rule in ("endpoint", "localized")]
        + [f"{name}-endpoint.svg" for name in endpoint_only]
    )
    assert sorted(written) == sorted((tmp_path / "new").iterdir())
    for path in written:
        names = set(texts(ElementTree.parse(path)))
        assert ("hinted" in names) == path.name.startswith("supplementary")
        # A cover folds together those that add nothing, as the linter does here.
        assert ("linter" in names) == ("localized" in path.name and path.stem != "cover-localized")
        assert "agent" not in names or path.stem.endswith("-endpoint") or path.stem.split("-")[0] in ("recall", *unions)


def test_bars_and_whiskers_are_drawn_to_scale():
    svg = drawing("mixed", "recall-endpoint")
    [(zero, whole)] = set(extents(svg, f"fill: {palette.TRACK}"))
    bars, whiskers = (
        [(end - zero) / (whole - zero) for ends in extents(svg, style) for end in ends]
        for style in (f"fill: {palette.SKY}", f"stroke: {palette.INK}")
    )
    assert bars == pytest.approx([0, 2 / 3, 0, 1 / 4, 0, 1 / 6], abs=1e-4)
    assert whiskers == pytest.approx([1 / 3, 1, 0, 1 / 2, 0, 1 / 3, 0, 0], abs=1e-4)
    assert texts(svg)[-10:] == [
        *("agent", "zero", "free", "unpriced", "broken"),
        *("66.7% (33.3-100.0)", "25.0% (0.0-50.0)", "16.7% (0.0-33.3)", "0.0% (0.0-0.0)", "incomplete"),
    ]


def test_one_application_gets_no_interval():
    svg = drawing("alone", "recall-endpoint")
    assert "50.0% (1/2)" in texts(svg)
    assert not extents(svg, f"stroke: {palette.INK}")


def dots(svg, fill):
    return [float(use.get("x")) for use in svg.iterfind(".//{*}use") if f"fill: {fill}" in use.get("style", "")]


def across(svg, label):
    return next(float(text.get("x")) for text in svg.iterfind(".//{*}text") if text.text == label)


def test_no_per_scan_cost_zero_and_unknown_stay_apart():
    svg = drawing("mixed", "cost-endpoint")
    assert sorted(dots(svg, palette.BLUE)) == pytest.approx([across(svg, "0"), across(svg, "3")])
    [free] = dots(svg, "#ffffff")
    assert free == pytest.approx(across(svg, "no per-scan")) and free < across(svg, "0")
    assert "unpriced" not in texts(svg)
    heights = {
        float(use.get("y"))
        for use in svg.iterfind(".//{*}use")
        if re.search("fill: #(0072b2|ffffff)", use.get("style"))
    }
    agent, zero, free = sorted(heights)
    assert (zero - agent) / (free - zero) == pytest.approx((2 / 3 - 1 / 4) / (1 / 4 - 1 / 6))
    note = chart("mixed", "cost-endpoint").note
    assert "the cost is unknown: unpriced." in note and "incomplete: broken." in note


def priced(costs):
    names = [f"scanner-{number}" for number in range(len(costs))]
    attempts = [
        attempt(name, "one", [hit(0)], usage=Usage(cost_usd=cost)) for name, cost in zip(names, costs, strict=True)
    ]
    [found] = (
        chart
        for chart in all_charts(analyse(study(names, [frozen_application("one")], attempts)))
        if "cost" in chart.name
    )
    return ElementTree.fromstring(found.render("svg", captioned=False))


def test_points_lie_at_their_costs_on_a_logarithmic_axis():
    svg = priced([0.01, 1, 100])
    assert "Cost of one pass, US dollars (log scale)" in texts(svg)
    placed = sorted(dots(svg, palette.BLUE) + dots(svg, "#ffffff"))
    assert placed == pytest.approx([across(svg, tick) for tick in ("0.01", "1", "100")])


def test_twenty_points_in_one_place_are_all_numbered_and_named():
    shown = texts(priced([1] * 20))
    assert all(shown.count(str(number + 1)) >= 2 and f"scanner-{number}" in shown for number in range(20))


def test_a_label_keeps_off_the_frontier_and_inside_the_figure():
    [(x, y)] = place_labels([(1, 0.1)], [1], line=[(1, 0.1), (4, 0.1)], room=(0.4, 0, 4, 4), farthest=1)
    assert x == 1 and y > 0.2
    assert place_labels([(1, 1)], [9], line=[], room=(0, 0, 4, 4), farthest=1) == []


def test_the_upset_plot_dots_exactly_the_configurations_of_each_set():
    svg = drawing("mixed", "overlap-endpoint")
    marks = [
        (float(use.get("x")), float(use.get("y")))
        for use in svg.iterfind(".//{*}use")
        if palette.INK in use.get("style")
    ]
    rows = {text.text: float(text.get("y")) for text in svg.iterfind(".//{*}text") if text.text.isalpha()}
    sets = [
        {min(rows, key=lambda name: abs(rows[name] - y)) for x, y in marks if x == column}
        for column in sorted({x for x, _ in marks})
    ]
    assert sets == [{"agent"}, {"agent", "free"}, {"agent", "zero"}]
    assert "Not drawn: the 2 that none found." in chart("mixed", "overlap-endpoint").note


@pytest.mark.slow
def test_what_twenty_configurations_crowd_out_is_counted_or_moved():
    patterns = [pattern for pattern in analysed("crowded").rankings[0].overlap.patterns if pattern.configurations]
    rest = f"{sum(pattern.count for pattern in patterns[12:])} in {len(patterns) - 12} further sets"
    assert rest in chart("crowded", "overlap-endpoint").note
    assert "The other 17 together" in texts(drawing("crowded", "cover-endpoint"))
    curves = [name for part in (1, 2, 3) for name in texts(drawing("crowded", f"tolerance-endpoint-{part}"))]
    assert [name for name in curves if name.startswith("vendor")] == analysed("crowded").rankings[0].order


def test_a_heat_map_does_not_shade_what_was_not_scanned():
    grids = {grid.name: grid for grid in heat_maps(analysed("mixed"))}
    assert grids["application-endpoint"].table.rows[1] == ["wiki", "2/2", "1/2", "0/2", "0/2", "n/a"]
    assert grids["application-endpoint"].shades[1] == [10, 5, 0, 0, None]
    assert grids["language-localized"].shades == [[7], [None]]
    assert rank_grids(analysed("mixed"))[0].shades[0] == [None, 10, 7, 3, 0]


def test_the_ends_of_the_scale_mean_none_and_all():
    assert [palette.shade_of(share) for share in (0, 0.001, 0.999, 1)] == [0, 1, 9, 10]


def test_text_has_enough_contrast_on_every_shade():
    def luminance(colour):
        channels = [((value + 0.055) / 1.055) ** 2.4 for value in matplotlib.colors.to_rgb(colour)]
        return 0.2126 * channels[0] + 0.7152 * channels[1] + 0.0722 * channels[2] + 0.05

    assert min(luminance(fill) for fill in palette.SHADES) / luminance(palette.INK) >= 4.5


@pytest.mark.slow
@pytest.mark.parametrize("file_format", ["svg", "pdf"])
def test_hostile_names_are_drawn_without_an_error_or_a_warning(tmp_path, file_format):
    written = write_figures(analysed("hostile"), tmp_path, file_format)
    assert len(written) == len(all_charts(analysed("hostile"))) > 8
    for path in written:
        if file_format == "pdf":
            assert path.read_bytes().startswith(b"%PDF")
        else:
            svg = ElementTree.parse(path).getroot()
            assert svg.find(".//{*}img") is None and any("</script>" in text for text in texts(svg))
            assert float(svg.get("width").removesuffix("pt")) < 800


def test_labels_stay_text_and_stay_apart():
    long = ["x" * 150 + letter + "x" * 150 for letter in "ab"]
    with blank_canvas("svg") as canvas:
        assert canvas.labels(["$a_b$ 漢\x1b\nz"], 3) == ["$a_b$ 漢\\x1b z"]
        first, second = canvas.labels(long, 2)
        assert "a" in first and "b" in second and canvas.measure(first) <= 2
        canvas.text(0, 0, "$a_b$")
        assert texts(ElementTree.fromstring(canvas.save(None))) == ["$a_b$"]
    with blank_canvas("pdf") as canvas:
        assert canvas.labels(["é漢"], 3) == ["é\\u6f22"]


@pytest.mark.parametrize("name", STUDIES)
def test_every_figure_has_a_note_and_a_name_of_its_own(name):
    charts = all_charts(analysed(name))
    assert all(chart.note and re.fullmatch(r"[a-z0-9-]+", chart.name) for chart in charts)
    assert len({chart.name for chart in charts}) == len(charts)
    assert bool(charts) == (name not in ("all failed", "not started", "advisories alone"))


def test_a_file_carries_its_title_and_its_note(tmp_path):
    write_figures(analysed("reviewed"), tmp_path, "svg")
    said = " ".join(texts(ElementTree.parse(tmp_path / "confirmed-flaws.svg")))
    assert "Confirmed flaws found" in said and chart("reviewed", "confirmed-flaws").note in said


@pytest.mark.slow
@pytest.mark.parametrize("file_format", ["svg", "pdf"])
def test_the_bytes_depend_on_neither_the_date_nor_the_users_settings(tmp_path, monkeypatch, file_format):
    first = write_figures(analysed("keyless"), tmp_path / "first", file_format)
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "86400")
    with matplotlib.rc_context({"text.usetex": True, "axes.facecolor": "black"}):
        second = write_figures(analysed("keyless"), tmp_path / "second", file_format)
        assert matplotlib.rcParams["text.usetex"]
    assert first and [path.read_bytes() for path in first] == [path.read_bytes() for path in second]


def test_matplotlib_is_imported_only_to_draw():
    script = (
        "import sys, sinkbench.report.figures.export, sinkbench.report.html.page; print('matplotlib' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "False\n"
