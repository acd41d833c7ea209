"""Applying a specimen on one release and planning it on the other."""

import itertools
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from tfmatrix.cloud.api import FakeCloud
from tfmatrix.cloud.wire.messages import ApiError, HttpReply, HttpRequest
from tfmatrix.model.api import EVERY_RULE, FAKE_API, ApiSeed, ObjectAge, ReplyKind
from tfmatrix.model.radar import Symptom
from tfmatrix.model.results import Verdict
from tfmatrix.radar.providers.client import Client, Gone, PlanDifference, Refused, ResourceState, Unanswered
from tfmatrix.radar.providers.processes import Panic, Processes
from tfmatrix.radar.providers.values import Attributes
from tfmatrix.radar.specimens.specimen import Refusal, Specimen, Trial
from tfmatrix.support.memo import Memo
from tfmatrix.terraform.diagnostics import parse_error
from tfmatrix.terraform.relay.plugin import Plugin

T = TypeVar("T")
_SECONDS = 150  # for one resource; a few sleep for a minute or two
_INVENTION_ROUNDS = 8
_LABEL = re.compile(r"tfmatrix-specimen-\d+")
_DIED = Refusal("The provider's process ended without a panic.")
_NO_DIFFERENCE = PlanDifference(frozenset(), frozenset())


@dataclass(frozen=True, slots=True)
class _Applied:
    """A state, with the fake API's objects."""

    instances: dict[str, ResourceState] = field(default_factory=dict)  # by type
    objects: str | None = None
    refusals: tuple[Refusal, ...] = ()
    unanswered: tuple[str, ...] = ()

    def written(self, specimen: Specimen) -> Attributes:
        return specimen.written(lambda link: self.instances[link.parent.type].values.get(link.attribute))


class _FromMemory(Exception):
    """A refresh asked the API nothing, so it may have given another specimen's object."""


class SeparateClouds(FakeCloud):
    """A fake API for each specimen, behind one proxy, so that all can use the same names.

    A request goes to the cloud whose label is in its User-Agent. This one takes those that have none.
    """

    def __init__(self, directory: Path) -> None:
        super().__init__(directory)
        self._directory = directory
        self._clouds: dict[str, FakeCloud] = {}
        self._numbers = itertools.count()

    @contextmanager
    def separate(self) -> Iterator[tuple[str, FakeCloud]]:
        label = f"tfmatrix-specimen-{next(self._numbers)}"
        self._clouds[label] = FakeCloud(self._directory)
        try:
            yield label, self._clouds[label]
        finally:
            del self._clouds[label]

    def respond(self, request: HttpRequest) -> HttpReply:
        label = _LABEL.search(request.headers.get("user-agent", ""))
        if not label:
            return super().respond(request)
        if cloud := self._clouds.get(label[0]):
            return cloud.respond(request)
        return ApiError(400, f"{FAKE_API} has given this call up").reply()


