"""One attempt's trouble, or the machine's, costs no paid output and gives no wrong score."""

import shlex
import subprocess

import pytest

from tests.support.command import PROGRAM, clean_environment, flat, sinkbench
from tests.support.files import finding, shell_scanner, writing
from tests.support.needs import needs_bwrap
from tests.support.plugin import brittle, install_plugin
from tests.support.running import Harness

FINDS_XSS = writing([finding()])


@pytest.fixture
def harness(tmp_path):
    return Harness(tmp_path, ["alpha"])


def stored(harness):
    return b"".join(path.read_bytes() for path in harness.out.rglob("*") if path.is_file())


@pytest.mark.slow
def test_an_adapters_crash_fails_its_attempt_alone_and_keeps_the_output(harness):
    faults = ["scan", "read", "exit", "nonsense"]
    healthy = shell_scanner("healthy", f"sleep 0.5\n{FINDS_XSS}")
    env = {**install_plugin(harness.folder / "site"), "A_KEY": "dummy-key-123"}
    harness.run(healthy, *(brittle(fault, env=["A_KEY"]) for fault in faults), flags=("--jobs", 5), env=env, code=1)
    attempts = harness.attempts()
    assert [attempt.state for attempt in attempts] == ["complete", "failed", "failed", "failed", "failed"]
    assert "crashed: ValueError: no such field" in attempts[2].cause
    for fault in faults:
        assert "xss" in (harness.out / f"runs/{fault}/alpha/repeat-1/attempt-1/raw/output").read_text()
    assert "brittle.py" in (harness.out / "runs/read/alpha/repeat-1/attempt-1/crash.log").read_text()
    assert b"dummy-key-123" not in stored(harness)


@pytest.mark.slow
def test_a_time_out_is_retried_unless_it_is_the_default_that_grows_with_the_project(harness):
    stated = {"id": "stated", "adapter": "looping", "timeout": 0.2, "retries": 1}
    harness.run({"adapter": "looping"}, stated, env=install_plugin(harness.folder / "site"), code=1)
    attempts = harness.attempts()
    assert [attempt.run.configuration for attempt in attempts] == ["looping", "stated", "stated"]
    assert {attempt.cause for attempt in attempts} == {"it timed out after 0.2 s"}


def test_raw_output_is_on_disk_before_it_is_read(harness):
    harness.run(brittle("die"), env=install_plugin(harness.folder / "site"), code=-9)
    assert "xss" in (harness.out / "runs/die/alpha/repeat-1/attempt-1/raw/output").read_text()


def test_verify_names_an_adapter_that_is_not_installed_and_does_not_blame_the_record(harness):
    harness.run(brittle(), env=install_plugin(harness.folder / "site"))
    said = flat(sinkbench("verify", harness.out).stderr)
    assert "'brittle' is not installed" in said
    assert "other findings" not in said


@needs_bwrap
def test_a_full_temporary_disk_is_not_the_scanners_result(harness):
    disk = harness.folder / "disk"
    disk.mkdir()
    fills = 'head -c 3000000 /dev/zero > "$TMPDIR/cache" 2> /dev/null || exit 3'
    scanner = shell_scanner("t", f"{FINDS_XSS}{fills}")
    run = shlex.join(map(str, (PROGRAM, *harness.arguments([scanner]))))
    small_disk = ("bwrap", "--dev-bind", "/", "/", "--size", "2500000", "--tmpfs", disk)
    done = subprocess.run(
        [*small_disk, "sh", "-c", run], env=clean_environment(TMPDIR=str(disk)), capture_output=True, text=True
    )
    assert done.returncode == 1
    assert "error: the temporary disk is full" in done.stderr
    harness.run(scanner)
    assert [attempt.state for attempt in harness.attempts()] == ["interrupted", "complete"]


@needs_bwrap
def test_the_output_limit_covers_every_folder_that_a_scanner_can_write(harness):
    places = {"home": "$HOME", "temp": "$TMPDIR", "tmp": "/tmp", "shm": "/dev/shm", "root": "", "project": "."}
    (harness.corpus / "alpha" / "project" / "large.bin").write_bytes(b"x" * 2_000_000)
    scanners = [
        shell_scanner(name, f"head -c 3000000 /dev/zero > {place}/flood\n{FINDS_XSS}", output_limit_mb=1)
        for name, place in places.items()
    ]
    harness.run(
        *scanners, shell_scanner("modest", FINDS_XSS, output_limit_mb=1), flags=("--isolation", "bwrap"), code=1
    )
    *floods, modest = harness.attempts()
    assert [attempt.cause for attempt in floods] == ["it wrote more than the limit of 1 MB (output_limit_mb)"] * 6
    assert modest.state == "complete"


@pytest.mark.parametrize("before", [True, False])
def test_verbose_shows_command_sandbox_and_timing_and_no_secret(harness, before):
    scanner = shell_scanner("t", f"# it's-a-dummy-key\n{FINDS_XSS}", env=["A_KEY"])
    command, *rest = harness.arguments([scanner])
    arguments = ("--verbose", command, *rest) if before else (command, *rest, "--verbose")
    said = sinkbench(*arguments, env={"A_KEY": "it's-a-dummy-key"}).stderr
    for line in ("t on alpha, attempt 1: command: /bin/sh -c", "sandbox: none", "exit code 0 after", "name: A_KEY"):
        assert said.count(line) == 1
    assert "dummy-key" not in said
