"""What a comparison leaves out: the part of the study that was chosen, unfinished runs, and uncovered languages."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from sinkbench.analysis.result import (
    Analysis,
    ConfigurationResult,
    Pair,
    Ranking,
    SharedLanguages,
    View,
    Weighted,
    WeightedRanking,
)
from sinkbench.analysis.statistics import MIN_APPLICATIONS_FOR_VERDICT, ranks
from sinkbench.model.wording import counted, listed, percent
from sinkbench.report.sentences.paragraph import Listing

_MOST_NAMED = 5
Results = Mapping[str, ConfigurationResult]


def view_label(view: View) -> str:
    """A few words that go wherever a title does, with a space before them. Empty for the whole study."""
    chosen = [listed(names, most=4) for names in (view.applications, view.languages, view.classes) if names]
    parts = [f"only {'; '.join(chosen)}"] if chosen else []
    parts += {"zero": ["missing runs count as zero"], "common": ["applications that all finished"]}.get(
        view.missing, []
    )
    return f" ({'; '.join(parts)})" if parts else ""


def view_in_words(view: View) -> str:
    """What was chosen, and what that does to the figures. Empty when all is shown."""
    said = []
    if view.applications:
        said.append(f"This report covers only {listed(view.applications, most=12)}.")
    elif view.languages:
        said.append(f"This report covers only the applications in {listed(view.languages)}.")
    if view.unfinished:
        left_out = f"{counted(len(view.unfinished), 'application')} that some did not finish"
        said.append(f"Every configuration is scored without {left_out}: {listed(view.unfinished)}.")
    if view.classes:
        said.append(
            f"Vulnerabilities, findings and decoys are only those of {listed(view.classes, most=12)}. Time, cost and "
            "the review budget are those of the whole scans."
        )
    return " ".join(said)


def never_ran(result: ConfigurationResult) -> bool:
    """Whether it covers the language of no application."""
    return 0 < result.runs["unsupported"] == sum(result.runs.values())


def lost_runs(failed: int, missing: int, on_advisories: int) -> str:
    """`1 failed run and 2 missing runs`."""
    counts = {"failed run": failed, "missing run": missing}
    apart = f", {on_advisories} of them on published advisories" * bool(on_advisories)
    return listed(counted(count, noun) for noun, count in counts.items() if count) + apart


def _with_lost_runs(results: Sequence[ConfigurationResult]) -> str:
    lost = {own.id: lost_runs(own.runs["failed"], own.runs["missing"], own.lost_on_advisories) for own in results}
    return listed((f"{name} ({runs})" for name, runs in lost.items()), _MOST_NAMED)


def opening_remarks(analysis: Analysis) -> Iterator[str]:
    """What a reader must know before the first figure."""
    yield from filter(None, [view_in_words(analysis.view)])
    short = [result for result in analysis.configurations if result.zeroed_runs]
    if short:
        yield (
            "Here a failed or missing run counts as zero, as if it had found nothing. So recall is only a lower bound "
            f"for {_with_lost_runs(short)}."
        )


def _standings(recalls: Mapping[str, float | None], always: Sequence[str] = ()) -> str:
    """The highest first. In a crowd: the first few, and those in `always`."""
    places = ranks({name: recall or 0 for name, recall in recalls.items()})
    order = sorted(places, key=places.__getitem__)
    shown = [name for at, name in enumerate(order) if at < _MOST_NAMED or name in always[:_MOST_NAMED]]
    rest = [f"{len(order) - len(shown)} more"] if len(shown) < len(order) else []
    return listed([*(f"{name} {percent(recalls[name])}" for name in shown), *rest], most=len(order) + 1)


def unranked(ranking: Ranking, results: Results) -> Iterator[str]:
    """Who is out of the ranking for want of a run, and how all stand on the applications that they finished."""
    if not ranking.incomplete:
        return
    yield f"Not ranked, for want of results: {_with_lost_runs([results[name] for name in ranking.incomplete])}."
    if ranking.common:
        recalls = {name: share.macro_recall for name, share in ranking.common.items()}
        where = counted(next(iter(ranking.common.values())).applications, "application")
        who = "all" if len(recalls) == len(ranking.order) + len(ranking.incomplete) else "all with a result"
        yield f"On the {where} that {who} finished, macro recall is: {_standings(recalls, ranking.incomplete)}."


def limited_by_size(results: Iterable[ConfigurationResult]) -> bool:
    """Whether some application is unsupported for its size, so that no sentence may blame its language."""
    return any(trouble.state == "unsupported" for result in results for trouble in result.troubles)


def on_shared_languages(pairs: Sequence[Pair], by_size: bool = False) -> Iterator[str | Listing]:
    """Where a tool covers only some languages: the standings on each set of applications that a pair shares."""
    alike: dict[tuple[str, ...], list[tuple[Pair, SharedLanguages]]] = {}
    for pair in pairs:
        if shared := pair.shared_languages:
            alike.setdefault(tuple(shared.applications), []).append((pair, shared))
    if limited := _limited(entry for entries in alike.values() for entry in entries):
        verb = "does" if len(limited) == 1 else "do"
        what = "application" if by_size else "language"
        yield f"{listed(limited)} {verb} not cover every {what} here, and what is not covered counts as missed."
    sets = sorted(filter(None, alike), key=len, reverse=True)
    standings = [_on_one_set(alike[applications]) for applications in sets[:_MOST_NAMED]]
    if len(standings) > 1:
        yield Listing("Like for like", [f"on {standing}" for standing in standings])
    elif standings:
        yield f"On {standings[0]}."
    if len(sets) > _MOST_NAMED:
        yield "The table of pairs on shared languages has the rest."
    if strangers := [f"{pair.a} with {pair.b}" for pair, _ in alike.get((), ())]:
        yield f"No application is covered by both of these, so their gap shows no skill: {listed(strangers, 4)}."


def _limited(entries: Iterable[tuple[Pair, SharedLanguages]]) -> list[str]:
    return list(dict.fromkeys(name for _, shared in entries for name in shared.limited))


def _on_one_set(entries: Sequence[tuple[Pair, SharedLanguages]]) -> str:
    recalls: dict[str, float | None] = {}
    for pair, shared in entries:
        recalls |= {pair.a: shared.recall_a, pair.b: shared.recall_b}
    apart = [f"{pair.a} from {pair.b}" for pair, shared in entries if shared.contrast and shared.contrast.told_apart]
    limited, applications, languages = _limited(entries), entries[0][1].applications, entries[0][1].languages
    if len(applications) < MIN_APPLICATIONS_FOR_VERDICT:
        verdict = "too few for a verdict"
    elif apart:
        verdict = f"where the study tells {listed(apart, _MOST_NAMED)}"
    else:
        alike = (f"{pair.a} from {pair.b}" for pair, _ in entries)
        verdict = f"where the study cannot tell {listed(alike, _MOST_NAMED, joiner='or')}"
    where = f"{counted(len(applications), 'shared application')} in {listed(languages)}"
    return f"the {where}, {verdict}, macro recall is: {_standings(recalls, limited)}"


def mix_in_words(weighted: Weighted) -> str:
    """`Java 75.0% and Go 25.0%`."""
    return listed((f"{family} {percent(share)}" for family, share in weighted.weights.items()), most=20)


def weighted_standing(analysis: Analysis, ranking: WeightedRanking) -> Iterator[str]:
    """The answer for the reader's mix of languages."""
    weighted = analysis.weighted
    assert weighted is not None
    recalls = {score.id: score.recall for score in ranking.scores if score.rank}
    opening = f"Weighted by language ({mix_in_words(weighted)}),"
    if not recalls:
        yield f"{opening} nobody has a {ranking.metric} recall, as nobody finished those applications."
        return
    yield f"{opening} {ranking.metric} recall is: {_standings(recalls)}."
    if absent := [score.id for score in ranking.scores if not score.rank]:
        yield f"That leaves out {listed(absent, _MOST_NAMED)}, for want of results."
    leader = next(iter(recalls))
    rivals = [pair for pair in ranking.pairs if pair.a == leader]
    if rivals and rivals[0].told_apart is None:
        yield f"With {counted(sum(weighted.applications.values()), 'application')}, there is no verdict on the gaps."
    elif close := [pair.b for pair in rivals if not pair.told_apart]:
        yield f"By that mix, the study cannot tell {leader} from {listed(close, _MOST_NAMED, joiner='or')}."
    elif rivals:
        yield f"By that mix, the study tells {leader} from each of the others."
