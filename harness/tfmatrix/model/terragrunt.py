"""What makes a folder a Terragrunt unit."""

import re
from collections.abc import Iterable

UNIT_FILE = "terragrunt.hcl"
UNREAD_FILES = ("terragrunt.hcl.json", "terragrunt.stack.hcl")
STAND_IN = "tfmatrix-outputs"  # in the copy of a dependency: an empty unit that only has its outputs
_INCLUDES = re.compile(rb'(?m)^\s*include\s*("[^"\n]*"\s*)?\{')
_NAMES_A_PARENT = re.compile(rb'find_in_parent_folders\(\s*(\)|"terragrunt\.hcl")|/terragrunt\.hcl"')


def is_only_included(text: bytes, below: Iterable[bytes]) -> bool:
    """Older repositories give their shared file a unit's name. An included file can include no other."""
    return not _INCLUDES.search(text) and any(map(_NAMES_A_PARENT.search, below))
