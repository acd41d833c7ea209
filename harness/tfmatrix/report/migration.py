"""A migration's summary, which fits the description of a pull request."""

from collections.abc import Iterator, Sequence

from tfmatrix.model.migration import Migration, MigrationEdit, Remark
from tfmatrix.model.results import Results
from tfmatrix.report.document import Block, Heading, Item, Section, SmallPrint, capped, names, quoted
from tfmatrix.report.groups import grouped
from tfmatrix.support.text import Code, Phrase, count, listed

MOST_ITEMS = 60  # of one section in a description
_SMALL_PRINT = (
    "Proved by tfmatrix with real binaries against a simulated Google API. Still read the real plan."
)


def headline(migration: Migration) -> str:
    proved = sum(edit.is_proved for edit in migration.edits)
    parts = [
        f"{count(len(migration.edits), 'edit')}, {proved} proved" if migration.edits else "nothing to edit"
    ]
    parts += [f"{len(migration.left)} left for a person"] if migration.left else []
    parts += [f"{count(len(migration.gaps), 'part')} not compared"] if migration.gaps else []
    return f"google {migration.start} to {migration.target}: {', '.join(parts)}"


def description(results: Results, migration: Migration) -> list[Block]:
    lists = (section.capped(MOST_ITEMS, "results.json") for section in sections(results, migration))
    return [
        Section((headline(migration),), [*_next_steps(migration)], Heading.CHAPTER),
        *lists,
        SmallPrint((_SMALL_PRINT,)),
    ]


def migration_summary(results: Results, migration: Migration) -> Iterator[Block]:
    yield from sections(results, migration)
    yield from _next_steps(migration)
    is_pending = migration.edits and not migration.is_written
    yield (
        f"{headline(migration)}.",
        " Nothing was written: add --write, or apply the patch." if is_pending else "",
    )


def sections(results: Results, migration: Migration) -> Iterator[Section]:
    yield Section("Edits", [*map(_edit, migration.edits)])
    yield Section("Left for a person", [Item((*_at(one), *quoted(one.text))) for one in migration.left])
    unused = (Remark(None, None, entry.what, entry.why) for entry in results.untested if entry.is_gap)
    yield Section("Not compared", _folded([*migration.gaps, *unused]))
    each = [{block.name: block.why for block in one.missed} for one in results.coverage.values()]
    # One environment may reach what another leaves off.
    missed = [Remark(None, None, *b) for one in each[:1] for b in one.items() if all(b[0] in e for e in each)]
    yield Section("Reached by no inputs", capped(_folded(missed), 6, "results.json"))
    yield Section("Different, with no edit", capped(_folded(migration.notes), 20, "results.json"))


def _at(one: MigrationEdit | Remark) -> Phrase:
    place = (Code(f"{one.file}:{one.line}"), " ") if one.file else ()
    return (*place, *((Code(one.subject), ": ") if one.subject else ()))


def _edit(edit: MigrationEdit) -> Item:
    proof = f"Proved. {edit.proof}" if edit.is_proved else f"NOT PROVED: {edit.proof.removesuffix('.')}."
    why = (*quoted(edit.why), f" ({edit.source})" if edit.source else "")
    return Item((*_at(edit), *quoted(edit.summary)), [why, quoted(proof)])


def _folded(remarks: Sequence[Remark]) -> list[Item]:
    return [
        Item(
            (
                *(_at(alike[0]) if not alike[1:] else (*names(one.subject for one in alike), ": ")),
                *quoted(text),
            )
        )
        for text, alike in grouped(remarks, lambda one: one.text).items()
    ]


def _next_steps(migration: Migration) -> Iterator[Phrase]:
    if migration.can_go_back:
        yield (f"Going back: google {migration.start} can still read the state afterwards.",)
    elif migration.can_go_back is False:
        because = f" ({listed(migration.unreadable)})" if migration.unreadable else ""
        yield (
            f"No way back: google {migration.start} cannot read the state afterwards{because}. Keep a copy.",
        )
    else:
        yield (f"Going back: whether google {migration.start} can read the state afterwards is not known.",)
    yield "Renew the lock file with ", Code(migration.lock_command), "."
