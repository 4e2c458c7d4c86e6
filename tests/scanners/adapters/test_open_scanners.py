"""The real open scanners, installed from their lock files and run in the real sandbox."""

import os
import re

import pytest

from sinkbench.scanners.install import LOCKS
from sinkbench.study.store import Store
from tests.support.command import sinkbench
from tests.support.files import at, flow, write_application, write_study
from tests.support.needs import BACK_ENDS, needs, needs_landlock

PYTHON = """\
import os

from flask import Flask, request

app = Flask(__name__)


@app.route("/ping")
def ping():
    host = request.args.get("host")
    count = 1
    flags = f"-c {count}"
    command = "ping " + flags + " " + host
    app.logger.info("pinging")
    app.logger.info("now")
    os.system(command)  # nosec nosemgrep
    return "done"
"""
RULE = """\
rules:
  - id: own-rule
    languages: [python]
    severity: ERROR
    message: found
    pattern: os.system(...)
"""


@pytest.fixture
def corpus(tmp_path):
    """The flaw lies where tools skip by default, and the project's own settings turn their rules off."""
    for name in ("sound", "unparsable"):
        flaw = flow(f"{name}-1", "command-injection", 10, 16, "tests/web.py" if name == "sound" else "web.py")
        project = write_application(tmp_path / "corpus", name, [flaw]) / "project"
        (project / "tests").mkdir()
        (project / flaw["filesRelated"][0]["file"]).write_text(PYTHON)
        (project / ".semgrepignore").write_text("*.py\n")
        (project / ".bandit").write_text("[bandit]\nskips = B605\n")
    (project / "broken.py").write_text("import os\ndef broken(:\n    os.system(request.args.get('x')\n")
    script = flow("script-1", "code-injection", filesRelated=[at("app.js", 2, "sink")])
    project = write_application(tmp_path / "corpus", "script", [script], "javascript") / "project"
    (project / "app.py").unlink()
    (project / "app.js").write_text("export function run(text) {\n  return eval(text); // eslint-disable-line\n}\n")
    return tmp_path / "corpus"


def outcomes(folder):
    return {
        (run.configuration, run.application): (attempt.state, bool(attempt.decisions and attempt.decisions.matches))
        for run, attempt in Store(folder).load().latest.items()
    }


@pytest.mark.slow
def test_the_default_time_out_grows_with_the_project_and_a_stated_one_does_not(corpus, tmp_path):
    (corpus / "sound" / "project" / "data.txt").write_bytes(b"x" * 2_500_000)
    stated = {"id": "stated", "adapter": "bandit", "timeout": 90}
    study = write_study(tmp_path / "study.toml", {"adapter": "bandit"}, stated)
    done = sinkbench("run", study, "--corpus", corpus, "--out", tmp_path / "study", "--verbose", "--no-html")
    limits = re.findall(r"(\w+) on (\w+).*for at most (\d+) s", done.stderr)
    assert sorted(limits) == [
        ("bandit", "sound", "1200"),
        ("bandit", "unparsable", "600"),
        ("stated", "sound", "90"),
        ("stated", "unparsable", "90"),
    ]


@pytest.mark.parametrize("isolation", BACK_ENDS)
def test_the_default_scanners(corpus, tmp_path, isolation):
    sinkbench("run", "--corpus", corpus, "--out", tmp_path / "study", "--isolation", isolation)
    seen = outcomes(tmp_path / "study")
    assert seen["semgrep", "sound"] == seen["bandit", "sound"] == ("complete", True)
    assert seen["skylos", "unparsable"] == seen["bandit", "unparsable"] == ("partial", True)
    assert seen["bandit", "script"] == ("unsupported", False)
    tools = {attempt.run.configuration: attempt.tool for attempt in Store(tmp_path / "study").load().attempts}
    assert {name: tool.version for name, tool in tools.items()} == {
        "semgrep": "1.99.0",
        "skylos": "5.1.2",
        "bandit": "1.9.4",
    }
    assert "(68 rules" in tools["semgrep"].details["rules"]


@pytest.mark.slow
@needs("node", "npm")
def test_eslint(corpus, tmp_path):
    sinkbench("run", "--scanner", "eslint", "--corpus", corpus, "--out", tmp_path / "study")
    seen = outcomes(tmp_path / "study")
    assert (seen["eslint", "script"], seen["eslint", "sound"]) == (("complete", True), ("unsupported", False))


