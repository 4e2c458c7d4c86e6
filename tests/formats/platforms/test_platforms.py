"""What is peculiar to one platform's export. `test_every_format.py` has what they share."""

import pytest

from sinkbench.formats.platforms import fortify_fpr
from sinkbench.formats.reading import FailedScanError
from sinkbench.model.errors import InputError
from sinkbench.model.records import Priority
from tests.formats import exports
from tests.formats.exports import EXPORTS, Flaw, zipped
from tests.formats.inputs import only, places, read, result, sarif

FLAW = Flaw()
FLOW = [("web/in.py", 10, "source"), ("web/in.py", 14, None), ("db/out.py", 30, "sink")]


@pytest.mark.parametrize(
    ("name", "priority"),
    [
        ("sonarqube_issues", Priority(None, 5.5, None)),
        ("fvdl", Priority(None, 8.0, 0.5)),
        ("brakeman", Priority(None, None, 0.2)),
        *(
            (name, Priority(None, 8.0, None))
            for name in EXPORTS
            if name.startswith(("veracode", "git", "coverity", "checkmarx_r", "checkmarx_x", "sonarqube_h", "bearer"))
        ),
    ],
)
def test_priority(name, priority):
    assert only(EXPORTS[name].text([FLAW])).priority == priority


@pytest.mark.parametrize("severity", [5, 5.0, "5", " 5.0 "])
def test_veracodes_scale_is_read_however_its_number_is_written(severity):
    report = EXPORTS["veracode_pipeline"].write([FLAW])
    report["findings"][0]["severity"] = severity
    assert only(report).priority == Priority(None, 9.5, None)


def sonar(**more):
    reply = exports.sonarqube_issues([FLAW])
    reply["issues"][0] |= more
    return reply


@pytest.mark.parametrize(
    ("rule", "kind"),
    [
        ("pythonsecurity:S2076", "command-injection"),
        ("roslyn.sonaranalyzer.security.cs:S5131", "xss"),
        ("jssecurity:S5147", "other"),
        ("pythonsecurity:S5496", "template-injection"),
        ("findsecbugs:HARD_CODE_KEY", "hardcoded-credentials"),
        ("external_bandit:B307", "code-injection"),
    ],
)
def test_a_sonar_rule_has_one_class_as_an_issue_a_hotspot_and_in_sarif(rule, kind):
    hotspots = exports.sonarqube_hotspots([Flaw("csrf")])
    hotspots["hotspots"][0]["ruleKey"] = rule
    outputs = [sonar(rule=rule), hotspots, *[sarif(result(rule), tool="SonarQube")] * (":S" in rule)]
    assert {only(output).type for output in outputs} == {kind}


def test_sonars_secondary_locations_and_execution_flows_are_no_flow():
    [flow] = sonar()["issues"][0]["flows"]
    for flows in ([{"locations": [step]} for step in flow["locations"]], [{**flow, "type": "EXECUTION"}]):
        assert places(only(sonar(flows=flows))) == FLOW[-1:]


def test_a_sonar_issue_of_another_quality_is_set_aside():
    assert read(sonar(type="BUG")).set_aside == {"not a security result": 1}
    assert only(sonar(type="BUG", impacts=[{"softwareQuality": "SECURITY", "severity": "LOW"}])).priority.severity == 2


@pytest.mark.parametrize(
    ("name", "tool", "rule", "cwe"),
    [
        ("checkmarx_xml", "Checkmarx One", "Privacy_Violation", 359),
        ("fvdl", "Fortify on Demand", "Access Control: Database", 566),
        ("spotbugs", "SpotBugs", "XML_DECODER", 502),
        ("coverity", "Coverity", "RISKY_CRYPTO", 327),
    ],
)
def test_a_rule_gets_the_same_class_with_and_without_its_cwe(name, tool, rule, cwe):
    logged = sarif(result("17"), tool=tool, rules=[{"id": "17", "name": rule.replace("_", " ")}])
    outputs = [EXPORTS[name].text([Flaw(rule, cwe)]), EXPORTS[name].text([Flaw(rule, None)]), logged]
    [(kind, cwes)] = {(finding.type, finding.cwes) for finding in map(only, outputs)}
    assert kind != "other"
    assert cwes == (cwe,)


def test_brakemans_json_and_sarif_agree():
    report = exports.brakeman([Flaw("Remote Code Execution", 502)])
    report["warnings"][0]["warning_code"] = 25
    logged = sarif(result("BRAKE0025"), tool="Brakeman", rules=[{"id": "BRAKE0025", "name": "Remote Code Execution"}])
    assert only(report).type == only(logged).type == "insecure-deserialization"


@pytest.mark.parametrize(
    ("engine", "reason"), [("sca", "of dependencies or a running application"), ("kics", "of infrastructure files")]
)
def test_the_results_of_checkmarx_ones_other_engines_are_set_aside(engine, reason):
    reply = exports.checkmarx_results([FLAW, FLAW])
    reply["results"][1]["type"] = engine
    assert read(reply).set_aside == {reason: 1}


