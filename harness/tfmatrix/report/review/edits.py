"""The account of a review's edits."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tfmatrix.model.explored import environment_name, variant_beside
from tfmatrix.model.results import CellResult
from tfmatrix.model.review import Edit, EditStatus
from tfmatrix.report.document import Item, enumerated, names, quoted
from tfmatrix.report.environments import environments, folder_name
from tfmatrix.report.groups import grouped
from tfmatrix.support.text import Code, Phrase, count
from tfmatrix.support.wording.edits import HEADINGS

_PLACES_NAMED = 6
_LINES_NAMED = 20
_HOW_TO_ANSWER = (
    "The lines below give what is missing. Put real values in place of the capitals, "
    "and merge the keys with any that the file has."
)


def edit_count(edits: Sequence[Edit]) -> int:
    return len({edit.identity for edit in edits})


class EditEntries:
    def __init__(self, edits: Sequence[Edit], cells: Sequence[CellResult]) -> None:
        self._edits = grouped(edits, lambda edit: edit.status)
        self._cells = {environment_name(c.fixture, variant_beside(c.variant)): c for c in reversed(cells)}

    def unanswered(self) -> Iterator[Item]:
        """An entry for each reason, and then the lines for each fixture.yaml."""
        edits = self._edits.get(EditStatus.UNANSWERED, [])
        for heading, own in grouped(edits, lambda edit: HEADINGS.get(edit.reason, "No answer")).items():
            yield Item((*quoted(heading), f" ({count(edit_count(own), 'edit')})"), self._lines(own))
        answers = grouped((edit for edit in edits if edit.answer), lambda edit: (edit.answer_in, edit.answer))
        yield from [Item((_HOW_TO_ANSWER,))] if answers else []
        for (file, answer), own in answers.items():
            title = ("In ", Code(file), ", for ", *_places(own, with_subjects=False), ":")
            yield Item(title, snippet=answer, language="yaml")

    def answered(self) -> Iterator[Item]:
        for status in (EditStatus.REHEARSED, EditStatus.INERT):
            if own := self._edits.get(status):
                # An inert edit is that in every environment.
                shown = (
                    [replace(edit, environments=()) for edit in own] if status is EditStatus.INERT else own
                )
                yield Item((count(len(own), f"{status} edit"),), self._lines(shown))

    def _lines(self, edits: Sequence[Edit]) -> list[Phrase]:
        alike = grouped(edits, lambda edit: (edit.why, edit.environments)).items()
        return [(*_places(same), *self._where(where), ": ", *quoted(why)) for (why, where), same in alike]

    def _where(self, where: Sequence[str]) -> Phrase:
        ran = environments(self._cells[name] for name in where if name in self._cells)
        others = (folder_name(name) for name in where if name not in self._cells)
        return (" in ", *enumerated(filter(None, [ran, *others]), _PLACES_NAMED)) if where else ()


def _places(edits: Sequence[Edit], *, with_subjects: bool = True) -> Phrase:
    """`main.tf:3` (`local.name`), or for more of them `main.tf:3,8,21`."""

    def place(own: list[Edit]) -> Phrase:
        lines = [*dict.fromkeys(str(edit.line) for edit in own if edit.subject)]  # none for a whole file
        numbers = ",".join([*lines[:_LINES_NAMED], *["…"] * bool(lines[_LINES_NAMED:])])
        subjects = names(edit.subject for edit in own if edit.subject and with_subjects and not edits[2:])
        return Code(f"{own[0].file}:{numbers}".rstrip(":")), *((" (", *subjects, ")") if subjects else ())

    return enumerated(map(place, grouped(edits, lambda edit: edit.file).values()), _PLACES_NAMED)
