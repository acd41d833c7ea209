"""Whether a folder is meant to be applied, or to be called by other modules."""

from tfmatrix.config.filenames import is_sample_variables
from tfmatrix.config.modules import Module
from tfmatrix.config.overlay import Overlay
from tfmatrix.model.review import FolderRole

_VARIABLE_FILES = (".tfvars", ".tfvars.json", ".tfvars.j2", ".tfvars.json.j2")


def role_of(root: Module) -> FolderRole:
    return (
        FolderRole.MODULE
        if is_reusable(root)
        else FolderRole.EXAMPLE
        if is_example(root)
        else FolderRole.DEPLOYMENT
    )


def is_deployment(root: Module) -> bool:
    """It has a state or inputs of its own."""
    names = root.mount.package.entries(root.folder)
    own = (name for name in names if not is_sample_variables(name))
    return _has_backend(root) or any(name.endswith(_VARIABLE_FILES) for name in own)


def is_reusable(root: Module) -> bool:
    names = _place(root)
    if names[-2:-1] == ["modules"]:
        return not _has_backend(root)
    settings = (
        m for provider in root.of_kind("provider") for _, block in provider.parts for m in block.members
    )
    configures_providers = any(member.name not in ("alias", "version") for member in settings)
    return not (is_deployment(root) or configures_providers or is_example(root))


def is_example(root: Module) -> bool:
    return not {"example", "examples"}.isdisjoint(_place(root))


def _place(root: Module) -> list[str]:
    """The folders that lead to it. Where a repository was cloned to says nothing about its modules."""
    package = root.mount.package
    top, folder = package.top, package.home if isinstance(package, Overlay) else root.folder
    above = [] if (top / ".git").exists() else [top.parent.name, top.name]
    return [*above, *(name for name in folder.split("/") if name != ".")]


def _has_backend(root: Module) -> bool:
    """A Terragrunt unit has a state, wherever that is written."""
    return isinstance(root.mount.package, Overlay) or any(
        root.inside("terraform", "backend", "cloud", "state_store")
    )
