"""Progress on standard error: bars in a terminal, and anywhere else a plain line now and then."""

import os
import sys
import threading
import time
from typing import TYPE_CHECKING

from tfmatrix.model.events import Events
from tfmatrix.support.text import log_line, plain

if TYPE_CHECKING:
    from rich.progress import TaskID

    from tfmatrix.model.results import CellResult, Finding


_QUIET_SECONDS = 30
_TICK_SECONDS = 1
_MOST_FINDINGS = 10


class Lines(Events):
    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._closed = threading.Event()
        self._downloading: set[str] = set()
        self._found: set[tuple[str, str]] = set()
        self._began = self._cells_began = self._last_line = time.monotonic()
        self._has_printed = False
        self._computed = 0  # of the finished cells, those that took time
        self._latest = ""
        self.total = self.finished = 0

    def start(self) -> None:
        def keep_ticking() -> None:
            while not self._closed.wait(_TICK_SECONDS):
                with self._lock:
                    if not self._closed.is_set():
                        self.tick()

        threading.Thread(target=keep_ticking, daemon=True).start()

    def tick(self) -> None:
        """One cell can take minutes, in which nothing else would be said."""
        if time.monotonic() >= self._last_line + _QUIET_SECONDS:
            self._sign_of_life(f"{_duration(time.monotonic() - self._began)}: {self._state()}")

    def close(self) -> None:
        with self._lock:
            self._closed.set()

    def notice(self, text: str) -> None:
        self._print(f"note: {text}")

    def searching(self, fixture: str) -> None:
        self._latest = f"exploring the inputs of {fixture}"
        self._sign_of_life(self._latest)

    def download(self, label: str, received: int, total: int | None) -> None:
        if label not in self._downloading:
            self._downloading.add(label)
            self._sign_of_life(f"downloading {label}" + (f" ({total / 1e6:.0f} MB)" if total else ""))

    def cells_queued(self, count: int) -> None:
        if self.finished == self.total:
            self._cells_began, self._computed = time.monotonic(), 0
        self.total += count

    def cell_finished(self, result: "CellResult", *, cached: bool) -> None:
        self.finished += 1
        self._computed += bool(result.stages) and not cached
        self._latest = f"last: {result.fixture} {result.verdict}"
        suffix = " (cached)" if cached else ""
        # The first cells end together, so the first line would promise far too long a wait.
        left = self._time_left() if self._has_printed else ""
        self._sign_of_life(f"[{self.finished}/{self.total}] {result.id}: {result.verdict}{suffix}{left}")

    def found(self, result: "CellResult", finding: "Finding") -> None:
        from tfmatrix.support.wording.verdicts import claim

        key = (result.fixture, said := plain(claim(finding)))
        if key in self._found or len(self._found) > _MOST_FINDINGS:
            return
        self._found.add(key)
        place = f" ({finding.file}:{finding.line})" if finding.file and finding.line else ""
        is_last = len(self._found) > _MOST_FINDINGS
        self._print(
            "found: more, which the report lists" if is_last else f"found: {result.id}: {said}{place}"
        )

    def _state(self) -> str:
        cells = f"{self.finished}/{self.total} cells{self._time_left()}" if self.total else ""
        return ", ".join(filter(None, [cells, self._latest])) or "working"

    def _time_left(self) -> str:
        """At the pace so far. A cell that is cached or skipped says nothing about that."""
        if not self._computed or self.finished == self.total:
            return ""
        pace = (time.monotonic() - self._cells_began) / self._computed
        return f", about {_duration(pace * (self.total - self.finished))} left"

    def _sign_of_life(self, line: str) -> None:
        is_due = not self._has_printed or time.monotonic() >= self._last_line + _QUIET_SECONDS
        if is_due or os.environ.get("TFMATRIX_DEBUG"):
            self._has_printed, self._last_line = True, time.monotonic()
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
        self._cells = self._bars.add_task("", total=None, visible=False)

    def tick(self) -> None:
        # Without a total the bar pulses, as it should before the cells and after them.
        total = self.total if self.finished < self.total else None
        self._bars.tasks[0].total = total  # `update` would take None for "as before"
        self._bars.update(
            self._cells, completed=self.finished, description=log_line(self._state()), visible=True
        )
        self._bars.start()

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
            if not self._downloads and not self._bars.tasks[0].visible:  # `since` prints without closing
                self._bars.stop()

    def close(self) -> None:
        super().close()
        self._bars.stop()

    def _sign_of_life(self, line: str) -> None:
        """The bar says it."""

    def _print(self, line: str) -> None:
        self._bars.console.print(log_line(line), markup=False, highlight=False, emoji=False)


def _duration(seconds: float) -> str:
    return f"{max(1, round(seconds))} s" if seconds < 90 else f"{round(seconds / 60)} min"


def progress_display() -> Lines:
    return Bars() if sys.stderr.isatty() else Lines()
