"""The blocks of a folder, and which of them a plan that passed held."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from tfmatrix.config.blocks import dynamic_blocks
from tfmatrix.config.modules import Module
from tfmatrix.config.packages import join
from tfmatrix.exploration.simulation.records import Branch, Simulation
from tfmatrix.exploration.space import Space, fingerprint
from tfmatrix.model.addresses import without_keys
from tfmatrix.model.releases import Release
from tfmatrix.model.results import FIRST_STAGES, CellResult, Coverage, MissedBlock, Stage, Verdict
from tfmatrix.prepare.assembly import Assembly
from tfmatrix.support.paths import is_git_clone
from tfmatrix.support.wording.reasons import Missed


@dataclass(frozen=True, slots=True)
class CountedBlock:
    goal: Branch
    file: str
    line: int
    name: str  # in its own module
    has_namesake: bool  # another block gives the same nested blocks, so a plan cannot tell them apart
    addresses: list[str] = field(default_factory=list)  # one for each call of its module

    @property
    def place(self) -> tuple[str, int, str]:
        return self.file, self.line, self.name

    @property
    def label(self) -> str:
        """The same on both sides of an upgrade, where lines move."""
        return f"{self.file} {self.name}"


def counted_blocks(root: Module) -> list[CountedBlock]:
    blocks: dict[Branch, CountedBlock] = {}
    for prefix, module in root.instances():
        for definition in module.of_kind("resource", "data") if not module.mount.source else ():
            found = [(*definition.parts[0], "")] if definition.kind == "resource" else []
            found += [
                (file, m, f".{path}") for file, block in definition.parts for path, m in dynamic_blocks(block)
            ]
            nested = (pair for _, block in definition.parts for pair in block.paths())
            writers = Counter(
                ".".join(("", *path)) for path, m in nested if not m.value and m.name != "content"
            )
            for file, member, path in found:
                goal, name = Branch(file.path, member.start), definition.address + path
                line = file.origin.line(file.document.line(member.start))
                block = CountedBlock(goal, file.origin.file, line, name, writers[path] > 1)
                blocks.setdefault(goal, block).addresses.append(prefix + name)
    return list(blocks.values())


def plan_passed(result: CellResult) -> bool:
    errors = (f for f in result.findings if f.stage in FIRST_STAGES and f.kind is not Verdict.ASSERTION)
    return Stage.PLAN in result.stages and not any(errors)


def reached_by(
    result: CellResult, blocks: Sequence[CountedBlock], simulate: Callable[[], Simulation]
) -> Iterable[CountedBlock]:
    planned = {*map(without_keys, result.resources), *result.dynamic_blocks}
    held = [block for block in blocks if not planned.isdisjoint(block.addresses)]
    if not any(block.has_namesake for block in held):
        return held
    simulation = simulate()
    sure = simulation.reached - simulation.unsure.keys()
    return [block for block in held if not block.has_namesake or block.goal in sure]


def left_out_of(result: CellResult, blocks: Sequence[CountedBlock]) -> list[CountedBlock]:
    parts = tuple(f"{part}." for part in result.left_out if not part.attribute)
    return [block for block in blocks if all(f"{address}.".startswith(parts) for address in block.addresses)]


class Tally:
    """One fixture's coverage. A template's blocks can differ between releases, and all of them count."""

    def __init__(self) -> None:
        self.needed_at_plan: set[str] = set()
        self._blocks: dict[Assembly, list[CountedBlock]] = {}
        self._reached: set[tuple[str, int, str]] = set()
        self._left_out: set[tuple[str, int, str]] = set()
        self._simulations: dict[tuple[Assembly, str], Simulation] = {}
        self._reasons: dict[str, str] = {}
        self._otherwise = str(Missed.NOT_EXPLORED)
        self._has_passed = False
        self._folder = ""

    def add(self, assembly: Assembly, result: CellResult, core: Release) -> None:
        if assembly not in self._blocks:
            self._blocks[assembly] = counted_blocks(assembly.root)
            top = assembly.root.mount.package.top  # without a repository, each module is its own top
            self._folder = join("" if is_git_clone(top) else top.name, assembly.root.folder)

        def simulate() -> Simulation:
            inputs = assembly.inputs.invented | result.inputs
            if (key := (assembly, fingerprint(inputs))) not in self._simulations:
                self._simulations[key] = Space(assembly, lambda *_: None, core).with_inputs(inputs).simulation
            return self._simulations[key]

        self._has_passed |= plan_passed(result)
        if plan_passed(result):
            self._left_out.update(block.place for block in left_out_of(result, self._blocks[assembly]))
        if pending := [block for block in self._blocks[assembly] if block.place not in self._reached]:
            self._reached.update(block.place for block in reached_by(result, pending, simulate))

    def explain(self, reasons: dict[str, str], otherwise: str) -> None:
        self._reasons |= reasons
        self._otherwise = str(otherwise)

    def coverage(self, counts: Callable[[str], bool] = lambda _: True) -> Coverage:
        """Of the blocks whose file `counts`."""
        blocks = {block.place: block for blocks in self._blocks.values() for block in blocks}
        otherwise = self._otherwise if self._has_passed else str(Missed.NO_PLAN)
        reasons = self._reasons | {blocks[place].label: str(Missed.LEFT_OUT) for place in self._left_out}
        blocks = {place: block for place, block in blocks.items() if counts(block.file)}
        missed = tuple(
            MissedBlock(block.file, block.line, reasons.get(block.label, otherwise), block.name)
            for place, block in sorted(blocks.items())
            if place not in self._reached
        )
        needed = tuple(sorted(self.needed_at_plan))
        return Coverage(len(blocks), len(blocks) - len(missed), missed, self._folder, needed)