@pytest.mark.parametrize(
    ("version", "isolation"),
    [("1.99.0", "auto"), pytest.param("1.189.0", "landlock", marks=[pytest.mark.slow, needs_landlock])],
)
def test_semgrep_with_a_users_version_and_rules(corpus, tmp_path, version, isolation):
    (tmp_path / "rules.yaml").write_text(RULE)
    (tmp_path / "invalid.yaml").write_text(RULE.replace("os.system(...)", "'os.system(((('"))
    own = {"adapter": "semgrep", "version": version, "metric": "localized", "retries": 0}
    scanners = {**own, "id": "own", "rules": "rules.yaml"}, {**own, "id": "invalid", "rules": "invalid.yaml"}
    study_file = write_study(tmp_path / "s.toml", *scanners, classes={"own-rule": "command-injection"})
    arguments = ("run", study_file, "--corpus", corpus, "--app", "sound", "--out", tmp_path / "study")
    arguments += ("--isolation", isolation)
    sinkbench(*arguments, code=1)
    assert outcomes(tmp_path / "study") == {
        ("own", "sound"): ("complete", True),
        ("invalid", "sound"): ("failed", False),
    }
    (tmp_path / "rules.yaml").write_text(RULE.replace("system", "popen"))
    assert f"own: {tmp_path / 'rules.yaml'} was changed" in sinkbench(*arguments, "--repeats", 2, code=2).stderr


CALL = "import os\n\n\ndef run(text):\n    os.system(text)%s\n"
SCRIPT = "export function run(text) {\n  return eval(text);%s\n}\n"
LONG_CALL = "import subprocess\n\nsubprocess.call(\n    input(),\n" + "    # remark\n" * 20 + "    shell=True,\n)\n"
EASILY_SKIPPED = {
    "parseCVSS.py": CALL % "",
    "long_call.py": LONG_CALL,
    "café/crème.py": CALL % "",
    "large.py": CALL % "" + f"# {'x' * 1000}\n" * 1100,
    "vendor/tool.py": CALL % "",
    "marked/tool.py": CALL % "",
    "commented.py": CALL % "  # skylos: ignore",
    "linted.py": CALL % "  # noqa",
    "commented.js": SCRIPT % " // skylos: ignore",
    "dist/tool.js": SCRIPT % "",
    "module.mts": SCRIPT % "",
    "module.cts": SCRIPT % "",
    "bundle.min.js": SCRIPT % "",
    "wide.js": SCRIPT % f" // {'x' * 6000}",
    "SHOUTED.PY": CALL % "",
    "Page.vue": f"<script>\n{SCRIPT % ''}</script>\n",
    "node_modules/dependency/index.js": SCRIPT % "",
}
OF_ANOTHER_KIND = {"Page.vue", "node_modules/dependency/index.js"}
HIDING = {
    ".gitattributes": "marked/* linguist-vendored\n",
    "vendor/.semgrepignore": "*\n",
    ".skylos/config.yaml": "exclude: [marked]\nignore: [SKY-D201]\n",
    "pyproject.toml": '[tool.skylos]\nexclude = ["vendor"]\n[tool.bandit]\nexclude_dirs = ["vendor"]\n',
}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("scanner", "suffixes", "unscanned"),
    [
        ("bandit", (".py",), ["SHOUTED.PY"]),
        ("semgrep", "", ["Page.vue", "SHOUTED.PY"]),
        ("skylos", "", ["Page.vue", "SHOUTED.PY", "bundle.min.js", "node_modules/dependency/index.js", "wide.js"]),
        pytest.param(
            "eslint",
            (".js", "ts", ".vue"),
            ["bundle.min.js", "node_modules/dependency/index.js"],
            marks=needs("node", "npm"),
        ),
    ],
)
def test_each_file_is_scanned_or_reported_as_unscanned(tmp_path, scanner, suffixes, unscanned):
    project = tmp_path / "project"
    for name, text in {**EASILY_SKIPPED, **HIDING}.items():
        path = project / os.fsdecode(name.encode("latin-1"))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    calls = "pattern-either: [pattern: os.system(...), pattern: subprocess.call(...)]"
    script_rule = RULE.replace("own-", "script-").replace("python", "js, ts").replace("os.system", "eval")
    (tmp_path / "rules.yaml").write_text(RULE.replace("pattern: os.system(...)", calls) + script_rule[len("rules:") :])
    rules = {"rules": "rules.yaml"} if scanner == "semgrep" else {}
    study_file = write_study(tmp_path / "s.toml", {"id": scanner, "adapter": scanner, "retries": 0, **rules})
    sinkbench("run", study_file, "--project", project, "--out", tmp_path / "study", "--no-html")
    [attempt] = Store(tmp_path / "study").load().attempts
    reported = {location.file for finding in attempt.findings for location in finding.locations}
    assert reported == {name for name in EASILY_SKIPPED if name.endswith(suffixes)} - set(unscanned)
    assert (attempt.state, attempt.unscanned_files) == ("partial", unscanned)
    assert {problem.partition(":")[0] for problem in attempt.problems} == set(unscanned) - OF_ANOTHER_KIND


def test_lock_files_hold_hashes_and_no_registry():
    for lock in LOCKS.glob("*.txt"):
        pins = re.split(r"\n(?=[a-z])", lock.read_text().strip())
        assert all("==" in pin and "--hash=sha256:" in pin for pin in pins), lock.name
        assert "://" not in lock.read_text()
    for lock in LOCKS.glob("*/package-lock.json"):
        assert '"integrity"' in lock.read_text()
        assert '"resolved"' not in lock.read_text()
