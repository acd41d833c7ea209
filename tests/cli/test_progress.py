import pytest

from tests.report.helpers import cell, finding
from tfmatrix.cli import progress
from tfmatrix.model.results import Stage

RAN = cell(stages=(Stage.PLAN,))


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.delenv("TFMATRIX_DEBUG", raising=False)
    now = [0]
    monkeypatch.setattr(progress.time, "monotonic", lambda: now[0])
    return now


def printed(monkeypatch, capsys, seconds_a_cell):
    lines = progress.Lines()
    lines.cells_queued(100)
    for number in range(100):
        monkeypatch.setattr(progress.time, "monotonic", lambda number=number: number * seconds_a_cell)
        lines.searching("net")
        lines.cell_finished(cell(), cached=False)
    lines.notice("a mirror stood in")
    return capsys.readouterr().err.splitlines()


def test_a_log_gets_a_line_each_half_minute_and_every_note(monkeypatch, capsys):
    monkeypatch.delenv("TFMATRIX_DEBUG", raising=False)
    assert printed(monkeypatch, capsys, 0.1) == ["exploring the inputs of net", "note: a mirror stood in"]
    assert len(printed(monkeypatch, capsys, 1)) == 5


def test_debugging_shows_every_cell(monkeypatch, capsys):
    monkeypatch.setenv("TFMATRIX_DEBUG", "1")
    assert sum(line.startswith("[") for line in printed(monkeypatch, capsys, 0.1)) == 100


def test_a_log_says_how_long_is_left_also_while_no_cell_ends(clock, capsys):
    lines = progress.Lines()
    lines.cells_queued(12)
    lines.cell_finished(RAN, cached=True)
    for clock[0] in range(1, 70):
        if clock[0] == 40:
            lines.cell_finished(RAN, cached=False)
        lines.tick()
    assert capsys.readouterr().err.splitlines()[1:] == [
        "30 s: 1/12 cells, last: net ok",
        "60 s: 2/12 cells, about 10 min left, last: net ok",
    ]


def test_a_terminal_shows_the_same_estimate_until_it_is_closed(clock, capsys, monkeypatch):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "120")
    bars = progress.Bars()
    bars.cells_queued(3)
    clock[0] = 20
    bars.cell_finished(RAN, cached=False)
    bars.tick()
    bars.close()
    assert "1/3 cells, about 40 s left" in capsys.readouterr().err


def test_a_finding_is_printed_once_for_a_folder_and_many_are_cut_short(clock, capsys):
    lines = progress.Lines()
    for number in range(50):
        for release in ("6.0.0", "7.0.0"):
            lines.found(cell(release), finding(name=f"colour{number}"))
    first, *_, last = shown = capsys.readouterr().err.splitlines()
    assert first == "found: net/default/terraform-1.9.8/google-6.0.0: `colour0` is unsupported (main.tf:12)"
    assert (len(shown), last) == (11, "found: more, which the report lists")
