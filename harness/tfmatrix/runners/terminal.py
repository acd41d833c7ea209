"""Connects the user's terminal, or piped input, to a shell in a sandbox."""

import contextlib
import os
import signal
import termios
import threading
import tty
from collections.abc import Callable, Iterator

STDIN, STDOUT = 0, 1


def on_terminal() -> bool:
    return os.isatty(STDIN) and os.isatty(STDOUT)


def terminal_environment() -> dict[str, str]:
    return {"TERM": os.environ.get("TERM", "dumb")}


@contextlib.contextmanager
def raw_terminal(resize: Callable[[int, int], object]) -> Iterator[None]:
    """Pass every key on, Ctrl-C too, and call `resize(lines, columns)` now and when the window changes."""

    def pass_size_on(*_: object) -> None:
        with contextlib.suppress(OSError):
            resize(*termios.tcgetwinsize(STDOUT))

    settings = termios.tcgetattr(STDIN)
    previous_handler = signal.signal(signal.SIGWINCH, pass_size_on)
    try:
        pass_size_on()
        tty.setraw(STDIN, termios.TCSANOW)
        yield
    finally:
        termios.tcsetattr(STDIN, termios.TCSADRAIN, settings)
        signal.signal(signal.SIGWINCH, previous_handler)


@contextlib.contextmanager
def interrupts_ignored() -> Iterator[None]:
    """For while a shell shares our terminal. A handler, as children would inherit SIG_IGN."""
    previous_handler = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous_handler)


def forward_input(send: Callable[[bytes], object], at_end: Callable[[], object] = lambda: None) -> None:
    def forward() -> None:
        with contextlib.suppress(OSError, ValueError):  # the shell has ended
            while chunk := os.read(STDIN, 2**16):
                send(chunk)
            at_end()

    threading.Thread(target=forward, daemon=True).start()


def write_all(descriptor: int, data: bytes) -> None:
    while data:
        data = data[os.write(descriptor, data) :]
