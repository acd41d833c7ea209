"""A scenario as it is sent to a worker. A task names its files by content, never by a host path."""

from dataclasses import dataclass, field

from pydantic import Base64Bytes

from tfmatrix.model.api import ApiSeed
from tfmatrix.model.radar import Survey, SurveyRequest
from tfmatrix.model.releases import Binary
from tfmatrix.model.workspace import Tree
from tfmatrix.scenario.starts import Start
from tfmatrix.scenario.steps import Step
from tfmatrix.scenario.transcript import Outcome, Snapshot, Transcript

RENDER_SECONDS = 120


@dataclass(frozen=True, slots=True)
class Task:
    steps: tuple[Step, ...]
    tree: Tree
    core: Binary
    providers: dict[str, Binary]  # by the name that the configuration asks for
    timeout: int
    api: ApiSeed = field(default_factory=ApiSeed)
    snapshot: Snapshot | None = None  # for `restore`
    relay: bool = True
    may_apply: bool = False  # only in a sandbox
    known: dict[Step, Outcome] = field(default_factory=dict)  # of first steps, from a task that had the same
    lists_nested_blocks: bool = False

    @property
    def start(self) -> Start:
        return self.snapshot.start if self.snapshot else Start.FRESH

    @property
    def blobs(self) -> set[str]:
        return self.tree.blobs | (self.snapshot.blobs if self.snapshot else set())


@dataclass(frozen=True, slots=True)
class TaskRequest:
    task: Task
    blobs: dict[str, Base64Bytes]  # by SHA-256


@dataclass(frozen=True, slots=True)
class SchemaRequest:
    provider: Binary


@dataclass(frozen=True, slots=True)
class UnitCopy:
    """All that Terragrunt sees of a repository."""

    repository: str  # the name of its folder
    folder: str
    files: dict[str, Base64Bytes]
    others: tuple[str, ...]  # the units that it may depend on
    outputs: dict[str, str]  # by unit, as `terraform output -json` prints them


@dataclass(frozen=True, slots=True)
class RenderRequest:
    program: Binary
    unit: UnitCopy


@dataclass(frozen=True, slots=True)
class Rendering:
    settings: str = ""  # JSON; empty if Terragrunt failed
    log: str = ""
    top: str = ""  # where the repository was
    asked: tuple[str, ...] = ()  # the units whose outputs it read


Request = TaskRequest | SchemaRequest | SurveyRequest | RenderRequest


@dataclass(frozen=True, slots=True)
class WorkerInput:
    request: Request


@dataclass(frozen=True, slots=True)
class TaskReply:
    transcript: Transcript = field(default_factory=Transcript)
    blobs: dict[str, Base64Bytes] = field(default_factory=dict)
    schemas: dict[str, Base64Bytes] = field(default_factory=dict)  # newly read, by the provider's SHA-256
    disk_full: bool = False
    surveys: tuple[Survey, ...] = ()
    rendering: Rendering = field(default_factory=Rendering)
