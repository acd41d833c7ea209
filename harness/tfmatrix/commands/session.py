"""Answering a question: its matrix, its cells, their results, and the reports."""

import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version
from pathlib import Path
from types import TracebackType
from typing import Self

from tfmatrix.commands.exploring import Explored, Explorer
from tfmatrix.commands.options import Options, items
from tfmatrix.commands.outputs import default_out, remember, require_folder, require_reports_folder
from tfmatrix.commands.searches import Searcher
from tfmatrix.config import git
from tfmatrix.downloads.binaries.store import default_store
from tfmatrix.downloads.binaries.supply import Supply
from tfmatrix.downloads.modules.folders import ModuleFolders
from tfmatrix.engine.engine import Engine
from tfmatrix.engine.host import EngineOptions
from tfmatrix.engine.testing import with_tests
from tfmatrix.engine.units import Units
from tfmatrix.exploration.variants import may_be_mended
from tfmatrix.matrix import module_folders, select
from tfmatrix.matrix.expand import Expansion
from tfmatrix.matrix.expectations import ExpectRule, judge, rule_for_explored
from tfmatrix.matrix.fixtures import Matrix
from tfmatrix.matrix.schema import provider_source
from tfmatrix.matrix.selectors import Resolver, option_selectors
from tfmatrix.migrate.fixes import with_fixes
from tfmatrix.model.cells import Cell, column_pins
from tfmatrix.model.errors import ConfigError, ExitCode
from tfmatrix.model.module_folders import FetchedModule
from tfmatrix.model.question import Question, SubjectKind, VersionSearch
from tfmatrix.model.releases import GOOGLE, GOOGLE_BETA, TERRAFORM, Release
from tfmatrix.model.results import CellResult, Finding, Provenance, Results, Shard, Untested
from tfmatrix.prepare.builder import Builder
from tfmatrix.report.publish import publish
from tfmatrix.results.input_faults import with_input_faults
from tfmatrix.results.outcome import Status, has_run, status, unexpected_findings, verdicts_to_fail_on
from tfmatrix.results.storage import load_results, rebased
from tfmatrix.selection.modules import RequirementsReader
from tfmatrix.selection.subjects import cells_of, matrix_of
from tfmatrix.support.deciding import decided
from tfmatrix.support.text import log_line, one_line
from tfmatrix.support.wording.reasons import GapKind, Unused

_NO_QUESTION = Question("", ".")


def question_from(options: Options, command: str, subject: SubjectKind, path: Path) -> Question:
    """What the shared options ask. A preset adds the rest."""
    try:
        out_of_scope = tuple(provider_source(name) for name in items(options.out_of_scope) if name)
    except ValueError as error:
        raise ConfigError(f"--out-of-scope: {error}") from None
    return Question(
        command,
        str(path),
        subject,
        var_files=tuple(options.var_file or ()),
        modules=module_folders.from_options(options.module or ()),
        out_of_scope=out_of_scope,
        explore=options.explore,
        from_google=options.from_google,
        from_ref=options.from_ref,
        state=options.state,
        assets=options.assets,
        apply=options.apply,
        imports=options.imports,
        objects=options.objects,
        terraform=items(options.terraform),
        google=items(options.google),
        ga_for_beta=options.ga_for_beta,
    )


