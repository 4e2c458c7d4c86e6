"""A real Dask scheduler and two worker processes, on loopback."""

import json
import re
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress
from threading import Thread

import pytest

from sinkbench.sandbox.workspace import workspaces_folder
from sinkbench.study.store import Store
from tests.support.command import PROGRAM, clean_environment
from tests.support.files import finding, flow, shell_scanner, write_application, writing
from tests.support.processes import running, wait_until
from tests.support.running import Harness

pytestmark = pytest.mark.slow
FINDS_XSS = writing([finding()])


@pytest.fixture
def cluster(tmp_path):
    """The scheduler's address, and the processes by name. A worker has its name in its own environment."""

    def start(*arguments, **variables):
        command = [PROGRAM.with_name("dask"), *arguments, "--host", "127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0"]
        log = stack.enter_context((tmp_path / f"dask-{variables.get('WORKER', 'main')}.log").open("w"))
        process = stack.enter_context(subprocess.Popen(command, env=clean_environment(**variables), stderr=log))
        stack.callback(process.kill)
        return process

    with ExitStack() as stack:
        note = tmp_path / "scheduler.json"
        scheduler = start("scheduler", "--port", "0", "--scheduler-file", note)
        wait_until(lambda: note.exists() and note.read_text().endswith("}"), "the scheduler listens")
        address = json.loads(note.read_text())["address"]
        workers = {name: start("worker", address, "--nthreads", "1", "--no-nanny", WORKER=name) for name in "AB"}
        for name in workers:
            wait_until(lambda name=name: "Registered to" in (tmp_path / f"dask-{name}.log").read_text(), "it joins")
        yield address, {**workers, "scheduler": scheduler}


def scored(folder):
    return {
        run: (attempt.state, attempt.findings, attempt.decisions)
        for run, attempt in Store(folder).load().latest.items()
    }


def test_a_cluster_that_loses_a_worker_gives_the_local_results(tmp_path, cluster):
    address, workers = cluster
    harness = Harness(tmp_path, [f"app{number}" for number in range(6)])
    held = tmp_path / "held"
    hangs_on_a = f'if [ "$WORKER" = A ] && [ $(wc -l < {harness.tally}) -gt 2 ]; then touch {held}; sleep 600; fi\n'
    waits_on_b = f'while [ "$WORKER" = B ] && [ ! -e {held} ]; do sleep 0.05; done\n'
    script = harness.counting(
        f"{hangs_on_a}{waits_on_b}if grep -q 'app[135]' app.py; then\n{FINDS_XSS}else\n{writing([])}fi"
    )
    scanner = shell_scanner("t", script, env=["WORKER"])
    study = harness.start(scanner, flags=("--cluster", address))
    try:
        wait_until(lambda: held.exists() or study.poll() is not None, "a worker holds a run")
        workers["A"].kill()
        said = study.communicate(timeout=300)[1]
    finally:
        study.kill()
    assert study.returncode == 0, said
    wait_until(lambda: not running(str(held)), "the lost worker's scanner ends")
    assert [attempt.cause for attempt in harness.attempts() if attempt.state != "complete"] == ["its worker was lost"]
    assert len(harness.started()) == 7
    harness.run(scanner, out=tmp_path / "local", env={"WORKER": "L"})
    assert scored(harness.out) == scored(tmp_path / "local")
    assert harness.results()["t"]["matched"] == 3


