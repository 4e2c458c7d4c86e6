import json
import re

import pytest

from sinkbench.formats.reading import FailedScanError
from sinkbench.model.errors import InputError
from tests.formats.inputs import FULL_SARIF, MEANING, log, meaning, place, read, result, run, sarif


def noticing(*results, level="error", file=None, kind="toolExecutionNotifications", successful=True, **more):
    notice = {"level": level, "message": {"text": "it broke"}, "locations": [place(file, 1)] if file else []}
    return sarif(*results, invocations=[{"executionSuccessful": successful, kind: [notice]}], **more)


def test_no_results_is_a_clean_scan():
    reading = read(sarif())
    assert (reading.findings, reading.problems, reading.tool) == ([], [], "Scanner")


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (log({"results": None}), "no results list"),
        (log({"tool": {"driver": {"name": "Scanner"}}}), "no results list"),
        (log(run(), {"results": None}), r"runs\[1\] has no results list"),
        (log(), "no run"),
        ({"version": "2.1.0", "runs": None}, "no run"),
        (noticing(), "it broke"),
        (noticing(kind="toolConfigurationNotifications"), "it broke"),
        (sarif(invocations=[{"executionSuccessful": False}]), "not successful"),
        (sarif(invocations=[{"executionSuccessful": False}], tool="nodejsscan"), "not successful"),
        (log({"invocations": [{"processStartFailureMessage": "no such program"}]}), "no such program"),
        (sarif(result("typecheck"), tool="golangci-lint"), "typecheck"),
    ],
)
def test_a_failed_scan_is_never_zero_findings(document, cause):
    with pytest.raises(FailedScanError, match=cause):
        read(document)


@pytest.mark.parametrize(
    ("document", "findings", "problem"),
    [
        (noticing(result()), 1, "it broke"),
        (noticing(file="bad.py"), 0, "bad.py: it broke"),
        (noticing(level="warning"), 0, "it broke"),
        (noticing(level=None), 0, "it broke"),
        (log(run(result()), {"results": None}), 1, "runs[1] has no results list"),
        (sarif(result("invalid-syntax"), result("S602"), tool="ruff"), 1, "app.py: said"),
        (sarif(result("SKY-ANALYSIS-INCOMPLETE"), tool="Skylos"), 0, "app.py: said"),
    ],
)
def test_a_partial_scan(document, findings, problem):
    reading = read(document)
    assert (len(reading.findings), reading.problems) == (findings, [problem])


def test_njsscan_says_unsuccessful_whenever_it_finds_something():
    unsuccessful = [{"executionSuccessful": False}]
    assert read(sarif(result(), invocations=unsuccessful, tool="nodejsscan")).problems == []
    assert read(sarif(result(), invocations=unsuccessful)).problems != []


def test_a_notification_takes_the_level_of_its_kind():
    document = sarif(invocations=[{"toolExecutionNotifications": [{"descriptor": {"id": "N1"}}]}])
    driver = document["runs"][0]["tool"]["driver"]
    driver["notifications"] = [{"id": "N1", "defaultConfiguration": {"level": "note"}}]
    assert read(document).problems == []
    driver["notifications"][0]["defaultConfiguration"]["level"] = "error"
    with pytest.raises(FailedScanError, match="N1"):
        read(document)


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"suppressions": [{"kind": "inSource"}]}, "suppressed"),
        ({"suppressions": [{"status": "rejected"}, {"status": "accepted"}]}, "suppressed"),
        ({"suppressions": [{"status": "rejected"}, {"status": "underReview"}]}, None),
        ({"suppressions": []}, None),
        ({"baselineState": "absent"}, "absent since the baseline"),
        ({"baselineState": "unchanged"}, None),
        *(({"kind": kind}, f"kind {kind}") for kind in ("pass", "open", "informational", "notApplicable", "review")),
        ({"kind": "fail", "level": "note"}, None),
    ],
    ids=str,
)
def test_what_is_set_aside_is_counted(fields, reason):
    reading = read(sarif(result(**fields), result(**fields)))
    assert (len(reading.findings), reading.set_aside) == ((0, {reason: 2}) if reason else (2, {}))


def test_suppressed_results_can_be_kept():
    assert len(read(sarif(result(suppressions=[{}])), keep_suppressed=True).findings) == 1


def test_skylos_dead_code_is_not_a_finding():
    results = [result(properties={"category": category}) for category in ("SECURITY", "DEAD_CODE")]
    assert read(sarif(*results, tool="Skylos")).set_aside == {"not a security result": 1}
    assert read(sarif(*results)).set_aside == {}


def test_equal_fingerprints_merge_nothing():
    twice = [result(fingerprints={"matchBasedId/v1": "requires login"})] * 2
    assert len(read(sarif(*twice)).findings) == 2


def test_the_semantic_version_is_preferred():
    document = sarif()
    document["runs"][0]["tool"]["driver"] |= {"version": "1.0.0", "semanticVersion": "5.1.2"}
    assert read(document).version == "5.1.2"


@pytest.mark.parametrize(
    "respell",
    [str.lower, lambda name: name[0].upper() + name[1:], lambda name: re.sub("([A-Z])", r"_\1", name).lower()],
    ids=["lower", "Pascal", "snake"],
)
def test_names_in_another_case(respell):
    text = re.sub(r'"([a-z]\w*)":', lambda name: f'"{respell(name[1])}":', json.dumps(FULL_SARIF))
    reading = read(text)
    assert (meaning(reading), reading.set_aside) == (MEANING, {"suppressed": 1})


def test_a_failure_in_snake_case_is_seen():
    with pytest.raises(FailedScanError):
        read(sarif(invocations=[{"execution_successful": False}]))


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ({"version": "1.0.0", "runs": [{"tool": {"name": "a"}, "results": [{"message": "m"}]}]}, "only 2.1.0"),
        ({"version": "2.0.0", "runs": [run(result(at={"physicalLocation": {"fileLocation": {}}}))]}, "only 2.1.0"),
        (sarif(externalPropertyFileReferences={"results": [{}]}), "results in other files"),
        (sarif(result(), externalPropertyFileReferences={"driver": {"guid": "g"}}), "driver in other files"),
        (sarif(result(locations="app.py")), r"runs\[0\].results\[0\].locations: is not valid SARIF"),
        ({"$schema": "sarif-schema-2.1.0.json", "version": "2.1.0"}, "not valid SARIF.*runs"),
    ],
)
def test_what_cannot_be_read_is_refused(document, cause):
    with pytest.raises(InputError, match=cause):
        read(document)
