"""Changed files that no configuration reads, and that may feed one through whatever runs Terraform."""

import os
import posixpath
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from fnmatch import fnmatchcase

from tfmatrix.config import git, limits
from tfmatrix.config.checkout import Checkout
from tfmatrix.config.packages import Kind, Package
from tfmatrix.model.errors import ConfigError
from tfmatrix.model.results import Untested
from tfmatrix.support.text import one_line
from tfmatrix.support.wording.reasons import Unused

_PROSE = (".md", ".mdx", ".rst", ".adoc", ".html", ".tftest.hcl", ".tofutest.hcl", "_test.go")
_SETS_AN_INPUT = re.compile(
    rb"TF_(VAR_|WORKSPACE|CLI_ARGS)|(?<![\w-])--?(var|var-file|backend-config)[= ]|workspace\W+(select|new)\b"
    rb"|\bTG_(FEATURE|SOURCE)|\bterragrunt\b.* --(feature|source)"
    rb"|\b(GOOGLE|GCLOUD|CLOUDSDK_CORE|CLOUDSDK_COMPUTE)_(CLOUD_)?(PROJECT|REGION|ZONE)\b"
    rb"|^[\s-]*(workspace|var[_-]files?|backend[_-]config\w*)\s*:"
)
_NAMES_A_FILE = r"-(var-file|backend-config)[= ]+"
_BACKEND_SETTINGS = re.compile(r"\.tfbackend$|backend.*\.(tfvars|hcl|conf|config|cfg)(\.json)?$")
_PLACEHOLDER = re.compile(r"\$?\{+[^{}]*\}+|\$\([^()]*\)|\$\w+")


def pipeline_changes(
    before: Checkout, after: Package, paths: Iterable[str], environment: Collection[str]
) -> Iterator[Untested]:
    """`environment` are the variables that Terragrunt units read."""
    names = {name.encode() for name in environment}
    paths = sorted(path for path in paths if not path.endswith(_PROSE))
    passed = _files_passed(before) if paths else []
    for path in paths:
        lines = _lines(before, path) ^ _lines(after, path)
        changed = [line for line in lines if line and not line.startswith((b"#", b"//"))]
        is_passed = _BACKEND_SETTINGS.search(path) or any(fnmatchcase(f"/{path}", glob) for glob in passed)
        is_passed = is_passed or any(names.intersection(re.findall(rb"\w+", line)) for line in changed)
        if changed and (is_passed or any(map(_SETS_AN_INPUT.search, changed))):
            yield Untested(one_line(path), Unused.PIPELINE.value, is_gap=True)


def _files_passed(repository: Checkout) -> list[str]:
    """Globs for the files that some script or workflow hands to Terraform."""
    found = ""
    with suppress(ConfigError):  # git fails if there is none
        found = os.fsdecode(git.run(repository.top, "grep", "-hIE", "-e", _NAMES_A_FILE))
    words = re.findall(_NAMES_A_FILE + r"""["']?([^\s"'=`]+)(?![^\s"'`])""", _PLACEHOLDER.sub("*", found))
    ends = (re.sub(r"^([.*]*/)+", "", posixpath.normpath(word)) for _, word in words)
    return [f"*/{end}" for end in ends if "/" in end or re.search(r"\w", end.partition(".")[0])]


def _lines(package: Package, path: str) -> set[bytes]:
    entry = package.entry(path)
    if not entry or entry.kind is not Kind.FILE or entry.size > limits.CONFIGURATION_FILE:
        return set()
    return {line.strip() for line in package.read(path, limits.CONFIGURATION_FILE).splitlines()}