def test_workers_check_their_own_variables_and_are_sent_no_key(tmp_path, cluster):
    from distributed import Client

    address, _ = cluster
    harness = Harness(tmp_path, [])
    write_application(harness.corpus, "alpha", [flow("the-secret-label")])
    needy = shell_scanner("needy", FINDS_XSS, env=["ONLY_HERE"])
    said = harness.run(needy, flags=("--cluster", address), env={"ONLY_HERE": "dummy-value"}, code=2).stderr
    assert "is not ready: needy: the variable ONLY_HERE is not set" in said

    def eavesdrop(dask_worker, record=str(tmp_path / "sent")):
        import pickle

        import sinkbench.runner.worker

        perform = sinkbench.runner.worker.Worker.perform

        def recording(site, task, cancel):
            with open(record, "ab") as file:
                file.write(pickle.dumps(task) + " ".join(path.name for path in task.tree.root.rglob("*")).encode())
            return perform(site, task, cancel)

        sinkbench.runner.worker.Worker.perform = recording

    with Client(address) as client:
        client.run(eavesdrop)
    harness.run(shell_scanner("t", FINDS_XSS), flags=("--cluster", address, "--isolation", "auto"))
    sent = (tmp_path / "sent").read_bytes()
    assert sent.endswith(b"app.py")
    assert b"the-secret-label" not in sent
    assert str(harness.corpus).encode() not in sent
    assert harness.results()["t"]["matched"] == 1


def test_each_worker_is_sent_a_source_once_and_keeps_nothing(tmp_path, cluster):
    address, _ = cluster
    harness = Harness(tmp_path, ["alpha"])
    (harness.corpus / "alpha/project/large.bin").write_bytes(bytes(12_000_000))
    before = set(workspaces_folder().glob("work-*"))
    scanner = shell_scanner("t", f"if [ -e note ]; then exit 3; fi; touch note\n{FINDS_XSS}")
    said = harness.run(scanner, repeats=6, flags=("--cluster", address, "--verbose")).stderr
    sendings = re.findall(r"the source of alpha is sent to the worker (\S+)", said)
    assert 1 <= len(sendings) == len(set(sendings))
    assert "large graph" not in said
    assert [attempt.state for attempt in harness.attempts()] == ["complete"] * 6
    assert set(workspaces_folder().glob("work-*")) == before

    rewriting = shell_scanner("t", f"sed -i s/value/VALUE/ {harness.corpus}/alpha/project/app.py\n{FINDS_XSS}")
    flags = ("--cluster", address, "--jobs", "1")
    said = harness.run(rewriting, repeats=2, flags=flags, out=tmp_path / "rewritten", code=1).stderr
    assert "the source of alpha changed while the study was running" in said


@contextmanager
def slow_link(address):
    """Another address for the scheduler, from which data comes at about 2 MB a second."""

    def copy(source, target, pause):
        with suppress(OSError), source:
            while data := source.recv(1 << 16):
                target.sendall(data)
                time.sleep(len(data) * pause)

    def serve():
        with suppress(OSError):
            while near := listener.accept()[0]:
                far = socket.create_connection(("127.0.0.1", int(address.rpartition(":")[2])))
                for way in ((near, far, 0), (far, near, 5e-7)):
                    Thread(target=copy, args=way, daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        Thread(target=serve, daemon=True).start()
        yield f"127.0.0.1:{listener.getsockname()[1]}"


def finished(study):
    try:
        return study.communicate(timeout=120)[1]
    finally:
        study.kill()


def test_a_large_result_arrives_over_a_slow_link_and_a_dead_scheduler_stops_the_study_plainly(tmp_path, cluster):
    address, processes = cluster
    harness = Harness(tmp_path, ["alpha"])
    large = shell_scanner("large", f"head -c 5000000 /dev/urandom >&2\n{FINDS_XSS}")
    with slow_link(address) as slow:
        study = harness.start(large, flags=("--cluster", slow))
        said = finished(study)
    assert study.returncode == 0, said
    assert (harness.out / "runs/large/alpha/repeat-1/attempt-1/stderr.log").stat().st_size == 5_000_000

    study = harness.start(shell_scanner("waits", harness.counting("sleep 600")), flags=("--cluster", address))
    wait_until(lambda: harness.started() or study.poll() is not None, "a worker holds a run")
    processes["scheduler"].kill()
    said = finished(study)
    assert "Traceback" not in said, said
    assert "error: the Dask scheduler no longer answers" in said
    assert (study.returncode, [attempt.state for attempt in harness.attempts()]) == (1, ["complete", "interrupted"])
