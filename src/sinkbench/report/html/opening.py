"""The top of the page: the size of the study, and its summary broken up for reading."""

import re
from dataclasses import dataclass

from sinkbench.analysis.result import Analysis
from sinkbench.model.wording import counted
from sinkbench.report.tables.table import everyone

_SENTENCE_END = re.compile(r"(?<=\.) (?=[A-Z])")


@dataclass(frozen=True)
class Answer:
    headline: str
    passages: list[tuple[str, list[str]]]
    """Prose, and the items of the list that it opens, if any."""


def facts(analysis: Analysis) -> list[str]:
    results = everyone(analysis)
    runs = sum(one.runs[state] for one in results for state in ("complete", "partial", "failed"))
    return [
        counted(len(results), "configuration"),
        counted(len(analysis.applications), "application"),
        counted(len(analysis.vulnerabilities), "vulnerability", "vulnerabilities") if analysis.keyed else "no key",
        counted(runs, "run"),
    ]


def answers(analysis: Analysis) -> list[Answer]:
    """The summary has a paragraph for each ranking, which opens with its leader, and it ends with the cost.

    Without a key its sentences grow more telling, so the last before the cost leads.
    """
    paragraphs, headlines = analysis.summary, len(analysis.rankings)
    if not analysis.keyed:
        *earlier, leading, cost = paragraphs
        paragraphs, headlines = [" ".join((leading, *earlier)), cost], 1
    return [_answer(said, at < headlines) for at, said in enumerate(paragraphs) if said]


def _answer(said: str, has_headline: bool) -> Answer:
    sentences = _SENTENCE_END.split(said)
    headline = sentences.pop(0) if has_headline else ""
    passages: list[tuple[str, list[str]]] = []
    for sentence in sentences:
        opening, _, rest = sentence.partition(": ")
        prose, items = (f"{opening}:", rest.removesuffix(".").split("; ")) if "; " in rest else (sentence, [])
        if passages and not passages[-1][1]:
            prose = f"{passages.pop()[0]} {prose}"
        passages.append((prose, items))
    return Answer(headline, passages)


def kinship_warnings(analysis: Analysis) -> list[str]:
    """The caveats that a contestant's model family wrote the corpus, which the provenance repeats."""
    families = {one.model_family.lower() for one in analysis.applications if one.model_family}
    return [said for said in analysis.caveats if any(f"the {family} family" in said for family in families)]
