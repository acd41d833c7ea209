"""Progress on standard error: bars in a terminal, and anywhere else a plain line now and then."""

import os
import sys
import threading
import time
from typing import TYPE_CHECKING

from tfmatrix.model.events import Events
from tfmatrix.support.text import log_line

if TYPE_CHECKING:
    from rich.progress import TaskID

    from tfmatrix.model.results import CellResult


_QUIET_SECONDS = 30


class Lines(Events):
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._downloading: set[str] = set()
        self._quiet_until = 0.0
        self.total = self.finished = 0

    def notice(self, text: str) -> None:
        self._print(f"note: {text}")

    def searching(self, fixture: str) -> None:
        self._sign_of_life(f"exploring the inputs of {fixture}")

    def download(self, label: str, received: int, total: int | None) -> None:
        if label not in self._downloading:
            self._downloading.add(label)
            self._sign_of_life(f"downloading {label}" + (f" ({total / 1e6:.0f} MB)" if total else ""))

    def cells_queued(self, count: int) -> None:
        self.total += count

    def cell_finished(self, result: "CellResult", *, cached: bool) -> None:
        self.finished += 1
        suffix = " (cached)" if cached else ""
        self._sign_of_life(f"[{self.finished}/{self.total}] {result.id}: {result.verdict}{suffix}")

    def _sign_of_life(self, line: str) -> None:
        if time.monotonic() >= self._quiet_until or os.environ.get("TFMATRIX_DEBUG"):
            self._quiet_until = time.monotonic() + _QUIET_SECONDS
            self._print(line)

    def _print(self, line: str) -> None:
        with self._lock:
            print(log_line(line), file=sys.stderr, flush=True)


class Bars(Lines):
    def __init__(self) -> None:
        from rich import progress
        from rich.console import Console

        super().__init__()
        self._bars = progress.Progress(
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeElapsedColumn(),
            progress.TextColumn("{task.description}", markup=False),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
        )
        self._downloads: dict[str, TaskID] = {}
        self._cells = self._bars.add_task("", visible=False)

    def download(self, label: str, received: int, total: int | None) -> None:
        with self._lock:
            if label not in self._downloads:
                self._bars.start()
                self._downloads[label] = self._bars.add_task(log_line(f"downloading {label}"), total=total)
            self._bars.update(self._downloads[label], completed=received)

    def download_ended(self, label: str) -> None:
        with self._lock:
            if label in self._downloads:
                self._bars.remove_task(self._downloads.pop(label))
            self._stop_if_idle()

    def cells_queued(self, count: int) -> None:
        super().cells_queued(count)
        self._bars.update(self._cells, total=self.total, description=f"{self.total} cells", visible=True)
        if count:
            self._bars.start()

    def close(self) -> None:
        self._bars.stop()

    def cell_finished(self, result: "CellResult", *, cached: bool) -> None:
        self.finished += 1
        text = log_line(f"{self.finished}/{self.total} cells, last: {result.fixture} {result.verdict}")
        self._bars.update(self._cells, completed=self.finished, description=text)
        with self._lock:
            self._stop_if_idle()

    def _stop_if_idle(self) -> None:
        """So that a command can print between batches."""
        if self.finished == self.total and not self._downloads:
            self._bars.stop()

    def _print(self, line: str) -> None:
        self._bars.console.print(log_line(line), markup=False, highlight=False, emoji=False)


def progress_display() -> Lines:
    return Bars() if sys.stderr.isatty() else Lines()
