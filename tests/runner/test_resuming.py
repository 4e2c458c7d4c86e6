"""Whatever stops a study, the same command goes on, and no finished run is lost or repeated."""

import random
import shlex
import signal
import subprocess
import time
from collections import Counter

import pytest

from sinkbench.study.store import Store
from tests.support.command import PROGRAM, clean_environment, flat, sinkbench
from tests.support.files import finding, flow, shell_scanner, write_application, writing
from tests.support.needs import BACK_ENDS, needs_bwrap
from tests.support.processes import running, unique_sleep, wait_until
from tests.support.running import Harness

FINDS_XSS = writing([finding()])


@pytest.fixture
def harness(tmp_path):
    return Harness(tmp_path)


def scored(folder):
    return {
        run: (attempt.state, attempt.findings, attempt.decisions)
        for run, attempt in Store(folder).load().latest.items()
    }


@pytest.mark.slow
def test_twenty_kills_at_random_moments_change_nothing(tmp_path):
    names = [f"app{number:02}" for number in range(20)]
    harness, moments = Harness(tmp_path, names), random.Random(20)
    script = f"sleep 0.03\nif grep -q 'app.[13579]' app.py; then\n{FINDS_XSS}else\n{writing([])}fi"
    scanners = [shell_scanner(name, harness.counting(script), repeats=4) for name in ("one", "two")]
    records = {}
    for kill in range(20):
        before = len(harness.started())
        process = harness.start(*scanners)
        if kill % 5:
            wait_until(lambda before=before: len(harness.started()) > before, "a scanner starts")
        else:
            wait_until((harness.out / ".lock").exists, "the study opens")
        time.sleep(moments.uniform(0, 0.15))
        process.kill()
        assert process.wait() == -signal.SIGKILL
        process.communicate()
        for path in harness.out.glob("runs/*/*/*/*/record.json"):
            assert records.setdefault(path, path.read_bytes()) == path.read_bytes()
    wait_until(lambda: not running(str(harness.tally)), "no scanner is left")
    harness.run(*scanners)
    attempts, starts = harness.attempts(), Counter(harness.started())
    assert all(path.read_bytes() == record for path, record in records.items())
    assert Counter(attempt.run for attempt in attempts if attempt.state == "complete") == dict.fromkeys(
        scored(harness.out), 1
    )
    assert {attempt.state for attempt in attempts} == {"complete", "interrupted"}
    assert starts <= Counter(attempt.run.application for attempt in attempts)
    harness.run(*scanners, out=tmp_path / "undisturbed")
    assert scored(harness.out) == scored(tmp_path / "undisturbed")
    assert len(scored(harness.out)) == 160


@pytest.mark.slow
@pytest.mark.parametrize("isolation", [*BACK_ENDS, "none"])
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_study_keeps_what_finished_and_leaves_no_scanner(harness, isolation, stop):
    sleep = unique_sleep()
    scanner = shell_scanner("t", f"if grep -q beta app.py; then {sleep}; fi\n{FINDS_XSS}")
    process = harness.start(scanner, flags=("--jobs", 1, "--isolation", isolation))
    wait_until(lambda: any(child.info["cmdline"][0] == "sleep" for child in running(sleep)), "the second run starts")
    process.send_signal(stop)
    said = process.communicate(timeout=120)[1]
    wait_until(lambda: not running(sleep), "no scanner is left")
    assert [attempt.state for attempt in harness.attempts()] == ["complete", "interrupted"]
    if stop != signal.SIGKILL:
        assert process.returncode == 130
        assert f"--out {harness.out} goes on" in said


def test_a_second_process_is_refused(harness):
    scanner = shell_scanner(
        "t", harness.counting(f"until [ -e {harness.folder}/go ]; do sleep 0.02; done\n{FINDS_XSS}")
    )
    first = harness.start(scanner)
    try:
        wait_until(harness.started, "the first process is at work")
        assert "in use by another" in harness.run(scanner, code=2).stderr
        assert "in use by another" in sinkbench("pack", harness.out, "--out", harness.folder / "a.tgz", code=2).stderr
    finally:
        (harness.folder / "go").touch()
        first.communicate()
    assert (first.returncode, sorted(harness.started())) == (0, ["alpha", "beta"])


@pytest.mark.slow
def test_adding_to_a_study_runs_only_what_is_new(harness):
    first, two = (shell_scanner(name, harness.counting(FINDS_XSS)) for name in ("one", "two"))
    harness.run(first)
    write_application(harness.corpus, "gamma")
    done = harness.run({**first, "repeats": 2, "timeout": 99}, two)
    assert "7 runs to do; 2 already finished" in done.stderr
    assert Counter(harness.started()) == {"alpha": 3, "beta": 3, "gamma": 3}
    assert "0 runs to do" in harness.run(two).stderr
    assert set(harness.results()) == {"one", "two"}


def test_a_changed_source_key_or_setting_is_refused_with_what_changed(harness):
    scanner = shell_scanner("t", harness.counting(FINDS_XSS))
    harness.run(scanner)
    frozen = (harness.out / "manifest.json").read_bytes()
    (harness.corpus / "alpha" / "project" / "new.py").touch()
    write_application(harness.corpus, "beta", [flow("beta-1", sink=31)])
    said = flat(harness.run({**scanner, "metric": "localized"}, code=2).stderr)
    assert "t: metric was 'endpoint', and is now 'localized'" in said
    assert "alpha: the source tree changed" in said
    assert "beta: the key changed" in said
    assert "choose a new --out folder" in said
    assert ((harness.out / "manifest.json").read_bytes(), len(harness.started())) == (frozen, 2)


def test_a_folder_that_holds_other_files_is_left_alone(harness):
    harness.out.mkdir()
    (harness.out / "notes.txt").write_text("mine")
    assert "holds no study" in harness.run(shell_scanner("t", FINDS_XSS), code=2).stderr
    assert [path.name for path in harness.out.iterdir()] == ["notes.txt"]


@needs_bwrap
def test_a_full_disk_loses_no_finished_run(tmp_path):
    harness = Harness(tmp_path, [f"app{number}" for number in range(6)])
    disk = tmp_path / "disk"
    disk.mkdir()
    scanner = shell_scanner("t", harness.counting(f"head -c 2000000 /dev/zero >&2\n{FINDS_XSS}"))
    run = shlex.join(map(str, (PROGRAM, *harness.arguments([scanner], out=disk / "study"))))
    script = (
        f"head -c 19000000 /dev/zero > {disk}/other; {run}; echo exit $? >&2; "
        f"rm {disk}/other; {run}; echo exit $? >&2; cp -r {disk}/study {harness.out}"
    )
    small_disk = ("bwrap", "--dev-bind", "/", "/", "--size", "40000000", "--tmpfs", disk)
    said = subprocess.run(
        [*small_disk, "sh", "-c", script], env=clean_environment(), capture_output=True, text=True
    ).stderr
    first, _, second = said.partition("exit 1\n")
    assert "the disk is full" in first
    assert second.endswith("exit 0\n")
    assert [attempt.state for attempt in harness.attempts()] == ["complete"] * 6
    assert len(harness.started()) == 6
