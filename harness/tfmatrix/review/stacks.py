"""Following a changed output into the folders that read its state."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from tfmatrix.changes.edits import WrittenEdit
from tfmatrix.model.addresses import without_keys
from tfmatrix.model.cells import Cell
from tfmatrix.prepare.builder import Builder
from tfmatrix.prepare.edits.stand_ins import reads_of
from tfmatrix.review.scope import Trial
from tfmatrix.support.wording.edits import Open


@dataclass(eq=False)
class ChangedOutputs:
    _behind: defaultdict[tuple[str, str], set[WrittenEdit]] = field(default_factory=lambda: defaultdict(set))
    _modules: set[str] = field(default_factory=set)  # no state that tfmatrix cannot place is theirs

    def __len__(self) -> int:
        return sum(map(len, self._behind.values()))

    def add(self, trial: Trial) -> None:
        folder = trial.comparison.after.assembly.root.folder
        self._modules |= {folder} if trial.is_module else set()
        for unit in {setting.unit for setting in trial.differences if setting.unit.startswith("output.")}:
            self._behind[folder, unit.removeprefix("output.")].update(
                edit for edit in trial.edits if not edit.units or unit in trial.comparison.reach(edit.units)
            )

    def read_by(self, cell: Cell, builder: Builder) -> Iterator[WrittenEdit]:
        """The edits behind the outputs that it reads, as edits of its own."""
        if not self._behind:
            return
        root = builder.source(cell.configuration, cell.core, cell.provider).root
        placed: defaultdict[str, set[str]] = defaultdict(set)
        for read, owner in builder.state_owners(cell.configuration, cell.core, cell.provider):
            placed[without_keys(read.address)].add(owner.relative_to(root.mount.package.top).as_posix())
        for prefix, module in root.instances():
            for block in (one for one in module.of_kind("data") if one.labels[0] == "terraform_remote_state"):
                address = prefix + block.address
                names = {steps[1] if steps[1:] else None for steps in reads_of(module, block)}
                for (folder, name), edits in self._behind.items():
                    is_read = folder in placed[address] and not names.isdisjoint([name, None])
                    may_be_read = (
                        not placed[address] and name in names and folder not in (root.folder, *self._modules)
                    )
                    for edit in edits if is_read or may_be_read else ():
                        stays_open = None if is_read else Open.UNKNOWN_READER
                        yield WrittenEdit(
                            edit.file, edit.line, edit.subject, frozenset([address]), stays_open=stays_open
                        )
