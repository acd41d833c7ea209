"""What a user's state says that each side's data sources return. An answer goes only with its question."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from tfmatrix.changes.comparison import Comparison, Inputs, Reading
from tfmatrix.changes.symbols import OpenEvaluator
from tfmatrix.config.evaluator import Scope
from tfmatrix.config.modules import META_ARGUMENTS, Definition, by_name
from tfmatrix.hcl.syntax import Expression, Reference, string
from tfmatrix.hcl.values import UNKNOWN, Entries, Value, text_of
from tfmatrix.model.addresses import join_address, split_address, without_keys
from tfmatrix.model.cells import WORKSPACE
from tfmatrix.model.families import is_computed_locally
from tfmatrix.model.outputs import Recording
from tfmatrix.prepare.edits.stand_ins import Questions, reads_of

_REMOTE_STATE = "terraform_remote_state"
# A provider's settings that no answer depends on.
_IDLE_SETTING = re.compile(
    r"alias|version|batching|billing_project|user_project_override|.*(label|request).*"
)
Recordings = dict[str, Recording]  # by address


@dataclass(frozen=True, slots=True)
class _Asked:
    """One instance of a data source."""

    address: str
    kind: str
    arguments: Value
    question: str  # a digest of its type, arguments, conditions and provider
    outputs_read: frozenset[str | None]  # of a remote state; None stands for all of them
    outputs: Mapping[str, str]  # digests of those that its owner's code gives


def recordings(before: Reading, after: Reading, held: Mapping[str, dict[str, Any]]) -> list[Recordings]:
    """For both sides. `held` has the attributes of the state's data sources. `after` may be `before`."""
    found: list[Recordings] = [{}, {}]
    for _ in range(len(held) + 1):  # a question may hold another's answer
        sides = replace(before, recorded=found[0]), replace(after, recorded=found[1])
        opened = [*before.unset(), *after.unset(), *[WORKSPACE] * (before.workspace is None)]
        old, new = Comparison(*sides, frozenset(), frozenset()).evaluators(Inputs(open=opened))
        was = [*_asked(old, _questions(before, "old"))]
        now = was if after is before else [*_asked(new, _questions(after, "new"))]
        sources = [one for one in was if one.address in held and _agrees(one.arguments, held[one.address])]
        latest = [_recordings(was, sources, held, before), _recordings(now, sources, held, after)]
        if latest == found:
            break
        found = latest
    return found


def _recordings(
    asked: list[_Asked], sources: list[_Asked], held: Mapping[str, dict[str, Any]], side: Reading
) -> Recordings:
    """Also of the instances that have no answer, if their block has others that do."""
    by_question = {one.question: one for one in sources}
    by_address = {(one.question, one.address): one for one in sources}
    found = {}
    for one in asked:
        if source := by_address.get((one.question, one.address)) or by_question.get(one.question):
            found[one.address] = _recording(one, source, held[source.address])
    blocks = {_block(address) for address in found}
    return {
        one.address: _overridden(found.get(one.address, Recording({})), one.address, side.overrides)
        for one in asked
        if _block(one.address) in blocks
    }


def _recording(asked: _Asked, source: _Asked, attributes: dict[str, Any]) -> Recording:
    """Without the outputs that the change to their own folder alters."""
    if asked.kind != _REMOTE_STATE:
        return Recording(attributes)
    old, new, read = source.outputs, asked.outputs, asked.outputs_read
    changed = {name for name in {*old, *new} if old.get(name) != new.get(name) and read & {name, None}}
    outputs = {
        name: value for name, value in (attributes.get("outputs") or {}).items() if name not in changed
    }
    is_partial = bool(changed or read - {None, *outputs, *source.outputs_read})
    return Recording(attributes | {"outputs": outputs}, is_partial)


def _overridden(recording: Recording, address: str, overrides: Mapping[str, Any]) -> Recording:
    *calls, own = split_address(address)
    names = without_keys(address), join_address([*((name, None) for name, _ in calls), own])
    given = overrides.get(names[1], overrides.get(names[0], {}))
    return (
        replace(recording, attributes=recording.attributes | given)
        if "outputs" not in given
        else Recording(given)
    )


def _block(address: str) -> str:
    """The same in every call of its module."""
    return split_address(address)[-1][0]


def _questions(side: Reading, name: str) -> Questions:
    questions = Questions(side.assembly.root.path, side.assembly.data_files)
    questions.opaque = name
    return questions


def _asked(evaluator: OpenEvaluator, digest: Questions) -> Iterator[_Asked]:
    for scope in evaluator.scope().walk(keyed=True):
        for definition in scope.module.of_kind("data"):
            kind, members = definition.labels[0], definition.members
            if is_computed_locally(kind, scope.module.provider_of(definition)):
                continue
            reads = reads_of(scope.module, definition) if kind == _REMOTE_STATE else ()
            outputs_read = frozenset(s[1] if s[1:] and isinstance(s[1], str) else None for s in reads)
            provider = _provider_settings(scope, _name(definition.argument("provider")) or kind.split("_")[0])
            for position in scope.positions(definition):
                address, names = scope.address(definition, position), scope.names(definition, position)
                written = (name for name in members if name not in META_ARGUMENTS)
                arguments = Value(
                    Entries((name, scope.member(name, members[name], names)) for name in written)
                )
                conditions = [
                    scope.member("", members["lifecycle"], names, (when, "condition"))
                    for when in ("precondition", "postcondition")
                    if "lifecycle" in members
                ]
                question = digest(Value([Value(kind), arguments, provider, *conditions]))
                owned = evaluator.outputs_of(address) if kind == _REMOTE_STATE else None
                outputs = {name: digest(value) for name, value in owned.data.items()} if owned else {}
                yield _Asked(address, kind, arguments, question, outputs_read, outputs)


def _provider_settings(scope: Scope, name: str) -> Value:
    """Those of the block that `google` or `google.alias` stands for here. It gives the default project."""
    kind, _, alias = name.partition(".")
    for file, block in scope.module.definitions.get(f"provider.{kind}", Definition("", [])).parts:
        members = {n: parts for n, parts in by_name(file, block).items() if not _IDLE_SETTING.fullmatch(n)}
        if members and (string(block.argument("alias")) or "") == alias:
            return Value(Entries((n, scope.member(n, parts, {})) for n, parts in members.items()))
    if not (caller := scope.caller):
        return Value(None)
    passed = caller[1].argument("providers")
    ends = [_name(part) for part in passed.parts] if passed else []
    return _provider_settings(caller[0], dict(zip(ends[::2], ends[1::2], strict=False)).get(name, name))


def _name(written: Expression | None) -> str:
    return ".".join(map(str, written.path)) if isinstance(written, Reference) else string(written) or ""


def _agrees(asked: Value, recorded: Any) -> bool:
    """A state repeats the question, perhaps spelled in full. It holds another if the code has moved on."""
    data = asked.data
    if data is UNKNOWN or data in (None, "", "latest") or recorded in (None, "", [], {}):
        return True
    if isinstance(data, Entries):
        return not isinstance(recorded, dict) or all(_agrees(v, recorded.get(k)) for k, v in data.items())
    if isinstance(data, list):
        return not isinstance(recorded, list) or all(any(_agrees(v, r) for r in recorded) for v in data)
    short, long = sorted((text_of(asked).lower(), str(recorded).lower()), key=len)
    return f"/{long}".endswith(f"/{short}")
