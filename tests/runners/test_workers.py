"""What every runner promises about a worker's life."""

import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.runners.helpers import (
    EVERY_RUNNER,
    ISOLATED,
    PATIENCE,
    ask,
    containers_of,
    host_process,
    wait_until,
)
from tfmatrix.model.errors import FatalError
from tfmatrix.runners import base
from tfmatrix.runners.base import WorkerLost

every_runner = pytest.mark.parametrize("name", EVERY_RUNNER)


@every_runner
def test_large_lines_pass_both_ways_while_stderr_floods(runner):
    worker = runner.start()
    text = "é" + "x" * 20_000_000
    assert ask(worker, f"sys.stderr.write('noise' * 100_000) and '{text}'") == text
    assert worker.exchange(b"1 + 1\n", PATIENCE) == b"2"


@every_runner
def test_a_worker_sees_binaries_come_and_go(runner, store):
    worker = runner.start()
    binary = store / "binary"
    binary.write_text("#!/bin/sh\necho ran")
    binary.chmod(0o755)
    run = "subprocess.check_output([options.store + '/binary'], text=True)"
    assert ask(worker, run) == "ran\n"
    binary.unlink()
    assert ask(worker, run) == "No such file or directory"


@every_runner
def test_a_worker_has_its_libraries_loopback_and_unix_sockets(runner):
    worker = runner.start()
    assert ask(worker, "[__import__(n).__name__ for n in ('grpc', 'trustme', 'tfmatrix.model.results')]")
    package = "__import__('importlib.util').util.find_spec('googleapiclient').submodule_search_locations[0]"
    assert ask(worker, f"Path({package}, 'discovery_cache/documents/compute.v1.json').exists()") is True
    listen = "(server := socket.create_server(('127.0.0.1', 0)))"
    assert ask(worker, f"{listen} and socket.create_connection(server.getsockname()).send(b'1')") == 1
    assert ask(worker, "socket.socket(socket.AF_UNIX).bind(options.scratch + '/' + 's' * 60)") is None


@every_runner
def test_the_environment_is_an_allow_list(runner, monkeypatch):
    monkeypatch.setenv("GOOGLE_CREDENTIALS", "fake-secret")
    environment = ask(runner.start(), "dict(os.environ)")
    assert "fake-secret" not in str(environment)
    assert environment["HOME"] == environment["TMPDIR"] != os.environ["HOME"]


@every_runner
def test_a_worker_that_exits_is_lost_with_its_last_words(runner):
    worker = runner.start()
    with pytest.raises(WorkerLost, match=r"exited with code 1: x+last words$") as lost:
        ask(worker, "sys.exit('x' * 100_000 + 'last words')")
    assert len(str(lost.value)) < 5000
    with pytest.raises(WorkerLost, match="stopped"):
        ask(worker, "1")


@every_runner
def test_half_an_answer_from_a_killed_worker_is_no_answer_and_its_children_end(runner, sleeper):
    worker = runner.start()
    sleeper.start_in(worker)
    with pytest.raises(WorkerLost, match="killed by signal 9"):
        ask(worker, "os.write(1, b'[1') and os.kill(os.getpid(), 9)")
    assert not sleeper.is_running()


@every_runner
def test_a_worker_that_does_not_even_read_is_killed_at_the_time_limit(runner, sleeper):
    worker = runner.start()
    sleeper.start_in(worker)
    assert ask(worker, "os.write(1, b'1\\n') and time.sleep(600)") == 1
    with pytest.raises(WorkerLost, match=r"no answer in 0\.2 s"):
        worker.exchange(b" " * 10_000_000, 0.2)
    assert not sleeper.is_running()


@pytest.mark.parametrize("name", ["local"])
def test_an_endless_answer_is_cut_off(runner, monkeypatch):
    monkeypatch.setattr(base, "REPLY_LIMIT", 2**20)
    with pytest.raises(WorkerLost, match="limit of 1 MiB"):
        ask(runner.start(), "[os.write(1, b'x' * 4096) for _ in iter(int, 1)]")


@every_runner
def test_closing_the_runner_ends_a_busy_worker_and_refuses_new_ones(runner, name, sleeper):
    worker = runner.start()
    with ThreadPoolExecutor() as pool:
        busy = pool.submit(ask, worker, f"{sleeper.expression} and time.sleep(600)")
        wait_until(sleeper.is_running)
        runner.close()
        assert not sleeper.is_running()
        assert isinstance(busy.exception(), WorkerLost)
    runner.close()
    with pytest.raises(FatalError, match="stopped"):
        runner.start()
    assert name != "docker" or not containers_of(os.getpid())


@every_runner
def test_closing_catches_workers_that_are_just_starting(runner):
    with ThreadPoolExecutor(3) as pool:
        starts = [pool.submit(runner.start) for _ in range(12)]
        starts[0].result()
        runner.close()
    assert all(isinstance(start.exception(), FatalError) or start.result().closed for start in starts)


@every_runner
def test_a_worker_outlives_the_thread_that_started_it(runner):
    with ThreadPoolExecutor(1) as pool:
        worker = pool.submit(runner.start).result()
    assert ask(worker, "time.sleep(0.2)") is None


@every_runner
def test_ctrl_c_reaches_only_the_host(name, store):
    code = """
import os, signal
signal.signal(signal.SIGINT, lambda *_: None)
worker = runner.start()
ask(worker, "1")
os.killpg(0, signal.SIGINT)
print(ask(worker, "time.sleep(0.2) or 'alive'"))
runner.close()
"""
    host = host_process(name, store, code, stdout=subprocess.PIPE, start_new_session=True)
    assert host.communicate()[0] == b"alive\n"


@pytest.mark.parametrize("name", ISOLATED)
def test_nothing_outlives_a_killed_host(name, store, sleeper):
    code = f"ask(runner.start(), {sleeper.expression!r}); time.sleep(600)"
    with host_process(name, store, code) as host:
        wait_until(sleeper.is_running)
        host.send_signal(signal.SIGKILL)
    wait_until(lambda: not sleeper.is_running())
    wait_until(lambda: name != "docker" or not containers_of(host.pid))


@every_runner
def test_the_next_run_ends_a_stuck_worker_of_a_killed_host_but_no_live_one(runner, name, store, sleeper):
    live = runner.start()
    code = f"ask(runner.start(), {sleeper.expression!r} + ' and time.sleep(600)')"
    with host_process(name, store, code) as host:
        wait_until(sleeper.is_running)
        host.send_signal(signal.SIGKILL)
    assert host_process(name, store, "runner.start(); runner.close()").wait() == 0
    assert not sleeper.is_running()
    assert name != "docker" or not containers_of(host.pid)
    assert ask(live, "1 + 1") == 2