class Session:
    def __init__(
        self, options: Options, question: Question = _NO_QUESTION, *, publishes: bool = True
    ) -> None:
        self.options, self.question = options, question
        self.modules = ModuleFolders(question.modules)
        self.events = options.progress()
        self.store = default_store()
        self.catalog = Supply(self.store, self.events, offline=options.offline)
        self.builder = Builder(self._fetch_module, self._is_replaced, question.out_of_scope)
        self.reader = RequirementsReader(Resolver(self.catalog), self.builder)
        settings = EngineOptions(
            runner=str(options.runner),
            jobs=options.jobs,
            use_cache=not options.no_cache,
            relay=not options.no_relay,
            ga_for_beta=question.ga_for_beta,
            offline=options.offline,
            scheduler=options.scheduler,
        )
        self.engine = Engine(settings, self.store, self.catalog, self.builder, self.events)
        self.builder.terragrunt = self._units = Units(
            lambda: self.engine.host,
            self.catalog,
            self.engine.remote_states,
            question.from_ref,
            self._releases,
        )
        self.explorer = Explorer(self.engine, self.builder, self.events, use_cache=settings.use_cache)
        # Checked now: a mistake should not cost a run, and the run may overwrite the baseline.
        self.fail_on = verdicts_to_fail_on(options.fail_on)
        self._baseline = load_results(options.baseline) if options.baseline else None
        self._out = options.out or default_out(question)
        if question.command and publishes and not options.list_only:
            require_reports_folder(self._out, question)
        elif options.out:
            require_folder(options.out)

    def __enter__(self) -> Self:
        self.events.start()
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, _: TracebackType | None) -> None:
        self.events.close()
        self.engine.close()
        self.catalog.close()
        if isinstance(error, KeyboardInterrupt):
            print(
                "Interrupted. Finished cells are cached, and the next run goes on from them.", file=sys.stderr
            )

    def matrix(self, only: Sequence[str] = ()) -> Matrix:
        matrix = matrix_of(self.question, self.reader, self.options.only or only)
        if matrix.modules:
            self.modules = ModuleFolders(module_folders.overridden(matrix.modules, self.question.modules))
        starts = (one.upgrade.ref for fixture in matrix.fixtures for one in fixture.variants if one.upgrade)
        self._units.base = self._units.base or next(filter(None, starts), None)
        return matrix

    def expand(self, matrix: Matrix) -> Expansion:
        return cells_of(matrix, self.question, self.reader)

    def select(self, cells: Sequence[Cell]) -> tuple[Sequence[Cell], Shard | None]:
        chosen = select.only(cells, self.options.only or ())
        return select.shard(chosen, self.options.shard) if self.options.shard else (chosen, None)

    def answer(self, matrix: Matrix, amend: Callable[[Results], Results] = lambda same: same) -> ExitCode:
        """Run, judge and publish. `amend` adds what only the command knows."""
        searcher = Searcher(self.question, self.reader, self._explore)
        if self.question.asks_for_range:
            return self.publish(amend(searcher.ranges(matrix)))
        expansion = self.expand(matrix)
        cells, shard = self.select(expansion.cells)
        if self.options.list_only:
            return self.print_ids(cells)
        if self.question.search is VersionSearch.FIRST_REPLACEMENT:
            return self.publish(amend(searcher.first_replacement(matrix, cells)))
        candidates = select.only(expansion.cells, self.options.only or ())
        return self.publish(amend(replace(self.judged(matrix, expansion, cells, candidates), shard=shard)))

    def print_ids(self, cells: Sequence[Cell]) -> ExitCode:
        self.mention_unused_modules()
        self.events.close()
        print("".join(f"{log_line(cell.id)}\n" for cell in cells), end="")
        if errors := dict.fromkeys(cell.error for cell in cells if cell.error and cell.skip is None):
            raise ConfigError("\n".join(errors))
        return ExitCode.OK

    def require_a_sound_cell(self, errors: Sequence[str | None]) -> None:
        """With nothing else to report, a mistake in the user's files is the command's error."""
        if errors and all(errors) and not self.options.shard:
            raise ConfigError("\n".join(dict.fromkeys(filter(None, errors))))

    def _explore(
        self,
        cells: Sequence[Cell],
        candidates: Sequence[Cell],
        expansion: Expansion | None = None,
        on_sure: Callable[[CellResult], None] = lambda _: None,
    ) -> Explored:
        """Runs the cells with mended and explored inputs, which are searched for on one of `candidates`.

        Without an `expansion` they are a search's, to which a fault that every release has says nothing.
        `on_sure` gets a cell's result once its findings stand, though more may follow.
        """
        chosen, by_default = self.question.explore, self.question.subject is not SubjectKind.MATRIX
        shared = cache(lambda: self._variables_in_use(expansion.cells) if expansion else set())
        unshown = dict.fromkeys((cell.id for cell in cells), False)  # with whether each was cached

        def goes_past_errors(result: CellResult) -> bool:
            """An `expect` rule is written for the first errors."""
            return bool(expansion and result.refused and result.id not in expansion.rules)

        def final(result: CellResult) -> CellResult:
            if result.id in tested and has_run(result):
                result = with_tests(result, tested[result.id])
            return shown(result)

        def shown(result: CellResult) -> CellResult:
            if expansion:
                result = with_input_faults(result, shared() if any(u.is_gap for u in result.untested) else ())
            if result.id in unshown:
                self.events.cell_finished(result, cached=unshown.pop(result.id))
                on_sure(result)
            return result

        def on_first_result(cell: Cell, result: CellResult, cached: bool) -> None:
            unshown[result.id] = cached
            is_searched = cell.configuration.invent_vars or by_default or chosen or cell.explore
            if not (is_searched and may_be_mended(cell, result)):
                (on_sure if goes_past_errors(result) else final)(result)

        def on_tests(cell: Cell, result: CellResult, cached: bool) -> None:
            if cell.only_tests:
                unshown[result.id] = cached
                shown(result)

        self.events.cells_queued(len(unshown))
        with_files = [cell for cell in cells if cell.rehearsals.tests and not cell.error]
        tested = {result.id: result for result in self.engine.tests(with_files, on_tests)}
        planned = [cell for cell in cells if not (cell.only_tests and cell.id in tested)]
        explored = self.explorer.run(
            planned,
            [cell for cell in candidates if not cell.only_tests],
            on_first_result,
            chosen=chosen,
            by_default=by_default,
            with_faults=bool(expansion),
        )
        stopped = [pair for pair in zip(planned, explored.results, strict=True) if goes_past_errors(pair[1])]
        further = {result.id: result for result in self.engine.past_errors(stopped)}
        by_id = {result.id: final(further.get(result.id, result)) for result in explored.results}
        results = [by_id.get(cell.id) or shown(tested[cell.id]) for cell in cells]
        self.require_a_sound_cell([result.error for result in results])
        return Explored(results, [(cell, final(result)) for cell, result in explored.more])

    def judged(
        self,
        matrix: Matrix,
        expansion: Expansion,
        cells: Sequence[Cell],
        candidates: Sequence[Cell],
        harm_in: Callable[[CellResult], Sequence[Finding]] = unexpected_findings,
    ) -> Results:
        """`harm_in` chooses the findings that are shown before the run ends."""

        def judged(result: CellResult, rule: ExpectRule | None) -> CellResult:
            return judge(result, rule, matrix.allow_unavailable, excuse=matrix.excuse)

        def show_harm(result: CellResult) -> None:
            # Against a baseline only a regression counts, which the report decides.
            for finding in () if self._baseline else harm_in(judged(result, expansion.rules.get(result.id))):
                self.events.found(result, finding)

        explored = self._explore(cells, candidates, expansion, show_harm)
        rules = {fixture.name: fixture.rules for fixture in matrix.fixtures}
        more = (judged(r, rule_for_explored(rules[r.fixture], cell, r.variant)) for cell, r in explored.more)
        shown = {cell.fixture for cell in cells}
        return Results(
            cells=(
                *(judged(result, expansion.rules.get(result.id)) for result in explored.results),
                *(result for result in more if self.explorer.aims or status(result) is not Status.INCOMPLETE),
            ),
            descriptions={name: text for name, text in matrix.descriptions.items() if name in shown},
            untested=matrix.untested + expansion.untested,
        )

    def publish(self, results: Results, patch: bytes | None = None) -> ExitCode:
        self.mention_unused_modules()
        tested, unused = Path(self.question.path).resolve(), self.modules.unused()
        question = replace(self.question, modules=tuple(self.modules.folders))
        if question.subject not in (SubjectKind.MATRIX, SubjectKind.RESOURCE_TYPES) and not results.migration:
            results = replace(results, cells=tuple(map(with_fixes, results.cells)))
        results = replace(
            results,
            cells=tuple(_without_host_path(cell, tested) for cell in results.cells),
            invocation=question.with_paths(lambda path: str(Path(path).resolve())),
            untested=(*results.untested, *(Untested("--module", why) for why in unused), *_environment()),
            coverage=results.coverage | self.explorer.coverage,
            stale=self.catalog.stale(),
            provenance=_provenance(tested),
            fail_on=self.fail_on,
            min_coverage=self.options.min_coverage,
            strict=self.options.strict,
        )
        published = publish(
            rebased(results, Path(), self._out), self._out, baseline=self._baseline, patch=patch
        )
        remember(self._out)
        if any(GOOGLE_BETA in cell.missing and not cell.allowed_unavailable for cell in results.cells):
            self.events.notice(
                "google-beta could not be had. --ga-for-beta lets the GA build stand in for it."
            )
        self.events.close()
        print(published.text)
        return published.exit_code

    def mention_unused_modules(self) -> None:
        for sentence in self.modules.unused():
            self.events.notice(sentence)

    def _variables_in_use(self, cells: Sequence[Cell]) -> set[str]:
        """Those that the user set and some configuration declares."""
        used: set[str] = set()
        for cell in {id(cell.configuration): cell for cell in cells if not cell.error}.values():
            with suppress(ConfigError):
                read = self.builder.assembly(cell.configuration, cell.core, cell.provider)
                used |= {f"var.{name}" for name in read.inputs.given} & read.root.definitions.keys()
        return used

    def _releases(self, core: str) -> tuple[Release, dict[str, str]]:
        """For a unit's dependencies: the newest that the options name, which need no further download."""

        def newest(name: str, option: str, given: Sequence[str]) -> Release:
            return Release(name, self.reader.resolver.versions(name, option_selectors(option, given))[-1])

        cores, providers = self.question.terraform, self.question.google
        pins = column_pins(newest(GOOGLE, "--google", providers)) if providers else {}
        return newest(TERRAFORM, "--terraform", cores) if cores else self.reader.newest(core), pins

    def module_versions(self, source: str, core: str) -> list[str]:
        """Or its tags. Raises UnavailableError."""
        from tfmatrix.downloads.modules.fetch import module_versions

        tags = self.modules.tags(source)
        return module_versions(source, core=core, offline=self.options.offline) if tags is None else tags

    def _is_replaced(self, source: str, top: Path) -> bool:
        return self.modules.replaces(source, top)

    def _fetch_module(self, source: str, version: str | None, *, core: str) -> FetchedModule:
        if taken := self.modules.take(source, version):
            return taken
        from tfmatrix.downloads.modules.fetch import fetch_module

        return fetch_module(source, version, core=core, offline=self.options.offline)


