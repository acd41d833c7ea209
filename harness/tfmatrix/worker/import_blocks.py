"""An upgrade's plan with its `import` blocks, as far as the fake API holds their objects."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tfmatrix.model.addresses import type_in, without_keys
from tfmatrix.model.families import has_fake_api
from tfmatrix.scenario.steps import Step
from tfmatrix.scenario.transcript import Action, Outcome
from tfmatrix.terraform import state
from tfmatrix.worker.workdir import Workdir

_TRIED_ALONE = 10  # each takes a plan


def plan_with_imports(work: Workdir) -> Outcome:
    """The blocks that it went through with stay in the folder."""
    tree, left_out = work.task.tree, set[str]()
    objects, ids = work.cloud.snapshot(), _ids_in_state(work) if tree.imports else {}
    while tree.imports.keys() - left_out:
        work.layout.write_imports(tree, work.blobs, without=left_out)
        plan = work.plan_on_readable(Step.UPGRADE)
        if plan.succeeded and not (made_up := set(_made_up(plan, ids, work))):
            return replace(_without_handovers(plan, ids), imports_left_out=tuple(sorted(left_out)))
        if plan.stopped:
            return plan
        tried, culprits = tree.imports.keys() - left_out, set[str]()
        if not any(name.endswith(".json") for name in tree.importing):  # blocks are left out line by line
            culprits = tried & (made_up if plan.succeeded else _named_in_errors(plan))
            if not culprits and 1 < len(tried) <= _TRIED_ALONE:  # a provider's own error names no resource
                culprits = {resource for resource in tried if _fails_alone(resource, work)}
        left_out |= culprits or tried
        work.cloud.reset(work.task.api, objects)
    work.layout.write(tree.disarmed, work.blobs)
    return replace(work.plan_on_readable(Step.UPGRADE), imports_left_out=tuple(sorted(left_out)))


def _fails_alone(resource: str, work: Workdir) -> bool:
    work.layout.write_imports(work.task.tree, work.blobs, without=work.task.tree.imports.keys() - {resource})
    return not work.plan_on_readable(Step.UPGRADE).succeeded


def _ids_in_state(work: Workdir) -> dict[str, tuple[str, str]]:
    found = state.attributes_by_address(work.layout.read_state()).items()
    return {address: _identity(address, str(attributes.get("id"))) for address, attributes in found}


def _identity(address: str, identifier: str) -> tuple[str, str]:
    """An id is unique only within a service, such as `google_storage`."""
    return "_".join(type_in(address).split("_")[:2]), identifier


def _made_up(plan: Outcome, ids: dict[str, tuple[str, str]], work: Workdir) -> Iterator[str]:
    """The fake API also answers for objects that it invented, such as any project, or a data source's."""
    start = work.task.snapshot
    applied = set(ids.values()) if start and start.has_objects else set()
    seeded = {name.rpartition("/")[2] for name in work.task.api.objects}
    for address, identifier in plan.import_ids.items():
        is_held = _identity(address, identifier) in applied or identifier.rpartition("/")[2] in seeded
        # No member of a policy is ever invented.
        is_member = type_in(address).endswith("_iam_member")
        if has_fake_api(type_in(address).partition("_")[0]) and not (is_held or is_member):
            yield without_keys(address)


def _named_in_errors(plan: Outcome) -> set[str]:
    texts = (without_keys(f"{error.address} {error.text}") for error in plan.errors)
    return {word for text in texts for word in re.findall(r"[\w-]+(?:\.[\w-]+)+", text)}


def _without_handovers(plan: Outcome, ids: dict[str, tuple[str, str]]) -> Outcome:
    """An object that leaves the state and is imported again has only moved."""
    imported = {_identity(*pair) for pair in plan.import_ids.items()}
    changes = (c for c in plan.changes if c.action is not Action.FORGET or ids.get(c.address) not in imported)
    return replace(plan, changes=tuple(changes))
