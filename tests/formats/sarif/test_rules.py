import pytest

from tests.formats.inputs import log, only, read, result, run, sarif

XSS = {"id": "R1", "properties": {"cwe": 79}}
SQL = {"id": "R2", "properties": {"cwe": 89}}


def with_extensions(finding, *extensions):
    tool = {"driver": {"name": "Scanner", "rules": []}, "extensions": [{"rules": rules} for rules in extensions]}
    return log({"tool": tool, "results": [finding]})


@pytest.mark.parametrize(
    "document",
    [
        pytest.param(sarif(result("R2"), rules=[XSS, SQL]), id="id alone"),
        pytest.param(sarif(result("R2", ruleIndex=0), rules=[XSS, SQL]), id="index disagrees"),
        pytest.param(sarif(result("R2", ruleIndex=9), rules=[XSS, SQL]), id="index out of range"),
        pytest.param(sarif(result(None, ruleIndex=1), rules=[XSS, SQL]), id="index alone"),
        pytest.param(sarif(result(None, ruleIndex=-1, rule={"index": 1}), rules=[XSS, SQL]), id="index of -1"),
        pytest.param(sarif(result(None, rule={"id": "R2"}), rules=[XSS, SQL]), id="reference"),
        pytest.param(sarif(result(None, rule={"guid": "g"}), rules=[XSS, {**SQL, "guid": "g"}]), id="guid"),
        pytest.param(sarif(result("R2/blind"), rules=[XSS, SQL]), id="sub-id"),
        pytest.param(sarif(result(2), rules=[XSS, {**SQL, "id": 2}]), id="numeric id"),
        pytest.param(with_extensions(result("R2"), [XSS], [SQL]), id="extension, by id"),
        pytest.param(
            with_extensions(result(None, rule={"index": 0, "toolComponent": {"index": 1}}), [XSS], [SQL]),
            id="extension, by index",
        ),
        pytest.param(
            with_extensions(result("R1", rule={"toolComponent": {"index": 1}}), [XSS], [{**SQL, "id": "R1"}]),
            id="one id in two extensions",
        ),
    ],
)
def test_the_rule_is_found(document):
    assert (only(document).type, only(document).cwes) == ("sql-injection", (89,))


def test_an_unknown_id_does_not_borrow_the_rule_at_its_index():
    assert only(sarif(result("R9", ruleIndex=0), rules=[XSS])).type == "other"


def test_each_run_has_its_own_rules():
    document = log(run(result("R1"), rules=[XSS]), run(result("R1"), rules=[{**SQL, "id": "R1"}]))
    assert [finding.type for finding in read(document).findings] == ["xss", "sql-injection"]


@pytest.mark.parametrize(
    "rule",
    [
        {"properties": {"cwe": "CWE-22"}},
        {"properties": {"cwe": 22}},
        {"properties": {"CWE": "22"}},
        {"properties": {"cwe": ["CWE-22"]}},
        {"properties": {"cwe_id": {"id": 22}}},
        {"properties": {"tags": ["security", "external/cwe/cwe-022"]}},
        {"properties": {"tags": ["CWE-22: Improper Limitation of a Pathname", "OWASP-A01:2021"]}},
        {"properties": {"tags": ["22", "2021"]}},
        {"properties": {"tags": ["CWE ID 22"]}},
        {"defaultConfiguration": {"parameters": {"properties": {"CWE": "22"}}}},
        {"helpUri": "https://cwe.mitre.org/data/definitions/22.html"},
        {"relationships": [{"target": {"id": "22", "toolComponent": {"name": "CWE"}}}]},
        {"relationships": [{"target": {"id": "CWE-22"}, "kinds": ["superset"]}]},
    ],
    ids=str,
)
def test_a_cwe_in_any_form(rule):
    finding = only(sarif(result(), rules=[{"id": "R1", **rule}]))
    assert (finding.type, finding.cwes) == ("path-traversal", (22,))


