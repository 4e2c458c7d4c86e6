"""Snyk's binary is not in its npm package, so a script stands in for it."""

import json
import os

import pytest

from tests.support.model_api import Page, serving
from tests.support.needs import needs, needs_bwrap
from tests.support.vendors import FILES, KEY, Trial, adapter, credited, read, write_program

pytestmark = needs_bwrap


def place(file, line):
    return {"physicalLocation": {"artifactLocation": {"uri": file}, "region": {"startLine": line}}}


def sarif(found=True, **run):
    steps = [{"location": place(*step)} for step in (("app.js", 6), ("app.js", 6), ("db.js", 5), ("db.js", 6))]
    flows = [{"threadFlows": [{"locations": steps}]}]
    result = {"ruleId": "javascript/Sqli", "locations": [place("db.js", 6)], "codeFlows": flows}
    return json.dumps({"runs": [{"tool": {"driver": {"name": "SnykCode"}}, "results": [result] * found, **run}]})


def stand_in(script, version="1.1305.1"):
    return f'#!/bin/sh\nif [ "$1" = --version ]; then echo {version}; exit; fi\n{script}\n'


def printing(output, code):
    return f"cat <<END\n{output}\nEND\nexit {code}"


@pytest.fixture
def api():
    with serving(Page) as server:
        yield server


def run(folder, api, script, version="1.1305.1", **settings):
    write_program(folder / "bin" / "snyk", stand_in(script, version))
    trial = Trial(folder)
    return trial, trial.run("snyk-code", program="bin/snyk", api_url=api.url, **settings)


@needs("curl")
def test_its_flow_is_credited_and_only_its_own_variables_reach_it(tmp_path, api):
    asking = 'curl -sS -H "Authorization: $SNYK_TOKEN" "$SNYK_API/$SNYK_CFG_ORG/$OPENAI_API_KEY" >&2'
    script = f'[ "$*" = "code test $PWD --json" ] || exit 2\n{asking}\necho "$SNYK_TOKEN" >&2\n{printing(sarif(), 1)}'
    _, attempt = run(tmp_path, api, script, env={"SNYK_CFG_ORG": "our-team"})
    assert (attempt.state, credited(attempt)) == ("complete", ["shop-1"])
    assert [location.role for location in attempt.findings[0].locations] == ["source", None, "sink"]
    assert (attempt.tool.version, attempt.tool.basis) == ("1.1305.1", "observed")
    assert (attempt.usage.metered, attempt.usage.cost_usd) == (False, None)
    assert [(path, headers["Authorization"]) for path, headers in api.requests] == [("/our-team/", KEY)]


def test_exit_0_with_an_empty_log_is_a_clean_scan(tmp_path, api):
    _, attempt = run(tmp_path, api, printing(sarif(found=False), 0))
    assert (attempt.state, attempt.findings) == ("complete", [])


def test_it_finds_no_ignore_file_and_what_it_cannot_take_is_unscanned(tmp_path, api):
    hiding = {".snyk": "exclude:\n  code:\n    - db.js\n", "lib/.dcignore": "*.js\n", ".gitignore": "db.js\n"}
    script = f"cat {' '.join(hiding)} | grep -q js && exit 3\n{printing(sarif(), 1)}"
    write_program(tmp_path / "bin" / "snyk", stand_in(script))
    trial = Trial(tmp_path, {**FILES, **hiding, "large.js": "run();\n" * 200_000})
    attempt = trial.run("snyk-code", program="bin/snyk", api_url=api.url)
    assert (credited(attempt), attempt.state, attempt.unscanned_files) == (["shop-1"], "partial", ["large.js"])


def test_files_that_it_could_not_parse_make_the_run_partial(tmp_path, api):
    coverage = [{"files": 2, "isSupported": False, "lang": ".js", "type": "FAILED_PARSING"}]
    _, attempt = run(tmp_path, api, printing(sarif(properties={"coverage": coverage}), 1))
    assert (attempt.state, attempt.problems) == ("partial", ["it could not parse 2 file(s) of .js"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("output", "code", "cause", "fault"),
    [
        ("", 0, "printed no SARIF: nothing at all", "lasting"),
        ("[]", 0, "printed no SARIF", "lasting"),
        ('{"runs": []}', 0, "holds no run", "lasting"),
        (sarif(found=False), 1, "means findings, and reported none", "passing"),
        ('{"ok": false, "error": "Authentication error: $SNYK_TOKEN"}', 2, "[redacted SNYK_TOKEN]", "credential"),
        ('{"ok": false, "error": "Rate limit hit"}', 2, "Rate limit hit", "passing"),
        ('{"ok": false, "error": "Bundle refused", "code": 413}', 2, "HTTP 413: Bundle refused", "lasting"),
        ('{"ok": false, "error": "Project not supported"}', 3, "Project not supported", "lasting"),
    ],
)
def test_anything_else_is_a_failure_and_never_zero_findings(tmp_path, api, output, code, cause, fault):
    _, attempt = run(tmp_path, api, printing(output, code), code=1)
    assert (attempt.state, attempt.fault, attempt.findings) == ("failed", fault, None)
    assert cause in attempt.cause


def test_a_launcher_without_its_binary_is_caught_before_any_run(tmp_path, api):
    trial, attempt = run(tmp_path, api, "", version="", code=2)
    assert attempt is None
    assert "prints no version" in trial.done.stderr


@pytest.mark.slow
@needs("node")
def test_the_pinned_binary_is_fetched_again_until_it_arrives(tmp_path, api):
    def with_npm(bootstrap, code):
        folder = "node_modules/snyk/wrapper_dist"
        npm = f"#!/bin/sh\nmkdir -p {folder}\ncat > {folder}/bootstrap.js <<'END'\n{bootstrap}\nEND\n"
        write_program(tmp_path / "bin" / "npm", npm)
        env = {"PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}", "SINKBENCH_CACHE": str(tmp_path / "cache")}
        return trial.run("snyk-code", code=code, env=env, api_url=api.url)

    trial = Trial(tmp_path)
    assert with_npm("", 2) is None
    assert "could not be downloaded" in trial.done.stderr
    binary = json.dumps(stand_in(printing(sarif(), 1)))
    attempt = with_npm(f'require("fs").writeFileSync(__dirname + "/snyk-linux", {binary}, {{mode: 0o755}})', 0)
    assert (credited(attempt), attempt.tool.version, attempt.tool.basis) == (["shop-1"], "1.1305.1", "pinned")


@pytest.mark.parametrize(("sample", "count", "kind"), [("dom-xss", 2, "xss"), ("javascript", 7, "sql-injection")])
def test_real_snyk_logs_give_flows(shared, sample, count, kind):
    log = (shared / f"scanners/samples/public/snyk-code-{sample}.sarif").read_bytes()
    reading = read(adapter("snyk-code"), output=log)
    assert (len(reading.findings), reading.problems) == (count, [])
    flow = next(finding for finding in reading.findings if finding.type == kind)
    assert {location.role for location in flow.locations} >= {"source", "sink"}