class DirectRehearser:
    def __init__(self, before: Processes, after: Processes, clouds: SeparateClouds) -> None:
        self._before, self._after, self._clouds = before, after, clouds
        self._foundations: Memo[_Applied] = Memo()
        self._remembered: set[str] = set()  # types whose objects a provider keeps in a cache

    def validate(self, specimen: Specimen) -> tuple[Refusal, ...]:
        parents = self._foundation(specimen.parents)
        try:
            if not parents.refusals:
                kind, written = specimen.type, parents.written(specimen)
                self._run(self._before, kind, lambda client, _: client.validate(kind, written), reads=False)
        except Refused as error:
            return error.refusals
        return parents.refusals

    def rehearse(self, specimen: Specimen) -> Trial:
        applied = self._apply(specimen, self._foundation(specimen.parents))
        if applied.refusals or specimen.type not in self._after.schema.resources:
            return Trial(applied.refusals, unanswered=applied.unanswered)
        symptoms: list[Symptom] = []
        noise, is_replaced = set[str](), False
        for age, upgrade in self._plans(self._after, specimen, applied, list(ObjectAge)).items():
            if upgrade == _NO_DIFFERENCE:
                continue
            if isinstance(upgrade, Unanswered):
                return Trial(upgrade.refusals)
            control = self._plans(self._before, specimen, applied, [age])[age]
            if isinstance(control, Refused):
                return Trial(control.refusals)
            noise |= control.forcing or control.changed
            is_replaced |= bool(control.forcing)
            symptoms += _symptoms(upgrade, control)
        return Trial((), frozenset(noise), is_replaced, tuple(dict.fromkeys(symptoms)))

    def _foundation(self, parents: list[Specimen]) -> _Applied:
        if not parents:
            return _Applied()
        key = tuple(parent.type for parent in parents)
        return self._foundations.get(key, lambda: self._apply(parents[-1], self._foundation(parents[:-1])))

    def _apply(self, specimen: Specimen, start: _Applied) -> _Applied:
        if start.refusals:
            return start
        kind, written = specimen.type, start.written(specimen)

        def create(client: Client, cloud: FakeCloud) -> _Applied:
            # A specimen stands for an object that exists, as a baseline does.
            cloud.reset(ApiSeed(waived=(EVERY_RULE,)), start.objects)
            for _ in range(_INVENTION_ROUNDS):
                try:
                    return _Applied(start.instances | {kind: client.create(kind, written)}, cloud.snapshot())
                except Refused as error:
                    refusals, requests = error.refusals, cloud.take_requests()
                # It may be part of an object that no parent makes, as a NAT is of a router.
                lacking = " ".join(one.text for one in refusals if parse_error(one.text).is_not_found)
                named = [r for r in requests if lacking and (r.target or r.url).rpartition("/")[2] in lacking]
                if not [request for request in named if cloud.invent(request)]:
                    break
            gaps = {str(r) for r in requests if r.answer not in (ReplyKind.SERVED, ReplyKind.NOT_FOUND)}
            return _Applied(refusals=refusals, unanswered=tuple(sorted(gaps)))

        try:
            return self._run(self._before, kind, create)
        except Refused as error:
            return _Applied(refusals=error.refusals)

    def _plans(
        self, release: Processes, specimen: Specimen, applied: _Applied, ages: list[ObjectAge]
    ) -> dict[ObjectAge, PlanDifference | Refused]:
        """An age whose object reads the same as an earlier one's is left out."""
        kind, written = specimen.type, applied.written(specimen)
        plans: dict[ObjectAge, PlanDifference | Refused] = {}
        known: dict[ObjectAge | None, ResourceState] = {}  # as loaded, and as each age reads

        for age in ages:

            def plan(client: Client, cloud: FakeCloud, age: ObjectAge = age) -> None:
                if None not in known:
                    if release is self._after:
                        client.validate(kind, written)
                    known[None] = client.load(kind, applied.instances[kind])
                cloud.reset(ApiSeed(age=age), applied.objects)
                known[age] = client.refresh(kind, known[None])
                if kind not in self._remembered and not cloud.take_requests():
                    raise _FromMemory
                if all(known.get(other) != known[age] for other in plans):
                    plans[age] = client.plan(kind, known[age], written)

            try:
                self._run(release, kind, plan)
            except Refused as error:
                plans[age] = error
                if None not in known:
                    break
        return plans

    def _run(
        self, release: Processes, kind: str, work: Callable[[Client, FakeCloud], T], reads: bool = True
    ) -> T:
        def in_a_cloud(plugin: Plugin) -> T:
            deadline = time.monotonic() + _SECONDS
            with self._clouds.separate() as (label, cloud):

                def stop_reason() -> str | None:
                    if request := cloud.stalled:
                        return f"The provider kept polling {request}."
                    return f"It took more than {_SECONDS} s." if time.monotonic() > deadline else None

                return work(Client(plugin, release.schema, label, stop_reason), cloud)

        try:
            if not (reads and kind in self._remembered):
                with suppress(_FromMemory):
                    return release.run(kind, in_a_cloud)
                self._remembered.add(kind)
            return release.run_afresh(kind, in_a_cloud)
        except Gone:
            raise Unanswered(_DIED) from None


def _symptoms(upgrade: PlanDifference | Refused, control: PlanDifference) -> list[Symptom]:
    if isinstance(upgrade, Panic):
        return [Symptom(Verdict.CRASH, upgrade.refusals[0].text.partition("\n")[0])]
    if isinstance(upgrade, Refused):
        kinds = ((parse_error(one.text).verdict(with_state=True), one) for one in upgrade.refusals)
        return [Symptom(kind, one.path or one.text[:80]) for kind, one in kinds]
    if upgrade.forcing:
        return [Symptom(Verdict.REPLACE, path) for path in sorted(upgrade.forcing - control.forcing)]
    return [Symptom(Verdict.UPDATE, path) for path in sorted(upgrade.changed - control.changed)]
