"""Whether an error under invented inputs is the module's fault. When in doubt, it is not."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from tfmatrix.exploration.inputs.edits import Edit
from tfmatrix.exploration.learning import learn, parsed
from tfmatrix.exploration.restrictions import Restriction
from tfmatrix.exploration.simulation.records import Branch, Problem
from tfmatrix.exploration.solver import Obstacle, climb
from tfmatrix.exploration.space import Point, Space
from tfmatrix.hcl.syntax import Call, Literal
from tfmatrix.hcl.type_constraints import ANY, TypeKind
from tfmatrix.hcl.values import ELEMENT, KEY, NO_INPUTS, InputPath, parts_of, union
from tfmatrix.model.results import Finding, Stage
from tfmatrix.support.wording.reasons import Doubt
from tfmatrix.terraform.diagnostics import AllOf, AtLeastOne

_TRIES = 120


def is_fault(space: Space, point: Point, problem: Problem) -> bool:
    """It is if nothing avoids it while its block is in use, or while one choice that the types allow stands.

    Such a choice is a flag's value, an option that is set, or an optional attribute that is left out.
    """
    if problem.is_forbidden or (problem.seen_as and problem.seen_as.doubt):
        return False
    if any(space.clues.about(path).is_document for path in problem.inputs - problem.nulls):
        return False
    if problem.is_own_fallback or _tests_another_key(space, point, problem):
        return True
    if problem.about_content:
        return _refuses_what_it_allows(space, point, problem)
    if problem.lacks_required:
        return _falls_back_in_vain(space, point, problem) or _guard_is_broken(space, point, problem)
    if isinstance(problem.key, Restriction) and problem.key.is_modules_fault:
        return True
    if any(_is_absent_entry(space, point, path) for path in problem.inputs):
        return False
    if not _can_be_avoided(space, point, problem, problem.enclosing.goals, lambda _: True):
        return True
    return any(not _can_be_avoided(space, point, problem, *each) for each in _choices(space, point, problem))


def asks_for_input(space: Space, errors: Sequence[Finding]) -> bool:
    """The defaults fail on purpose: the module's own check wants a variable set, or any one of several."""
    if space.assembly.inputs.given:
        return False
    start = space.at(())
    # Only a real plan tells that the provider wants one of several arguments.
    choices = [error for error in errors if isinstance(parsed(error).demand, AtLeastOne | AllOf)]
    for error in choices:
        learn(space, start, error, is_stuck=False)
    start = space.at(()) if choices else start

    def unset(problem: Problem) -> set[InputPath]:
        paths = {path[:1] for path in problem.inputs | start.guard_of(problem)}
        return {path for path in paths if start.value_at(path) in (None, "", [], {})}

    def has_alternatives(problem: Problem) -> bool:
        return sum(not space.at((Edit(path),)).problem(problem.key) for path in unset(problem)) > 1

    shown = [[problem for problem in start.problems if problem.is_shown_by(error)] for error in errors]
    if any(problem.is_forbidden and unset(problem) for problems in shown for problem in problems):
        return True
    return all(any(map(has_alternatives, problems)) for problems in shown)


def without_idle_doubt(space: Space, finding: Finding) -> Finding:
    """An error is the defaults' own, if the invented values in its expression have no part in it."""
    if finding.doubt != Doubt.INVENTED.key or finding.stage is not Stage.PLAN:
        return finding
    problems = [problem for problem in space.at(()).problems if problem.is_shown_by(finding)]
    involved = {path[0] for problem in problems for path in problem.inputs | problem.enclosing.inputs}
    if not involved or not involved.isdisjoint(space.start):
        return finding
    kind = parsed(finding).verdict(with_state=False)
    return replace(finding, kind=kind, doubt="", notes=finding.notes[1:])


def is_twin(problem: Problem, other: Problem) -> bool:
    """The same inputs fail it in the same way, in the same block."""
    first, second = (
        (p.inputs, p.nulls, p.enclosing, p.about_content, p.lacks_required) for p in (problem, other)
    )
    return first == second and not problem.is_forbidden


def _tests_another_key(space: Space, point: Point, problem: Problem) -> bool:
    """As in `x.disks > 0 ? [x.disk] : []`: it tests a setting that it never uses, and reads another."""
    absent = problem.missing | problem.nulls
    tested = {path for path in point.guard_of(problem) if any(path[:-1] == p[:-1] != () for p in absent)}
    if len(tested) != 1 or tested & absent:
        return False
    [path] = tested
    # A flag or a named mode is there to be tested.
    known, value = space.clues.about(path), point.value_at(path)
    is_flag = isinstance(value, bool) or known.used_as.kind is TypeKind.BOOL
    if not value or is_flag or value in [*known.literals]:
        return False
    # The error hides what comes after it, so look where the other setting is given too.
    whole = space.with_inputs(space.editor.applied(point.inputs, tuple(map(Edit, sorted(absent)))))
    is_chosen = False
    for block in whole.simulation.blocks:
        for argument in block.arguments:
            sources = union(part.made_of for part in parts_of(argument.value))
            is_sent = block.is_resource and argument.member.name != "for_each"
            if is_sent and any(s[: len(path)] == path for s in sources):
                return False
            is_choice = isinstance(argument.member.value, Call) and argument.member.value.name == "?"
            is_chosen |= is_choice and path in argument.value.inputs and not absent.isdisjoint(sources)
    return is_chosen


