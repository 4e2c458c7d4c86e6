import json

import pytest

from sinkbench.doctor import canary
from sinkbench.doctor.probes import file_fault, relay_fault
from sinkbench.sandbox.bubblewrap import Bubblewrap
from sinkbench.sandbox.unconfined import Unconfined
from tests.support.command import flat, sinkbench, sinkbench_json
from tests.support.files import at, finding, shell_scanner, write_study, writing
from tests.support.model_api import Page, serving
from tests.support.needs import BACK_ENDS, needs, needs_bwrap, needs_landlock
from tests.support.vendors import KEY, write_program

FLOW = finding("command-injection", 11, 16)


def checks(*arguments, code=0, **options):
    diagnosis = sinkbench_json("doctor", *arguments, code=code, **options)
    assert diagnosis["ok"] == (code == 0)
    return {(check["subject"], check["name"]): check for check in diagnosis["checks"]}


@pytest.mark.parametrize("isolation", BACK_ENDS)
def test_a_sound_set_up_passes(tmp_path, isolation):
    study = write_study(tmp_path / "s.toml", shell_scanner("mine", "true", version="2.0", env=["MY_KEY"]))
    done = sinkbench("doctor", study, "--isolation", isolation, env={"MY_KEY": KEY})
    for words in (f"machine: isolation: {isolation}", "set: MY_KEY", "2.0 (declared)", "No check failed."):
        assert words in flat(done.stdout)
    assert KEY not in done.stdout + done.stderr


def test_each_fault_comes_with_its_remedy(tmp_path):
    write_program(tmp_path / "bin" / "node", "#!/bin/sh\necho 20.1.0 /usr/bin/node\n")
    arguments = ("vulnbench-2", "--scanner", "codex-security-sol-xhigh", "--isolation", "none")
    said = flat(sinkbench("doctor", *arguments, code=1, env={"PATH": str(tmp_path / "bin")}).stdout)
    assert "OPENAI_API_KEY is not set To fix it, export OPENAI_API_KEY" in said
    assert "needs Node 22.13 or later, and the node on PATH is 20.1.0 To fix it, install Node 24" in said
    assert "To fix it, install git" in said
    assert "warning machine: network: a scanner with hosts can reach any host" in said
    assert said.endswith("3 checks failed.")


def test_isolation_that_was_asked_for_and_is_absent_fails(tmp_path):
    [check] = checks("--isolation", "bwrap", code=1, env={"PATH": str(tmp_path)}).values()
    assert (check["status"], check["detail"]) == ("failed", "bubblewrap (bwrap) is not installed")
    assert "install the package bubblewrap" in check["advice"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["--isolation", "bwarp"], "did you mean 'bwrap'"), (["vulnbench-2", "--scanner", "snyk"], "no configuration")],
)
def test_bad_usage_exits_2(arguments, cause):
    assert cause in sinkbench("doctor", *arguments, code=2).stderr


@pytest.mark.slow
@needs_bwrap
@needs("curl")
def test_a_service_is_called_only_for_the_canary(tmp_path):
    with serving(Page) as service:
        scanner = shell_scanner("paid", f"curl -sS {service.url} >&2\n{writing([FLOW])}", hosts=[service.url])
        study = write_study(tmp_path / "s.toml", scanner)
        assert checks(study)["machine", "network"]["status"] == "ok"
        assert service.requests == []
        check = checks(study, "--canary")["paid", "canary"]
    assert (check["status"], check["detail"]) == ("ok", "1 finding; the endpoint rule credits the flaw in app.py")
    assert len(service.requests) == 1


def test_the_canary_tells_what_is_wrong_with_a_scanners_findings(tmp_path):
    lone = {**FLOW, "filesRelated": [at("app.py", 16, "sink")]}
    scanners = [
        shell_scanner("lone", writing([lone])),
        shell_scanner("localized", writing([lone]), metric="localized"),
        shell_scanner("unclassed", writing([{**FLOW, "type": "R42"}])),
        shell_scanner("silent", writing([])),
        shell_scanner("crash", "echo no licence >&2; exit 3"),
        shell_scanner("ruby", "true", languages=["ruby"]),
        shell_scanner("keyless", writing([FLOW]), env=["ABSENT"]),
    ]
    found = checks(write_study(tmp_path / "s.toml", *scanners), "--canary", "--isolation", "none", code=1)
    expected = {
        "lone": ("failed", "localized"),
        "localized": ("ok", "credits the flaw"),
        "unclassed": ("failed", "[classes]"),
        "silent": ("failed", "reported none"),
        "crash": ("failed", "no licence"),
        "ruby": ("skipped", "covers no"),
        "keyless": ("skipped", "another check failed"),
    }
    for name, (status, words) in expected.items():
        assert found[name, "canary"]["status"] == status, name
        assert words in json.dumps(found[name, "canary"])


def test_the_canarys_key_points_at_its_flaws(tmp_path):
    project = canary.write_canary(tmp_path / "canary")
    for flaw in canary.KEY.vulnerabilities:
        source, step, sink = (
            (project / location.file).read_text().splitlines()[location.line - 1] for location in flaw.locations
        )
        assert "host" in source
        assert '"ping -c 1 " + host' in step
        assert any(call in sink for call in ("exec(", "exec.Command(", "subprocess.call("))


def test_the_file_probe_sees_an_open_sandbox():
    assert file_fault(Unconfined()) == "a program in the sandbox can read files outside it"


@needs_bwrap
def test_the_relay_probe_sees_a_relay_that_records_nothing(monkeypatch):
    monkeypatch.setattr("sinkbench.sandbox.relay.Relay._refuse", lambda *_: None)
    assert relay_fault(Bubblewrap()) == "the relay did not refuse a host that was not allowed"


@needs_landlock
def test_an_open_network_that_was_asked_for_is_a_warning(tmp_path):
    study = write_study(tmp_path / "s.toml", shell_scanner("online", "true", hosts=["service.test"]))
    assert checks(study, "--isolation", "landlock")["machine", "network"]["status"] == "warning"
