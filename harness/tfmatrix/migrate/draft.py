"""All sites of a configuration, and its files with their present edits."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from tfmatrix.config import limits
from tfmatrix.config.checkout import lineage
from tfmatrix.config.graph import graph_of
from tfmatrix.config.modules import File, Module
from tfmatrix.config.overlay import Overlay
from tfmatrix.config.packages import join, parent
from tfmatrix.hcl.syntax import string
from tfmatrix.index.names import PROVIDER, Name
from tfmatrix.migrate.arguments import Knowledge, argument_sites, bodies_in, owner_of, pin, removed_types
from tfmatrix.migrate.constraints import floor_for, raised
from tfmatrix.migrate.patches import Changed
from tfmatrix.migrate.references import reference_sites
from tfmatrix.migrate.sites import Path, Site
from tfmatrix.migrate.writing import Piece, Rewriter
from tfmatrix.model.declared import Requirement
from tfmatrix.model.families import GOOGLE_BUILDS
from tfmatrix.model.versions import Version
from tfmatrix.prepare.assembly import Assembly

NOT_EDITED = "tfmatrix edits no template, generated file, git submodule or downloaded module."


def files_of(assembly: Assembly) -> set[str]:
    return {file.path for _, module in assembly.root.instances() for file in module.files}


class Draft:
    def __init__(self, assemblies: Sequence[Assembly], known: Knowledge) -> None:
        """The first is what runs. OpenTofu's may have further files."""
        self.root, self.known, self._assemblies = assemblies[0].root, known, assemblies
        package, self.graph = self.root.mount.package, graph_of(self.root)
        self.package = package.base if isinstance(package, Overlay) else package
        self.prefixes: dict[Module, list[str]] = {}
        for prefix, module in (pair for one in assemblies for pair in one.root.instances()):
            if not module.mount.source:
                self.prefixes.setdefault(module, []).append(prefix)
        self._bodies = [body for module in self.prefixes for body in bodies_in(module, known)]
        self.sites: list[Site] = []
        self._add(site for module in self.prefixes for site in reference_sites(module, known))
        self._add(site for module in self.prefixes for site in removed_types(module, known))
        self._add(site for body in self._bodies for site in argument_sites(body, known))

    def _add(self, sites: Iterable[Site | None]) -> bool:
        def key(site: Site) -> object:
            return self.path_of(site.file), site.offset, site.path, site.old

        # Folders may share a file through a link.
        seen, count = set(map(key, self.sites)), len(self.sites)
        for site in filter(None, sites):
            if key(site) not in seen:
                seen.add(key(site))
                self.sites.append(site)
                if not self.is_editable(site.file) and any(option.write for option in site.options):
                    site.options = [option for option in site.options[:1] if not option.write]
                    site.problem += f" {NOT_EDITED}"
        return len(self.sites) > count

    def add_pins(self, unit: str, path: Path, values: Sequence[object]) -> bool:
        definition = self.graph.blocks[unit][1] if unit in self.graph.blocks else None
        bodies = (body for body in self._bodies if body.definition is definition and body.path == path[:-1])
        own = (body for body in bodies if body.file is body.definition.parts[0][0] or body.above)
        return bool(path) and self._add(pin(body, path[-1], values, self.known) for body in own)

    def unread_by(self, assemblies: Iterable[Assembly]) -> list[File]:
        """The files with blocks of google's that none of them holds."""
        read = {path for one in assemblies for path in files_of(one)}
        return [*{body.file.path: body.file for body in self._bodies if body.file.path not in read}.values()]

    def sites_in(self, assembly: Assembly) -> list[Site]:
        read = files_of(assembly)
        return [self.as_in(site, assembly) for site in self.sites if site.file.path in read]

    def as_in(self, site: Site, assembly: Assembly) -> Site:
        """Each set of inputs has read the same files for itself."""
        own = (module for prefix, module in assembly.root.instances() if prefix in self.prefixes[site.module])
        return replace(site, module=next(own, site.module))

    def units(self, site: Site) -> set[str]:
        name = f"local.{site.path[0]}" if site.definition.kind == "locals" else site.definition.address
        return {prefix + name for prefix in self.prefixes[site.module]}

    def reach(self, site: Site) -> set[str]:
        """The units in which a wrong edit there could show."""
        if site.definition.kind == PROVIDER:
            return set(self.graph.blocks)
        is_own = site.definition.kind == "resource" and not site.read
        if is_own:
            return self.units(site)
        inputs = (
            f"{unit}.var.{site.path[0]}" for unit in self.units(site) if site.definition.kind == "module"
        )
        return self.graph.downstream([*self.units(site), *inputs])

    def path_of(self, file: File) -> str:
        """From the top of the repository, with links followed."""
        return self.located(file.origin.file)

    def located(self, shown: str) -> str:
        """Of a file as a finding names it."""
        path = join(self.root.folder, shown)
        return shown if "//" in shown else self.package.resolve(path) or path

    def content(self, path: str) -> bytes:
        return self.package.read(path, limits.CONFIGURATION_FILE)

    def is_editable(self, file: File) -> bool:
        path = self.path_of(file)
        folders = set(lineage(parent(path))) - {".", *lineage(self.root.folder)}
        is_foreign = "//" in path or any(
            f.endswith(".terraform") or self.package.entry(f"{f}/.git") for f in folders
        )
        return not (file.origin.lines or is_foreign) and len(self.content(path)) == len(file.document.source)

    @cached_property
    def requirements(self) -> dict[Requirement, File | None]:
        """On google, each with its file unless that is a downloaded module's."""
        found: dict[Requirement, File | None] = {}
        for assembly in self._assemblies:
            own = {f.path: f for _, m in assembly.root.instances() if not m.mount.source for f in m.files}
            found |= {r: own.get(r.file) for r in assembly.shared.requirements if r.name in GOOGLE_BUILDS}
        return found

    def constraints(self) -> Iterator[tuple[Requirement, File, str]]:
        """Those that tfmatrix raises, with their new text."""
        target = Version.parse(self.known.target)
        for requirement, file in self.requirements.items():
            if file and self.is_editable(file):
                sites = (s for s in self.sites if requirement.in_root or s.module.path == parent(file.path))
                names = (
                    Name(owner_of(s.definition), ".".join(p)) for s in sites if s.edit for p in s.edit.sets
                )
                new = raised(requirement.constraint, target, floor_for(names, target))
                if new != requirement.constraint and replace(requirement, constraint=new).allows(str(target)):
                    yield requirement, file, new

    def files(self, *, with_constraints: bool = False) -> Changed:
        """A rehearsal ignores constraints."""
        rewriters: dict[str, Rewriter] = {}

        def rewriter(file: File) -> Rewriter:
            path = self.path_of(file)
            return rewriters.get(path) or rewriters.setdefault(
                path, Rewriter(file.document, self.content(path))
            )

        supplied = set()
        for site in self.sites:  # references come first, since other edits move them
            if (edit := site.edit) and edit.write:
                edit.write(rewriter(site.file))
                if (
                    edit.needs
                    and f"data.google_project.{edit.needs}" not in site.module.definitions
                    and site.module not in supplied
                ):
                    supplied.add(site.module)
                    source = Piece("data", labels=("google_project", edit.needs))
                    rewriter(site.file).add_after(site.definition.parts[0][1], source)
        for requirement, file, new in self.constraints() if with_constraints else ():
            for value in (part for one in file.document.body.expressions() for part in one.walk()):
                if (
                    string(value) == requirement.constraint
                    and file.document.line(value.start) == requirement.line
                ):
                    rewriter(file).set_string(value, new)
        edited = {path: (self.content(path), one.result()) for path, one in rewriters.items()}
        return {path: pair for path, pair in edited.items() if pair[0] != pair[1]}
