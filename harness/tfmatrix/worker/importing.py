"""Importing what was applied. One resource at a time takes its own place in the state, which works on every
core, says whose error is whose, and leaves those that cannot be imported there for the others to refer to."""

from dataclasses import replace
from functools import partial
from typing import Any

from tfmatrix.model.addresses import type_in
from tfmatrix.model.families import has_fake_api
from tfmatrix.scenario.steps import Step
from tfmatrix.scenario.transcript import FailedImport, Outcome
from tfmatrix.terraform import state
from tfmatrix.terraform.diagnostics import is_refused_import, kind_of
from tfmatrix.terraform.error_kinds import ErrorKind
from tfmatrix.terraform.import_ids import ImportId, import_ids
from tfmatrix.worker.workdir import Workdir


def import_and_plan(work: Workdir) -> Outcome:
    """A resource that fails keeps the state that the apply gave it."""
    applied = work.layout.read_state()
    providers, ids, failed = state.providers_by_address(applied), {}, []
    for address, attributes in state.attributes_by_address(applied).items():
        attempt = _import(address, attributes, work) if has_fake_api(providers[address]) else None
        if attempt is None:
            failed.append(FailedImport(address, has_no_import=True))
            continue
        identifier, outcome = attempt
        if outcome.stopped:
            return outcome
        ids[address] = identifier.text
        if not outcome.succeeded:
            errors = tuple(replace(d, address=d.address or address) for d in outcome.errors)
            is_refused = not outcome.asked_api or any(map(is_refused_import, errors))
            failed.append(
                FailedImport(address, False, errors, outcome.panic, is_refused, identifier.made_from)
            )
    return replace(work.plan_on_state(Step.IMPORT), import_ids=ids, failed_imports=tuple(failed))


def _import(address: str, attributes: dict[str, Any], work: Workdir) -> tuple[ImportId, Outcome] | None:
    """The attempt that worked, or else that with a documented id. None if the type has no import."""
    layout, failures = work.layout, []
    before = layout.read_state()
    for identifier in import_ids(type_in(address), attributes):
        layout.state.write_bytes(state.without(before, [address]))
        outcome = work.traffic.watch(partial(work.terraform.import_resource, address, identifier.text))
        if outcome.succeeded or outcome.stopped:
            return identifier, outcome
        layout.state.write_bytes(before)
        if ErrorKind.NO_IMPORT in map(kind_of, outcome.diagnostics):
            return None
        failures.append((identifier, outcome))
    return max(failures, key=lambda failure: bool(failure[0].made_from), default=None)
