"""Resources that are out of scope are never planned, but their addresses still show what a change removes."""

from collections.abc import Iterator
from dataclasses import replace

from tfmatrix.changes.settings import LOST
from tfmatrix.config.graph import address_in, split_unit
from tfmatrix.hcl.evaluate import constant
from tfmatrix.model.results import Finding, Stage, Verdict
from tfmatrix.review.scope import Trial
from tfmatrix.support.wording.reasons import Note
from tfmatrix.support.wording.verdicts import Summary, what_happens


def out_of_scope_findings(trial: Trial) -> Iterator[Finding]:
    before, after = trial.comparison.graphs
    forgotten = [
        f"{prefix}{address_in(block.argument('from'))}."
        for prefix, module in after.modules.items()
        for _, block in (part for one in module.of_kind("removed") for part in one.parts)
        if any(constant(inner.argument("destroy")) is False for inner in block.named("lifecycle"))
    ]
    lost = {setting.unit for setting in trial.differences if setting.path == LOST}
    for unit, (module, block) in before.blocks.items():
        name = trial.comparison.renamed(unit)
        is_moved = name != unit and name in after.blocks
        if (
            block.kind != "resource"
            or name not in lost
            or is_moved
            or trial.is_in_scope(unit)
            or f"{unit}.".startswith(tuple(forgotten))
        ):
            continue
        file, member = block.parts[0]
        place = file.origin.file, file.origin.line(file.document.line(member.start))
        found = Finding(
            Verdict.DESTROY, Stage.UPGRADE, None, unit, *place, "", notes=(Note.BY_ADDRESS.value,)
        )
        # The nearest provider block above it is the one that its state names.
        served = (
            one
            for one, (home, settings) in before.blocks.items()
            if settings.kind == "provider"
            and unit.startswith(split_unit(one)[0])
            and home.provider_of(settings) == module.provider_of(block)
        )
        provider = max(served, key=len, default="")
        if split_unit(provider)[0] and provider not in after.blocks:
            yield replace(found, kind=Verdict.ORPHANED_PROVIDER, summary=Summary.ORPHANED.format(unit))
        else:
            yield replace(found, summary=f"{unit} {what_happens(found)}")
