"""The README's `console` blocks, run as a reader would run them."""

import re
import shlex
import shutil

import pytest
from markdown_it import MarkdownIt

from tests.docs import review_comment
from tests.e2e.helpers import REPOSITORY, tfmatrix


def walkthrough():
    """Each command's words, and the lines shown under it."""
    steps = []
    for token in MarkdownIt().parse((REPOSITORY / "README.md").read_text(encoding="utf-8")):
        for line in token.content.splitlines() if token.info == "console" else ():
            if line.startswith("$ "):
                steps.append((shlex.split(line)[1:], []))
            elif line not in ("", "..."):
                steps[-1][1].append(line)
    return steps


def shows(printed, shown):
    """Whether these lines were printed in this order. Others may lie between them."""
    rest = (line.split() for line in printed.splitlines())
    return all(line.split() in rest for line in shown)


def test_extra_lines_are_tolerated_but_not_changed_or_reordered_ones():
    assert shows("a  1\nextra\nb 2\n", ["a 1", "b 2"])
    assert not shows("a 1\nb 3\n", ["a 1", "b 2"])
    assert not shows("b 2\na 1\n", ["a 1", "b 2"])


@pytest.mark.binaries
def test_the_walkthrough_prints_what_the_readme_shows(tmp_path):
    shutil.copytree(REPOSITORY / "examples", tmp_path / "examples")
    folder, codes = tmp_path, []
    for command, shown in walkthrough():
        match command:
            case ["cd", path]:
                folder, printed = folder / path, ""
            case ["tfmatrix", *arguments]:
                outcome = tfmatrix(folder, *arguments, "--runner", "local", "--out", tmp_path / "reports")
                printed = outcome.stdout
                codes.append(outcome.code)
                progress = re.findall(r"^\[\d+/\d+\] (\S+): ([\w-]+)", outcome.stderr, re.MULTILINE)
                assert progress and set(progress) <= set(outcome.verdicts.items())
            case ["echo", "$?"]:
                printed = str(codes[-1])
            case _:
                pytest.fail(f"This test cannot run {command}.")
        assert shows(printed, shown), f"{shlex.join(command)} printed:\n{printed}"
    assert (codes[0], codes[-1]) == (1, 0), "The walkthrough should go from a failure to its fix."


@pytest.mark.binaries
def test_the_review_comment_is_what_its_commands_give(tmp_path):
    text = review_comment.README.read_text(encoding="utf-8")
    assert review_comment.renewed(text, tmp_path) == text, "Run `python -m tests.docs.review_comment`."