def _is_absent_entry(space: Space, point: Point, path: InputPath) -> bool:
    """Of a map whose keys the caller must match with another input's."""
    holder = path[:-1] or path
    is_free = path[-1] not in (KEY, ELEMENT, *space.clues.about(holder).keys)
    is_map = (space.clues.type_at(holder) or ANY).kind is TypeKind.MAP
    return holder != path and is_free and is_map and point.value_at(path) is None


def _refuses_what_it_allows(space: Space, point: Point, problem: Problem) -> bool:
    """A validation lists the value, and nothing makes it work. Another resource may be what it is for."""
    if not (path := space.chosen(point, problem)):
        return False
    sent = (a for block in point.simulation.blocks if block.is_resource for a in block.arguments[1:])
    has_other_use = any(a.member is not problem.argument.member and path in a.value.inputs for a in sent)
    in_use = () if has_other_use else problem.enclosing.goals
    return not _can_be_avoided(space, point, problem, in_use, _leaving(path, may_change=False))


def _falls_back_in_vain(space: Space, point: Point, problem: Problem) -> bool:
    """As `lookup(var.keys, region, null)` does where a value is required, when only `regions` is set.

    The module says that it can do without that variable, which has no say in whether the block is there.
    """
    call = problem.argument.member.value
    if not isinstance(call, Call) or not call.parts[{"lookup": 2, "try": 1}.get(call.name, 99) :]:
        return False
    if not isinstance(last := call.parts[-1], Literal) or last.value is not None:
        return False
    others = {path[0] for path in problem.inputs} - {path[0] for path in problem.enclosing.inputs}
    return bool(others) and not any(
        name in point.inputs or space.clues.is_called_required(name) for name in others
    )


def _guard_is_broken(space: Space, point: Point, problem: Problem) -> bool:
    """Many modules leave it to the provider to ask for an optional input. This one meant to skip it."""
    outer = problem.enclosing.goals[:-1]
    unset = {path for path in problem.inputs if point.value_at(path) is None}
    if not outer or unset.isdisjoint(point.guard_of(problem)):
        return False
    return not _can_be_avoided(space, point, problem, outer, lambda edit: edit.path not in unset)


def _choices(
    space: Space, point: Point, problem: Problem
) -> Iterator[tuple[tuple[Branch, ...], Callable[[Edit], bool]]]:
    """For each choice that led to the problem: the blocks that go with it, and the edits that keep it."""
    edited = {edit.path: edit for edit in point.edits}
    for path in sorted(problem.inputs | problem.enclosing.inputs):
        value, edit = point.value_at(path), edited.get(path)
        is_omitted = (
            path in problem.nulls and path[-1] in (space.clues.type_at(path[:-1] or path) or ANY).optional
        )
        # What the provider requires is optional in name only.
        is_needed = (destination := space.clues.about(path).destination) and destination.is_required
        if isinstance(value, bool):
            yield (), _leaving(path, may_change=False)
        elif is_omitted and not edit and not is_needed:
            # A block that asks only whether the object is there is meant for every such object.
            guard = point.guard_of(problem)
            is_for_all = path[:-1] in guard and not any(other[:-1] == path[:-1] for other in guard)
            yield problem.enclosing.goals if is_for_all else (), _leaving(path, may_change=False)
        elif edit and not edit.empties and path[-1] != KEY and not is_omitted:
            is_named = isinstance(value, str) and value in space.clues.about(path).literals
            yield (), _leaving(path, may_change=not is_named)


def _leaving(path: InputPath, *, may_change: bool) -> Callable[[Edit], bool]:
    def keeps(edit: Edit) -> bool:
        if edit.path == path:
            return may_change and not edit.empties
        return edit.path != path[: len(edit.path)]

    return keeps


def _can_be_avoided(
    space: Space, point: Point, problem: Problem, in_use: tuple[Branch, ...], may_edit: Callable[[Edit], bool]
) -> bool:
    before = {found.key for found in point.problems}

    def obstacle_in(other: Point) -> Obstacle | None:
        if lost := [goal for goal in in_use if goal not in other.simulation.reached]:
            gate = other.simulation.gates.get(lost[0])
            return Obstacle(lost[0], gate.inputs if gate else NO_INPUTS, 99, goals_missed=1)
        # Inputs that the module forbids avoid nothing, and another error may only hide this one.
        new = (found for found in other.problems if found.key not in before)
        if found := other.problem(problem.key) or next(new, None):
            off = NO_INPUTS if in_use == found.enclosing.goals else found.enclosing.inputs
            return Obstacle(found.key, found.inputs | off, found.distance, found.inputs)
        return None

    outcome = climb(space, point, obstacle_in, _TRIES, may_edit)
    return outcome.obstacle is None or not outcome.is_thorough
