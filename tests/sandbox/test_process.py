from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from sinkbench.sandbox.backends import choose_backend
from sinkbench.sandbox.interface import Job
from sinkbench.sandbox.process import LOG_LIMIT, run_job
from sinkbench.sandbox.workspace import fresh_workspace
from tests.support.needs import BACK_ENDS, needs
from tests.support.processes import running, unique_sleep, wait_until

pytestmark = pytest.mark.parametrize("isolation", [*BACK_ENDS, "none"])


def run(script, isolation, timeout=120, **options):
    with fresh_workspace() as workspace:
        return run_job(Job(["/bin/sh", "-c", script], timeout), workspace, choose_backend(isolation), **options)


def test_output_and_exit_code_come_back(isolation):
    ended = run("echo out; echo err >&2; exit 3", isolation)
    assert (ended.code, ended.stopped, ended.stdout, ended.stderr) == (3, None, b"out\n", b"err\n")


@pytest.mark.slow
@needs("setsid")
def test_a_time_out_ends_the_whole_tree(isolation):
    sleep = unique_sleep()
    ended = run(f"(setsid sh -c 'echo started; {sleep}' &); trap '' TERM; {sleep}", isolation, timeout=2)
    assert (ended.stopped, ended.stdout) == ("timeout", b"started\n")
    assert not running(sleep)


@needs("setsid")
def test_a_daemon_does_not_outlive_a_scanner_that_ends_well(isolation):
    sleep = unique_sleep()
    ended = run(f"(setsid sh -c 'touch up; {sleep}' &); until [ -e up ]; do sleep 0.01; done", isolation)
    assert (ended.code, ended.stopped) == (0, None)
    assert not running(sleep)


def test_cancelling_stops_it(isolation):
    sleep, cancel = unique_sleep(), Event()
    with ThreadPoolExecutor() as pool:
        ending = pool.submit(run, sleep, isolation, cancel=cancel)
        wait_until(lambda: running(sleep), "the scanner runs")
        cancel.set()
    assert ending.result().stopped == "cancelled"
    assert not running(sleep)


@pytest.mark.parametrize("script", ["yes", "head -c 2000000 /dev/zero > ../output/big; sleep 100"])
def test_output_is_capped(isolation, script):
    ended = run(script, isolation, limit=1_000_000)
    assert ended.stopped == "output-limit"
    assert len(ended.stdout) <= 1_000_000


def test_a_long_log_keeps_its_end(isolation):
    ended = run(f"head -c {LOG_LIMIT + 10**6} /dev/zero >&2; echo last >&2", isolation)
    assert (ended.code, len(ended.stderr), ended.stderr[-5:]) == (0, LOG_LIMIT, b"last\n")