def test_checkmarx_ones_sarif_is_said_to_hold_the_results_of_its_other_engines():
    results = [result(f"17 ({engine})") for engine in ("sast", "sca", "kics")]
    reading = read(sarif(*results, tool="Checkmarx One"))
    assert len(reading.findings) == 3
    assert reading.notes == ["results of dependencies or infrastructure files count as findings (2); export JSON"]
    assert read(sarif(results[0], tool="Checkmarx One")).notes == []


def test_only_fortifys_dataflow_analyzer_gives_a_source():
    assert places(only(exports.fvdl([FLAW]).replace("dataflow", "controlflow"))) == FLOW[-1:]


@pytest.mark.parametrize(
    ("issue", "reason"),
    [
        ('<RemovedIssue instanceId="I0"/>', "fixed"),
        ('<Issue instanceId="I0"><Tag id="%s"><Value>Not an Issue</Value></Tag></Issue>', "false positive"),
        ('<Issue instanceId="I0"><Tag id="%s"><Value>Exploitable</Value></Tag></Issue>', None),
    ],
)
def test_fortifys_audit(issue, reason):
    audit = f"<Audit><IssueList>{issue.replace('%s', '87f2364f-dcd4-49e6-861d-f8d3f351686b')}</IssueList></Audit>"
    reading = read(zipped({"audit.fvdl": exports.fvdl([FLAW]), "audit.xml": audit}))
    assert list(reading.set_aside) == [reason] * bool(reason)


def test_an_fpr_may_unpack_only_to_the_limit_and_its_source_does_not_count(monkeypatch):
    monkeypatch.setattr(fortify_fpr, "MAX_UNPACKED_BYTES", 5000)
    results = exports.fvdl([FLAW])
    assert places(only(zipped({"audit.fvdl": results, "src-archive/0": " " * 9000}))) == FLOW
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        read(zipped({"audit.fvdl": results + " " * 5000}))


def test_a_zip_that_is_no_fpr():
    with pytest.raises(InputError, match="zip archive"):
        read(zipped({"scan.sarif": "{}"}))


def test_coveritys_source_may_lie_inside_a_call():
    output = exports.coverity([FLAW])
    source, step, _, sink = output["issues"][0]["events"]
    output["issues"][0]["events"] = [{**step, "eventTag": "tainted_return_value", "events": [source]}, sink]
    assert places(only(output)) == [FLOW[0], FLOW[-1]]


@pytest.mark.parametrize("tag", ["tainted_source", "tainted_argument", "sensitive_data"])
def test_the_events_at_which_coverity_says_that_data_enters(tag):
    output = exports.coverity([FLAW])
    output["issues"][0]["events"][0]["eventTag"] = tag
    assert places(only(output)) == FLOW


@pytest.mark.parametrize("message", ["No Java", {"decodedMessage": "No Java"}, {"CovLStr": "{t{0}}", "en": "No Java"}])
def test_coveritys_warning_is_given_in_words(message):
    assert read(exports.coverity([FLAW]) | {"warnings": [{"errorMessage": message}]}).problems == ["No Java"]


def test_a_coverity_issue_without_a_source_is_only_a_sink():
    output = exports.coverity([FLAW])
    del output["issues"][0]["events"][0]
    assert places(only(output)) == FLOW[-1:]


def test_a_gitlab_report_of_dependencies_is_refused():
    report = exports.gitlab([FLAW])
    report["scan"]["type"] = "dependency_scanning"
    with pytest.raises(InputError, match="not of SAST"):
        read(report)


def test_gitlab_passes_on_another_tools_rule():
    report = exports.gitlab([Flaw("A call", None)])
    report["vulnerabilities"][0]["identifiers"] = [{"type": "bandit_test_id", "value": "B608"}]
    assert only(report).type == "sql-injection"


@pytest.mark.parametrize(
    "output",
    [
        '<CxXMLResults FilesScanned="0"/>',
        {"files": "0", "xissues": []},
        "<FVDL><Build><NumberFiles>0</NumberFiles></Build><Vulnerabilities/></FVDL>",
        '<detailedreport total_flaws="0"><dynamic-analysis/></detailedreport>',
        {"scan_info": {"brakeman_version": "7", "checks_performed": []}, "warnings": []},
        {"results": [], "errors": [], "paths": {"scanned": []}},
        {"results": [], "errors": [], "generated_at": "", "metrics": {"_totals": {"loc": 0}}},
    ],
    ids=str,
)
def test_a_scan_of_nothing_is_not_clean(output):
    with pytest.raises(FailedScanError):
        read(output)


@pytest.mark.parametrize(
    "output",
    [
        [{"filePath": "a.js", "messages": [{"ruleId": None, "fatal": True, "message": "Parsing error"}]}],
        [{"filename": "a.js", "code": "invalid-syntax", "location": {"row": 1}}],
        exports.brakeman([]) | {"errors": [{"error": "parse error", "location": "Could not parse a.js"}]},
    ],
    ids=["ESLint", "Ruff", "Brakeman"],
)
def test_a_file_that_does_not_parse_makes_the_scan_partial(output):
    reading = read(output)
    assert (reading.findings, reading.unread_files, len(reading.problems)) == ([], {"a.js"}, 1)