def _environment() -> Iterator[Untested]:
    """What Terraform would take inputs from, if the user ran it here."""
    for name, value in os.environ.items():
        is_arguments = name.startswith("TF_CLI_ARGS") and "-var" in value
        if name.startswith("TF_VAR_") or is_arguments or (name == "TF_WORKSPACE" and value != "default"):
            yield Untested(one_line(name), Unused.ENVIRONMENT.value)


def _provenance(tested: Path) -> Provenance:
    commit = None
    with suppress(ConfigError):  # a repository without a commit, or no git
        if top := git.find_top(tested):
            commit = git.run(top, "rev-parse", "--verify", "HEAD").decode().strip()
    return Provenance(datetime.now(UTC).date().isoformat(), version("tfmatrix"), commit)


def _without_host_path(cell: CellResult, tested: Path) -> CellResult:
    """Results get published. `tested` is the module's folder or the matrix file."""
    if not cell.error:
        return cell
    error = cell.error
    for folder in (tested if tested.is_dir() else tested.parent, Path.cwd()):
        if folder.name:
            error = re.sub(
                rf"{re.escape(str(folder))}(/|(?![\w.-]))", lambda end: "" if end[1] else ".", error
            )
    return decided(replace(cell, error=error), (), [GapKind.ERROR.about(error)])
