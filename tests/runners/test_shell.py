import contextlib
import os
import select
import subprocess
import termios

import pytest

from tests.runners.helpers import EVERY_RUNNER, ISOLATED, PATIENCE, host_process


@pytest.fixture
def open_shell(name, store, tmp_path):
    directory = tmp_path / "repro"
    directory.mkdir(mode=0o700)
    (directory / "main.tf").write_text("the content\n")
    code = f"sys.exit(runner.interactive(['-s', 'an argument'], Path({str(directory)!r})))"
    return lambda **streams: host_process(name, store, code, **streams)


@pytest.mark.parametrize("name", EVERY_RUNNER)
def test_piped_commands_run_in_the_directory(open_shell):
    shell = open_shell(stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    output = shell.communicate(b'cat main.tf; echo "$1" >&2; (exit 7)\n')
    assert (output, shell.returncode) == ((b"the content\n", b"an argument\n"), 7)


@pytest.mark.parametrize("name", ISOLATED)
def test_a_terminal_gets_its_size_and_ctrl_c_and_is_restored(open_shell):
    keyboard, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (31, 97))
    settings = termios.tcgetattr(terminal)
    shell = open_shell(stdin=terminal, stdout=terminal, stderr=terminal, start_new_session=True)

    def expect(text):
        screen = b""
        while text not in screen:
            assert select.select([keyboard], [], [], PATIENCE)[0], screen
            screen += os.read(keyboard, 4096)

    with contextlib.ExitStack() as stack:
        for cleanup in (lambda: os.close(keyboard), lambda: os.close(terminal), shell.kill):
            stack.callback(cleanup)
        expect(b"$ ")
        os.write(keyboard, b"touch new\r")
        expect(b"Read-only file system")
        os.write(keyboard, b"sh -c 'stty size; exec sleep 600'\r")
        expect(b"31 97")
        os.write(keyboard, b"\x03")
        expect(b"$ ")
        os.write(keyboard, b"exit 5\r")
        assert shell.wait() == 5
        assert termios.tcgetattr(terminal) == settings
