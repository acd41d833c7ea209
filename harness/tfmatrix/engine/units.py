"""What reading a Terragrunt unit takes: the program, and the outputs of the units that it depends on."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from tfmatrix.engine.host import Host
from tfmatrix.engine.remote_states import RemoteStates
from tfmatrix.model.cells import Cell, Configuration
from tfmatrix.model.errors import ConfigError, UnavailableError
from tfmatrix.model.outputs import Borrowed
from tfmatrix.model.releases import TERRAGRUNT, Catalog, Release
from tfmatrix.prepare.terragrunt.rendering import UnreadUnitError
from tfmatrix.scenario.tasks import Rendering, UnitCopy


@dataclass(eq=False)
class Units:
    host: Callable[[], Host]
    catalog: Catalog
    states: RemoteStates
    base: str | None  # the git ref that the command starts from
    releases: Callable[[str], tuple[Release, dict[str, str]]]  # by core: it and the providers to apply with
    _outputs: dict[tuple[Path, str | None], Borrowed] = field(default_factory=dict)

    def versions(self) -> Sequence[str]:
        return self.catalog.listing(TERRAGRUNT).versions

    def render(self, version: str, unit: UnitCopy) -> Rendering:
        try:
            return self.host().render(Release(TERRAGRUNT, version), unit)
        except UnavailableError as error:
            raise UnreadUnitError(error.name, error.reason) from None

    def outputs(self, folder: Path, ref: str | None, core: str, readers: Sequence[str]) -> Borrowed | None:
        """Applied once for all its readers. Today's side takes over the base's state and random values."""
        if (folder, ref) not in self._outputs and self.base and ref in (self.base, None):
            self._apply(folder, (self.base, None), core, readers)
        if (folder, ref) not in self._outputs:
            self._apply(folder, (ref,), core, readers)
            alone = self._outputs.get((folder, ref))
            if alone and ref and (today := self.outputs(folder, None, core, readers)):
                # Two applies from nothing draw different random values, which is no change.
                drawn = [n for n in alone.doubtful if alone.outputs.get(n) != today.outputs.get(n)]
                self._outputs[folder, ref] = replace(alone, guessed=tuple(sorted({*alone.guessed, *drawn})))
        return self._outputs.get((folder, ref))

    def _apply(self, folder: Path, refs: Sequence[str | None], core: str, readers: Sequence[str]) -> None:
        with suppress(ConfigError, UnavailableError):
            applied = self._applied(folder, refs, core, readers)
            self._outputs |= {(folder, one): found for one, found in zip(refs, applied, strict=False)}

    def _applied(
        self, folder: Path, refs: Sequence[str | None], core: str, readers: Sequence[str]
    ) -> list[Borrowed]:
        release, pins = self.releases(core)
        sides = [Configuration(str(folder), ref, invent_vars=True, redirect_to_self=True) for ref in refs]
        roots = (self.states.builder.assembly(side, release, None).root for side in sides)
        only = tuple(sorted({output.address for root in roots for output in root.of_kind("output")}))
        if not only:
            return [Borrowed("", "", {})] * len(sides)
        reader = Cell("", "", release, None, sides[-1], held=pins)
        return self.states.applied(reader, [replace(side, only=only) for side in sides], readers)