@pytest.mark.parametrize(
    "taxon",
    [
        {"id": "22", "toolComponent": {"name": "CWE"}},
        {"id": "22", "toolComponent": {"guid": "cwe-guid"}},
        {"index": 1, "toolComponent": {"index": 1}},
        {"guid": "taxon-guid"},
        {"id": "22"},
    ],
    ids=str,
)
def test_a_cwe_as_a_taxon(taxon):
    taxa = [{"id": "79"}, {"id": "22", "guid": "taxon-guid"}]
    taxonomies = [{"name": "OWASP", "taxa": [{"id": "A1"}]}, {"name": "CWE", "guid": "cwe-guid", "taxa": taxa}]
    assert only(sarif(result(taxa=[taxon]), taxonomies=taxonomies)).cwes == (22,)


def test_a_taxonomy_that_the_tool_only_lists():
    document = sarif(result(taxa=[{"id": "22", "toolComponent": {"guid": "g"}}]))
    document["runs"][0]["tool"]["driver"]["supportedTaxonomies"] = [{"name": "CWE", "guid": "g"}]
    assert only(document).cwes == (22,)


@pytest.mark.parametrize(
    "link",
    [
        {"target": {"id": "79", "toolComponent": {"name": "In-house"}}},
        {"target": {"id": "79", "toolComponent": {"name": "CWE"}}, "kinds": ["canPrecede"]},
    ],
)
def test_a_number_that_is_not_the_rules_cwe(link):
    assert only(sarif(result(), rules=[{"id": "R1", "relationships": [link]}])).cwes == ()


def test_a_result_states_its_own_cwe():
    document = sarif(result(properties={"cwe": 89}), result(), rules=[{"id": "R1"}])
    assert [finding.type for finding in read(document).findings] == ["sql-injection", "other"]


@pytest.mark.parametrize(
    "rule",
    [
        {"id": "java/SqlInjection"},
        {"id": "SQL_INJECTION_JDBC"},
        {"id": "7", "name": "SQL/SQL Injection"},
        {"id": "7", "shortDescription": {"text": "Possible SQL injection detected."}},
        {"id": "7", "properties": {"tags": ["security", "sql-injection"]}},
    ],
    ids=str,
)
def test_a_class_without_a_cwe(rule):
    assert only(sarif(result(rule["id"]), rules=[rule])).type == "sql-injection"


def test_tags_neither_outrank_a_cwe_nor_become_aliases():
    finding = only(sarif(result(), rules=[{"id": "R1", "properties": {"tags": ["xss", "CWE-943"]}}]))
    assert (finding.type, finding.aliases) == ("other", ())


def test_the_message_gives_a_class_only_to_a_result_without_a_rule():
    said = {"text": "SQL injection here"}
    findings = read(sarif(result(None, message=said), result("R1", message=said))).findings
    assert [finding.type for finding in findings] == ["sql-injection", "other"]


def test_golangci_lint_names_the_rule_in_the_message():
    finding = only(sarif(result("gosec", message={"text": "G704: by taint analysis"}), tool="golangci-lint"))
    assert (finding.rule, finding.type) == ("G704", "ssrf")


@pytest.mark.parametrize("rule", ["tainted-sql-string", "home.me.rules.python.flask.tainted-sql-string"])
def test_a_semgrep_rule_with_a_wrong_cwe_is_corrected_under_any_prefix(rule):
    rules = [{"id": rule, "properties": {"tags": ["CWE-915: Mass"]}}]
    assert only(sarif(result(rule), rules=rules, tool="Semgrep OSS")).type == "sql-injection"
    assert only(sarif(result(rule), rules=rules, tool="Another")).type == "mass-assignment"


def test_a_message_by_id_has_its_placeholders_filled_once():
    rules = [{"id": "R1", "messageStrings": {"m": {"text": "{0} reaches {1} in {{braces}} {7}"}}}]
    message = {"id": "m", "arguments": ["{1}", "exec"]}
    assert only(sarif(result(message=message), rules=rules)).message == "{1} reaches exec in {braces} {7}"
