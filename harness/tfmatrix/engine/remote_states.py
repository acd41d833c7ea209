"""Giving each `terraform_remote_state` the outputs of the folder that owns that state, by applying it."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from tfmatrix.engine.host import AppliedState
from tfmatrix.engine.planning import Planner
from tfmatrix.model.cells import Baseline, Cell, Configuration
from tfmatrix.model.errors import ConfigError, UnavailableError
from tfmatrix.model.outputs import Borrowed
from tfmatrix.model.workspace import NOT_REAL
from tfmatrix.prepare.builder import Builder
from tfmatrix.prepare.remote_states import StateRead, owner_configuration
from tfmatrix.scenario.jobs import Job
from tfmatrix.terraform.state_values import outputs_in, read_values

_LONGEST_CHAIN = 8  # of folders that read each other's state


@dataclass(eq=False)
class RemoteStates:
    builder: Builder
    planner: Planner
    apply: Callable[[Cell, Job], list[AppliedState]]  # each side in turn, on the state of the one before

    _outputs: dict[str, list[Borrowed]] = field(default_factory=dict)  # of what could be applied

    def resolved(self, cell: Cell, readers: Sequence[str] = ()) -> Cell:
        """A folder that cannot be applied leaves its reader with made-up values."""
        if cell.skip is not None or cell.error or len(readers) > _LONGEST_CHAIN or not cell.core.exact:
            return cell
        start, readers = cell.baseline, (*readers, os.path.realpath(cell.configuration.path))
        sides = [(start.configuration, start.core)] if start else []
        sides.append((cell.configuration, cell.core))
        try:
            reads = [list(self.builder.state_owners(*side, cell.provider)) for side in sides]
        except (ConfigError, UnavailableError):
            return cell  # its own result will say why
        borrowed: list[list[Borrowed]] = [[] for _ in sides]
        needed = (
            folder
            for (configuration, _), side in zip(sides, reads, strict=True)
            for read, folder in side
            if str(folder) not in readers and not (cell.is_on_a_state and _is_recorded(read, configuration))
        )
        for folder in dict.fromkeys(needed):
            reading = [at for at, side in enumerate(reads) if any(owner == folder for _, owner in side)]
            outputs = _outputs_read([read for side in reads for read, owner in side if owner == folder])
            only = tuple(f"output.{name}" for name in outputs) or None
            firsts = {at: next(read for read, owner in reads[at] if owner == folder) for at in reading}
            owners = [
                replace(owner_configuration(folder, sides[at][0], firsts[at]), only=only) for at in reading
            ]
            for at, found in zip(reading, self.applied(cell, owners, readers), strict=False):
                shown = Path(os.path.relpath(folder, Path(sides[at][0].path).resolve())).as_posix()
                for read in (read for read, owner in reads[at] if owner == folder):
                    doubtful = (
                        found.doubtful
                        if read.workspace and read.workspace == firsts[at].workspace
                        else tuple(found.outputs)
                    )
                    borrowed[at].append(replace(found, address=read.address, folder=shown, doubtful=doubtful))
        return cell.borrowing(tuple(borrowed[0]), tuple(borrowed[-1])) if any(borrowed) else cell

    def applied(self, reader: Cell, owners: list[Configuration], readers: Sequence[str]) -> list[Borrowed]:
        """For both sides of an upgrade or for neither. The later one starts from the earlier one's state,
        so that only what its own change moves is different."""
        if (key := repr(owners)) not in self._outputs:
            try:
                cell = self.resolved(self._cell(reader, owners), readers)
                job = self.planner.plan(cell)
                states = self.apply(cell, job) if isinstance(job, Job) else []
                if not (isinstance(job, Job) and len(states) == len(job.sides)):
                    return []
                pairs = zip(owners, (states[0], states[-1]), strict=False)
                self._outputs[key] = [self._borrowed(owner, one, cell, job) for owner, one in pairs]
            except (ConfigError, UnavailableError):
                return []
        return self._outputs[key]

    def _cell(self, reader: Cell, owners: list[Configuration]) -> Cell:
        """On the releases that its reader starts from, where it allows them, to save downloads."""
        start = reader.baseline
        core, pins = (start.core, start.pins) if start else (reader.core, reader.pins)

        def allowed(owner: Configuration) -> dict[str, str]:
            declared = self.builder.prepare(owner, core, reader.provider).requirements
            return {n: v for n, v in pins.items() if all(r.allows(v) for r in declared if r.name == n)}

        first, last = owners[0], owners[-1]
        baseline = Baseline(first, core, allowed(first)) if first != last else None
        name = Path(last.path).name
        return Cell(name, "outputs", core, None, last, baseline, held=allowed(last), timeout=reader.timeout)

    def _borrowed(self, owner: Configuration, applied: AppliedState, cell: Cell, job: Job) -> Borrowed:
        assembly = self.builder.assembly(owner, cell.core, None)
        scope, outputs = assembly.scope(), outputs_in(applied.state)
        written = {one.labels[0]: one.argument("value") for one in assembly.root.of_kind("output")}
        secrets = (
            *read_values(applied.state).secrets,
            *(s for side in job.sides for s in side.workspace.secrets),
        )
        influences = self.builder.prepare(owner, cell.core, None).influences
        made_up = {unit for one in influences if one.cause in NOT_REAL for unit in one.members}
        return Borrowed(
            "",
            "",
            outputs,
            is_partial=not applied.succeeded or bool(job.substituted),
            doubtful=tuple(name for name, value in written.items() if scope.constant(value) is None),
            secrets=tuple(sorted(set(secrets))),
            guessed=tuple(name for name in written if f"output.{name}" in made_up),
        )


def _is_recorded(read: StateRead, reader: Configuration) -> bool:
    recording = reader.recorded.by_address.get(read.address) if reader.recorded else None
    return bool(recording and recording.attributes and not recording.is_partial)


def _outputs_read(reads: Sequence[StateRead]) -> tuple[str, ...]:
    """Empty if any may be. A folder of hundreds of resources often gives its reader a single name."""
    if any(read.outputs is None for read in reads):
        return ()
    return tuple(sorted({name for read in reads for name in read.outputs or ()}))
