"""A test file: its runs, the module that each of them runs, and what it mocks."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from tfmatrix.config.filenames import is_for_tests
from tfmatrix.config.graph import address_in
from tfmatrix.config.loader import Loader
from tfmatrix.config.modules import Definition, File, Module
from tfmatrix.config.packages import join, parent
from tfmatrix.hcl.native import parse_expression
from tfmatrix.hcl.syntax import Expression, Mapping, Member, Reference, string

_OVERRIDES = ("override_resource", "override_data", "override_module")


@dataclass(frozen=True, slots=True, eq=False)
class Run:
    block: Member
    module: Module

    @property
    def name(self) -> str:
        return self.block.labels[0]

    @property
    def applies(self) -> bool:
        return name_in(self.block.argument("command")) != "plan"


@dataclass(eq=False, kw_only=True)
class Suite(Module):
    """Its `provider` blocks are edited like any module's. The files after the first hold mocks."""

    root: Module
    setups: dict[str, Module] = field(default_factory=dict)  # by the name of the run

    @property
    def file(self) -> File:
        return self.files[0]

    @property
    def runs(self) -> list[Run]:
        blocks = (block for block in self.file.document.body.named("run") if block.labels)
        return [Run(block, self.setups.get(block.labels[0], self.root)) for block in blocks]

    @property
    def tested(self) -> list[Module]:
        return list(dict.fromkeys(run.module for run in self.runs))

    @cached_property
    def required_providers(self) -> dict[str, str]:
        modules = (*self.setups.values(), self.root)
        return {name: source for module in modules for name, source in module.required_providers.items()}

    def providers(self) -> set[str]:
        return {name for block in self._provider_blocks() if (name := self.provider(block.labels[0]))}

    def variables(self, run: Run | None = None) -> dict[str, Expression]:
        """Those that a run sets, or those for all runs."""
        blocks = (run.block if run else self.file.document.body).named("variables")
        return {member.name: member.value for block in blocks for member in block.members if member.value}

    def providers_in(self, run: Run, provider: str | None) -> Iterator[Member]:
        """The `provider` and `mock_provider` blocks that serve it in this run."""
        passed = run.block.argument("providers")
        chosen = {name_in(value) for _, value in passed.entries()} if isinstance(passed, Mapping) else None
        for block in self._provider_blocks():
            name = ".".join(filter(None, [block.labels[0], string(block.argument("alias"))]))
            is_passed = name == block.labels[0] if chosen is None else name in chosen
            if is_passed and self.provider(block.labels[0]) == provider:
                yield block

    def mocks(self, run: Run, provider: str | None) -> bool:
        return {block.name for block in self.providers_in(run, provider)} == {"mock_provider"}

    def overrides(self, run: Run) -> dict[str, Member]:
        """By address without instance keys. The run's own win."""
        blocks = [*self.file.document.body.named(*_OVERRIDES), *run.block.named(*_OVERRIDES)]
        return {address: block for block in blocks if (address := target_of(block))}

    def answers(self, run: Run, address: str, provider: str | None) -> bool:
        """Whether the test itself says what a resource or data source gives."""
        overridden = any(f"{address}.".startswith(f"{target}.") for target in self.overrides(run))
        return overridden or self.mocks(run, provider)

    def _provider_blocks(self) -> list[Member]:
        return [block for block in self.file.document.body.named("provider", "mock_provider") if block.labels]


def name_in(written: Expression | None) -> str:
    """Of a keyword or a provider's configuration. In JSON it is a string."""
    return ".".join(map(str, written.path)) if isinstance(written, Reference) else string(written) or ""


def unquoted(written: Expression) -> Expression:
    return (parse_expression(text) or written) if (text := string(written)) else written


def target_of(override: Member) -> str | None:
    written = override.argument("target")
    if not written or not isinstance(target := unquoted(written), Reference):
        return None
    if "data" not in target.path:
        return address_in(target)
    at = target.path.index("data")
    calls = address_in(Reference(0, 0, (), target.path[:at]))
    return ".".join(map(str, filter(None, [calls, *target.path[at : at + 3]])))


def read_suite(root: Module, name: str, loader: Loader) -> Suite:
    """Only the file itself, whose path starts at the root module."""
    path = join(root.folder, name)
    files = loader.reader.files(root.mount, parent(path), [posixpath.basename(path)])
    return Suite(root.mount, root.folder, files, root=root)


def load_suite(root: Module, name: str, loader: Loader, values: dict[str, Any]) -> Suite:
    """With its mocks and its setup modules."""
    suite, package = read_suite(root, name, loader), root.mount.package
    sources = (string(block.argument("source")) for block in suite.file.document.body.named("mock_provider"))
    for source in dict.fromkeys(join(root.folder, source) for source in sources if source):
        held = package.entries(package.resolve(source) or source) if package.resolve(source) else {}
        folder, names = (source, [*held]) if held else (parent(source), [posixpath.basename(source)])
        mocks = [one for one in names if is_for_tests(one) and ".tfmock." in one]
        existing = [one for one in mocks if package.entry(package.resolve(join(folder, one)) or "..")]
        suite.files += loader.reader.files(root.mount, folder, existing)
    loader.note_unparsed(suite)
    for run in suite.runs:
        for block in run.block.named("module"):
            call = Definition(f"run.{run.name}", [(suite.file, block)])
            suite.setups[run.name] = loader.another_root(suite, call, values) or root
    return suite
