"""Runs of a scanner from before and after a change are never mixed unseen."""

import json

import pytest

from sinkbench.runner.fingerprint import file_changes
from sinkbench.runner.worker import Worker
from sinkbench.study.store import Store
from sinkbench.study.study_file import read_study_file
from tests.support.command import flat
from tests.support.files import finding, shell_scanner, write_corpus, write_study, writing
from tests.support.running import Harness


@pytest.fixture
def tool(tmp_path):
    """A script that prints its rule file."""
    folder = tmp_path / "tool"
    (folder / "rules").mkdir(parents=True)
    (folder / "rules" / "found.txt").write_text(json.dumps([finding()]))
    (folder / "scan.sh").write_text(f'cat {folder}/rules/found.txt > "$1"\n')
    return folder


def scanner_in(tool, **settings):
    command = ["/bin/sh", f"{tool}/scan.sh", "{output}"]
    return {"id": "t", "adapter": "command", "command": command, "mounts": [str(tool)], "retries": 0, **settings}


@pytest.mark.slow
def test_an_edited_scanner_is_refused_until_the_change_is_accepted_and_disclosed(tmp_path, tool):
    harness, scanner = Harness(tmp_path, ["alpha"]), scanner_in(tool)
    harness.run(scanner)
    (tool / "rules" / "found.txt").write_text("[]")
    done = harness.run(scanner, code=2)
    assert f"t: {tool}/rules/found.txt was changed" in done.stderr
    assert "new --out folder" in done.stderr
    assert not done.stdout
    assert "command was" in harness.run({**scanner, "command": [*scanner["command"], "--deep"]}, code=2).stderr
    accepted = harness.run(scanner, flags=["--accept-changes"], repeats=2)
    assert "its files changed after some of its runs (found.txt)" in Store(harness.out).manifest().disclosures[0]
    assert "1 run to do" in accepted.stderr


def test_a_scanner_without_a_scored_run_may_be_corrected_and_is_then_tried_again(tmp_path, tool):
    harness, script = Harness(tmp_path, ["alpha"]), (tool / "scan.sh").read_text()
    (tool / "scan.sh").write_text("true\n")
    harness.run(scanner_in(tool), code=1)
    (tool / "scan.sh").write_text(script)
    harness.run(scanner_in(tool))
    assert [attempt.state for attempt in harness.attempts()] == ["failed", "complete"]


def test_a_script_that_changes_while_the_study_runs_stops_its_configuration(tmp_path, tool):
    harness = Harness(tmp_path)
    (tool / "scan.sh").write_text(f"{writing([finding()])}echo '# edited' >> {tool}/scan.sh; exit\n")
    said = harness.run(scanner_in(tool), flags=("--jobs", 1), code=1).stderr
    assert f"while the study was running, {tool}/scan.sh was changed" in said
    assert [attempt.state for attempt in harness.attempts()] == ["complete", "failed"]


def test_what_a_scanner_without_isolation_writes_beside_itself_is_no_change(tmp_path, tool):
    harness = Harness(tmp_path)
    (tool / "scan.sh").write_text(f"echo run >> {tool}/tally\n{writing([finding()])}")
    harness.run(scanner_in(tool), flags=("--jobs", 1))
    assert "2 runs to do" in harness.run(scanner_in(tool), repeats=2).stderr


@pytest.mark.slow
def test_a_changed_name_or_seed_is_refused_until_it_is_accepted(tmp_path):
    harness, scanner = Harness(tmp_path, ["alpha"]), shell_scanner("t", writing([]))
    harness.run(scanner, name="First", seed=1)
    said = flat(harness.run(scanner, name="Second", seed=2, code=2).stderr)
    assert "name was 'First', and is now 'Second' seed was 1, and is now 2" in said
    harness.run(scanner, name="Second", seed=2, flags=["--accept-changes"])
    manifest = Store(harness.out).manifest()
    assert (manifest.name, manifest.seed, len(manifest.disclosures), len(harness.attempts())) == ("Second", 2, 1, 1)


def changes_after(edit, tool, settings):
    [configuration] = read_study_file(write_study(tool / "study.toml", settings)).configurations
    worker = Worker("none", [])
    before = worker.fingerprint(configuration)
    edit()
    changes = file_changes(before, worker.fingerprint(configuration))
    return {change.path.removeprefix(f"{tool}/"): change.kind for change in changes}


@pytest.mark.parametrize(
    ("command", "mounts", "seen"),
    [
        (["/bin/sh", "{here}/scan.sh"], ["."], ["scan.sh", "rules/found.txt", "rules/new.txt", "rules/old.txt"]),
        (["/bin/sh", "{here}/scan.sh", "--rules={here}/rules/found.txt"], [], ["scan.sh", "rules/found.txt"]),
        (["/bin/sh", "-c", "sh {here}/scan.sh {output}"], [], ["scan.sh"]),
        (["/bin/cat", "{here}/rules"], [], ["rules/found.txt", "rules/new.txt", "rules/old.txt"]),
    ],
)
def test_mounts_and_the_files_that_a_command_names_are_compared(tool, command, mounts, seen):
    (tool / "rules" / "old.txt").touch()

    def edit():
        for name in ("scan.sh", "rules/found.txt", "rules/new.txt"):
            (tool / name).write_text("other")
        (tool / "rules" / "old.txt").unlink()

    kinds = {"rules/new.txt": "added", "rules/old.txt": "removed"}
    changes = changes_after(edit, tool, scanner_in(tool, command=command, mounts=mounts))
    assert changes == {name: kinds.get(name, "changed") for name in seen}


def test_times_logs_caches_study_files_and_keys_in_a_mount_are_no_change(tool):
    def edit():
        (tool / "scan.sh").write_bytes((tool / "scan.sh").read_bytes())
        for name in ("run.log", "__pycache__/scan.pyc", ".git/HEAD"):
            (tool / name).parent.mkdir(exist_ok=True)
            (tool / name).write_text("new")
        write_study(tool / "study.toml", scanner_in(tool, timeout=5))
        write_corpus(tool / "corpus")

    assert changes_after(edit, tool, scanner_in(tool)) == {}
