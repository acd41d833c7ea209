"""The search for one folder's inputs: simulate, plan for real, learn from the errors, and go on."""

from collections import Counter
from collections.abc import Generator, Hashable, Sequence
from dataclasses import dataclass, field, replace

from tfmatrix.exploration.aims import Aim, inputs_for
from tfmatrix.exploration.blame import is_fault, is_twin
from tfmatrix.exploration.coverage import CountedBlock, counted_blocks, left_out_of, plan_passed, reached_by
from tfmatrix.exploration.inputs.edits import Edit, leaves
from tfmatrix.exploration.learning import learn, locate
from tfmatrix.exploration.options import Options, needed_at_plan
from tfmatrix.exploration.recipes import InputSet, Recipes
from tfmatrix.exploration.shrinking import Values, changed, smallest
from tfmatrix.exploration.simulation.records import Branch, Problem
from tfmatrix.exploration.solver import fewest_edits, reach
from tfmatrix.exploration.space import Point, Space, fingerprint
from tfmatrix.hcl.values import all_inputs
from tfmatrix.model.results import FIRST_STAGES, CellResult, Finding, Verdict
from tfmatrix.support.wording.reasons import Missed

# The budget of a folder. It counts work and not seconds, so that every machine finds the same inputs.
BLOCKS_FOR_A_BUDGET = 40  # a larger folder gets more in proportion, except in a review
PLANS = 24
PLANS_FOR_OPTIONS = 6  # for the branches and the allowed values that are left when all blocks are reached
PLANS_FOR_SUSPECTS = 16  # apart, so that a module's many faults do not cost it its coverage
PLANS_FOR_DIFFERENCES = 24  # in a review
SIMULATED_ARGUMENTS = 400_000
_SIMULATED_FOR_OPTIONS = 100_000
_PLANS_TO_MEND = 6
_STARTS = 3  # of a search for one difference
_SETS_AT_ONCE = 4
_SETS_FOR_BRANCHES = 2
_BLOCKS_BESIDE_BRANCHES = 40  # with more of them to reach, the branches wait
_REFUSALS = 2  # of one argument, before the search gives up on it
_TRIES_TO_MEND = 150

Trials = Generator[list[Values], list[CellResult], None]


@dataclass(frozen=True, slots=True)
class Fault:
    inputs: Values
    findings: tuple[Finding, ...]


@dataclass(slots=True)
class SearchResult:
    start: Values | None = None  # for the required variables; None if no plan passed
    passing: list[Values] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    missed: dict[str, str] = field(default_factory=dict)  # why, by file and name of the block
    overridden: list[str] = field(default_factory=list)  # the variables whose default `start` replaces
    needed_at_plan: list[str] = field(default_factory=list)
    is_repeatable: bool = True  # no plan was lost to the machine


