"""The original scorer's verdicts on 400 synthetic cases."""

import json
from pathlib import Path

import pytest

import sinkbench
from sinkbench.scoring.plain import plain_matches
from tests.support.files import write_json


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    folder, loaded = tmp_path_factory.mktemp("conformance"), []
    for line in (Path(__file__).parents[1] / "data" / "conformance.jsonl").read_text().splitlines():
        case = json.loads(line)
        key = sinkbench.read_key(write_json(folder / "key.json", case["reference"]))
        findings = sinkbench.read_findings(write_json(folder / "findings.json", case["findings"]), classify=False)
        loaded.append((case, key, findings, [tuple(match) for match in case["matches"]]))
    assert len(loaded) == 400
    return loaded


pytestmark = pytest.mark.filterwarnings("ignore::sinkbench.SinkbenchWarning")


def test_every_case_gets_the_recorded_verdict(cases):
    for case, key, findings, recorded in cases:
        result = sinkbench.score(findings, key, rule=case["rule"], tolerance=case["tolerance"])
        assert [(match.finding, match.vulnerability) for match in result.matches] == recorded, case["id"]


def test_the_plain_scorer_gives_the_same_verdicts(cases):
    for case, key, findings, recorded in cases:
        assert plain_matches(findings, key.vulnerabilities, case["rule"], case["tolerance"]) == recorded, case["id"]
