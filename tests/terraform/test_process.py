import psutil

from tfmatrix.terraform import process


def run(tmp_path, script, stop_reason=lambda: None):
    return process.run(
        ["sh", "-c", script], tmp_path, {"TMPDIR": str(tmp_path), "PATH": "/usr/bin:/bin"}, stop_reason
    )


def test_a_stop_ends_the_children_too(tmp_path):
    finished = run(
        tmp_path, "sleep 300 & echo $!; touch up; wait", lambda: (tmp_path / "up").exists() and "enough"
    )
    assert finished.stopped == "enough"
    for child in psutil.process_iter():
        if child.pid == int(finished.stdout) and child.status() != psutil.STATUS_ZOMBIE:
            child.wait(30)


def test_a_death_by_signal_is_no_result(tmp_path):
    assert run(tmp_path, "kill -9 $$").stopped == "it was killed by signal 9"


def test_output_past_the_limit_ends_the_command(tmp_path, monkeypatch):
    monkeypatch.setattr(process, "OUTPUT_LIMIT", 2**20)
    finished = run(tmp_path, "head -c 3000000 /dev/zero; sleep 300")
    assert (finished.stopped, len(finished.stdout)) == ("it printed more than 1 MiB", 2**20)
