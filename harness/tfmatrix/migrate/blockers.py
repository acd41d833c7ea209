"""Remote modules whose constraints forbid the target, and the lowest version of each that does not."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from tfmatrix.config import addresses
from tfmatrix.config.modules import Definition
from tfmatrix.downloads.modules.registry import newest_allowed, parse_constraint
from tfmatrix.hcl.evaluate import constant
from tfmatrix.migrate.draft import Draft
from tfmatrix.migrate.writing import Rewriter
from tfmatrix.model.cells import Cell
from tfmatrix.model.declared import Requirement
from tfmatrix.model.errors import ConfigError, UnavailableError
from tfmatrix.model.families import GOOGLE_BUILDS
from tfmatrix.model.migration import Remark
from tfmatrix.model.versions import Constraint, Version
from tfmatrix.prepare.assembly import Assembly
from tfmatrix.prepare.builder import Builder

_RELEASE = re.compile(r"(.*?v?)(\d+\.\d+\.\d+)")  # a version, or a tag


@dataclass(frozen=True)
class Blockers:
    draft: Draft
    cell: Cell
    builder: Builder
    versions_of: Callable[[str], Sequence[str]]  # a source's versions or tags

    def remarks(self) -> Iterator[Remark]:
        """One for each of the user's own calls, at its line before any edit."""
        assembly = self.builder.source(self.cell.configuration, self.cell.core, self.cell.provider)
        for module, [prefix, *_] in self.draft.prefixes.items():
            for call in module.of_kind("module"):
                called, address = module.calls.get(call.labels[0]), prefix + call.address
                if called and called.mount.source and (found := self._forbidding(assembly, address)):
                    holder, requirement = found[0]
                    origin, (file, block) = assembly.shared.origins[requirement.file], call.parts[0]
                    through = "" if holder == address else f", through `{holder}`"
                    text = (
                        f"`{called.mount.source}` forbids google {self.draft.known.target}{through}: "
                        f'`"{requirement.constraint}"` at `{origin.file}:{requirement.line}`. '
                        f"{self._advice(call, address)}"
                    )
                    yield Remark(self.draft.path_of(file), file.document.line(block.start), address, text)

    def _forbidding(self, assembly: Assembly, address: str) -> list[tuple[str, Requirement]]:
        """Each with the call that has it."""
        below = ((at, module) for at, module in assembly.root.instances() if at.startswith(f"{address}."))
        holders = {file.path: at.removesuffix(".") for at, module in below for file in module.files}
        return [
            (holders[one.file], one)
            for one in assembly.shared.requirements
            if one.file in holders and one.name in GOOGLE_BUILDS and not one.allows(self.draft.known.target)
        ]

    def _advice(self, call: Definition, address: str) -> str:
        target = Version.parse(self.draft.known.target)

        def is_new_enough(version: str) -> bool:
            found = self._forbidding(self._with_version(call, version), address)
            clauses = (clause for _, one in found for clause in Constraint.parse(one.constraint).clauses)
            return all(clause.allows(target) or clause.version > target for clause in clauses)

        with suppress(UnavailableError, ConfigError):
            later = self._later_versions(call)
            for version in later[bisect_left(later, True, key=is_new_enough) :][:1]:
                if not self._forbidding(self._with_version(call, version), address):
                    return f"Its lowest version that allows it is {version}. Review that upgrade by itself."
            if later:
                return f"No later version allows it, up to {later[-1]}."
        return "No later version of it could be read. Ask for one that allows it."

    def _later_versions(self, call: Definition) -> list[str]:
        """Ascending. Of tags, those that begin as the present one does."""
        source, wanted = constant(call.argument("source")), constant(call.argument("version"))
        if not isinstance(source, str):
            return []
        versions = self.versions_of(source)
        present = addresses.git_ref(source) or (wanted and newest_allowed(versions, parse_constraint(wanted)))
        if not (now := _RELEASE.fullmatch(present or "")):
            return []
        alike = {Version.parse(m[2]): m[0] for m in map(_RELEASE.fullmatch, versions) if m and m[1] == now[1]}
        return [alike[version] for version in sorted(alike) if version > Version.parse(now[2])]

    def _with_version(self, call: Definition, version: str) -> Assembly:
        found = call.located("version") or call.located("source")
        assert found
        (file, value), path = found, self.draft.path_of(found[0])
        text = re.sub(r"(?<=[?&]ref=)[^&]*", lambda _: version, constant(value))
        rewriter = Rewriter(file.document, self.draft.content(path))
        rewriter.set_string(value, version.removeprefix("v") if call.argument("version") else text)
        changed = replace(self.cell.configuration, edited={path: rewriter.result()})
        self.builder.prepare(changed, self.cell.core, self.cell.provider)  # raises if a module cannot be had
        return self.builder.source(changed, self.cell.core, self.cell.provider)
