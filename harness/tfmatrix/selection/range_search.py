"""The search for working ranges: find one combination that works, then move one thing at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from tfmatrix.index.names import Name
from tfmatrix.index.storage import shipped_index
from tfmatrix.index.usage import names_set_in, releases_having
from tfmatrix.matrix.fixtures import Fixture
from tfmatrix.matrix.selectors import LATEST, newest_of_each, option_selectors
from tfmatrix.model.cells import DEFAULT_VARIANT, Cell, Configuration, column_pins
from tfmatrix.model.declared import Declared
from tfmatrix.model.errors import UnavailableError
from tfmatrix.model.families import in_step
from tfmatrix.model.question import Question
from tfmatrix.model.releases import CORES, GOOGLE, OPENTOFU, TERRAFORM, Listing, Release
from tfmatrix.model.results import UNDECIDED, CellResult, Finding, Stage, Verdict
from tfmatrix.model.searches import Edge, Probe, ProbeError, ProbeOutcome, Range
from tfmatrix.model.versions import Version, exact_version, implied_between
from tfmatrix.selection.bisection import find_edge, next_to_try
from tfmatrix.selection.modules import RequirementsReader, core_for

Run = Callable[[Sequence[Cell]], Sequence[CellResult]]
_Point = tuple[Release, ...]  # every provider, then the core


def errors_in(result: CellResult) -> list[Finding]:
    return [finding for finding in result.findings if finding.kind not in UNDECIDED]


def _probe_of(result: CellResult) -> Probe:
    if errors := [ProbeError(f.kind, f.name, f.file, f.line, f.summary, f.inputs) for f in errors_in(result)]:
        return Probe(ProbeOutcome.FAILS, tuple(errors))
    if result.verdict is Verdict.OK and result.complete:
        return Probe(ProbeOutcome.WORKS)
    validates = Stage.PLAN in result.stages and not result.left_out
    reason = next(iter(result.incomplete), "no reason was recorded")
    return Probe(ProbeOutcome.VALIDATES if validates else ProbeOutcome.UNDECIDED, reason=reason)


@dataclass(frozen=True, slots=True)
class Dependency:
    name: str
    declared: Declared
    listing: Listing
    candidates: tuple[str, ...]  # ascending
    tried: dict[str, CellResult] = field(default_factory=dict)
    names: frozenset[Name] = frozenset()  # of google's, those that the configuration sets

    def range(self) -> Range:
        """As far as it is known."""
        found = Range(
            self.name,
            self.declared,
            self.listing.source,
            self.candidates,
            {version: _probe_of(self.tried[version]) for version in self.candidates if version in self.tried},
            is_declared_offered=bool(self.declared.among([*self.listing.versions, *self.candidates])),
            substituted=any(result.substituted for result in self.tried.values()),
        )
        if not found.passing:
            return found
        passes = dict.fromkeys(found.failing, False) | dict.fromkeys(found.passing, True)
        lower, upper = find_edge(self.candidates[::-1], passes), find_edge(self.candidates, passes)
        return replace(found, edges=(self._with_untried(lower), self._with_untried(upper)))

    def next_for_window(self) -> str | None:
        """The next release that might work, while none is known to."""
        found = self.range()
        if found.working:
            return None
        every, likely, allowed = self.candidates, self._likely(), self.declared.among(self.candidates)
        seeds = [(allowed or every)[-1], (likely or every)[-1]]
        seeds += [*reversed(newest_of_each("major", allowed)), *allowed[:1]]
        if found.passing:
            # What leaves a plan undecided is seldom the version, so a long search would be in vain.
            seeds = seeds[:3]
        else:
            seeds += [*likely[:1], *reversed(newest_of_each("major", every)), every[0]]
            seeds += _between_unlike_failures(found)
        return next((version for version in seeds if version not in self.tried), None)

    def next_for_bounds(self) -> list[str]:
        """At most one release for each end, so that running them together wastes no run."""
        if not (edges := self.range().edges):
            return list(filter(None, [self.next_for_window()]))
        allowed = self.declared.among(self.candidates) if self.declared.text else []
        # Declared bounds are mostly right, and then two runs confirm one.
        lower = [*allowed[:1]] if self.declared.floor else []
        upper = [*allowed[-1:], self.candidates[-1]]
        likely = self._likely()
        chosen = []
        for edge, declared, indexed in zip(edges, (lower, upper), (likely[:1], likely[-1:]), strict=True):
            hints = [*(version for version in indexed if version in (edge.inside, *edge.between)), *declared]
            neighbour = edge.between[:1] if edge.inside in hints else ()
            wanted = [*hints, *neighbour, next_to_try(edge, self.tried)]
            chosen += [version for version in wanted if version and version not in self.tried][:1]
        return list(dict.fromkeys(chosen))

    def _likely(self) -> list[str]:
        """By the index, the candidates that have `names`, and all that an error has missed so far."""
        errors = (error for result in self.tried.values() for error in errors_in(result))
        missed = {Name.parse(error.needs.name) for error in errors if error.needs}
        return releases_having(shipped_index(), self.names | missed, self.candidates) if self.names else []

    def _with_untried(self, edge: Edge) -> Edge:
        limit = edge.outside or (edge.between or [edge.inside])[-1]
        low, high = sorted(map(Version.parse, (edge.inside, limit)))
        offered = {version for version in self.listing.versions if low < Version.parse(version) < high}
        implied = () if self.listing.authoritative else implied_between(low, high)
        untried = sorted(offered.union(edge.between, implied), key=Version.parse)
        return replace(edge, untried=tuple(untried), is_offered=bool(offered))


def _between_unlike_failures(found: Range) -> list[str]:
    """Two failures with an error in common probably have it everywhere between them.

    Two without may be one too old and one too new.
    """
    errors = {
        found.candidates.index(version): {(e.kind, e.file, e.line, e.name) for e in probe.errors}
        for version, probe in found.probes.items()
    }
    return [
        found.candidates[(low + high) // 2]
        for high, low in pairwise(reversed(errors))
        if (errors[low] or errors[high]) and errors[low].isdisjoint(errors[high])
    ]


def find_dependencies(
    configuration: Configuration, question: Question, reader: RequirementsReader
) -> list[Dependency]:
    """The providers, google first, and then the cores, the main one first."""
    cores = [TERRAFORM] if question.terraform else list(dict.fromkeys([core_for(configuration), OPENTOFU]))
    workspaces = {core: reader.workspace(configuration, core) for core in cores}
    main = workspaces[cores[0]]

    def dependency(name: str, option: str = "", given: Sequence[str] = ()) -> Dependency:
        listing = reader.resolver.listing(name, cores[0])
        chosen = reader.resolver.versions(name, option_selectors(option, given), cores[0])
        candidates = tuple(chosen) or listing.versions or (LATEST,)
        if unresolved := next((version for version in candidates if not exact_version(version)), None):
            raise UnavailableError(name, f"No source has a release for {name} {unresolved}.")
        declared = Declared.of(name, workspaces.get(name, main).requirements)
        if name not in (*CORES, *in_step(GOOGLE)) and (floor := declared.floor):  # nobody asks for less
            candidates = tuple(v for v in candidates if Version.parse(v) >= floor) or candidates
        names = (each for block in main.blocks if name in in_step(GOOGLE) for each in names_set_in(block))
        return Dependency(name, declared, listing, candidates, names=frozenset(names))

    builds = [name for name in reversed(in_step(GOOGLE)) if name in main.providers]
    return [
        *(dependency(name, "--google", question.google) for name in builds[:1]),
        *(dependency(name) for name in main.providers if name not in builds),
        dependency(cores[0], "--terraform", question.terraform),
        *(dependency(core) for core in cores[1:] if reader.resolver.listing(core).versions),
    ]


class RangeSearch:
    def __init__(self, fixture: Fixture, dependencies: Sequence[Dependency], run: Run) -> None:
        """`dependencies` are the providers and then the cores."""
        self._fixture, self._run = fixture, run
        self._dependencies = dependencies
        self._main = dependencies[: 1 + sum(dependency.name not in CORES for dependency in dependencies)]
        self._anchor = tuple(Release(s.name, s.declared.newest(s.candidates)) for s in self._main)
        self._results: dict[_Point, CellResult] = {}

    def search(self, *, every: bool) -> list[Dependency]:
        """The dependencies, each with its results."""
        found = self._find_anchor(every)
        dependencies = [
            self._with_known(dependency) for dependency in (self._dependencies if found else self._main)
        ]
        while found and (wanted := [(s, v) for s in dependencies for v in _next_to_try(s, every)]):
            self._try(wanted)
        return dependencies

    def _find_anchor(self, every: bool) -> bool:
        """An old module may need an old provider and an old core, so each move keeps what it gained."""
        visited = set()
        while self._anchor not in visited:
            visited.add(self._anchor)
            for dependency in map(self._with_known, self._main):
                while version := dependency.next_for_window():
                    self._try([(dependency, version)])
                if every and not dependency.range().passing:
                    self._try([(dependency, version) for version in dependency.candidates])
                points = [self._anchor, *(self._point(dependency, version) for version in dependency.tried)]
                self._anchor = max(points, key=lambda point: _promise(self._results[point]))
                if dependency.range().passing:
                    return True
        return False

    def _with_known(self, dependency: Dependency) -> Dependency:
        points = {version: self._point(dependency, version) for version in dependency.candidates}
        return replace(
            dependency, tried={v: self._results[p] for v, p in points.items() if p in self._results}
        )

    def _point(self, dependency: Dependency, version: str) -> _Point:
        release = Release(dependency.name, version)
        if dependency.name in CORES:
            return *self._anchor[:-1], release
        return tuple(release if held.name == dependency.name else held for held in self._anchor)

    def _try(self, wanted: Sequence[tuple[Dependency, str]]) -> None:
        points = [self._point(dependency, version) for dependency, version in wanted]
        cells = {
            point: self._cell(dependency, point)
            for (dependency, _), point in zip(wanted, points, strict=True)
            if point not in self._results
        }
        self._results.update(zip(cells, self._run(list(cells.values())), strict=True))
        for (dependency, version), point in zip(wanted, points, strict=True):
            dependency.tried[version] = self._results[point]

    def _cell(self, dependency: Dependency, point: _Point) -> Cell:
        *providers, core = point
        column = next((p for p in providers if p.name == dependency.name), next(iter(providers), None))
        others = [provider for provider in providers if provider != column]
        return Cell(
            fixture=self._fixture.name,
            variant=DEFAULT_VARIANT,
            core=core,
            provider=column,
            configuration=self._fixture.variants[0].configuration,
            rehearsals=self._fixture.variants[0].rehearsals,
            api=self._fixture.api,
            timeout=self._fixture.timeout,
            must_plan_resources=True,
            explore=self._fixture.variants[0].explore,
            held={name: version for other in others for name, version in column_pins(other).items()},
            notes=(f"Held at {', '.join(map(str, others))}.",) if others else (),
        )


def _next_to_try(dependency: Dependency, every: bool) -> list[str]:
    return (
        [v for v in dependency.candidates if v not in dependency.tried]
        if every
        else dependency.next_for_bounds()
    )


def _promise(result: CellResult) -> tuple[int, ...]:
    """How near a cell came to working."""
    probe = _probe_of(result)
    return list(ProbeOutcome).index(probe.outcome), len(result.stages), -len(probe.errors)
