"""How a folder's variables, outputs and version constraints differ between the two sides."""

from collections.abc import Iterator

from tfmatrix.changes.interface import Difference, differences
from tfmatrix.config.roles import is_deployment, is_example, is_reusable
from tfmatrix.model.declared import Declared
from tfmatrix.model.releases import CORES, TERRAFORM
from tfmatrix.model.review import InterfaceChange
from tfmatrix.model.secrets import Scrubber
from tfmatrix.model.workspace import Workspace
from tfmatrix.prepare.assembly import Assembly
from tfmatrix.support.wording.reasons import Changed


def interface_changes(fixture: str, before: Assembly, after: Assembly | None) -> list[InterfaceChange]:
    """Nobody calls an example or a deployment. A file that cannot be parsed would seem to declare nothing."""
    sides = [before, after] if after else [before]
    is_unreadable = any(file.document.error_line for side in sides for file in side.root.files)
    if is_unreadable or is_example(before.root):
        return []
    workspaces = [side.workspace({}) for side in sides]
    supplied = after.inputs.given if after and is_deployment(after.root) else ()
    found = [*differences(before.root, after.root if after else None, supplied)]
    found += _constraints(*workspaces) if after else ()
    scrub = Scrubber(secret for workspace in workspaces for secret in workspace.secrets)
    return [
        InterfaceChange(fixture, name, _masked(words, scrub), breaking and is_reusable(before.root))
        for name, words, breaking in found
    ]


def _masked(words: str, scrub: Scrubber) -> str:
    """Only what is quoted comes from the user's files."""
    return "`".join(scrub(part) if at % 2 else part for at, part in enumerate(words.split("`")))


def _constraints(before: Workspace, after: Workspace) -> Iterator[Difference]:
    """Those of the called modules count too, since `init` meets them all."""
    for name in (TERRAFORM, *after.providers):
        names = CORES if name == TERRAFORM else [name]
        old, new = (
            Declared(tuple(r for r in side.requirements if r.name in names and r.constraint.strip()))
            for side in (before, after)
        )
        if name != TERRAFORM and name not in before.providers:
            yield name, Changed.NEW_PROVIDER, False
        elif new.floor and not old.floor:
            yield name, Changed.FIRST_FLOOR.format(new.floor), True
        elif new.floor and old.floor and new.floor > old.floor:
            yield name, Changed.FLOOR.format(new.floor, old.text, new.text), True
        elif old.text != new.text:
            yield name, Changed.CONSTRAINT.format(old.text or "any", new.text or "any"), False
