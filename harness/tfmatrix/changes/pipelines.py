"""What the scripts and workflows that run Terraform give it, and the changes to that."""

import os
import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from fnmatch import fnmatchcase
from functools import cached_property

from tfmatrix.config import git, limits
from tfmatrix.config.checkout import Checkout
from tfmatrix.config.packages import Kind, Package
from tfmatrix.model.errors import ConfigError
from tfmatrix.model.results import Untested
from tfmatrix.support.text import one_line
from tfmatrix.support.wording.reasons import Unused

_MOST_LINES_IN_ORDER = 10_000  # past that a diff is slow, and the file is no script
_PROSE = (".md", ".mdx", ".rst", ".adoc", ".html", ".tftest.hcl", ".tofutest.hcl", "_test.go")
_SETS_AN_INPUT = re.compile(
    r"TF_(VAR_|WORKSPACE|CLI_ARGS)|(?<![\w-])--?(var|var-file|backend-config)[= ]|workspace\W+(select|new)\b"
    r"|\bTG_(FEATURE|SOURCE)|\bterragrunt\b.* --(feature|source)"
    r"|\b(GOOGLE|GCLOUD|CLOUDSDK_CORE|CLOUDSDK_COMPUTE)_(CLOUD_)?(PROJECT|REGION|ZONE)\b"
    r"|^[\s-]*(workspace|var[_-]files?|backend[_-]config\w*)\s*:"
)
_NAMES_A_FILE = r"-(var-file|backend-config)[= ]+"
_MAY_SET_AN_INPUT = r"TF_(VAR_|WORKSPACE|CLI_ARGS)|-(var|var-file|backend-config)[= ]|workspace.(select|new)"
_VARIABLE = re.compile(r"""(?:TF_VAR_|(?<![\w-])-(?P<option>-?var)[= ]+["'\\]*)(?P<name>[\w-]+)""")
_DEFINITION = re.compile(r"""[\s"-]*(?:export\s+|ENV\s+)?(\w+)"?\s*[:?+]?[=:]""")
_BACKEND_SETTINGS = re.compile(r"\.tfbackend$|backend.*\.(tfvars|hcl|conf|config|cfg)(\.json)?$")
_PLACEHOLDER = re.compile(r"\$?\{+[^{}]*\}+|\$\([^()]*\)|\$\w+")


class Pipelines:
    def __init__(self, before: Checkout, after: Package) -> None:
        self._before, self._after = before, after

    def changes(self, paths: Iterable[str], environment: Collection[str]) -> Iterator[Untested]:
        """Of files that no configuration reads. `environment` has the names that Terragrunt reads."""
        for path in sorted(path for path in paths if not path.endswith(_PROSE)):
            old, new = _lines(self._before, path), _lines(self._after, path)
            changed, fed = _changed_lines(old, new), self._names_fed(path, [*old, *new])
            is_passed = _BACKEND_SETTINGS.search(path) or any(
                fnmatchcase(f"/{path}", glob) for glob in self._files_passed
            )
            if any(
                is_passed
                or _SETS_AN_INPUT.search(line)
                or _defined_by(line) in fed
                or any(word in environment for word in re.findall(r"\w+", line))
                for line in changed
            ):
                yield Untested(one_line(path), Unused.PIPELINE.value, is_gap=True)

    @cached_property
    def variables(self) -> dict[str, bool]:
        """Each that is passed, and whether by `-var`, which beats a variable file."""
        lines = (line for path, line in self._input_lines if not path.endswith(_PROSE))
        found = {(one["name"], bool(one["option"])) for line in lines for one in _VARIABLE.finditer(line)}
        return dict(sorted(found))

    def _names_fed(self, path: str, lines: Sequence[str]) -> set[str]:
        """The script's own variables that end up in an input. Capitals may come from another file."""
        names = {
            name
            for file, line in self._input_lines
            for name in _names_in(line)
            if file == path or (name.isupper() and not file.endswith(_PROSE))
        }
        while more := {n for line in lines if _defined_by(line) in names for n in _names_in(line)} - names:
            names |= more
        return names

    @cached_property
    def _files_passed(self) -> list[str]:
        """Globs for the files that are handed to Terraform."""
        text = _PLACEHOLDER.sub("*", "\n".join(line for _, line in self._input_lines))
        words = re.findall(_NAMES_A_FILE + r"""["']?([^\s"'=`]+)(?![^\s"'`])""", text)
        ends = (re.sub(r"^([.*]*/)+", "", posixpath.normpath(word)) for _, word in words)
        return [f"*/{end}" for end in ends if "/" in end or re.search(r"\w", end.partition(".")[0])]

    @cached_property
    def _input_lines(self) -> list[tuple[str, str]]:
        found = ""
        with suppress(ConfigError):  # git fails if there is none
            found = os.fsdecode(git.run(self._before.top, "grep", "-zIE", "-e", _MAY_SET_AN_INPUT))
        return re.findall(r"(?m)^([^\0]*)\0(.*)$\n?", found)


def _defined_by(line: str) -> str:
    return found[1] if (found := _DEFINITION.match(line)) else ""


def _names_in(line: str) -> list[str]:
    """Of `${{ matrix.stage }}`, that is `stage`."""
    names = (re.search(r"(?:\w+\.)*(\w+)", one) for one in _PLACEHOLDER.findall(line))
    return [name[1] for name in names if name]


def _changed_lines(old: list[str], new: list[str]) -> list[str]:
    """Also those that only stand elsewhere, as when two jobs swap their values."""
    if len(old) + len(new) > _MOST_LINES_IN_ORDER:
        return [*(Counter(old) - Counter(new)), *(Counter(new) - Counter(old))]
    steps = SequenceMatcher(None, old, new).get_opcodes()
    return [line for tag, a, b, c, d in steps if tag != "equal" for line in (*old[a:b], *new[c:d])]


def _lines(package: Package, path: str) -> list[str]:
    entry = package.entry(path)
    if not entry or entry.kind is not Kind.FILE or entry.size > limits.CONFIGURATION_FILE:
        return []
    lines = package.read(path, limits.CONFIGURATION_FILE).decode(errors="replace").splitlines()
    return [line for line in map(str.strip, lines) if line and not line.startswith(("#", "//"))]
