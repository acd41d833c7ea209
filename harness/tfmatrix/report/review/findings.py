"""A finding with its cell, and the words for its place."""

import posixpath
from dataclasses import dataclass

from tfmatrix.hcl.literals import tfvars
from tfmatrix.model.addresses import without_keys
from tfmatrix.model.results import UNDECIDED, CellResult, Finding, Stage, Verdict
from tfmatrix.model.review import FolderRole
from tfmatrix.report.document import Strong, names
from tfmatrix.report.environments import folder_of
from tfmatrix.support.text import Code, Phrase

_LOST = (Verdict.REPLACE, Verdict.DESTROY)


@dataclass(frozen=True, slots=True)
class CellFinding:
    cell: CellResult
    finding: Finding
    role: FolderRole | None

    def path(self, file: str | None) -> str:
        """From the top of the repository, so that folders which share a module name the same file."""
        if not file or "//" in file or file.startswith("<"):
            return file or ""
        return posixpath.normpath(posixpath.join(self.cell.directory, file))

    def place(self, file: str | None, line: int | None) -> str:
        return f"{self.path(file)}:{line}" if file and line else self.path(file)

    @property
    def block(self) -> str:
        """Its resource's type and name."""
        return ".".join(without_keys(self.finding.address or "").split(".")[-2:])

    @property
    def is_deployed(self) -> bool:
        return self.role not in (FolderRole.MODULE, FolderRole.EXAMPLE)

    @property
    def resource(self) -> tuple[str, str]:
        """A module and its examples deploy nothing, so there all that one block makes counts once."""
        if self.is_deployed or not self.finding.file:
            return folder_of(self.cell.fixture), self.finding.address or ""
        return posixpath.dirname(self.path(self.finding.file)), self.block

    @property
    def is_planned(self) -> bool:
        """Whether the change itself plans it, and not the plan after an import."""
        return self.finding.stage is Stage.UPGRADE and self.finding.kind in (*_LOST, Verdict.UPDATE)

    @property
    def is_lost(self) -> bool:
        return self.is_planned and self.finding.kind in _LOST

    @property
    def is_new_error(self) -> bool:
        return not (self.is_planned or self.finding.in_base or self.finding.kind in UNDECIDED)

    @property
    def error(self) -> tuple[str, str]:
        """An error in a module that many folders call is one."""
        return self.place(self.finding.file, self.finding.line), self.finding.summary

    @property
    def fails(self) -> bool:
        return not self.finding.expected and self.finding.kind not in UNDECIDED

    @property
    def inputs(self) -> Phrase:
        values = tfvars(self.finding.inputs)
        return (", with ", *names(values)) if values else ()


def in_brackets(place: str) -> Phrase:
    return (" (", Code(place), ")") if place else ()


def marked(is_accepted: bool) -> Phrase:
    return (Strong("Accepted:"), " ") if is_accepted else ()
