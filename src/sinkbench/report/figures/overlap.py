"""Who finds what that others do not: an UpSet plot and the greedy cover."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from sinkbench.analysis.result import Analysis, Overlap, Pattern
from sinkbench.model.wording import counted, number
from sinkbench.report.figures.bars import Bar, draw_bars
from sinkbench.report.figures.chart import WIDTH, Chart
from sinkbench.report.figures.palette import FAINT, INK, MUTED, TRACK, rule_colour
from sinkbench.report.figures.recall import left_out
from sinkbench.report.tables import comparison

if TYPE_CHECKING:
    from sinkbench.report.figures.canvas import Canvas

_MOST_PATTERNS = 12
_BARS, _ROW = 1.5, 0.24


def overlaps(analysis: Analysis) -> list[Chart]:
    return list(_charts(analysis))


def _charts(analysis: Analysis) -> Iterator[Chart]:
    for (what, overlap), cover in zip(comparison.overlaps(analysis), comparison.covers(analysis), strict=True):
        ranking = next((one for one in analysis.rankings if one.overlap is overlap), None)
        name = ranking.metric if ranking else "findings"
        colour = rule_colour(name)
        patterns = [pattern for pattern in overlap.patterns if pattern.configurations]
        note = "A bar counts what exactly the dotted configurations found."
        if rest := patterns[_MOST_PATTERNS:]:
            note += f" Not drawn: {counted(len(rest), 'smaller set')}, holding {sum(one.count for one in rest)} in all."
        if ranking is None:
            note += " Agreement does not show that a finding is real."
        else:
            note += f" Not drawn: the {number(overlap.items - overlap.union)} that none matched." * (
                overlap.items > overlap.union
            )
            if any(one.repeats > 1 for one in analysis.configurations):
                note += " Found means matched in more than half the repeats."
            note += left_out(ranking)
        draw = partial(_draw_upset, overlap=overlap, patterns=patterns[:_MOST_PATTERNS], colour=colour)
        yield Chart(f"overlap-{name}", f"Overlap of {what}", note, draw)

        entries = []
        for step in overlap.cover:
            words = f"+{step.gain} = {step.cumulative}"
            entries.append(
                (step.configuration, [Bar(step.cumulative, words, colour, carried=step.cumulative - step.gain)])
            )
        items = ("vulnerability", "vulnerabilities") if ranking else ("cluster",)
        axis = f"Found together, of {counted(overlap.items, *items)}"
        yield Chart(
            f"cover-{name}", cover.title, cover.note, partial(draw_bars, entries=entries, axis=axis, most=overlap.items)
        )


def _draw_upset(canvas: "Canvas", overlap: Overlap, patterns: list[Pattern], colour: str) -> None:
    names = list(overlap.unique)
    sizes = [number(sum(one.count for one in overlap.patterns if name in one.configurations)) for name in names]
    size_room = max(map(canvas.measure, [*sizes, "All"])) + 0.2
    narrowest = max(0.2, canvas.measure(str(patterns[0].count)) + 0.03)
    labels = canvas.labels(names, max(WIDTH - size_room - narrowest * len(patterns), 1.5))
    left = max(map(canvas.measure, labels)) + size_room
    width = min(WIDTH - left, 0.6 * len(patterns))
    top = canvas.line + _BARS + 0.06
    canvas.resize(WIDTH, top + _ROW * len(names) + 0.05)
    columns, counts = range(len(patterns)), [pattern.count for pattern in patterns]

    bars = canvas.axes(left, canvas.line, width, _BARS)
    bars.bar_label(bars.bar(columns, counts, 0.7, color=colour), padding=2)
    bars.set(xlim=(-0.5, len(patterns) - 0.5), ylim=(0, max(counts)))
    bars.set_axis_off()

    dots = canvas.axes(0, top, left + width, _ROW * len(names))
    dots.set(xlim=(-0.5 - left / width * len(patterns), len(patterns) - 0.5), ylim=(len(names) - 0.5, -0.5))
    dots.set_axis_off()
    canvas.text(left - 0.08, top - canvas.line / 2, "All", ha="right", color=MUTED)
    for row, (label, size) in enumerate(zip(labels, sizes, strict=True)):
        if row % 2 == 0:
            dots.axhspan(row - 0.5, row + 0.5, color=TRACK, linewidth=0)
        canvas.text(0.04, top + _ROW * (row + 0.5), label)
        canvas.text(left - 0.08, top + _ROW * (row + 0.5), size, ha="right", color=MUTED)
    for column, pattern in enumerate(patterns):
        rows = [row for row, name in enumerate(names) if name in pattern.configurations]
        dots.plot([column] * len(names), range(len(names)), "o", color=FAINT, markersize=4)
        dots.plot([column] * len(rows), rows, "o-", color=INK, markersize=7, linewidth=1.4)
