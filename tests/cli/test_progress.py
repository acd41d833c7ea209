from tests.report.helpers import cell
from tfmatrix.cli import progress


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
