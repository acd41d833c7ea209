"""Choosing a cell again from its question, on the very releases that it ran on."""

from dataclasses import replace
from functools import partial

from tfmatrix.matrix.document import Place
from tfmatrix.matrix.fixtures import Matrix, Upgrade
from tfmatrix.matrix.selectors import Selector
from tfmatrix.model.cells import Cell, column_pins
from tfmatrix.model.errors import ConfigError, UnavailableError
from tfmatrix.model.explored import variant_beside, variant_in
from tfmatrix.model.question import Question, VersionSearch
from tfmatrix.model.rehearsals import Ages
from tfmatrix.model.releases import CORES, Release
from tfmatrix.model.results import CellResult, RunStatus, Stage
from tfmatrix.model.versions import version_key
from tfmatrix.selection.environments import in_environment
from tfmatrix.selection.modules import RequirementsReader
from tfmatrix.selection.stepwise import chained
from tfmatrix.selection.subjects import as_declared


def chosen_again(result: CellResult, matrix: Matrix, question: Question, reader: RequirementsReader) -> Cell:
    """`matrix` is the question's. Its selectors, such as `latest`, may stand for other releases by now."""
    fixture = next((each for each in matrix.fixtures if each.name == result.fixture), None)
    variants = {variant_in(one.name, result.environment): one for one in fixture.variants} if fixture else {}
    variant = variants.get(result.variant) or variants.get(variant_beside(result.variant))
    start = result.baseline
    if not fixture or not variant or (start and not variant.upgrade):
        raise ConfigError(
            f"{question.path}: no longer has the cell {result.id}. Run tfmatrix again for new results."
        )
    if result.error:
        cores, stops = fixture.cores, []  # it never got any releases
    else:
        cores = {result.core.name: (_exactly(result.core),)}
        way = (*start.earlier, start.provider)[1:] if start else ()
        stops = [release for release in (*way, result.provider) if release]
    if start and not start.from_state:
        variant = replace(variant, state=None)  # it was absent, or not used
    upgrade = _as_it_started(variant.upgrade, result) if start and variant.upgrade else None
    asked = replace(result.rehearsals, destroy=variant.rehearsals.destroy)  # early results lack that field
    fixture = replace(
        fixture,
        cores=cores,
        providers={stops[0].name: tuple(map(_exactly, stops))} if stops else {},
        variants=(replace(variant, upgrade=upgrade, rehearsals=asked, skip=None),),
        rules=(),
    )
    question = replace(question, terraform=(), google=(), search=VersionSearch.NONE)
    cell = chained(as_declared(Matrix((fixture,)), question, reader).cells)[-1]
    if start and start.from_state and cell.state and not cell.is_on_a_state:
        raise ConfigError(f"{cell.state}: the cell ran on this state, which is now absent. Put it back.")
    before = cell.baseline.pins if cell.baseline else {}
    held = {name: max(ran, key=lambda v: v != before.get(name)) for name, ran in _providers(result).items()}
    cell = in_environment(cell, result.environment).changing(partial(replace, only=result.only))
    cell = replace(cell, variant=result.variant, held=cell.held | held)
    return cell.without(result.left_out).with_inputs(result.inputs)


def _as_it_started(upgrade: Upgrade, result: CellResult) -> Upgrade:
    assert result.baseline
    start = result.baseline
    pins = {}
    for name, ran in _providers(result).items():
        picked = upgrade.providers[name].pick(ran) if name in upgrade.providers else []
        pins[name] = (picked or ran)[0]
    pins |= column_pins((*start.earlier, start.provider)[0])
    pins |= {release.name: release.version for release in start.providers if not start.earlier}
    providers = upgrade.providers | {name: _exactly(Release(name, version)) for name, version in pins.items()}
    return replace(upgrade, cores={start.core.name: _exactly(start.core)}, providers=providers)


def _providers(result: CellResult) -> dict[str, list[str]]:
    """The ascending releases of each. One that the upgrade moves has two."""
    found: dict[str, set[str]] = {}
    for binary in result.binaries:
        if binary.name not in CORES:
            found.setdefault(binary.name, set()).add(binary.version)
    return {name: sorted(versions, key=version_key) for name, versions in found.items()}


def _exactly(release: Release) -> Selector:
    if not release.exact:
        raise UnavailableError(release.name, f"No source had a release for {release}, so the cell never ran.")
    return Selector(release.version, Place("repro"))


def showing_its_finding(cell: Cell, result: CellResult) -> Cell:
    """One sandbox holds one rehearsal on one age of object: the one behind the cell's first finding."""
    first, asked = next(iter(result.findings), None), cell.rehearsals
    if cell.test_files and (cell.only_tests or (first and first.stage is Stage.TEST)):
        runs = sorted(result.tests, key=lambda run: [*RunStatus].index(run.status))
        named = [first.file if first else None, *(run.file for run in runs), *cell.test_files]
        return cell.testing(next(file for file in named if file and file in cell.test_files))
    is_fresh = asked.applies and not (
        cell.baseline and first and first.stage in (Stage.UPGRADE, Stage.SETTLE)
    )
    if asked.objects is Ages.BOTH:
        usual = Ages.NEW if is_fresh else Ages.OLD
        asked = replace(asked, objects=Ages(first.objects) if first and first.objects else usual)
    if is_fresh:
        return replace(cell, baseline=None, rehearsals=asked)
    return replace(cell, rehearsals=replace(asked, apply=False, imports=False))
