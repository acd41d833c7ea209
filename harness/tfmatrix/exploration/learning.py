"""From the error of a real plan to a restriction, and to better values."""

import fnmatch
from collections.abc import Iterator
from dataclasses import replace

from tfmatrix.exploration.restrictions import (
    Accepts,
    Exclusion,
    FirstValuesOnly,
    NeedsOneOf,
    Restriction,
    SameValues,
    is_set,
    outline,
    scalars,
)
from tfmatrix.exploration.simulation.records import Argument, EvaluatedBlock
from tfmatrix.exploration.space import Point, Space
from tfmatrix.hcl.values import UNKNOWN, all_inputs, text_of
from tfmatrix.model.addresses import member_path, without_keys
from tfmatrix.model.results import Finding, Verdict
from tfmatrix.model.secrets import MASK, is_secret_name
from tfmatrix.plausible.candidates import asked_for, fits
from tfmatrix.terraform.diagnostics import AllOf, AtLeastOne, AtMostOne, Form, ParsedError, parse_error
from tfmatrix.terraform.error_kinds import OF_TYPES, ErrorKind


def parsed(finding: Finding) -> ParsedError:
    return parse_error(finding.detail or finding.summary)


def locate(point: Point, finding: Finding) -> list[tuple[EvaluatedBlock, list[Argument]]]:
    """Where the error may be: each block, with the arguments that the error is about, if it says."""
    error = parsed(finding)
    if declared := error.kind is ErrorKind.USERS_CHECK and error.declared_at:
        finding = replace(finding, file=declared[0], line=declared[1], name=None)
    blocks = [block for block in point.simulation.blocks if block.arguments[0].is_at(finding)]
    address = without_keys(finding.address or "")
    if not blocks and not declared:
        blocks = [block for block in point.simulation.blocks if block.address == address]
    located = [(block, _about(block, finding)) for block in blocks]
    located = [pair for pair in located if pair[0].address == address] or located
    return [pair for pair in located if pair[1]] or located


def learn(space: Space, point: Point, finding: Finding, *, is_stuck: bool) -> bool:
    """False if nothing says what in the block is wrong. `is_stuck` if other values were refused before."""
    error = parsed(finding)
    for block, arguments in locate(point, finding):
        quoted = _quoted(arguments, error.text) if error.kind is not ErrorKind.USERS_CHECK else []
        groups = [[argument] for argument in quoted] or [arguments]
        restrictions = [_restriction(space, point, block, group, finding, is_stuck) for group in groups]
        if kept := [
            restriction
            for restriction in restrictions
            if restriction and _explains(space, restriction, point, block)
        ]:
            space.restrictions.setdefault(block.site, []).extend(kept)
            return True
    return False


def _explains(space: Space, restriction: Restriction, point: Point, block: EvaluatedBlock) -> bool:
    """It holds where the plan failed, and nowhere in a plan that passed."""

    passed = ((at, b) for at in space.passed for b in at.simulation.blocks if b.site == block.site)
    holds_elsewhere = (restriction.problem_in(there, at.value_at) for at, there in passed)
    return bool(restriction.problem_in(block, point.value_at)) and not any(holds_elsewhere)


def _quoted(arguments: list[Argument], text: str) -> list[Argument]:
    return [
        a
        for a in arguments
        if any(v.made_of and len(t := text_of(v)) > 4 and t in text for v in scalars(a.value))
    ]


def _about(block: EvaluatedBlock, finding: Finding) -> list[Argument]:
    members = block.arguments[1:]
    if named := [a for a in members if a.path == member_path(finding.name or "") and a.member.value]:
        return named
    if at_line := [argument for argument in members if argument.is_at(finding)]:
        innermost = max(at_line, key=lambda argument: argument.member.start).member
        if innermost.value or innermost.name in ("validation", "precondition"):
            return [argument for argument in at_line if argument.member is innermost]
    text, words = parsed(finding).text, parsed(finding).mentions
    exact = [argument for argument in members if argument.path in words]
    return exact or _quoted(members, text) or [a for a in members if a.path.rpartition(".")[2] in words]


