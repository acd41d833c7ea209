"""What `migrate` did, and what it left. Files are named from the top of the repository."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class MigrationEdit:
    file: str
    line: int  # in the file as the command leaves it
    subject: str  # a block's address, or a provider
    summary: str
    why: str
    is_proved: bool
    proof: str  # what it was proved on, or why it could not be
    source: str = ""  # of its rule; empty if it was derived


@dataclass(frozen=True, slots=True)
class Remark:
    file: str | None
    line: int | None
    subject: str
    text: str


@dataclass(frozen=True, slots=True)
class Migration:
    start: str  # google's releases
    target: str
    edits: tuple[MigrationEdit, ...] = ()
    left: tuple[Remark, ...] = ()  # for a person
    gaps: tuple[Remark, ...] = ()  # what no rehearsal could compare
    notes: tuple[Remark, ...] = ()  # differences that need no edit
    can_go_back: bool | None = None  # whether the old release reads the new state; None if that is not known
    unreadable: tuple[str, ...] = ()  # if not, the resource types that stop it
    lock_command: str = ""
    is_written: bool = False

    @property
    def is_proved(self) -> bool:
        return not self.gaps and all(edit.is_proved for edit in self.edits)
