"""Tools that the user installs. Semgrep is the real one; no registry has Opengrep or CodeQL from their makers."""

import json

import pytest

from sinkbench.scanners.install import python_environment
from tests.support.command import flat, sinkbench
from tests.support.files import write_study
from tests.support.projects import found, scan, write_project

PROGRAM = "import os\n\nname = input()\nos.system(name)\n"
RULE = """\
rules:
  - id: shell
    mode: taint
    languages: [python]
    severity: ERROR
    message: found
    metadata: {cwe: ["CWE-78: OS command injection"]}
    pattern-sources: [pattern: input()]
    pattern-sinks: [pattern: os.system(...)]
"""
FLOW = [("command-injection", [("app.py", 3, "source"), ("app.py", 4, "sink")])]
# It takes the arguments of `database create` and `database analyze`, and has an extractor only for Python.
CODEQL = """\
#!/bin/sh
for argument; do
  case $argument in --language=*) language=${argument#*=};; --output=*) output=${argument#*=};; esac
done
case "$1 $2 $language $argument" in
  "database create python "*) mkdir "$argument";;
  "database create "*) echo "A fatal error occurred: no extractor for $language" >&2; exit 2;;
  "database analyze  codeql/python-queries:codeql-suites/python-security-extended.qls")
    cp "$(dirname "$0")/answer" "$output";;
  *) exit 2;;
esac
"""
OPENGREP = """\
#!/bin/sh
case "$*" in *--metrics*) exit 2;; *--dataflow-traces*--taint-intrafile*) ;; *) exit 2;; esac
while [ "$1" != -o ]; do shift; done
cat > "$2" <<'END'
%s
END
"""


def sarif(tool):
    def at(line):
        return {"physicalLocation": {"artifactLocation": {"uri": "app.py"}, "region": {"startLine": line}}}

    flow = {"threadFlows": [{"locations": [{"location": at(3)}, {"location": at(4)}]}]}
    extracted = {"descriptor": {"id": "py/diagnostics/successfully-extracted-files"}, "locations": [at(1)]}
    run = {
        "tool": {"driver": {"name": tool, "rules": [{"id": "shell", "properties": {"tags": ["CWE-78"]}}]}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": [{**extracted, "level": "none"}]}],
        "results": [{"ruleId": "shell", "message": {"text": "found"}, "locations": [at(4)], "codeFlows": [flow]}],
    }
    return json.dumps({"version": "2.1.0", "runs": [run]})


@pytest.mark.slow
def test_a_program_is_run_with_the_installation_around_it(tmp_path):
    (tmp_path / "rules.yaml").write_text(RULE)
    program = python_environment("semgrep") / "bin" / "semgrep"
    own = {"id": "own", "adapter": "semgrep", "program": str(program), "rules": "rules.yaml"}
    attempt = scan(tmp_path, {"app.py": PROGRAM}, own)["own"]
    assert (attempt.state, found(attempt, "shell")) == ("complete", FLOW)
    assert (attempt.tool.version, attempt.tool.basis) == ("1.99.0", "observed")


def test_opengrep_gets_its_own_flags_and_not_semgreps(tmp_path):
    write_project(tmp_path, {"rules.yaml": RULE, "tools/opengrep": OPENGREP % sarif("Opengrep OSS")})
    (tmp_path / "tools" / "opengrep").chmod(0o755)
    own = {"id": "own", "adapter": "opengrep", "program": "tools/opengrep", "rules": "rules.yaml"}
    attempt = scan(tmp_path, {"app.py": PROGRAM}, own)["own"]
    assert (attempt.state, found(attempt, "shell")) == ("complete", FLOW)


def test_codeql_keeps_one_languages_findings_when_another_fails(tmp_path):
    bundle = write_project(
        tmp_path / "bundle", {"codeql": CODEQL, "answer": sarif("CodeQL"), ".codeqlmanifest.json": ""}
    )
    (bundle / "codeql").chmod(0o755)
    own = {"adapter": "codeql", "program": "bundle/codeql"}
    files = {"app.py": PROGRAM, "missed.py": PROGRAM, "page.ts": "let a;\n"}
    attempts = scan(tmp_path, files, {**own, "id": "own", "suite": "security-extended"}, {**own, "id": "other"}, code=1)
    assert (attempts["own"].state, found(attempts["own"], "shell")) == ("partial", FLOW)
    assert attempts["own"].unscanned_files == ["missed.py", "page.ts"]
    assert "no extractor for javascript" in attempts["own"].problems[0]
    assert attempts["other"].state == "failed"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"adapter": "codeql"}, "Sinkbench does not install codeql; give the path of your copy as `program`"),
        ({"adapter": "codeql", "program": "/bin/sh", "queries": {"pyton": "."}}, "`queries` names 'pyton'"),
        ({"adapter": "opengrep", "program": "/bin/sh"}, "Opengrep comes with no rules"),
        ({"adapter": "semgrep", "program": "absent/semgrep"}, "is neither a program nor a folder that holds semgrep"),
        ({"adapter": "pysa", "libraries": "absent"}, "absent, which does not exist"),
    ],
)
def test_what_is_missing_is_named_before_any_run(tmp_path, settings, message):
    study_file = write_study(tmp_path / "study.toml", {"id": "own", **settings})
    project = write_project(tmp_path / "project", {"app.py": PROGRAM})
    done = sinkbench("run", study_file, "--project", project, "--out", tmp_path / "study", code=2)
    assert message in flat(done.stderr)
