"""The environment that a cell ran in, in words. What tfmatrix guessed or made up is named as such."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from tfmatrix.hcl.literals import literal
from tfmatrix.model.cells import DEFAULT_VARIANT, WORKSPACE
from tfmatrix.model.explored import declared_variant
from tfmatrix.model.results import CellResult
from tfmatrix.report.document import enumerated, names
from tfmatrix.report.groups import grouped
from tfmatrix.support.text import Code, Phrase, join_phrases, listed

_FOLDERS_NAMED = 8
_NAMED_IN_A_FOLDER = 8


def folder_of(fixture: str) -> str:
    """A folder with several variable files is a fixture for each, such as `app:prod.tfvars`."""
    return fixture.partition(":")[0]


def folder_name(folder: str) -> Phrase:
    return ("the top folder",) if folder == "." else (Code(folder),)


def folders(fixtures: Iterable[str]) -> Phrase:
    return enumerated(map(folder_name, map(folder_of, fixtures)), _FOLDERS_NAMED)


def environments(cells: Iterable[CellResult]) -> Phrase:
    """`app` (`dev.tfvars`; `prod.tfvars`) and `network`."""
    phrases = []
    for folder, own in grouped(cells, lambda cell: folder_of(cell.fixture)).items():
        in_all = set(own[0].made_up).intersection(*(cell.made_up for cell in own)) - {WORKSPACE}
        distinct = list(dict.fromkeys(inputs_of(cell, in_all) for cell in own))
        shown = [words or ("its defaults",) for words in distinct[:_NAMED_IN_A_FOLDER] if any(distinct)]
        shown += [(f"{len(rest):,} more",)] if (rest := distinct[_NAMED_IN_A_FOLDER:]) else []
        words = join_phrases(shown, "; ")
        if in_all:
            words += ("; each with " if shown[1:] else ", " if shown else "", *_made_up(sorted(in_all)))
        phrases.append((*folder_name(folder), *((" (", *words, ")") if words else ())))
    return enumerated(phrases, _FOLDERS_NAMED)


def inputs_of(cell: CellResult, told: Collection[str] = ()) -> Phrase:
    """What tells it from its folder's other environments. `told` are made-up values to leave out."""
    variant, own_file = declared_variant(cell.variant, cell.environment), cell.fixture.partition(":")[2]
    parts = [
        () if variant == DEFAULT_VARIANT else ("variant ", Code(variant)),
        names(cell.var_files or filter(None, [own_file])),
        *(("guessed ", *_setting(name, value)) for name, value in cell.environment.items()),
        _setting(WORKSPACE, "default") if WORKSPACE in cell.made_up else (),
        _made_up([name for name in cell.made_up if name not in (WORKSPACE, *told)]),
    ]
    return join_phrases(filter(None, parts), ", ")


def _made_up(variables: Sequence[str]) -> Phrase:
    return ("made-up ", *names(variables, 3)) if variables else ()


def _setting(name: str, value: object) -> Phrase:
    if name == WORKSPACE:
        return "workspace ", Code(value)
    return (Code(f"var.{name} = {literal(value)}"),)


def guesses(cells: Iterable[CellResult]) -> Iterator[str]:
    """Of one fixture."""
    tried: dict[str, dict[str, None]] = {}
    made_up: dict[str, None] = {}
    for cell in cells:
        made_up |= dict.fromkeys(cell.made_up)
        unnamed = {WORKSPACE: "default"} if WORKSPACE in cell.made_up else {}
        for name, value in (unnamed | cell.environment).items():
            tried.setdefault(name if name == WORKSPACE else f"var.{name}", {})[literal(value)] = None
    for name, values in tried.items():
        tries = [*values, *["a made-up value"] * (name in made_up and name != WORKSPACE)]
        yield f"{name} may be anything, so it was guessed from the code: {listed(tries, 12)}."
    if others := [name for name in made_up if name not in tried]:
        what = "values were" if others[1:] else "a value was"
        yield f"nothing sets {listed(others, 12)}, so {what} made up."
