"""What was deployed, today or at a git ref: its inputs, and the releases of its lock file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

from tfmatrix.matrix import folders, schema
from tfmatrix.matrix.fixtures import Fixture, Variant
from tfmatrix.matrix.validation import read_spec
from tfmatrix.model.cells import DEFAULT_VARIANT, Configuration
from tfmatrix.model.declared import Requirement
from tfmatrix.model.errors import UnavailableError
from tfmatrix.model.families import in_step
from tfmatrix.model.releases import Release, provider_name
from tfmatrix.model.versions import exact_version, version_key
from tfmatrix.model.workspace import Workspace
from tfmatrix.support.files import read_text

LOCK_FILE = ".terraform.lock.hcl"
_MAX_BYTES = 2**20
# Terraform writes this file itself, always in one layout, so it needs no HCL parser.
_ENTRY = re.compile(
    r'^[ \t]*provider[ \t]+"([^"\n]+)"\s*\{[^{}]*?^[ \t]*version\s*=\s*"([^"\n]+)"', re.MULTILINE
)


class Repository(Protocol):
    def read(self, file: Path, ref: str | None) -> str | None: ...

    def prepare(self, configuration: Configuration, core: Release, provider: Release | None) -> Workspace: ...


@dataclass(frozen=True, slots=True)
class Deployment:
    """The releases that `terraform init` would choose for one side."""

    requirements: tuple[Requirement, ...] = ()
    lock: tuple[tuple[str, str], ...] = ()

    @staticmethod
    def of(
        repository: Repository, configuration: Configuration, core: Release, provider: Release | None
    ) -> "Deployment":
        try:
            requirements = repository.prepare(configuration, core, provider).requirements
        except UnavailableError:
            requirements = ()
        return Deployment.locking(repository, configuration, requirements)

    @staticmethod
    def locking(
        repository: Repository, configuration: Configuration, requirements: tuple[Requirement, ...]
    ) -> "Deployment":
        text = repository.read(Path(configuration.path, LOCK_FILE), configuration.ref)
        return Deployment(requirements, tuple(parse_lock_file(text or "").items()))

    def allows(self, name: str, version: str) -> bool:
        return not exact_version(version) or all(
            r.allows(version) for r in self.requirements if r.name == name
        )

    def locked(self, name: str) -> str | None:
        """None also if the constraints have moved on without the lock file, as `init -upgrade` then runs."""
        lock = dict(self.lock)
        version = next((lock[build] for build in (name, *in_step(name)) if build in lock), None)
        return version if version and self.allows(name, version) else None

    def before(self, target: Release, releases: Sequence[str], today: "Deployment") -> str:
        """Without a lock file nothing shows that a release moved, unless the old constraints refuse it."""
        builds = in_step(target.name)
        if all(self.allows(build, target.version) for build in builds):
            return target.version
        allowed = [version for version in releases if all(self.allows(build, version) for build in builds)]
        older = [version for version in allowed if version_key(version) < version_key(target.version)]
        is_downgrade = all(today.allows(build, target.version) for build in builds)
        if not allowed and is_downgrade:
            # Stands for itself, like any selector that no source can resolve.
            return ", ".join(dict.fromkeys(r.constraint for r in self.requirements if r.name in builds))
        return (older or (allowed if is_downgrade else [target.version]))[-1]


def with_earlier_inputs(fixture: Fixture, repository: Repository) -> Fixture:
    return replace(
        fixture, variants=tuple(_with_earlier_inputs(each, repository) for each in fixture.variants)
    )


def _with_earlier_inputs(variant: Variant, repository: Repository) -> Variant:
    """If the ref has no fixture.yaml, today's inputs serve both sides."""
    upgrade, source, today = variant.upgrade, variant.source, variant.configuration
    if not upgrade or not upgrade.ref or not source or variant.skip:
        return variant
    files = (Path(source.folder, name) for name in folders.FIXTURE_FILES)
    found = next(((f, text) for f in files if (text := repository.read(f, upgrade.ref)) is not None), None)
    if not found:
        return variant
    spec, place = read_spec(
        found[0].with_name(f"{found[0].name} at {upgrade.ref}".replace("/", "-")),
        schema.FixtureSpec,
        found[1],
    )
    shared = source.fixture_vars if "vars" in source.matrix_keys else spec.vars or {}
    own, declared = source.variant_vars, None
    if "variants" not in source.matrix_keys and variant.name in (variants := spec.variants or {}):
        declared = variants[variant.name] or schema.VariantSpec()
        own = declared.vars or {}
    var_files, workspace = today.var_files, today.workspace
    # A variant that the ref lacks keeps today's files and workspace, as nothing says what it had.
    if declared or variant.name == DEFAULT_VARIANT:
        if "var_files" not in source.matrix_keys:
            listed = (*(spec.var_files or ()), *((declared and declared.var_files) or ()))
            var_files = (
                *(str(folders.beside(name, place)) for name in listed),
                *var_files[source.var_files :],
            )
        if "workspace" not in source.matrix_keys:
            workspace = (declared and declared.workspace) or spec.workspace or workspace
    path = str(folders.beside(spec.path, place)) if spec.path else source.folder
    earlier = replace(today, path=path, vars=shared | own, var_files=var_files, workspace=workspace)
    earlier = replace(earlier, later_vars=today.vars)
    return replace(variant, upgrade=replace(upgrade, earlier=earlier))


def locked_versions(folder: Path) -> dict[str, str]:
    """Empty if the folder has no lock file."""
    path = folder / LOCK_FILE
    return parse_lock_file(read_text(path, _MAX_BYTES) if path.is_file() else "")


def parse_lock_file(text: str) -> dict[str, str]:
    entries = _ENTRY.findall(text)
    return {provider_name(address): version for address, version in entries if exact_version(version)}
