"""Edits that let a test see the module that it was written for, although that is disarmed."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from tfmatrix.config.modules import Definition, File, Module, referred
from tfmatrix.config.suites import Run, Suite, unquoted
from tfmatrix.hcl.editor import Editor
from tfmatrix.hcl.literals import literal
from tfmatrix.hcl.parse import parse
from tfmatrix.hcl.syntax import Reference
from tfmatrix.model.families import NEVER_READ
from tfmatrix.prepare.edits import stand_ins
from tfmatrix.prepare.edits.disarm import DURATIONS


def remove_backends(suite: Suite) -> None:
    for run in suite.runs:
        for backend in run.block.named("backend"):
            suite.file.editor.remove(backend)


def leave_sources_to_test(suite: Suite, told: dict[str, dict[str, Any]]) -> set[Definition]:
    """The data sources that the test overrides, mocks or reads, and that so cannot become local values.

    A run that does not answer one gets an override with the values that it would have had.
    """
    sources = [(run, *source) for run in suite.runs for source in _data_sources(run)]
    answered = {
        (run.name, address)
        for run, address, module, definition in sources
        if suite.answers(run, address, module.provider_of(definition))
    }
    kept = {
        d for run, address, _, d in sources if (run.name, address) in answered or address in _read_by(run)
    }
    added: Counter[int] = Counter()  # lines, by the line that they follow
    for run, address, module, definition in sources:
        own = NEVER_READ.get(definition.labels[0], {})
        if definition in kept and (run.name, address) not in answered and (own or address in told):
            made_up = stand_ins.made_up_value(module, definition)
            values = {name: made_up[name] for name in own} | told.get(address, {})
            _add_override(suite.file, run, address, values, added)
    if added:
        file = suite.file
        lines = (n for n in range(1, len(file.document.newlines) + 2) for _ in range(1 + added[n]))
        origin = replace(file.origin, lines=tuple(lines))
        suite.set_files(
            [File(file.path, origin, Editor(parse(file.path, file.editor.result()))), *suite.files[1:]]
        )
    return kept


def _data_sources(run: Run) -> Iterator[tuple[str, Module, Definition]]:
    for prefix, module in run.module.instances():
        yield from ((prefix + one.address, module, one) for one in module.of_kind("data"))


def _read_by(run: Run) -> set[str]:
    expected = run.block.argument("expect_failures")
    values = [*run.block.expressions(), *map(unquoted, expected.parts if expected else ())]
    return {referred(read.path)[0] for value in values for read in value.references()}


def _add_override(file: File, run: Run, address: str, values: dict[str, Any], added: Counter[int]) -> None:
    end = run.block.end - 1
    start = run.block.members[0].start if run.block.members else end
    if file.document.is_json:
        start = file.document.source.index(b"{", run.block.start) + 1
        text = f'"override_data": {json.dumps({"target": address, "values": values})},'
    else:
        text = f"\noverride_data {{\ntarget = {address}\nvalues = {literal(values)}\n}}\n"
        file.editor.insert(end, "\n")  # the block may have been on one line
        added[file.document.line(end)] += 1
    file.editor.insert(start, text)
    added[file.document.line(start)] += text.count("\n")


def restore_durations(suite: Suite) -> None:
    """A `time_sleep` waits for nothing, so an assert on its duration gets the expression that was written."""
    for run in suite.runs:
        for read in (read for value in run.block.expressions() for read in value.references()):
            if text := written_duration(suite, run, read):
                suite.file.editor.substitute(read, re.compile(rb".+", re.DOTALL), f"({text})")


def written_duration(suite: Suite, run: Run, read: Reference) -> str | None:
    sleep = run.module.definitions.get(referred(read.path)[0])
    if not (sleep and read.path[0] == "time_sleep" and read.path[-1] in DURATIONS) or read.splats:
        return None
    if not (located := sleep.located(str(read.path[-1]))) or suite.file.document.is_json:
        return None
    file, value = located
    is_own = any(inner.path[0] in ("each", "count") for inner in value.references())
    text = file.document.text(value)
    return None if is_own or file.document.is_json or "\n" in text else text
