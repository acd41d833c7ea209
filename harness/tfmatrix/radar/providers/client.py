"""The calls that a core makes for one resource, sent to a provider's process."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import grpc
import msgpack

from tfmatrix.model.schemas import ProviderSchema
from tfmatrix.radar.providers.values import Attributes, changed_members, complete, proposed, value_at
from tfmatrix.radar.specimens.specimen import Refusal
from tfmatrix.terraform.relay.messages import Fields, declare
from tfmatrix.terraform.relay.plugin import Plugin

_TYPE: Fields = {"type_name": (1, "string")}
MESSAGES = declare(
    "direct",
    {
        "Value": {"msgpack": (1, "bytes")},
        "RawState": {"json": (1, "bytes")},
        "PathStep": {"name": (1, "string"), "key": (2, "string"), "index": (3, "int")},
        "Path": {"steps": (1, ["PathStep"])},
        "Diagnostic": {
            "severity": (1, "int"),
            "summary": (2, "string"),
            "detail": (3, "string"),
            "path": (4, "Path"),
        },
        "Diagnostics": {"diagnostics": (1, ["Diagnostic"])},
        "Configure": {"terraform_version": (1, "string"), "config": (2, "Value")},
        "Validate": {**_TYPE, "config": (2, "Value")},
        "Upgrade": {**_TYPE, "version": (2, "int"), "raw_state": (3, "RawState")},
        "Upgraded": {"state": (1, "Value"), "diagnostics": (2, ["Diagnostic"])},
        "Read": {
            **_TYPE,
            "state": (2, "Value"),
            "private": (3, "bytes"),
            "provider_meta": (4, "Value"),
            "identity": (6, "bytes"),
        },
        "Refreshed": {
            "state": (1, "Value"),
            "diagnostics": (2, ["Diagnostic"]),
            "private": (3, "bytes"),
            "identity": (5, "bytes"),
        },
        "Plan": {
            **_TYPE,
            "prior": (2, "Value"),
            "proposed": (3, "Value"),
            "config": (4, "Value"),
            "private": (5, "bytes"),
            "provider_meta": (6, "Value"),
            "identity": (8, "bytes"),
        },
        "Planned": {
            "state": (1, "Value"),
            "requires_replace": (2, ["Path"]),
            "private": (3, "bytes"),
            "diagnostics": (4, ["Diagnostic"]),
            "identity": (7, "bytes"),
        },
        "Apply": {
            **_TYPE,
            "prior": (2, "Value"),
            "planned": (3, "Value"),
            "config": (4, "Value"),
            "private": (5, "bytes"),
            "provider_meta": (6, "Value"),
            "identity": (7, "bytes"),
        },
        "Applied": {
            "state": (1, "Value"),
            "private": (2, "bytes"),
            "diagnostics": (3, ["Diagnostic"]),
            "identity": (5, "bytes"),
        },
    },
)
ERROR = 1  # a diagnostic's severity
# By request: the reply, and the method's name in protocols 5 and 6.
CALLS = {
    "Configure": ("Diagnostics", {5: "Configure", 6: "ConfigureProvider"}),
    "Validate": ("Diagnostics", {5: "ValidateResourceTypeConfig", 6: "ValidateResourceConfig"}),
    "Upgrade": ("Upgraded", dict.fromkeys((5, 6), "UpgradeResourceState")),
    "Read": ("Refreshed", dict.fromkeys((5, 6), "ReadResource")),
    "Plan": ("Planned", dict.fromkeys((5, 6), "PlanResourceChange")),
    "Apply": ("Applied", dict.fromkeys((5, 6), "ApplyResourceChange")),
}

_CORE_VERSION = "1.9.8"  # providers only put it in their User-Agent
_WATCH_SECONDS = 2
_TEXT_LIMIT = 2000


class Refused(Exception):
    def __init__(self, *refusals: Refusal) -> None:
        super().__init__(*refusals)
        self.refusals = refusals


class Unanswered(Refused):
    """The call was given up, which says nothing of the provider."""


class Gone(Exception):
    """The process ended, perhaps over another call."""


@dataclass(frozen=True, slots=True)
class ResourceState:
    """A resource in a state."""

    values: Attributes
    version: int  # of its type's schema
    private: bytes = b""
    identity: bytes | None = None


@dataclass(frozen=True, slots=True)
class PlanDifference:
    changed: frozenset[str]
    forcing: frozenset[str]  # the members that force a replacement


@dataclass(frozen=True, slots=True)
class Client:
    """Each call raises Refused or Gone. `written` has what a configuration sets, with blocks as lists."""

    plugin: Plugin
    schema: ProviderSchema
    label: str = ""  # as `provider_meta`'s module name, which ends the User-Agent of the provider's requests
    stop_reason: Callable[[], str | None] = lambda: None

    def configure(self, written: Mapping[str, Any]) -> None:
        config = _encoded(complete(self.schema.provider, written))
        self._call("Configure", terraform_version=_CORE_VERSION, config=config)

    def validate(self, kind: str, written: Attributes) -> None:
        self._call(
            "Validate", type_name=kind, config=_encoded(complete(self.schema.resources[kind], written))
        )

    def create(self, kind: str, written: Attributes) -> ResourceState:
        schema = self.schema.resources[kind]
        config = complete(schema, written)
        common = {"type_name": kind, "prior": _encoded(None), "config": _encoded(config)} | self._meta
        plan = self._call("Plan", proposed=_encoded(config), **common)
        made = self._call(
            "Apply", planned=plan.state, private=plan.private, identity=plan.identity or None, **common
        )
        return self._instance(kind, made, "The provider lost the object that it had just created.")

    def load(self, kind: str, stored: ResourceState) -> ResourceState:
        """As from a state file, which an earlier release may have written."""
        raw = {"json": json.dumps(stored.values, default=lambda _: None).encode()}
        reply = self._call("Upgrade", type_name=kind, version=stored.version, raw_state=raw)
        version = self.schema.resources[kind].version
        return ResourceState(msgpack.unpackb(reply.state.msgpack), version, stored.private, stored.identity)

    def refresh(self, kind: str, known: ResourceState) -> ResourceState:
        state = {"state": _encoded(known.values), "private": known.private, "identity": known.identity}
        reply = self._call("Read", type_name=kind, **state, **self._meta)
        return self._instance(kind, reply, "The provider did not find its object again.")

    def plan(self, kind: str, prior: ResourceState, written: Attributes) -> PlanDifference:
        schema = self.schema.resources[kind]
        config = complete(schema, written)
        reply = self._call(
            "Plan",
            type_name=kind,
            prior=_encoded(prior.values),
            proposed=_encoded(proposed(schema, prior.values, config)),
            config=_encoded(config),
            private=prior.private,
            identity=prior.identity,
            **self._meta,
        )
        planned = msgpack.unpackb(reply.state.msgpack)
        forcing = {
            _member(path)
            for path in reply.requires_replace
            if value_at(prior.values, _steps(path)) != value_at(planned, _steps(path))
        }
        # The older SDK adds `id` to whatever else forces a replacement.
        return PlanDifference(frozenset(changed_members(prior.values, planned)), frozenset(forcing - {"id"}))

    @property
    def _meta(self) -> dict[str, Any]:
        return {"provider_meta": _encoded(complete(self.schema.provider_meta, {"module_name": self.label}))}

    def _instance(self, kind: str, reply: Any, if_absent: str) -> ResourceState:
        if not reply.state.msgpack or (values := msgpack.unpackb(reply.state.msgpack)) is None:
            raise Refused(Refusal(if_absent))
        return ResourceState(
            values, self.schema.resources[kind].version, reply.private, reply.identity or None
        )

    def _call(self, request: str, **fields: Any) -> Any:
        reply_name, methods = CALLS[request]
        method = f"/tfplugin{self.plugin.protocol}.Provider/{methods[self.plugin.protocol]}"
        reply = MESSAGES[reply_name].FromString(self._answer(method, MESSAGES[request](**fields)))
        if errors := [found for found in reply.diagnostics if found.severity == ERROR]:
            raise Refused(*sorted({Refusal(_text(e), _member(e.path)) for e in errors}, key=repr))
        return reply

    def _answer(self, method: str, request: Any) -> bytes:
        try:
            pending = self.plugin.begin(method, request.SerializeToString())
        except ValueError:  # its channel is closed
            raise Gone from None
        while True:
            try:
                return pending.result(_WATCH_SECONDS)
            except grpc.FutureTimeoutError:
                if reason := self.stop_reason():
                    pending.cancel()
                    raise Unanswered(Refusal(reason)) from None
            except grpc.FutureCancelledError:
                raise Gone from None
            except grpc.RpcError as error:
                if error.code() in (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED):
                    raise Gone from None
                raise Refused(Refusal(error.details() or str(error.code()))) from None


def _encoded(values: Attributes | None) -> dict[str, bytes]:
    return {"msgpack": msgpack.packb(values)}


def _steps(path: Any) -> list[str | int]:
    return [step.index if step.HasField("index") else step.name or step.key for step in path.steps]


def _member(path: Any) -> str:
    return ".".join(step.name for step in path.steps if step.name)


def _text(diagnostic: Any) -> str:
    return " ".join(": ".join(filter(None, [diagnostic.summary, diagnostic.detail])).split())[:_TEXT_LIMIT]