def _restriction(
    space: Space,
    point: Point,
    block: EvaluatedBlock,
    arguments: list[Argument],
    finding: Finding,
    is_stuck: bool,
) -> Restriction | None:
    error, named = parsed(finding), member_path(finding.name or "")
    demand = error.demand
    if isinstance(demand, AtMostOne | AtLeastOne | AllOf) and any(MASK in one for one in demand.members):
        if not (members := tuple(_unmasked(demand.members, block))):
            return None
        demand, named = replace(demand, members=members), "" if MASK in named else named
    match demand:
        case AtMostOne(members):
            return Exclusion(finding, (named, *members) if named and named not in members else members)
        case AtLeastOne(members):
            return NeedsOneOf(finding, members, named.rpartition(".")[0])
        case AllOf(members):
            absent = [member for member in members if not any(map(is_set, block.at(member)))]
            return NeedsOneOf(finding, tuple(absent[:1]), named)
    present = list({a.path: a for a in arguments if is_set(a)}.values())
    absent = list(dict.fromkeys(argument.path for argument in arguments if not is_set(argument)))
    if absent and (error.asks_for_members or not present):
        return NeedsOneOf(
            finding, tuple(absent), present[0].path if present else absent[0].rpartition(".")[0]
        )
    if len(present) > 1 and finding.kind is Verdict.CONFLICT:
        return Exclusion(finding, tuple(argument.path for argument in present))
    if not present:
        return None
    is_forbidden = error.kind is ErrorKind.USERS_CHECK
    if len(present) == 1 and isinstance(demand, Form):
        _teach(space, arguments, error)
        return Accepts(finding, present[0].path, demand)
    inputs = all_inputs(*(argument.value for argument in present))
    if error.kind is ErrorKind.UNCOUNTABLE and not is_stuck and not finding.doubt:
        outlines = {a.path: outline(a.value, point.value_at, only_structure=True) for a in present}
        return SameValues(finding, outlines, only_structure=True, is_modules_fault=True)
    of_types = error.kind in OF_TYPES
    first = {path: space.editor.value_at(space.start, path) for path in inputs}
    if is_stuck or (finding.doubt and present[0].value.data is UNKNOWN):
        edited = [path for path in inputs if point.value_at(path) != first[path]]
        innermost = [p for p in edited if not any(other[: len(p)] == p != other for other in edited)]
        if innermost:
            return FirstValuesOnly(
                finding, present[0].path, {p: first[p] for p in innermost}, is_forbidden=is_forbidden
            )
    if not of_types and len(present) == 1:
        _teach(space, present, error)
    return SameValues(
        finding,
        {a.path: outline(a.value, point.value_at, of_types) for a in present},
        only_structure=of_types,
        is_forbidden=is_forbidden,
        is_modules_fault=of_types and not any(map(space.clues.is_open, inputs)),
    )


def _unmasked(members: tuple[str, ...], block: EvaluatedBlock) -> Iterator[str]:
    """A member that is named like a secret may be masked in the error, as if it were one."""
    secret = [one.path for one in block.arguments if is_secret_name(one.path.rpartition(".")[2])]
    for member in members:
        yield from fnmatch.filter(secret, member.replace(MASK, "*")) if MASK in member else [member]


def _teach(space: Space, arguments: list[Argument], error: ParsedError) -> None:
    """Which of the inputs' values were refused, and which to try next."""
    form, accepted = error.demand, asked_for(error)
    for value in (value for argument in arguments for value in scalars(argument.value)):
        if not (isinstance(form, Form) and fits(form, value.data)) and len(value.made_of) == 1:
            known = space.clues.about(next(iter(value.made_of)))
            known.refused.append(value.data)
            known.accepted = [*accepted, *known.accepted] if value.origin else known.accepted
            known.maybe.update(dict.fromkeys(accepted))
            if value.origin and known.destination and accepted:
                space.clues.accepted[known.destination] = accepted
