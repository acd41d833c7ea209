"""A prepared configuration: the files that a worker runs, and the map back to the user's source.

Paths are POSIX and relative to the top of the tree. Lines count from 1, in the tree's files.
"""

import hashlib
from dataclasses import dataclass, field
from enum import StrEnum

from tfmatrix.model.declared import Requirement
from tfmatrix.model.results import Untested

Blobs = dict[str, bytes]  # SHA-256 -> content
BACKEND_FOLDER = ".tfmatrix/backend"  # in a root module: the names in its backend, to be judged apart
BACKEND_STOPPER = "tfmatrix_never_connects"  # an argument there that no backend has


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


@dataclass(frozen=True, slots=True)
class Tree:
    """Constraints are removed and modules are local, so one tree serves every version."""

    root: str  # the root module's directory; "." at the top
    files: dict[str, str]  # path -> SHA-256; what init and validate see
    disarmed: dict[str, str] = field(default_factory=dict)  # laid over `files` before any plan
    # In `-var-file` order, and apart from `files`, so that other inputs need no other init or validate.
    var_files: dict[str, str] = field(default_factory=dict)
    importing: dict[str, str] = field(default_factory=dict)  # laid over `disarmed`, they keep `import` blocks
    workspace: str = "default"  # Terraform's
    # By resource, without instance keys: the file, first line and last line of each of its `import` blocks.
    imports: dict[str, tuple[tuple[str, int, int], ...]] = field(default_factory=dict)
    test_file: str | None = None  # from `root`; a tree holds at most one

    @property
    def blobs(self) -> set[str]:
        return {
            *self.files.values(),
            *self.disarmed.values(),
            *self.var_files.values(),
            *self.importing.values(),
        }


@dataclass(frozen=True, slots=True)
class Origin:
    file: str  # as the user knows it: relative to the root module, or `<module source>//<path>`
    lines: tuple[int, ...] = ()  # for a rendered template: the template's line for each rendered line

    def line(self, line: int) -> int:
        return self.lines[min(line, len(self.lines)) - 1] if self.lines else line


@dataclass(frozen=True, slots=True)
class Block:
    """A top-level block. A module that is called twice has its blocks listed once per call."""

    # Without instance keys: `module.a.google_x.y`, `data.google_x.y`, `module.a`, `var.x`, `output.x`,
    # `provider.google`, or just the block type for others such as `locals` and `removed`.
    address: str
    kind: str  # the block type: resource, data, module, variable, ...
    file: str
    first_line: int
    last_line: int
    # First and last line of each argument and nested block, by dotted path without indexes.
    # `dynamic "x"` and its `content` count as `x`. A repeated block has one range for each time.
    members: dict[str, tuple[tuple[int, int], ...]] = field(default_factory=dict)
    provider: str | None = None  # the provider that a block configures or is served by
    dynamic: tuple[str, ...] = ()  # the members that are dynamic blocks
    prevents_destroy: bool = False


class Cause(StrEnum):
    """Each that is `NOT_REAL`, `EXPLORED` or `COMPUTED` has a `Doubt` of the same name."""

    DISARMED = "disarmed"  # a construct that would have run a command or reached out
    INVENTED = "invented"  # a value that tfmatrix made up for a variable
    DATA = "data"  # a data source that the fake API answers
    RECORDED = "recorded"  # one that a user's state answers. Its values are real, but have lost their types
    DEFAULT = "default"  # a setting that a real run takes from its surroundings: `terraform.workspace`
    LEFT_OUT = "left-out"  # an unknown value in the place of something that was left out
    PROVIDER = "provider"  # whatever one build of the google provider returns
    EXPLORED = "explored"  # a value that a search found for a variable
    COMPUTED = "computed"  # an attribute of a resource that the fake API may make up or leave empty
    MARKED = "marked"  # a value that Terraform may mark as sensitive
    SECRET = "secret"  # one that no plan marks: it is ephemeral, or only named like a secret


SECRETS = frozenset({Cause.MARKED, Cause.SECRET})
NEVER_QUOTED = SECRETS | {Cause.RECORDED}
NOT_REAL = frozenset(Cause) - {Cause.PROVIDER, Cause.EXPLORED, Cause.COMPUTED} - SECRETS


@dataclass(frozen=True, slots=True)
class Influence:
    """Everything that depends on one value that is not the user's own, through any chain of references."""

    cause: Cause
    subject: str  # `data.external.x`, `var.name`
    members: dict[str, tuple[str, ...]]  # block address -> its members that depend on it; "" for all
    # For a disarmed value:
    decides_count_of: tuple[str, ...] = ()  # resources, by their own or a caller's `count` or `for_each`
    # For that, and for a data source:
    inputs: str = ""  # a digest of what the real one would be asked; equal if the answer would be
    # For an invented value, that is a digest of the value.
    reads: str = ""  # for a disarmed value: a digest of the names read of it, each of which gets its own
    # For a recorded answer, the resources that make a real plan read it only during the apply:
    waits_for: tuple[str, ...] = ()  # if they change at all
    rests_on: tuple[str, ...] = ()  # if they are replaced


@dataclass(frozen=True, slots=True)
class Workspace:
    tree: Tree
    providers: tuple[str, ...]  # every provider that init would install, declared or implied
    requirements: tuple[Requirement, ...] = ()
    origins: dict[str, Origin] = field(default_factory=dict)  # for every configuration and variable file
    blocks: tuple[Block, ...] = ()
    influences: tuple[Influence, ...] = ()
    omitted: tuple[str, ...] = ()  # files and folders that exist in the source but were not copied
    blind_spots: tuple[str, ...] = ()  # sentences on why a plan that passes may have missed something
    # For each resource in `tree.imports`: the blocks that read it in the end.
    imported: dict[str, tuple[str, ...]] = field(default_factory=dict)
    secrets: tuple[str, ...] = ()  # credentials and sensitive variables' values, to keep out of results
    directory: str = "."  # the root module, relative to the top of its repository
    notes: tuple[str, ...] = ()  # for the user: what was disarmed, invented or redirected
    untested: tuple[Untested, ...] = ()  # files that the core does not read, and values that nothing takes
    assumptions: tuple[str, ...] = ()  # at a git ref: about variable files that it lacks
    out_of_scope: tuple[str, ...] = ()  # the providers that were to be left out, used or not
    is_all_out_of_scope: bool = False  # they held every resource
    unsafe: tuple[str, ...] = ()  # why the tree cannot be disarmed; if set, nothing may run after validate
