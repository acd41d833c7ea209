"""The edited files as a patch, and in the place of the user's own."""

import difflib
import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from tfmatrix.model.errors import FatalError
from tfmatrix.support.files import write_atomically

Changed = Mapping[str, tuple[bytes, bytes]]  # before and after, by path from the top of the repository


def patch_of(files: Changed) -> bytes:
    parts = [b"# Written by tfmatrix migrate. Give it to `git apply` in the repository's top folder.\n"]
    for path, (old, new) in sorted(files.items()):
        names = _named(f"a/{path}"), _named(f"b/{path}")
        for line in difflib.diff_bytes(difflib.unified_diff, _lines(old), _lines(new), *names):
            parts.append(line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n")
    return b"".join(parts) if files else b""


def _named(path: str) -> bytes:
    return (json.dumps(path, ensure_ascii=False) if re.search(r'[\s"\\]', path) else path).encode()


def _lines(content: bytes) -> list[bytes]:
    return re.findall(rb"[^\n]*\n|[^\n]+", content)


def lines_between(one: bytes, other: bytes, line: int) -> range:
    """The lines of `other` that stand where this line of `one` does."""
    for _, start, end, first, last in difflib.SequenceMatcher(
        None, _lines(one), _lines(other), False
    ).get_opcodes():
        if start < line <= end:
            own = first + line - start
            return (
                range(own, own + 1)
                if end - start == last - first
                else range(first + 1, max(last, first + 1) + 1)
            )
    return range(line, line + 1)


def write_all(top: Path, files: Changed) -> None:
    """Or none."""
    done: list[str] = []
    try:
        for path in _changed_since(top, files):
            raise FatalError(f"{path}: has changed during the run, so nothing was written. Run it again.")
        for path, (_, new) in files.items():
            write_atomically(top / path, new, keep_mode=True)
            done.append(path)
    except BaseException as error:
        for path in done:
            write_atomically(top / path, files[path][0], keep_mode=True)
        if isinstance(error, OSError):
            raise FatalError(f"Nothing was written: {error}. Mend that, or leave out --write.") from None
        raise


def _changed_since(top: Path, files: Changed) -> Iterator[str]:
    return (path for path, (old, _) in files.items() if (top / path).read_bytes() != old)
