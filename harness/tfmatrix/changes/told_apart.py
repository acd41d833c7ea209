"""The values of an open input that a configuration tells apart. Each is likely to be an environment."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from tfmatrix.changes.symbols import OPEN, OpenEvaluator, input_named, rests_on
from tfmatrix.config.packages import files_matching, join, relative
from tfmatrix.hcl.forms import all_operands
from tfmatrix.hcl.patterns import example_matching
from tfmatrix.hcl.values import UNKNOWN, Entries, Value

_TESTS = {"==", "!=", "startswith", "endswith", "strcontains"}
_SAME_TEXT = {
    "lower",
    "upper",
    "trimspace",
    "tostring",
    "coalesce",
    "or default",
    "?",
    "try",
    "template",
    "replace",
}
_MOST_FILES = 200


def told_apart(evaluator: OpenEvaluator, values: Iterable[Value]) -> dict[str, list[Any]]:
    """By input: from comparisons, the keys of maps and data files, file names, and the validations."""
    values, scope = [*values], evaluator.scope()
    used = {name for value in values for name in rests_on(value, OPEN)}
    for variable in (one for one in evaluator.root.of_kind("variable") if one.labels[0] in used):
        conditions = (block.argument("condition") for _, block in variable.named("validation"))
        values += (scope.quietly(condition, {}) for condition in conditions if condition)
    found: defaultdict[str, dict[Any, None]] = defaultdict(dict)
    for part in all_operands(*values):
        for tested, candidates in _tests(evaluator, *part.term) if part.term else ():
            for name in used.intersection(_inputs_in(tested)):
                plain = (_without_affixes(tested, one) for one in candidates if isinstance(one, str | int))
                found[name].update(dict.fromkeys(one for one in plain if one != ""))
    return {name: sorted(found[name], key=str) for name in sorted(found) if found[name]}


def _tests(evaluator: OpenEvaluator, operation: str, *operands: Any) -> Iterator[tuple[Value, Iterable[Any]]]:
    """An unknown value, with known ones that it is compared with."""
    match operation, operands:
        case _, (left, right) if operation in _TESTS:
            yield from ((left, [right.data]), (right, [left.data]))
        case "[]" | "lookup", (Value(data=Entries() as entries), key, *_):
            yield key, entries
        case "contains" | "index", (Value(data=list() as items), wanted):
            yield wanted, [item.data for item in items]
        case "regex" | "regexall", (Value(data=str() as pattern), text):
            words = re.fullmatch(r"\^?\(?(?:\?:)?([\w|-]+)\)?\$?", pattern)
            yield text, words[1].split("|") if words else [example_matching(pattern)] * pattern.isalpha()
        case "?" | "!", (condition, *_) if condition.term and condition.term[0] == "symbol":
            yield condition, [True, False]
        case _, (Value(term=("template", *parts)), *_) if operation.startswith(("file", "templatefile")):
            yield from _file_names(evaluator, parts)


def _file_names(evaluator: OpenEvaluator, parts: list[Value]) -> Iterator[tuple[Value, Iterable[str]]]:
    texts = ["*" if part.data is UNKNOWN else str(part.data) for part in parts]
    if not (place := evaluator.locate(".")):
        return
    pattern = join(place[1], "".join(texts))
    wanted = re.compile("([^/]+)".join(map(re.escape, relative(pattern, place[1]).split("*"))))
    paths = (
        relative(path, place[1])
        for path, _ in zip(files_matching(place[0], pattern), range(_MOST_FILES), strict=False)
    )
    rows = [match.groups() for match in map(wanted.fullmatch, paths) if match]
    yield from zip((part for part in parts if part.data is UNKNOWN), zip(*rows, strict=True), strict=False)


def _inputs_in(value: Value) -> Iterator[str]:
    """The open inputs whose own text it is, or holds."""
    yield input_named(value)
    operation, *operands = value.term or [""]
    for operand in operands[operation == "?" :] if operation in _SAME_TEXT else ():
        yield from _inputs_in(operand) if isinstance(operand, Value) else ()


def _without_affixes(tested: Value, candidate: Any) -> Any:
    """For `"app-${var.env}" == "app-prod"`. Empty if it cannot fit."""
    if not tested.term or tested.term[0] != "template":
        return candidate
    parts = ("(.+)" if part.data is UNKNOWN else re.escape(str(part.data)) for part in tested.term[1:])
    return match[1] if (match := re.fullmatch("".join(parts), str(candidate))) else ""
