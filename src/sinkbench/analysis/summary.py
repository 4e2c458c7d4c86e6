"""The answer in a few plain sentences."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import fsum

from sinkbench.analysis.result import Analysis, ConfigurationResult, Pair, Ranking
from sinkbench.analysis.statistics import MIN_APPLICATIONS_FOR_VERDICT, can_pass
from sinkbench.model.wording import counted, dollars, listed, number, percent, points


def summarise(analysis: Analysis) -> list[str]:
    results = {result.id: result for result in analysis.configurations}
    sentences = [] if analysis.keyed else list(_without_key(analysis))
    for ranking in analysis.rankings:
        pairs = [pair for pair in analysis.pairs if pair.metric == ranking.metric]
        said = [_leader(ranking, results), *_verdict(ranking, pairs), *_best_pair(ranking, pairs, results)]
        sentences.append(" ".join((*said, *_budget(ranking, analysis.budget_usd))))
    everyone = [*analysis.configurations, *(one.configuration for one in analysis.supplementary)]
    return [*sentences, " ".join(_cost(everyone))]


def _without_key(analysis: Analysis) -> Iterator[str]:
    yield "There is no key, so this study gives no recall."
    if (overlap := analysis.finding_overlap) and len(overlap.unique) > 1:
        agreed = sum(pattern.count for pattern in overlap.patterns if len(pattern.configurations) > 1)
        clusters = counted(overlap.items, "cluster")
        yield f"The findings fall into {clusters}; more than one scanner reports {agreed} of them."
    shares = {
        one.id: share
        for one in analysis.configurations
        if one.reviewed and (share := one.reviewed.share_of_confirmed) is not None
    }
    if shares:
        each = (f"{name} found {percent(share)}" for name, share in sorted(shares.items(), key=lambda entry: -entry[1]))
        yield f"Of the {counted(len(analysis.known_extras), 'confirmed flaw')}, {listed(each)}."


def _leader(ranking: Ranking, results: Mapping[str, ConfigurationResult]) -> str:
    alone = all(result.metric == ranking.metric for result in results.values())
    opening = f"Under the {ranking.metric} rule," if alone else f"Of those scored by the {ranking.metric} rule,"
    if not ranking.order:
        return f"{opening} no configuration finished every application, so none is ranked."
    best = results[ranking.order[0]]
    leaders = [name for name in ranking.order if results[name].rank == 1]
    if not best.matched:
        references = counted(best.references, "vulnerability", "vulnerabilities")
        return f"{opening} {listed(leaders)} matched none of the {references}."
    if len(leaders) > 1:
        return f"{opening} {listed(leaders)} share the highest macro recall, {percent(best.macro_recall)}."
    figure = f"{percent(best.macro_recall)} ({number(best.matched)} of {best.references} matched)"
    standing = "the highest macro recall," if len(ranking.order) > 1 else "a macro recall of"
    return f"{opening} {best.id} has {standing} {figure}."


def _verdict(ranking: Ranking, pairs: Sequence[Pair]) -> Iterator[str]:
    judged = [pair for pair in pairs if pair.told_apart is not None]
    if pairs and not judged:
        applications = counted(max(pair.applications for pair in pairs), "application")
        enough = MIN_APPLICATIONS_FOR_VERDICT
        yield f"With {applications}, fewer than {enough}, this study gives no verdict on the differences."
    if not judged:
        return
    alike: dict[str, list[str]] = defaultdict(list)
    for pair in (pair for pair in judged if not pair.told_apart):
        alike[pair.a].append(pair.b)
    members = {name for pair in judged for name in (pair.a, pair.b)}
    if not alike:
        yield "This study tells " + (
            f"{judged[0].a} and {judged[0].b} apart." if len(judged) == 1 else "every pair apart."
        )
    elif not any(pair.told_apart for pair in judged) and len(members) > 2:
        yield "This study cannot tell any two of them apart."
    else:
        yield f"This study cannot tell apart: {'; '.join(_cliques(alike))}."
    if ranking.detectable is not None:
        yield f"It could detect a gap of about {points(ranking.detectable)} points."
    elif not can_pass(max(pair.applications for pair in judged), len(pairs)):
        yield f"It has too few applications for {len(pairs)} pairs: no gap, however wide, could pass the test."
    if len(judged) < len(pairs):
        yield "Pairs with an incomplete configuration share too few applications for a verdict."


def _cliques(alike: Mapping[str, list[str]]) -> list[str]:
    """Groups in which no two are told apart, that together hold every such pair."""

    def close(one: str, other: str) -> bool:
        return other in alike.get(one, ()) or one in alike.get(other, ())

    groups: list[list[str]] = []
    for name, others in alike.items():
        for other in others:
            if not any(name in group and other in group for group in groups):
                groups.append([name, other])
                for further in others:
                    if further != other and all(close(further, member) for member in groups[-1]):
                        groups[-1].append(further)
    return [listed(group, most=len(group)) for group in groups]


def _best_pair(ranking: Ranking, pairs: Sequence[Pair], results: Mapping[str, ConfigurationResult]) -> Iterator[str]:
    whole = [pair for pair in pairs if pair.a in ranking.order and pair.b in ranking.order]
    best = max(whole, key=lambda pair: pair.union, default=None)
    if best is not None and best.union and not (best.only_a and best.only_b):
        stronger, weaker = (best.b, best.a) if best.only_b else (best.a, best.b)
        others = "No second configuration adds anything" if len(whole) > 1 else f"Adding {weaker} adds nothing"
        yield f"{others} to the matches of {stronger}."
    elif best is not None and best.union:
        opening = (
            f"The best pair is {best.a} with {best.b}: together they"
            if len(whole) > 1
            else f"Together {best.a} and {best.b}"
        )
        yield f"{opening} match {best.union} of {results[best.a].references}."


def _budget(ranking: Ranking, budget: float | None) -> Iterator[str]:
    if budget is not None and ranking.within_budget is None:
        yield f"No combination with a known cost within {dollars(budget)} a pass matches anything."
    elif budget is not None and (best := ranking.within_budget):
        choice = f"{listed(best.configurations, most=20)}: {best.matched} matched for {dollars(best.cost_per_pass_usd)}"
        yield f"The best choice within {dollars(budget)} a pass is {choice}."


def _cost(results: Sequence[ConfigurationResult]) -> Iterator[str]:
    spent = [result.spending for result in results]
    parts = [
        cost for one in spent for cost in (one.cost_usd, one.failed_cost_usd, one.patched_cost_usd) if cost is not None
    ]
    if parts:
        wasted = fsum(one.failed_cost_usd or 0 for one in spent)
        yield f"Known spending is {dollars(fsum(parts))}" + (
            f", with {dollars(wasted)} on failed attempts." if wasted else "."
        )
    if free := [result.id for result in results if result.spending.cost_status == "no-per-scan-cost"]:
        yield f"There is no per-scan cost for {listed(free, joiner='or')}."
    gaps = [
        one.id
        for one in results
        if one.spending.cost_status in ("unknown", "partly-known") or one.spending.failed_without_cost
    ]
    if len(gaps) == len(results) and not parts:
        yield "No cost is known."
    elif gaps:
        yield f"Some or all of the cost of {listed(gaps)} is unknown."
