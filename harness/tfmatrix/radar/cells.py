"""The radar's cells: one for each suspect in the engine, and from those one for each type in the report."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tfmatrix.findings.blame import undecided
from tfmatrix.model.addresses import member_path
from tfmatrix.model.cells import Baseline, Cell, Configuration
from tfmatrix.model.errors import ConfigError
from tfmatrix.model.radar import SPECIMEN_NAME, Survey, Suspect
from tfmatrix.model.releases import Release
from tfmatrix.model.results import BaselineRecord, CellResult, Coverage, Finding, MissedBlock, Stage, Verdict
from tfmatrix.model.workspace import digest
from tfmatrix.results.outcome import subject
from tfmatrix.support.deciding import decided
from tfmatrix.support.text import count, shorten
from tfmatrix.support.wording.reasons import Doubt, GapKind, Note
from tfmatrix.support.wording.verdicts import Summary

_VARIANT = "specimens"
_UPGRADE = "radar"  # as a baseline's key, so that runs on different releases compare

_SCREENED = (Stage.VALIDATE, Stage.APPLY, Stage.UPGRADE)
_REASON = 240


@dataclass(frozen=True, slots=True)
class Pair:
    core: Release
    before: Release
    after: Release

    def _cell(self, kind: str, configuration: Configuration) -> Cell:
        pins = {self.before.name: self.before.version}
        start = Baseline(configuration, self.core, pins, label=str(self.before), key=_UPGRADE)
        return Cell(kind, _VARIANT, self.core, self.after, configuration, start)

    def placeholder(self, kind: str) -> Cell:
        """For `--only`, `--shard` and `--list`."""
        return self._cell(kind, Configuration(""))

    def header(self, kind: str, number: int = 1) -> CellResult:
        """A type has more cells than one only if several configurations have findings."""
        cell = replace(self.placeholder(kind), variant=_VARIANT if number == 1 else f"{_VARIANT}-{number}")
        start = BaselineRecord(self.core, self.before, str(self.before), _UPGRADE)
        identity = cell.id, kind, cell.variant, self.core, self.after
        return CellResult(*identity, Verdict.OK, baseline=start)

    def cell_for(self, kind: str, text: str, folder: Path) -> Cell:
        """Writes the configuration below `folder`."""
        name = digest(text.encode())[:8]
        (folder / name).mkdir(parents=True, exist_ok=True)
        (folder / name / "main.tf").write_text(f"{text}\n", encoding="utf-8")
        return replace(self._cell(kind, Configuration(str(folder / name))), variant=f"suspect-{name}")


def cell_showing(result: CellResult, folder: Path) -> Cell:
    """The cell behind a result's findings, for `tfmatrix repro`."""
    if not (result.findings and result.provider and result.baseline and result.baseline.provider):
        raise ConfigError(f"{result.id}: has no finding, and the radar keeps only configurations with one.")
    pair = Pair(result.core, result.baseline.provider, result.provider)
    cell = pair.cell_for(result.fixture, result.findings[0].configuration, folder)
    return replace(
        cell, variant=result.variant, baseline=cell.baseline if Stage.APPLY in result.stages else None
    )


def type_results(pair: Pair, survey: Survey, confirmations: Sequence[CellResult]) -> list[CellResult]:
    """One for each configuration that shows something new. `confirmations` follow the survey's suspects."""
    address = f"{survey.type}.{SPECIMEN_NAME}"
    seen: set[tuple[Verdict, str]] = set()
    shown = []
    for suspect, result in zip(survey.suspects, confirmations, strict=True):
        found = (_with_path(one, suspect) for one in _findings(suspect, result, address))
        own = {(one.kind, subject(one)): one for one in found}
        if new := [replace(own[key], configuration=suspect.configuration) for key in own if key not in seen]:
            shown.append((new, result.stages))
        seen.update(own)
    return [
        _result(pair.header(survey.type, number), survey, address, findings, stages)
        for number, (findings, stages) in enumerate(shown or [([], _SCREENED if survey.specimens else ())], 1)
    ]


def _result(
    header: CellResult, survey: Survey, address: str, findings: list[Finding], stages: tuple[Stage, ...]
) -> CellResult:
    gaps = [GapKind.NO_SPECIMEN.about(shorten(survey.failure, _REASON))] if survey.failure else []
    is_rehearsed = bool(survey.specimens) and not survey.failure
    return replace(
        decided(header, findings, gaps),
        stages=stages,
        rehearsed=(address,) if is_rehearsed else (),
        not_rehearsed=() if is_rehearsed else (address,),
        unanswered=survey.unanswered,
        notes=(Note.SCREENED.format(count(survey.specimens, "specimen")),) if survey.specimens else (),
    )


def _findings(suspect: Suspect, result: CellResult, address: str) -> Iterator[Finding]:
    """A parent's findings belong to its own type. A symptom that Terraform could not check stays in doubt."""
    own = [finding for finding in result.findings if finding.address not in suspect.parents]
    definite = [finding for finding in own if finding.kind is not Verdict.INCONCLUSIVE]
    yield from definite
    # After an error, the screening planned nothing of any specimen that had it.
    were_planned = all(symptom.kind in (Verdict.REPLACE, Verdict.UPDATE) for symptom in suspect.symptoms)
    if definite or (were_planned and result.complete and address in result.rehearsed):
        return
    doubted = [one for one in own if one.notes and (one.name or one.address == address)]
    yield from doubted
    if not all(one.name for one in doubted):  # the whole resource is in doubt, which covers every symptom
        return
    why = next(iter([*result.incomplete, *(finding.summary for finding in result.findings)]), Note.NOT_SHOWN)
    for symptom in suspect.symptoms:
        if all(member_path(finding.name or "") != symptom.name for finding in doubted):
            summary = Summary.SCREENED.format(address, symptom.kind, symptom.name)
            finding = Finding(symptom.kind, Stage.UPGRADE, symptom.name, address, None, None, summary)
            yield undecided(finding, Doubt.UNCONFIRMED, shorten(why, _REASON))


def _with_path(finding: Finding, suspect: Suspect) -> Finding:
    """Terraform's errors give only the last part of a name, which several blocks may share."""
    paths = [symptom.name for symptom in suspect.symptoms if symptom.name.rpartition(".")[2] == finding.name]
    return replace(finding, name=paths[0]) if len(paths) == 1 and not finding.changes else finding


def coverage_of(survey: Survey) -> Coverage:
    """Of blocks inside one that was missed, only the count tells."""
    if survey.failure or not survey.specimens:
        return Coverage(survey.blocks, 0)
    outermost = (path for path in survey.missed if path.rpartition(".")[0] not in survey.missed)
    missed = (MissedBlock("", 0, shorten(survey.missed[p], _REASON), f"{survey.type}.{p}") for p in outermost)
    return Coverage(survey.blocks, survey.blocks - len(survey.missed), tuple(missed))
