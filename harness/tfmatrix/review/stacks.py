"""Following a changed output into the folders that read its state."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from tfmatrix.changes.edits import WrittenEdit
from tfmatrix.changes.interface import backend_of
from tfmatrix.changes.reach import STATE_READERS
from tfmatrix.changes.symbols import OpenForms
from tfmatrix.changes.units import resting_on
from tfmatrix.hcl.evaluate import constant
from tfmatrix.hcl.values import Value
from tfmatrix.model.addresses import without_keys
from tfmatrix.model.cells import Cell
from tfmatrix.prepare.assembly import Assembly
from tfmatrix.prepare.builder import Builder
from tfmatrix.prepare.edits.stand_ins import reads_of
from tfmatrix.review.scope import Trial
from tfmatrix.support.wording.edits import Open


class _ByAddress(OpenForms):
    """A resource stays itself. Whether an edit replaces it, its own folder's rehearsal says."""

    def described(self, value: Value) -> Any:
        return value.term[:2] if value.term and value.term[0] == "resource" else super().described(value)


@dataclass(eq=False)
class ChangedOutputs:
    _behind: defaultdict[tuple[str, str], set[WrittenEdit]] = field(default_factory=lambda: defaultdict(set))
    _modules: set[str] = field(default_factory=set)  # no state that tfmatrix cannot place is theirs
    _named: set[str] = field(default_factory=set)  # their backend names a bucket and a prefix, or the like
    _rewritten: set[tuple[str, str]] = field(default_factory=set)  # and not only of an edited resource

    def __len__(self) -> int:
        return sum(map(len, self._behind.values()))

    def add(self, trial: Trial) -> None:
        folder = trial.comparison.after.assembly.home
        self._modules |= {folder} if trial.is_module else set()
        self._named |= {folder} if backend_of(trial.comparison.after.assembly.root)[1:] else set()
        for setting, sides in trial.differences.items():
            if (unit := setting.unit).startswith("output."):
                self._behind[output := (folder, unit.removeprefix("output."))].update(
                    edit
                    for edit in trial.edits
                    if not edit.units or unit in trial.comparison.reach(edit.units)
                )
                if _ByAddress("old")(sides.data[0]) != _ByAddress("new")(sides.data[1]):
                    self._rewritten.add(output)

    def read_by(self, cell: Cell, builder: Builder) -> Iterator[WrittenEdit]:
        """The edits behind the outputs that it reads, as edits of its own."""
        if not self._behind:
            return
        assembly = builder.source(cell.configuration, cell.core, cell.provider)
        if assembly.unit:
            start = cell.starting_side()
            yield from self._read_by_unit(
                builder.source(start.configuration, start.core, start.provider), assembly
            )
        root = assembly.root
        placed: defaultdict[str, set[str]] = defaultdict(set)
        for read, owner in builder.state_owners(cell.configuration, cell.core, cell.provider):
            placed[without_keys(read.address)].add(owner.relative_to(root.mount.package.top).as_posix())
        for prefix, module in root.instances():
            for block in (one for one in module.of_kind("data") if one.labels[0] in STATE_READERS):
                address = prefix + block.address
                names = {steps[1] if steps[1:] else None for steps in reads_of(module, block)}
                is_literal = constant(block.argument("config")) is not None
                for (folder, name), edits in self._behind.items():
                    is_read = folder in placed[address] and not names.isdisjoint([name, None])
                    may_be_read = (
                        not placed[address]
                        and (name in names or (None in names and not (is_literal and folder in self._named)))
                        and folder not in (assembly.home, *self._modules)
                    )
                    for edit in edits if is_read or may_be_read else ():
                        stays_open = None if is_read else Open.UNKNOWN_READER
                        yield WrittenEdit(
                            edit.file, edit.line, edit.subject, frozenset([address]), stays_open=stays_open
                        )

    def _read_by_unit(self, before: Assembly, after: Assembly) -> Iterator[WrittenEdit]:
        """Its inputs hold the applied outputs, in which a made-up value may hide a change."""
        assert after.unit
        readers = {v.address: after.unit.input(v.labels[0]) for v in after.root.of_kind("variable")}
        readers[""] = after.unit.setting(("generate",), ("terraform",), ("remote_state",))
        for (folder, name), edits in self._behind.items():
            old, new = (side.unit.dependencies.get(folder) if side.unit else None for side in (before, after))
            is_real = all(one and name in one.outputs and name not in one.guessed for one in (old, new))
            is_shown = is_real or (folder, name) not in self._rewritten
            for address, setting in readers.items():
                for edit in edits if setting.outputs & {(folder, name), (folder, None)} else ():
                    own = WrittenEdit(edit.file, edit.line, edit.subject, frozenset(filter(None, [address])))
                    yield own if is_shown else resting_on(own, [f"the output {name} of {folder}"])
