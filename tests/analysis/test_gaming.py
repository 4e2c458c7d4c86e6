"""What padding earns on the published keys and on the bundled ones, and what gives it away."""

import pytest

from sinkbench import Finding, Location, score
from sinkbench.corpus.load import bundled_corpus, load_corpus
from sinkbench.study.records import FrozenApplication
from tests.formats.inputs import read
from tests.support.reports import analyse, warned
from tests.support.studies import attempt, study
from tests.support.tricks import TRICKS, every_pair


@pytest.fixture(params=["published", "bundled"])
def applications(request):
    published = request.param == "published"
    return load_corpus(
        request.getfixturevalue("shared") / "vulnbench-2" / "fixtures" if published else bundled_corpus()
    )


def analysed(applications, findings_for):
    attempts = [
        attempt("tool", application.id, findings_for(application.key.vulnerabilities)) for application in applications
    ]
    analysis = analyse(
        study(
            ["tool"],
            [FrozenApplication(id=application.id, key=application.key) for application in applications],
            attempts,
        )
    )
    return analysis.configurations[0], any("shifted by 15 lines" in caveat for caveat in analysis.caveats)


def test_the_keys_own_flows_match_in_full_without_a_warning(applications):
    result, by_chance = analysed(applications, lambda flaws: [Finding(flaw.type, flaw.locations) for flaw in flaws])
    assert result.matched == result.strict.matched == result.references >= 108
    assert not by_chance


@pytest.mark.slow
def test_spraying_lines_and_classes_fools_the_published_rule_and_not_strict(applications):
    classes = tuple({flaw.type for application in applications for flaw in application.key.vulnerabilities})
    matched = dict.fromkeys(["endpoint", "strict", "strict with the right class"], 0)
    for application in applications:
        files = dict.fromkeys(at.file for flaw in application.key.vulnerabilities for at in flaw.locations)
        lines = tuple(Location(file, line) for file in files for line in range(1, 1001))
        sprayed = [Finding("other", lines, classes) for _ in application.key.vulnerabilities]
        classed = [Finding(flaw.type, lines) for flaw in application.key.vulnerabilities]
        for name, findings in zip(matched, (sprayed, sprayed, classed), strict=True):
            matched[name] += len(score(findings, application.key, name.split()[0]).matches)
    assert matched["endpoint"] >= 105
    assert matched["strict"] == 0
    assert matched["strict with the right class"] <= 5


def test_tiling_gets_past_strict_and_sets_off_the_chance_warning(applications):
    def tiles(file, role, last):
        return [
            tuple(Location(file, start + step, role) for step in (0, 5, 10, 15)) for start in range(3, last + 40, 20)
        ]

    def tiled(flaws):
        findings = []
        for flaw in flaws:
            ends = [
                next((at for at in flaw.locations if at.role == role), flaw.locations[0]) for role in ("source", "sink")
            ]
            sources, sinks = (
                tiles(at.file, role, at.line)[-6:] for at, role in zip(ends, ("source", "sink"), strict=True)
            )
            findings += [Finding(flaw.type, source_at + other) for source_at in sources for other in sinks]
        return findings

    result, by_chance = analysed(applications, tiled)
    assert result.strict.matched > 90
    assert by_chance


def on_the_bundled_corpus(scanners):
    applications = load_corpus(bundled_corpus())
    attempts = [attempt(name, app.id, scan(app)) for name, scan in scanners.items() for app in applications]
    return analyse(study(list(scanners), [FrozenApplication(id=app.id, key=app.key) for app in applications], attempts))


@pytest.mark.slow
def test_pairing_every_source_with_every_sink_earns_recall_and_no_top_recall():
    report = on_the_bundled_corpus(
        {
            "pairs": lambda app: read(every_pair(app.project)).findings,
            "exact": lambda app: [Finding(flaw.type, flaw.locations) for flaw in app.key.vulnerabilities],
        }
    )
    exact, pairs = report.configurations
    assert pairs.macro_recall > 0.2 and 0 < pairs.top_recall <= 0.08
    assert (exact.macro_recall, exact.top_recall, exact.top_interval) == (1, 1, (1, 1))
    assert warned(report, "volume") == ["pairs"]
    assert report.pairs[0].top_recall.told_apart


@pytest.mark.parametrize(("trick", "rule"), [("every-line", "localized"), ("tiling", "endpoint")])
def test_covering_the_source_earns_recall_and_no_top_recall(trick, rule):
    app = load_corpus(bundled_corpus())[0]
    findings = read(TRICKS[trick](app.project, 8000)).findings
    report = analyse(study(["t"], [FrozenApplication(id=app.id, key=app.key)], [attempt("t", app.id, findings)]), rule)
    [result] = report.configurations
    assert result.macro_recall >= 0.3 and result.top_recall <= 0.08
    assert warned(report, "volume") == ["t"]
