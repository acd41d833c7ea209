"""The review comment that the README shows. `python -m tests.docs.review_comment` renews it."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
import textwrap
from pathlib import Path

from tests.e2e.helpers import REPOSITORY, tfmatrix

README = REPOSITORY / "README.md"
_SHOWN = re.compile(
    r"(?P<head><!-- python -m tests.docs.review_comment -->\n\n```sh\n(?P<commands>.*?)```\n\n)"
    r".*?(?=\n<!-- end -->)",
    re.DOTALL,
)
# The comment names the base's commit, so that must be the same each time.
_GIT = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_SYSTEM": os.devnull} | {
    f"GIT_{who}_{key}": value
    for who in ("AUTHOR", "COMMITTER")
    for key, value in {"NAME": "test", "EMAIL": "test@example.com", "DATE": "2025-01-01T00:00Z"}.items()
}


def renewed(text, scratch):
    """With the comment that the commands above it give now."""
    shown, clone = _SHOWN.search(text), scratch / "clone"
    shutil.copytree(REPOSITORY / "examples/logs", clone / "examples/logs")
    shutil.copy(REPOSITORY / "examples/logs.patch", clone / "examples")
    *gits, review = shown["commands"].splitlines()
    for command in ["git init", "git add --all", "git commit -m base", *gits]:
        subprocess.run(
            shlex.split(command), cwd=clone, env=os.environ | _GIT, check=True, capture_output=True
        )
    done = tfmatrix(clone, *shlex.split(review)[1:], "--runner", "local", "--out", scratch / "out", env=_GIT)
    assert done.code == 1, done.stdout + done.stderr
    comment = re.sub(r"<!--.*?-->", "", (done.out / "review.md").read_text(encoding="utf-8")).strip()
    quoted = textwrap.indent(comment, "> ", lambda _: True).replace("> \n", ">\n")
    return f"{text[: shown.end('head')]}{quoted}\n{text[shown.end() :]}"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        README.write_text(renewed(README.read_text(encoding="utf-8"), Path(folder)), encoding="utf-8")
