"""The entry point: the one place where errors become messages and exit codes."""

import errno
import gc
import io
import os
import signal
import sys

from tfmatrix.cli.app import app
from tfmatrix.model.errors import ExitCode, TfmatrixError


def main() -> int:
    gc.set_threshold(50_000)  # what imports and parsers build is no garbage
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # an ASCII locale must not end a run
    try:
        app(prog_name="tfmatrix")
    except TfmatrixError as error:
        return _fail(str(error), error.exit_code)
    except KeyboardInterrupt:
        return ExitCode.INTERRUPTED
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        fix = (
            " Free some space; `tfmatrix cache prune --all` may help." if error.errno == errno.ENOSPC else ""
        )
        return _fail(f"{place}{error.strerror or error}.{fix}", ExitCode.FATAL)
    except Exception as error:
        # Python's own exit code, 1, would read as "a cell is not as expected".
        if os.environ.get("TFMATRIX_DEBUG"):
            sys.excepthook(type(error), error, error.__traceback__)
        return _fail(f"a bug in tfmatrix: {error!r}. TFMATRIX_DEBUG=1 shows where.", ExitCode.FATAL)
    return ExitCode.OK


def _fail(message: str, code: ExitCode) -> ExitCode:
    from tfmatrix.support.text import log_line

    print("error:", "\n".join(map(log_line, message.split("\n"))), file=sys.stderr)
    return code
