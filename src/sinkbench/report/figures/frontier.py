"""Recall against cost and against time, with the configurations that no other beats on both."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from math import hypot, log10
from typing import TYPE_CHECKING

from sinkbench.analysis.result import Analysis, ConfigurationResult, Ranking
from sinkbench.model.wording import dollars, duration, listed, percent
from sinkbench.report.figures.chart import WIDTH, Chart
from sinkbench.report.figures.palette import FAINT, MUTED, rule_colour
from sinkbench.report.figures.recall import left_out, members

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from sinkbench.report.figures.canvas import Canvas

_LEFT, _TOP, _HEIGHT, _AXIS, _STRIP = 0.7, 0.22, 2.6, 0.55, 0.85
_CLEAR = 0.12
_LINEAR_SPREAD = 30
"""Beyond this ratio of the largest value to the smallest, a linear axis would heap the small ones together."""

Spot = tuple[float, float]
Box = tuple[float, float, float, float]


@dataclass(frozen=True)
class _Point:
    name: str
    spent: float | None
    """`None` for no per-scan cost, which has a strip of its own, off the axis."""
    words: str
    recall: float
    on_frontier: bool


def frontiers(analysis: Analysis) -> list[Chart]:
    return [
        chart
        for ranking in analysis.rankings
        for build in (_by_cost, _by_time)
        for chart in build(ranking, members(analysis, ranking))
    ]


def _by_cost(ranking: Ranking, results: Sequence[ConfigurationResult]) -> list[Chart]:
    points = [
        _Point(one.id, cost, words, one.macro_recall or 0, one.id in ranking.cost_frontier)
        for one in results
        if (cost := one.spending.cost_per_pass_usd) is not None or one.spending.cost_status == "no-per-scan-cost"
        for words in ["no per-scan cost" if cost is None else dollars(cost)]
    ]
    if all(point.spent is None for point in points):
        return []
    return [_chart("cost", ranking, points, "Licences and failed attempts are not counted.", "US dollars")]


def _by_time(ranking: Ranking, results: Sequence[ConfigurationResult]) -> list[Chart]:
    known = [(one, seconds) for one in results if (seconds := one.spending.seconds_per_pass) is not None]
    if not known:
        return []
    unit, size = ("minutes", 60) if max(seconds for _, seconds in known) >= 180 else ("seconds", 1)
    points = [
        _Point(one.id, seconds / size, duration(seconds), one.macro_recall or 0, one.id in ranking.time_frontier)
        for one, seconds in known
    ]
    return [_chart("time", ranking, points, "Time depends on the machine and on what else it ran.", unit)]


def _chart(what: str, ranking: Ranking, points: list[_Point], limit: str, unit: str) -> Chart:
    note = (
        "Filled points are the frontier: no other has as much recall for less, or more for the same. "
        f"It ignores the intervals. {limit}"
    )
    if unknown := [name for name in ranking.order if all(point.name != name for point in points)]:
        note += f" Left out, as some or all of the {what} is unknown: {listed(unknown)}."
    axis = f"{what.capitalize()} of one pass, {unit}"
    draw = partial(_draw, points=points, axis=axis, colour=rule_colour(ranking.metric))
    return Chart(
        f"{what}-{ranking.metric}", f"Recall against {what}, {ranking.metric} rule", note + left_out(ranking), draw
    )


def _draw(canvas: "Canvas", points: list[_Point], axis: str, colour: str) -> None:
    left = _LEFT + (_STRIP if any(point.spent is None for point in points) else 0)
    width = WIDTH - left - 0.15
    values = [point.spent for point in points if point.spent is not None]
    logarithmic = min(values) > 0 and max(values) / min(values) > _LINEAR_SPREAD
    low, high = (min(values) / 1.6, max(values) * 1.6) if logarithmic else (0, max(values) * 1.12 or 1)
    scale: Callable[[float], float] = log10 if logarithmic else float
    ceiling = recall_ceiling([point.recall for point in points])

    def across(point: _Point) -> float:
        if point.spent is None:
            return _LEFT + _STRIP * 0.4
        return left + width * (scale(point.spent) - scale(low)) / (scale(high) - scale(low))

    spots = [(across(point), _TOP + _HEIGHT * (1 - point.recall / ceiling)) for point in points]
    labels = [point.name for point in points]
    places = _place(spots, [canvas.measure(label) for label in labels], farthest=1)
    keyed = len(places) < len(points)
    if keyed:
        labels = [str(at + 1) for at in range(len(points))]
        places = _place(spots, [canvas.measure(label) for label in labels], farthest=25)
    canvas.resize(WIDTH, _TOP + _HEIGHT + _AXIS + (canvas.line * len(points) + 0.05) * keyed)

    # The marks lie on axes in inches, which span the strip too. Those in front give only the scale.
    plot = canvas.axes(_LEFT, _TOP, WIDTH - _LEFT - 0.15, _HEIGHT)
    ruler = canvas.axes(left, _TOP, width, _HEIGHT)
    _rule(ruler, axis, (low, high), logarithmic)
    plot.set(xlim=(_LEFT, left + width), xticks=[])
    plot.spines["bottom"].set_visible(False)
    recall_axis(plot, ceiling)
    if left > _LEFT:
        plot.axvspan(_LEFT, left - _STRIP * 0.2, color=FAINT, alpha=0.25, linewidth=0)
        for line, words in enumerate(("no per-scan", "cost")):
            canvas.text(_LEFT + _STRIP * 0.4, _TOP + _HEIGHT + 0.16 * (line + 1), words, ha="center", color=MUTED)
    best = sorted((x, point.recall) for (x, _), point in zip(spots, points, strict=True) if point.on_frontier)
    if len(points) > 1:
        steps = [*best, (left + width, best[-1][1])]
        plot.step(*zip(*steps, strict=True), where="post", color=colour, linewidth=1.2, linestyle="--", clip_on=False)
    for point, (x, y), label, place in zip(points, spots, labels, places, strict=False):
        if hypot(place[0] - x, place[1] - y) > canvas.measure(label) / 2 + 0.2:
            reach = (
                [x, x + (place[0] - x) * 0.75],
                [point.recall, point.recall + (y - place[1]) * 0.75 * ceiling / _HEIGHT],
            )
            plot.plot(*reach, color=FAINT, linewidth=0.8, clip_on=False)
        canvas.text(*place, label, ha="center")
    for point, (x, _) in zip(points, spots, strict=True):
        edge, fill = (colour, colour) if point.on_frontier else (MUTED, "white")
        plot.plot(
            x,
            point.recall,
            "o",
            markersize=7.5,
            color=edge,
            markerfacecolor=fill,
            clip_on=False,
            zorder=3 + point.on_frontier,
        )
    if keyed:
        _draw_key(canvas, points)


def recall_ceiling(recalls: Sequence[float]) -> float:
    """Where a recall axis ends. It always starts at zero."""
    return next(top for top in (0.1, 0.2, 0.4, 0.6, 0.8, 1.0) if max(recalls) <= top * 0.95 or top == 1)


def recall_axis(axes: "Axes", ceiling: float) -> None:
    parts = {0.1: 5, 0.6: 3, 1: 5}.get(ceiling, 4)
    ticks = [ceiling * step / parts for step in range(parts + 1)]
    axes.set_yticks(ticks, [f"{tick:.0%}" for tick in ticks])
    axes.set(ylim=(0, ceiling), ylabel="Macro recall")
    axes.grid(axis="y")


def _rule(axes: "Axes", title: str, limits: tuple[float, float], logarithmic: bool) -> None:
    axes.set(xscale="log" if logarithmic else "linear", xlim=limits, yticks=[], facecolor="none")
    axes.set_xlabel(title + " (log scale)" * logarithmic)
    axes.minorticks_off()
    axes.xaxis.set_major_formatter("{x:,g}")
    axes.spines["left"].set_visible(False)


def _draw_key(canvas: "Canvas", points: Sequence[_Point]) -> None:
    spent_room = max(canvas.measure(point.words) for point in points) + 0.15
    names = canvas.labels([point.name for point in points], WIDTH - 0.4 - spent_room - 0.6)
    for at, (point, name) in enumerate(zip(points, names, strict=True)):
        top = _TOP + _HEIGHT + _AXIS + canvas.line * (at + 0.6)
        canvas.text(0.25, top, str(at + 1), ha="right", color=MUTED)
        canvas.text(0.35, top, name)
        canvas.text(WIDTH - spent_room, top, percent(point.recall), ha="right", color=MUTED)
        canvas.text(WIDTH - 0.02, top, point.words, ha="right", color=MUTED)


def _place(spots: Sequence[Spot], widths: Sequence[float], farthest: int) -> list[Spot]:
    """The middle of each label, in inches. It stops at the first that finds no room.

    A label keeps further from other points than from its own, so that it is plain whose it is.
    """
    labels: list[Box] = []
    for spot, width in zip(spots, widths, strict=True):
        others = [(x - _CLEAR, y - _CLEAR, x + _CLEAR, y + _CLEAR) for x, y in spots if (x, y) != spot]
        free = (box for box in _around(spot, width, farthest) if not any(_touch(box, one) for one in others + labels))
        if (box := next(free, None)) is None:
            break
        labels.append(box)
    return [((left + right) / 2, (top + bottom) / 2) for left, top, right, bottom in labels]


def _around(spot: Spot, width: float, farthest: int) -> Iterator[Box]:
    for distance in (0.07 + 0.1 * step for step in range(farthest)):
        for across, down in ((0, -1), (1, 0), (-1, 0), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1)):
            gap = distance / hypot(across, down)
            x, y = spot[0] + across * (gap + width / 2), spot[1] + down * (gap + 0.07)
            box = (x - width / 2 - 0.01, y - 0.07, x + width / 2 + 0.01, y + 0.07)
            if box[0] >= _LEFT - 0.03 and box[2] <= WIDTH and box[1] >= 0 and box[3] <= _TOP + _HEIGHT:
                yield box


def _touch(one: Box, other: Box) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]