class InputSearch:
    """`run` yields the inputs to plan, and takes the results."""

    def __init__(self, space: Space, aim: Aim | None = None) -> None:
        self.found = SearchResult()
        self._space, self._aim = space, aim
        self._blocks = counted_blocks(space.assembly.root)
        modules = [module for _, module in space.assembly.root.instances() if not module.mount.source]
        calls = (call.parts[0] for module in modules for call in module.of_kind("module"))
        goals = {block.goal for block in self._blocks} | {
            Branch(file.path, call.start) for file, call in calls
        }
        files = {file.path for module in modules for file in module.files}
        self._recipes = Recipes(space, goals, files, self._has_time)
        self._options = Options(space)
        self._scale = 1 if aim else max(1, len(self._blocks) / BLOCKS_FOR_A_BUDGET)
        self._work = SIMULATED_ARGUMENTS * self._scale
        self._plans = 0
        self._plans_for_options = 0 if aim else PLANS_FOR_OPTIONS
        self._suspects: set[str] = set()  # the inputs that were planned to confirm an error
        self._done: set[Branch] = set()
        self._reached: set[Branch] = set()  # blocks, by real plans
        self._kept: list[tuple[Values, set[Branch]]] = []
        self._judged: set[object] = set()
        self._refusals: Counter[object] = Counter()
        self._refused: dict[Branch, Finding] = {}

    def run(self, first: CellResult, *, explore: bool) -> Trials:
        """`first` is the plan with the inputs that the folder gets without a search."""
        self._space.read_samples()
        self._space.lacks_beta = first.substituted
        yield from self._mend(first)
        if self.found.start is None or not explore:
            return
        if self._aim and not self._aim.needs_every_block and not self._still_wanted([self.found.start]):
            return
        self._done.update(block.goal for block in left_out_of(first, self._blocks))
        self._recipes.discover(start := self._space.at(()))
        for goal in start.simulation.unsure.keys() & {block.goal for block in self._blocks} - self._reached:
            self._done.discard(goal)
            self._recipes.turn_on(start, goal)
        if not self._aim:
            self._try_each_option()
        while True:
            sets = self._next_sets() or self._next_options()
            suspects = [] if self._aim else self._next_suspects()
            if not sets and not suspects:
                break
            self._plans += len(sets)
            inputs = [*(each.point.inputs for each in sets), *(point.inputs for point, _ in suspects)]
            results = yield from self._plan(inputs)
            for each, result in zip(sets, results, strict=False):
                self._take_set(each, result)
            for (point, problem), result in zip(suspects, results[len(sets) :], strict=True):
                self._take_suspect(point, problem, result)
        self.found.passing = self._fewest_sets()
        if self._aim:
            yield from self._take_aim(self._aim, self.found.start)
        else:
            self.found.needed_at_plan = needed_at_plan(self._space)
        unreached = (block for block in self._blocks if block.goal not in self._reached)
        self.found.missed = _with_outer_reasons({block.label: self._why(block) for block in unreached})

    def _still_wanted(self, sets: Sequence[Values]) -> list[Hashable]:
        assert self._aim
        wanted = [*self._aim.wanted]
        for inputs in sets:
            shown = self._aim.shown_by(inputs, wanted) if wanted else set()
            wanted = [one for one in wanted if one not in shown]
        return wanted

    def _take_aim(self, aim: Aim, start: Values) -> Trials:
        """Keeps the sets that show a difference, and looks for more."""
        kept, wanted = list[Values](), self._still_wanted([start])
        reaching = [inputs for inputs, _ in self._kept]
        for inputs in reaching:
            if shown := aim.shown_by(inputs, wanted):
                kept.append(inputs)
                wanted = [one for one in wanted if one not in shown]
        attempts = Counter[Hashable]()
        while wanted and attempts.total() < PLANS_FOR_DIFFERENCES:
            attempts[wanted[0]] += 1
            found = inputs_for(self._space, aim, wanted[0], [*reaching[:_STARTS], start])
            if found is None or attempts[wanted[0]] > _REFUSALS + 1:
                del wanted[0]
                continue
            [result] = yield from self._plan([found])
            if plan_passed(result):
                kept.append(found)
                shown = aim.shown_by(found, wanted)
                wanted = [one for one in wanted if one not in shown]
            else:
                self._learn(InputSet(self._space.with_inputs(found), ()), result)
        usual = self.found.passing if aim.needs_every_block else []
        self.found.passing = [*kept, *(inputs for inputs in usual if inputs not in kept)]

    def _has_time(self) -> bool:
        return self._space.simulator.work < self._work

    def _try_each_option(self) -> None:
        """On a budget of its own, so that it costs no coverage."""
        simulator = self._space.simulator
        before, recipes = simulator.work, [*self._recipes.edits.values()]
        self._options.try_each(
            recipes, lambda: simulator.work - before < _SIMULATED_FOR_OPTIONS * self._scale
        )
        self._work += simulator.work - before

    def _plan(self, inputs: list[Values]) -> Generator[list[Values], list[CellResult], list[CellResult]]:
        results = yield inputs
        for result in results:
            is_lost = any(
                not f.file and f.kind is Verdict.INCONCLUSIVE and not f.doubt for f in result.findings
            )
            self.found.is_repeatable &= not is_lost and not result.missing
        return results

    def _mend(self, result: CellResult) -> Trials:
        """Required variables first. What their first values turned on stays on, if it can."""
        space = self._space
        point = space.at(())
        in_use = [goal for goal in sorted(point.simulation.reached & self._recipes.blocks) if goal.side]
        paths = (path for name, value in space.start.items() for path, _ in leaves(value, (name,)))
        edits = tuple(Edit(path) for path in paths if space.clues.has_evidence(path))
        tried: set[str] = set()  # not the first inputs: their errors came back doubted
        while not plan_passed(result) or not (result.resources or result.complete):
            if plan_passed(result):
                in_use = sorted(point.simulation.gates.keys() & self._recipes.blocks)[:1]
            elif tried:
                self._learn(InputSet(point, ()), result)
                point = space.at(point.edits)
                for problem in space.worth_blaming(point):
                    self._take_fault(point, problem, result, is_known=False)
            outcome = reach(space, edits, in_use, _TRIES_TO_MEND)
            if outcome.obstacle and self.found.faults:
                return
            if outcome.obstacle and fingerprint(outcome.point.inputs) in tried:
                outcome = reach(space, edits, (), _TRIES_TO_MEND)
            point, edits = outcome.point, outcome.point.edits
            if fingerprint(point.inputs) in tried or len(tried) == _PLANS_TO_MEND:
                return
            tried.add(fingerprint(point.inputs))
            self._plans += 1
            [result] = yield from self._plan([point.inputs])
        variables = space.assembly.root.definitions
        self.found.overridden = [
            name
            for name in changed(point.inputs, space.start)
            if variables[f"var.{name}"].argument("default")
        ]
        space.start = self.found.start = point.inputs
        if point.edits:
            space.suspicious.clear()  # their edits were of other inputs
        self._note_pass(point, result)

    def _next_sets(self) -> list[InputSet]:
        recipes, sets = self._recipes, list[InputSet]()
        wanted = [goal for goal in recipes.edits if goal not in self._done and goal.file in recipes.files]
        wanted.sort(key=lambda goal: (goal not in recipes.blocks, len(recipes.edits[goal]), goal))
        if len(blocks := [goal for goal in wanted if goal in recipes.blocks]) > _BLOCKS_BESIDE_BRANCHES:
            wanted = blocks
        while wanted and len(sets) < min(_SETS_AT_ONCE, PLANS * self._scale - self._plans):
            if wanted[0] not in recipes.blocks and len(self._kept) + len(sets) >= _SETS_FOR_BRANCHES:
                if self._plans_for_options <= PLANS_FOR_OPTIONS // 2:
                    break
                self._plans_for_options -= 1
            if not (packed := recipes.pack(wanted)).goals:
                break
            sets.append(packed)
            wanted = [goal for goal in wanted if goal not in packed.goals and goal in recipes.edits]
        return sets

    def _next_options(self) -> list[InputSet]:
        if not self._plans_for_options or not (point := self._options.next_set()):
            return []
        self._plans_for_options -= 1
        return [InputSet(point, ())]

    def _next_suspects(self) -> list[tuple[Point, Problem]]:
        suspects: list[tuple[Point, Problem]] = []
        for key, seen in list(self._space.suspicious.items()):
            if len(self._suspects) == PLANS_FOR_SUSPECTS:
                break
            if key not in self._judged and (suspect := self._suspect(key, seen)):
                point, first = suspect
                self._suspects.add(fingerprint(point.inputs))
                # One mistake often fails many arguments, and one plan shows them all.
                twins = [p for p in point.problems if p.key not in self._judged and is_twin(p, first)]
                self._judged.update(twin.key for twin in twins)
                suspects += [(point, problem) for problem in (first, *twins)]
        return suspects

    def _suspect(self, key: object, seen: Point) -> tuple[Point, Problem] | None:
        self._judged.add(key)
        space, point = self._space, self._space.at(seen.edits)
        if not (problem := point.problem(key)) or point.is_forbidden:
            return None
        if len(point.problems) > 1:
            alone = reach(
                space, point.edits, problem.enclosing.goals, _TRIES_TO_MEND // 5, ignoring=key
            ).point
            point = alone if alone.problem(key) and not alone.is_forbidden else point
        others = {other.key for other in point.problems}
        point = fewest_edits(
            space, point, lambda p: bool(p.problem(key)) and {o.key for o in p.problems} <= others
        )
        problem = point.problem(key) or problem
        if not is_fault(space, point, problem):
            return None
        return space.with_inputs(smallest(space, point.inputs, lambda p: bool(p.problem(key)))), problem

    def _take_set(self, tried: InputSet, result: CellResult) -> None:
        if plan_passed(result):
            self._kept.append((tried.point.inputs, self._note_pass(tried.point, result)))
            self._done.update(tried.goals)
        else:
            self._learn(tried, result)

    def _take_suspect(self, point: Point, problem: Problem, result: CellResult) -> None:
        if plan_passed(result):
            self._space.imagined.add(problem.key)
            self._recipes.retry(problem.key)
        else:
            self._take_fault(point, problem, result, is_known=True)

    def _take_fault(self, point: Point, problem: Problem, result: CellResult, *, is_known: bool) -> None:
        errors = [f for f in result.findings if problem.is_shown_by(f) and f.kind is not Verdict.INCONCLUSIVE]
        if errors and (is_known or is_fault(self._space, point, problem)):
            self._judged.add(problem.key)
            involved = {path[0] for path in problem.inputs | problem.enclosing.inputs}
            shown = changed(point.inputs, self._space.start) if is_known else {}
            self._add_fault(
                point.inputs, errors, shown or {n: v for n, v in point.inputs.items() if n in involved}
            )

    def _add_fault(self, inputs: Values, errors: Sequence[Finding], shown: Values | None) -> None:
        known = {(f.file, f.line, f.title) for fault in self.found.faults for f in fault.findings}
        if new := [replace(f, inputs=shown) for f in errors if (f.file, f.line, f.title) not in known]:
            alike = [fault for fault in self.found.faults if fault.inputs == inputs and shown is not None]
            self.found.faults = [fault for fault in self.found.faults if fault not in alike]
            self.found.faults.append(Fault(inputs, (*(f for fault in alike for f in fault.findings), *new)))

    def _note_pass(self, point: Point, result: CellResult) -> set[Branch]:
        self._space.passed.append(point)
        self._space.imagined.update(problem.key for problem in point.problems)
        blocks = {block.goal for block in reached_by(result, self._blocks, lambda: point.simulation)}
        new = blocks - self._reached
        self._reached |= blocks
        self._done |= point.simulation.reached - (
            point.simulation.unsure.keys() - blocks if point.edits else set()
        )
        return new

    def _learn(self, tried: InputSet, result: CellResult) -> None:
        for finding in (finding for finding in result.findings if finding.stage in FIRST_STAGES):
            if finding.kind is Verdict.CRASH:
                self._add_fault(tried.point.inputs, [finding], None)
            current = self._space.with_inputs(tried.point.inputs)
            if any(problem.is_shown_by(finding) for problem in current.problems):
                continue  # known, or just learned from another instance
            self._refusals[place := (finding.file, finding.line, finding.name)] += 1
            if not learn(self._space, tried.point, finding, is_stuck=self._refusals[place] >= _REFUSALS):
                self._split(tried, finding)
        self._space.note_problems(self._space.at(tried.point.edits))

    def _split(self, tried: InputSet, finding: Finding) -> None:
        """Nothing says which input is wrong, so the goals near the error are tried apart."""
        near = [argument for block, _ in locate(tried.point, finding) for argument in block.arguments]
        inputs = all_inputs(*(argument.value for argument in near))
        recipes = {goal: edits for goal in tried.goals if (edits := self._recipes.edits.get(goal))}
        recipes = {
            g: edits for g, edits in recipes.items() if any(e.path in inputs for e in edits)
        } or recipes
        # Between variables first, since what one of them says usually goes together.
        for key in (lambda edits: frozenset(edit.path[0] for edit in edits), tuple):
            if len(groups := list(dict.fromkeys(map(key, recipes.values())))) > 1:
                first = {goal for goal, edits in recipes.items() if key(edits) in groups[: len(groups) // 2]}
                self._recipes.apart.append((first, recipes.keys() - first))
                return
        distinct = list(recipes.values())
        for goal, edits in list(self._recipes.edits.items()):
            if distinct and set(distinct[0]) <= set(edits):
                self._refused[goal] = finding
                del self._recipes.edits[goal]

    def _fewest_sets(self) -> list[Values]:
        needed = [inputs for inputs, new in self._kept if new]
        return [
            *needed,
            *[inputs for inputs, new in self._kept if not new][: max(0, _SETS_FOR_BRANCHES - len(needed))],
        ]

    def _why(self, block: CountedBlock) -> str:
        goal, failure = block.goal, self._recipes.failed.get(block.goal)
        problem = failure.point.problem(failure.obstacle.key) if failure and failure.obstacle else None
        if finding := self._refused.get(goal) or (problem.seen_as if problem else None):
            return Missed.REFUSED.format(finding.summary)
        if problem:
            file = problem.argument.file
            place = file.place_of(problem.argument.member)
            return (Missed.FORBIDDEN if problem.is_forbidden else Missed.FAILS).format(place)
        if goal in self._done or self._recipes.edits.get(goal) == ():
            return str(Missed.NOT_AN_INPUT)
        if goal in self._recipes.edits or not self._has_time():
            return str(Missed.BUDGET)
        return str(Missed.NOT_FOUND if failure else Missed.NO_VARIABLE)


def _with_outer_reasons(reasons: dict[str, str]) -> dict[str, str]:
    """The search never meets a block inside one that it cannot turn on."""

    def outermost(label: str) -> str:
        return reasons[min((other for other in reasons if f"{label}.".startswith(f"{other}.")), key=len)]

    return {label: outermost(label) if why == Missed.NO_VARIABLE else why for label, why in reasons.items()}
