"""A matrix, multiplied out into cells."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from tfmatrix.matrix.baselines import Baselines, starting_configuration
from tfmatrix.matrix.expectations import ExpectRule
from tfmatrix.matrix.fixtures import Axes, Fixture, Matrix, Variant
from tfmatrix.matrix.history import Repository, with_earlier_inputs
from tfmatrix.matrix.selectors import LATEST, Resolver, option_selectors
from tfmatrix.matrix.suite_files import suite_files
from tfmatrix.model.addresses import glob_matches
from tfmatrix.model.cells import Assertions, Cell, Configuration
from tfmatrix.model.errors import ConfigError, UnavailableError
from tfmatrix.model.explored import glob_beside
from tfmatrix.model.families import GOOGLE_BUILDS, beta_build, ga_build, in_step
from tfmatrix.model.question import Question, SubjectKind, VersionSearch
from tfmatrix.model.releases import GOOGLE, TERRAFORM, Release
from tfmatrix.model.results import Untested
from tfmatrix.model.versions import version_key
from tfmatrix.support.hints import listed, nearest, suggest
from tfmatrix.support.wording.reasons import Unused

MAX_CELLS = 50_000

ProvidersOf = Callable[[Configuration, Release, Release | None], frozenset[str]]
_Used = frozenset[str] | ConfigError  # the providers that a cell uses, or why its files cannot be read
_Columns = dict[Release | None, _Used]


@dataclass(frozen=True, slots=True)
class Expansion:
    cells: tuple[Cell, ...]
    rules: dict[str, ExpectRule] = field(default_factory=dict)  # by cell id
    untested: tuple[Untested, ...] = ()


class _TooManyCells(ConfigError):
    """No one fixture is to blame."""


def expand(
    matrix: Matrix,
    question: Question,
    resolver: Resolver,
    providers_of: ProvidersOf,
    repository: Repository | None = None,
) -> Expansion:
    expander = _Expander(resolver, providers_of, repository, question)
    cells: list[Cell] = []
    rules: dict[str, ExpectRule] = {}
    for fixture in matrix.fixtures:
        written = with_options(fixture, question)
        written = replace(written, variants=tuple(_with_tests(one, question) for one in written.variants))
        _with_axes(written, question)  # a mistake in an option is no fixture's own
        try:
            own = _cells(expander, written, question, MAX_CELLS - len(cells))
        except ConfigError as error:
            if not fixture.fails_alone or isinstance(error, _TooManyCells):
                raise
            variant, core = fixture.variants[0], Release(TERRAFORM, LATEST)
            skip = variant.skip if all(each.skip for each in fixture.variants) else None
            own = [
                Cell(
                    fixture.name, variant.name, core, None, variant.configuration, skip=skip, error=str(error)
                )
            ]
        for cell in own:
            if rule := next((rule for rule in fixture.rules if rule.selects(cell)), None):
                rules[cell.id] = rule
        cells += own
    if cells and all(cell.error for cell in cells):
        raise ConfigError(cells[0].error)
    return Expansion(
        tuple(cells), rules, _unused_providers(matrix, question, cells) + _unused_states(question, cells)
    )


def _cells(expander: "_Expander", written: Fixture, question: Question, room: int) -> list[Cell]:
    if written.error:
        raise ConfigError(written.error)
    if expander.repository:
        written = with_earlier_inputs(written, expander.repository)
    chosen = _with_axes(written, question)
    own = _at_most(room, expander.cells(chosen, written), written)
    if written.rules and not any(cell.error for cell in own):
        unfiltered = (
            own if chosen == written else _at_most(MAX_CELLS, expander.cells(written, written), written)
        )
        _require_matches(written, unfiltered)
    return own


def _unused_providers(matrix: Matrix, question: Question, cells: Sequence[Cell]) -> tuple[Untested, ...]:
    """Those that the user gave versions for, and that got no column."""
    if any(cell.error for cell in cells):
        return ()
    named = {
        name: f"providers.{name}"
        for fixture in matrix.fixtures
        for name, selectors in fixture.providers.items()
        if selectors[0].place.lines  # written in a file, and not chosen by a command
    }
    if question.google:
        named[GOOGLE] = "--google"
    columns = {ga_build(cell.provider.name) for cell in cells if cell.provider}
    return tuple(
        Untested(what, Unused.PROVIDER.value) for name, what in named.items() if ga_build(name) not in columns
    )


def _unused_states(question: Question, cells: Sequence[Cell]) -> tuple[Untested, ...]:
    found = []
    for cell in cells:
        if cell.state and not (cell.is_on_a_state or cell.skip or cell.error):
            why = Unused.STATE
            if question.subject is SubjectKind.CHANGE:
                why = Unused.STATE_OF_NEW_FOLDER if os.path.lexists(cell.state) else Unused.ABSENT_STATE
            found.append(Untested(cell.state_name, why.value, is_gap=why is Unused.STATE_OF_NEW_FOLDER))
    return tuple(dict.fromkeys(found))


def with_options(fixture: Fixture, question: Question) -> Fixture:
    """With the variable files and the rehearsals that the command line adds."""
    for file in question.var_files:
        if not Path(file).is_file():
            raise ConfigError(f"--var-file: {file} is not a file. Check the path.")
    added, variants = tuple(str(Path(file).absolute()) for file in question.var_files), []
    for variant in fixture.variants:
        configuration = replace(variant.configuration, var_files=variant.configuration.var_files + added)
        rehearsals = variant.rehearsals.overridden(question.apply, question.imports, question.objects)
        variants.append(replace(variant, configuration=configuration, rehearsals=rehearsals))
    return replace(fixture, variants=tuple(variants))


def _with_tests(variant: Variant, question: Question) -> Variant:
    """A first plan takes made-up values from the test files, unless two sides must agree on those."""
    configuration, asked = variant.configuration, variant.rehearsals
    if question.subject is SubjectKind.CHANGE:
        return replace(variant, rehearsals=replace(asked, tests=False))
    takes_values = configuration.invent_vars and not variant.upgrade
    files = suite_files(Path(configuration.path)) if asked.tests or takes_values else ()
    variant = replace(
        variant, configuration=replace(configuration, sampled_tests=files if takes_values else ())
    )
    if not asked.tests:
        return variant
    further = (
        variant.upgrade,
        variant.explore,
        asked.applies,
        asked.destroy,
        question.apply,
        question.imports,
    )
    is_checked = question.subject is not SubjectKind.MATRIX and not question.tests
    needs_plan = any(further) or question.explore or variant.assertions != Assertions() or is_checked
    return replace(variant, test_files=files, only_tests=not needs_plan)


def _with_axes(fixture: Fixture, question: Question) -> Fixture:
    if question.terraform:
        fixture = replace(fixture, cores={TERRAFORM: option_selectors("--terraform", question.terraform)})
    if question.google:
        builds = [name for name in in_step(GOOGLE) if name in fixture.providers] or [GOOGLE]
        axes = dict.fromkeys(builds, option_selectors("--google", question.google))
        fixture = replace(fixture, providers=fixture.providers | axes)
    return fixture


def _at_most(limit: int, cells: Iterator[Cell], fixture: Fixture) -> list[Cell]:
    taken = list(islice(cells, limit + 1))
    if len(taken) > limit:
        raise _TooManyCells(
            f"{fixture.place}: `{fixture.name}` takes the matrix past the limit of {MAX_CELLS:,} cells. "
            "Use `each: minor` or `each: major`, or split the matrix."
        )
    return taken


def _require_matches(fixture: Fixture, cells: Sequence[Cell]) -> None:
    variants = [variant.name for variant in fixture.variants]
    for rule in fixture.rules:
        for glob in rule.variants:
            if not any(glob_matches(g, variant) for variant in variants for g in (glob, glob_beside(glob))):
                problem = f"`{fixture.name}` has no variant `{glob}`."
                raise rule.place.at("variant").error(f"{problem} {suggest(glob, variants)}")
        wider = replace(rule, variants=(*rule.variants, *map(glob_beside, rule.variants)))
        if not any(wider.selects(cell, unresolved=True) for cell in cells):
            cores = listed(str(cell.core) for cell in cells)
            columns = listed(str(cell.provider or "no provider on the axis") for cell in cells)
            raise rule.place.error(
                f"this rule matches no cell of `{fixture.name}`, which runs on {cores} with {columns}. "
                'Change or remove it. In a rule, "1.3" means 1.3.0 and "~> 1.3.0" means any 1.3.x.'
            )


@dataclass(frozen=True, slots=True)
class _Expander:
    resolver: Resolver
    providers_of: ProvidersOf
    repository: Repository | None
    question: Question

    def cells(self, fixture: Fixture, unfiltered: Fixture) -> Iterator[Cell]:
        for variant in fixture.variants:
            for name, selectors in fixture.cores.items():
                for version in self.resolver.versions(name, selectors):
                    yield from self._row(fixture, unfiltered, variant, Release(name, version))

    def _row(self, fixture: Fixture, unfiltered: Fixture, variant: Variant, core: Release) -> Iterator[Cell]:
        columns = self._columns(fixture.providers, variant, core)
        baselines = None
        if variant.upgrade and not variant.skip:
            axes = {core.name: self.resolver.versions(core.name, unfiltered.cores.get(core.name, ()))}
            is_filtered = fixture.providers != unfiltered.providers
            for column in self._columns(unfiltered.providers, variant, core) if is_filtered else columns:
                if column:
                    axes.setdefault(column.name, []).append(column.version)
            baselines = Baselines(
                variant.upgrade,
                variant.configuration,
                self.resolver,
                axes,
                self.repository,
                self._state(variant),
            )
        for column, used in columns.items():
            cell = Cell(
                fixture=fixture.name,
                variant=variant.name,
                core=core,
                provider=column,
                configuration=variant.configuration,
                assertions=variant.assertions,
                rehearsals=variant.rehearsals,
                skip=variant.skip,
                explore=variant.explore,
                state=variant.state,
                test_files=variant.test_files,
                only_tests=variant.only_tests,
                api=fixture.api,
                timeout=fixture.timeout,
                must_plan_resources=variant.configuration.invent_vars,
            )
            if isinstance(used, ConfigError):
                yield replace(cell, error=str(used))
            else:
                yield baselines.attach(cell, used) if baselines else cell

    def _state(self, variant: Variant) -> str | None:
        """A review goes on without an absent one, which only some of its edits may need."""
        is_absent = self.question.subject is SubjectKind.CHANGE and not os.path.lexists(variant.state or "")
        return None if is_absent or self.question.search is VersionSearch.STEPWISE else variant.state

    def _columns(self, axes: Axes, variant: Variant, core: Release) -> _Columns:
        configurations = [variant.configuration]
        configurations += (variant.configuration.testing(file) for file in variant.test_files)
        if variant.upgrade and not variant.skip:
            # An upgrade can remove a provider's last resource.
            configurations.append(starting_configuration(variant.upgrade, variant.configuration))
        columns: dict[Release, _Used] = {}
        for name, selectors in axes.items():
            releases = [Release(name, v) for v in self.resolver.versions(name, selectors, core.name)]
            uses = {release: self._used(configurations, variant, core, release) for release in releases}
            used_anywhere = frozenset[str]().union(*(_names(used, name) for used in uses.values()))
            # A template may drop a provider in some columns. They stay, so that the row has no gap.
            if used_anywhere.isdisjoint(in_step(name)):
                if close := _meant(name, used_anywhere, axes):
                    raise selectors[0].place.error(
                        f"the provider `{name}` is not used. Did you mean `{close}`?"
                    )
                continue
            for release, used in uses.items():
                columns[
                    replace(release, name=beta_build(name))
                    if beta_build(name) in _names(used, name)
                    else release
                ] = used
        if not columns:
            return {None: self._used(configurations, variant, core, None) if variant.upgrade else frozenset()}
        return dict(sorted(columns.items(), key=lambda item: (item[0].name, version_key(item[0].version))))

    def _used(
        self, configurations: Sequence[Configuration], variant: Variant, core: Release, column: Release | None
    ) -> _Used:
        try:
            return frozenset[str]().union(*(self.providers_of(each, core, column) for each in configurations))
        except (ConfigError, UnavailableError) as error:
            if not (isinstance(error, UnavailableError) or variant.skip):
                return error
            # The cell cannot run, but it keeps its place in the report.
            return frozenset([column.name] if column else [])


def _names(used: _Used, axis: str) -> frozenset[str]:
    return frozenset([axis]) if isinstance(used, ConfigError) else used


def _meant(name: str, used: frozenset[str], axes: Axes) -> str | None:
    """The provider that an unused name on the axis is a misspelling of, or lacks the namespace of."""
    if name in GOOGLE_BUILDS:
        return None
    others = sorted(used.union(*map(in_step, used)).difference(axes))
    return next((other for other in others if other.endswith(f"/{name}")), nearest(name, others, cutoff=0.8))
