"""What weakens a study."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from sinkbench.analysis import concerns
from sinkbench.analysis.concerns import Concern
from sinkbench.analysis.measures.recall import CHANCE_SHIFT
from sinkbench.model.wording import counted, listed, percent
from sinkbench.report.sentences.coverage import lost_runs

_MOST_ALIKE = 3


def concern_in_words(concern: Concern) -> str:
    """One sentence or two, which stand alone."""
    return _WORDINGS[type(concern)](concern)


def folded_concerns(found: Sequence[Concern]) -> Iterator[tuple[Concern, list[Concern]]]:
    """Each on its own, but a kind that many configurations have comes once: the first, with the others."""
    for concern in found:
        alike = [other for other in found if other.configuration and other.kind == concern.kind]
        if len(alike) <= _MOST_ALIKE or not concern.configuration:
            yield concern, []
        elif concern is alike[0]:
            yield concern, alike[1:]


def concerns_in_brief(found: Sequence[Concern]) -> Iterator[str]:
    """The others of a folded kind are only named."""
    for concern, others in folded_concerns(found):
        names = listed((str(other.configuration) for other in others), most=len(others) + 1) if others else ""
        likewise = f" Likewise for {len(others)} more, as --full shows: {names}." if others else ""
        yield concern_in_words(concern) + likewise


def _incomplete(concern: concerns.Incomplete) -> str:
    lost = lost_runs(concern.failed, concern.missing, concern.on_advisories)
    return (
        f"{concern.configuration} is incomplete, with {lost}: it has no overall recall, and is compared only on the "
        "applications that all finished."
    )


def _missing_as_zero(concern: concerns.MissingAsZero) -> str:
    lost = lost_runs(concern.failed, concern.missing, concern.on_advisories)
    return (
        f"{concern.configuration} has {lost}, counted as zero: its recall, findings, time and cost are lower bounds, "
        "and its false alarms cover only what it finished."
    )


def _selection(concern: concerns.Selection) -> str:
    parts = [f"only {listed(concern.chosen, most=12)}"] if concern.chosen else []
    parts += [f"without the unfinished {listed(concern.unfinished)}"] if concern.unfinished else []
    return (
        f"This is a part of the study ({'; '.join(parts)}). A part that is chosen with the results in view can "
        "favour any scanner."
    )


def _partial_runs(concern: concerns.PartialRuns) -> str:
    return (
        f"{concern.configuration} has {counted(concern.runs, 'partial run')}, scored as returned: part of the source "
        "may not have been scanned."
    )


def _chance(concern: concerns.Chance) -> str:
    return (
        f"{concern.configuration} still scores {percent(concern.chance_recall)} under the {concern.rule} rule against "
        f"the key shifted by {CHANCE_SHIFT} lines: more than a quarter of its {percent(concern.recall)} may be chance "
        "or sheer volume."
    )


def _volume(concern: concerns.Volume) -> str:
    return (
        f"The recall of {concern.configuration} rests on volume: {percent(concern.recall)} under the {concern.rule} "
        f"rule from {counted(concern.findings, 'finding')}, and {percent(concern.top_recall)} within the review budget."
    )


def _recital(concern: concerns.Recital) -> str:
    return (
        f"{concern.configuration} seems to recite the public key: on {counted(concern.public, 'flaw')} its findings "
        f"fit the public lines better than the draw's, against {concern.drawn} the other way (sign test, "
        f"p = {concern.p_value:.2g}). Either it remembers the key, or it scanned the public source and not the draw."
    )


def _unscanned_key_files(concern: concerns.UnscannedKeyFiles) -> str:
    return (
        f"{concern.configuration} left {counted(len(concern.files), 'file')} with keyed lines unscanned, which may "
        f"explain its misses: {listed(concern.files, 4)}."
    )


def _single_locations(concern: concerns.SingleLocations) -> str:
    return (
        f"{concern.count} of the {concern.findings} findings of {concern.configuration} are single locations, which "
        'the endpoint rule rarely credits; if it reports no flows, give it metric = "localized".'
    )


def _unknown_paths(concern: concerns.UnknownPaths) -> str:
    return (
        f"{concern.count} of the {concern.findings} findings of {concern.configuration} name no file of their "
        "application: a set-up fault, not a low score."
    )


def _mostly_unclassed(concern: concerns.MostlyUnclassed) -> str:
    return (
        f"{concern.count} of the {concern.findings} findings of {concern.configuration} have no class "
        f"({listed(concern.rules, 4)}): if these rules find a known class, that is a set-up fault, not a low score; "
        "map them under [classes]."
    )


def _without_cwe(concern: concerns.WithoutCwe) -> str:
    return (
        f"{concern.count} of the {concern.findings} findings of {concern.configuration} state no CWE, which is all "
        "that this rule goes by, so they earn nothing."
    )


def _unequal_paths(concern: concerns.UnequalPaths) -> str:
    return (
        f"This rule needs the key's very paths, and {concern.configuration} has others in "
        f"{counted(concern.count, 'finding')}, such as {concern.reported} for {concern.keyed}: a set-up fault, not a "
        "low score; import it with --corpus, so that paths are checked against the source."
    )


def _part_of_benchmark(concern: concerns.PartOfBenchmark) -> str:
    return (
        f"This covers {counted(concern.applications, 'application')}, where {concern.title} has {concern.published}, "
        "so its headline cannot be compared with published ones."
    )


def _refused_hosts(concern: concerns.RefusedHosts) -> str:
    return f"{concern.configuration} was refused hosts that its configuration does not name: {listed(concern.hosts)}."


def _mixed_versions(concern: concerns.MixedVersions) -> str:
    return f"{concern.configuration} ran as {concern.versions} different versions or rule packs."


def _weak_isolation(concern: concerns.WeakIsolation) -> str:
    return f"Isolation was weak for {listed(concern.configurations)}: {concern.level}."


def _imported(concern: concerns.Imported) -> str:
    who = "The results" if concern.are_all else f"The results of {listed(concern.configurations)}"
    return f"{who} were imported, so Sinkbench cannot vouch that the scanners were blind."


def _credits_only(concern: concerns.CreditsOnly) -> str:
    who = "They" if concern.are_all_imported else listed(concern.configurations)
    return f"{who} came as credits without findings: precision, other rules and reasons are unavailable."


def _adapted(concern: concerns.Adapted) -> str:
    names = listed(concern.configurations)
    return f"Adapted from the published configuration, so not directly comparable with it ({names}): {concern.how}."


def _model_family(concern: concerns.ModelFamily) -> str:
    return (
        f"Models of the {concern.family} family wrote {counted(concern.applications, 'application')} here, which may "
        f"favour {listed(concern.configurations)}."
    )


def _unclassed_rules(concern: concerns.UnclassedRules) -> str:
    counts = listed(f"{count} of {name}" for name, count in concern.findings.items())
    return f"Some findings come from rules without a class, and so rarely earn credit: {counts}."


def _empty_keys(concern: concerns.EmptyKeys) -> str:
    return f"The key is empty for {listed(concern.applications)}: findings there count towards precision only."


def _without_defect(concern: concerns.WithoutDefect) -> str:
    return (
        f"The cause rule leaves out {concern.count} of the {concern.vulnerabilities} vulnerabilities, for which the "
        f"key gives no defect, in {listed(concern.applications, 4)}."
    )


def _third_party_code(concern: concerns.ThirdPartyCode) -> str:
    return (
        f"Precision is only a lower bound: third-party code ({listed(concern.applications, 4)}) has findings that may "
        "be real and are in no key."
    )


_WORDINGS: dict[type[Concern], Callable[[Any], str]] = {
    concerns.Incomplete: _incomplete,
    concerns.MissingAsZero: _missing_as_zero,
    concerns.Selection: _selection,
    concerns.PartialRuns: _partial_runs,
    concerns.Chance: _chance,
    concerns.Volume: _volume,
    concerns.Recital: _recital,
    concerns.UnscannedKeyFiles: _unscanned_key_files,
    concerns.SingleLocations: _single_locations,
    concerns.UnknownPaths: _unknown_paths,
    concerns.MostlyUnclassed: _mostly_unclassed,
    concerns.WithoutCwe: _without_cwe,
    concerns.UnequalPaths: _unequal_paths,
    concerns.PartOfBenchmark: _part_of_benchmark,
    concerns.RefusedHosts: _refused_hosts,
    concerns.MixedVersions: _mixed_versions,
    concerns.WeakIsolation: _weak_isolation,
    concerns.Imported: _imported,
    concerns.CreditsOnly: _credits_only,
    concerns.Adapted: _adapted,
    concerns.ModelFamily: _model_family,
    concerns.UnclassedRules: _unclassed_rules,
    concerns.EmptyKeys: _empty_keys,
    concerns.WithoutDefect: _without_defect,
    concerns.ThirdPartyCode: _third_party_code,
    concerns.MixedClassTables: lambda _: (
        "Runs were classed by different versions of the class tables; `report --reread` classes them alike."
    ),
    concerns.OneApplication: lambda _: "With one application there is nothing to resample, so recall has no interval.",
    concerns.OneRepeat: lambda _: "Each configuration ran once, so run-to-run variation is not measured.",
}
