"""`tfmatrix radar`."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tfmatrix.commands.options import Options, items
from tfmatrix.commands.session import Session, question_from
from tfmatrix.matrix import select
from tfmatrix.matrix.expectations import judge
from tfmatrix.matrix.selectors import LATEST, Resolver, option_selectors
from tfmatrix.model.errors import ConfigError, ExitCode, UnavailableError
from tfmatrix.model.question import SubjectKind
from tfmatrix.model.radar import Survey
from tfmatrix.model.releases import GOOGLE, TERRAFORM, Release
from tfmatrix.model.results import CellResult, Results, Untested, Verdict
from tfmatrix.model.versions import version_key
from tfmatrix.radar.cells import Pair, coverage_of, type_results
from tfmatrix.support.paths import cache_dir
from tfmatrix.support.text import count
from tfmatrix.support.wording.reasons import Note


def radar(options: Options) -> ExitCode:
    question = question_from(
        options, "radar", SubjectKind.RESOURCE_TYPES, options.out or cache_dir() / "reports/radar"
    )
    with Session(options, question) as session:
        pair = _pair(session.reader.resolver, options, options.from_google)
        host = session.engine.host
        before, after = (host.schema(release).resources for release in (pair.before, pair.after))
        every = [pair.placeholder(kind) for kind in sorted({*before, *after})]
        cells, shard = session.select(every)
        if options.list_only:
            return session.print_ids(cells)
        surveys = _screen(session, pair, [cell.fixture for cell in cells if cell.fixture in before])
        added = [
            replace(
                pair.header(cell.fixture), verdict=Verdict.SKIPPED, notes=(Note.NEW_TYPE.format(pair.before),)
            )
            for cell in cells
            if cell.fixture not in before
        ]
        results = Results(
            cells=(*_confirm(session, pair, surveys), *added),
            coverage={survey.type: coverage_of(survey) for survey in surveys},
            shard=shard,
            incomplete=("a worker was lost",) if any(survey.is_lost for survey in surveys) else (),
            untested=_left_out(len(every) - len(select.only(every, options.only or ()))),
        )
        return session.publish(results)


def _left_out(types: int) -> tuple[Untested, ...]:
    return (Untested(count(types, "resource type"), Note.NOT_CHOSEN),) if types else ()


def _pair(resolver: Resolver, options: Options, from_google: str | None) -> Pair:
    def one(option: str, name: str, texts: Sequence[str]) -> Release:
        if len(texts) > 1:
            raise ConfigError(f"{option}: the radar goes from one release to one other. Give one version.")
        release = Release(name, resolver.versions(name, option_selectors(option, texts or [LATEST]))[0])
        if not release.exact:
            raise UnavailableError(name, f"No source has a release for {release}.")
        return release

    core = one("--terraform", TERRAFORM, items(options.terraform))
    after = one("--google", GOOGLE, items(options.google))
    if from_google is not None:
        return Pair(core, one("--from-google", GOOGLE, items([from_google])), after)
    known = resolver.listing(GOOGLE).versions
    earlier = [version for version in known if version_key(version) < version_key(after.version)]
    if not earlier:
        raise ConfigError(f"No source has a release before {after}. Name one with --from-google.")
    return Pair(core, Release(GOOGLE, earlier[-1]), after)


def _screen(session: Session, pair: Pair, types: Sequence[str]) -> list[Survey]:
    what = count(len(types), "resource type")
    session.events.notice(f"Screening {what} from {pair.before} to {pair.after}. That can take minutes.")
    return sorted(session.engine.host.screen(pair.before, pair.after, types), key=lambda survey: survey.type)


def _confirm(session: Session, pair: Pair, surveys: Sequence[Survey]) -> list[CellResult]:
    """Every finding comes from Terraform, on the very configuration that the report shows."""
    with tempfile.TemporaryDirectory(prefix="tfmatrix-radar-") as folder:
        cells = {}
        for survey in surveys:
            for suspect in survey.suspects:
                cell = pair.cell_for(survey.type, suspect.configuration, Path(folder))
                needs_no_state = all(symptom.kind is Verdict.UNSUPPORTED for symptom in suspect.symptoms)
                cells[suspect] = replace(cell, baseline=None) if needs_no_state else cell
        if cells:
            session.events.notice(f"Confirming {count(len(cells), 'suspect')} with Terraform.")
        results = dict(zip(cells, session.engine.run([*cells.values()]), strict=True))
    shown = (cell for s in surveys for cell in type_results(pair, s, [results[one] for one in s.suspects]))
    return [judge(cell, None, (), excuse=False) for cell in shown]
