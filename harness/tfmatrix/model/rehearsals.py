"""What a cell rehearses besides a first plan and an upgrade, and on which objects."""

from dataclasses import dataclass, replace
from enum import StrEnum


class Ages(StrEnum):
    """Each but `both` is an `ObjectAge`."""

    OLD = "old"
    NEW = "new"
    BOTH = "both"


@dataclass(frozen=True, slots=True)
class Rehearsals:
    """Each field is a key of a fixture."""

    apply: bool = False  # apply with the cell's own versions, and plan again
    imports: bool = False  # apply, import each resource, and plan
    objects: Ages = Ages.BOTH
    destroy: bool = False
    tests: bool = False  # run the module's own test files

    @property
    def applies(self) -> bool:
        """Whether the cell's own configuration is applied from nothing, and planned again."""
        return self.apply or self.imports

    def overridden(self, apply: bool, imports: bool, objects: Ages | None) -> "Rehearsals":
        """By the command line, which only ever adds a rehearsal."""
        return replace(
            self, apply=self.apply or apply, imports=self.imports or imports, objects=objects or self.objects
        )
