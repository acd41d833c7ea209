"""A saved plan's changes, attribute by attribute, with secrets masked before they leave the worker."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from tfmatrix.model.results import AttributeChange
from tfmatrix.model.secrets import MASK, SHORTEST_SECRET, Scrubber, is_secret_name, named_secrets, strings_in
from tfmatrix.scenario.transcript import Action, PlannedChange
from tfmatrix.terraform.likeness import likely_moves
from tfmatrix.terraform.placement import dummy_in_dispute

UNKNOWN = "(known after apply)"
_VALUE_LIMIT = 50_000  # a result keeps far less, once it is known which part differs
_PROTECTS = re.compile(r"(enable_)?(delete|deletion|drop)_protection(_enabled|_state)?")
_RESOURCE_HEADER = re.compile(r"  # (.+?) must be replaced")
_CHANGED_SECRET = re.compile(r" +[-+~] \w+ += \(sensitive value\)")
_MEMBER = re.compile(r'( +)(?:[-+~]|-/\+|\+/-)? *"?([\w-]+)"? *(=|\{)')


@dataclass(frozen=True, slots=True)
class _Attribute:
    """One attribute before and after, beside the parts of the plan that mirror its shape."""

    before: Any
    after: Any
    unknown: Any
    hidden_before: Any
    hidden_after: Any

    def child(self, key: str | int) -> "_Attribute":
        marks = (self.unknown, self.hidden_before, self.hidden_after)
        inherited = (True if mark is True else _item(mark, key) for mark in marks)
        return _Attribute(_item(self.before, key), _item(self.after, key), *inherited)

    @property
    def differs(self) -> bool:
        return self.before != self.after or _marked(self.unknown)


def read_changes(plan: dict[str, Any], text: str, *, mask_all: bool) -> tuple[PlannedChange, ...]:
    """`text` is the plan as printed, which is where Terraform 0.13 says what forces a replacement."""
    resources = [raw for raw in plan.get("resource_changes") or () if raw.get("mode") == "managed"]
    forced_in_text = _forcing_paths(text)
    secrets = planned_secrets(plan)
    scrubber = cache(lambda: Scrubber(secrets))  # most plans have no value to show
    moves = likely_moves(resources)
    changes = []
    for raw in resources:
        change, action = raw["change"], _action(raw["change"]["actions"])
        if action is None:
            continue
        whole = _whole(change)
        forcing = change.get("replace_paths") or forced_in_text.get(raw["address"], [])
        values = {}
        if action in (Action.REPLACE, Action.FORGET_AND_CREATE):
            values = {".".join(map(str, path)): _descend(whole, path) for path in forcing}
        elif action is Action.UPDATE:
            values = _telling(dict(_differences(whole, "")))
        # Before 0.15 a plan does not say what is sensitive, so any text may be.
        display = _Display(secrets, scrubber, mask_all, mask_text="after_sensitive" not in change)
        changes.append(
            PlannedChange(
                address=raw["address"],
                action=action,
                attributes=tuple(display.change(*entry, action) for entry in sorted(values.items())),
                previous_address=raw.get("previous_address"),
                reason=raw.get("action_reason", ""),
                protected_by=_protection(whole.before or {}) if "delete" in change["actions"] else "",
                moves_to=moves.get(raw["address"], ""),
                from_defaults={
                    path: dummy
                    for path, value in values.items()
                    if (dummy := dummy_in_dispute(value.before, value.after))
                },
            )
        )
    return tuple(changes)


def display_text(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False).replace(f'"{MASK}"', MASK).replace(f'"{UNKNOWN}"', UNKNOWN)


def imported_ids(plan: dict[str, Any]) -> dict[str, str]:
    """By address: the id that the provider gave each object, which may not be the one that was asked for."""
    changes = {raw["address"]: raw["change"] for raw in plan.get("resource_changes") or ()}
    return {at: str(_item(one.get("before"), "id")) for at, one in changes.items() if "importing" in one}


def _action(actions: list[str]) -> Action | None:
    if "forget" in actions:
        return Action.FORGET_AND_CREATE if "create" in actions else Action.FORGET
    if "create" in actions:
        return Action.REPLACE if len(actions) > 1 else Action.CREATE
    return {"update": Action.UPDATE, "delete": Action.DELETE}.get(actions[0])


def _protection(before: dict[str, Any]) -> str:
    """A delete goes by the state, so turning a protection off in the same apply comes too late."""
    if (policy := before.get("deletion_policy")) in ("PREVENT", "ABANDON"):
        return "deletion_policy" if policy == "PREVENT" else ""
    settings = _item(before.get("settings"), 0)  # where Cloud SQL keeps its own
    values = before | (settings if isinstance(settings, dict) else {})
    is_on = (True, "PROTECTED", "DELETE_PROTECTION_ENABLED")
    return next((name for name in values if _PROTECTS.fullmatch(name) and values[name] in is_on), "")


def _whole(change: dict[str, Any]) -> _Attribute:
    parts = ("before", "after", "after_unknown", "before_sensitive", "after_sensitive")
    return _Attribute(*(change.get(part) for part in parts))


def _item(container: Any, key: str | int) -> Any:
    if isinstance(container, dict):
        return container.get(key)
    if isinstance(container, list) and isinstance(key, int) and key < len(container):
        return container[key]
    return None


def _marked(marks: Any) -> bool:
    if isinstance(marks, dict | list):
        return any(map(_marked, marks.values() if isinstance(marks, dict) else marks))
    return marks is True


def _descend(value: _Attribute, path: list[str | int]) -> _Attribute:
    for key in path:
        value = value.child(key)
    return value


def _differences(block: _Attribute, prefix: str) -> Iterator[tuple[str, _Attribute]]:
    """Look inside nested blocks that exist on both sides. Maps and plain lists stay whole."""
    for name in sorted({*(block.before or ()), *(block.after or ())}):
        value = block.child(name)
        sides = (value.before, value.after)
        are_blocks = all(isinstance(side, list) and all(isinstance(x, dict) for x in side) for side in sides)
        if are_blocks and len(value.before) == len(value.after):
            for index in range(len(value.before)):
                yield from _differences(value.child(index), f"{prefix}{name}.{index}.")
        elif value.differs:
            yield prefix + name, value


def _telling(values: dict[str, _Attribute]) -> dict[str, _Attribute]:
    """Leave out what merely comes along with an update: recomputed attributes, and null against empty."""
    known = {path: value for path, value in values.items() if value.unknown is not True}
    real = {path: value for path, value in known.items() if value.before or value.after}
    return real or {path: value for path, value in values.items() if path not in known} or known


def _secrets(value: _Attribute) -> Iterator[str]:
    """Providers copy sensitive values into attributes that are not marked."""
    if value.hidden_before is True or value.hidden_after is True:
        yield from strings_in([value.before, value.after])
        return
    sides = filter(_marked, (value.hidden_before, value.hidden_after))
    for key in {key for marks in sides for key in (marks if isinstance(marks, dict) else range(len(marks)))}:
        yield from _secrets(value.child(key))


def planned_secrets(plan: dict[str, Any]) -> set[str]:
    """Also those of data sources, which only the prior state holds."""
    values = [_whole(raw["change"]) for raw in plan.get("resource_changes") or ()]
    modules = [((plan.get("prior_state") or {}).get("values") or {}).get("root_module") or {}]
    for module in modules:
        modules += module.get("child_modules") or ()
        for raw in module.get("resources") or ():
            values.append(_Attribute(raw.get("values"), None, None, raw.get("sensitive_values"), None))
    found = [secret for value in values for secret in _secrets(value)]
    found += named_secrets([[value.before, value.after] for value in values], by_key=False)
    return {secret for secret in found if len(secret) >= SHORTEST_SECRET}


@dataclass(frozen=True, slots=True)
class _Display:
    secrets: set[str]
    scrubber: Callable[[], Scrubber]
    mask_all: bool
    mask_text: bool

    def change(self, path: str, value: _Attribute, action: Action) -> AttributeChange:
        hidden = self.mask_all or _marked(value.hidden_before) or _marked(value.hidden_after)
        after = UNKNOWN if value.unknown is True else self._show(path, value.after, hidden, value.unknown)
        return AttributeChange(path, self._show(path, value.before, hidden), after, action is Action.REPLACE)

    def _show(self, path: str, value: Any, hidden: bool, unknown: Any = None) -> str:
        if hidden and value not in (None, [], {}):
            return MASK
        text = display_text(self._masked(path, value, unknown))
        return text if len(text) <= _VALUE_LIMIT else text[:_VALUE_LIMIT] + "..."

    def _masked(self, name: str, value: Any, unknown: Any) -> Any:
        if unknown is True:
            return UNKNOWN
        if isinstance(value, dict):
            # A plan leaves out the keys whose values it does not know.
            keys = [*value, *(key for key in unknown or () if _item(unknown, key) is True)]
            return {self.scrubber()(k): self._masked(k, value.get(k), _item(unknown, k)) for k in keys}
        if isinstance(value, list):
            return [self._masked(name, item, _item(unknown, at)) for at, item in enumerate(value)]
        if not isinstance(value, str) or not value:
            return value
        secret = self.mask_text or is_secret_name(name) or any(known in value for known in self.secrets)
        return MASK if secret else self.scrubber()(value)


def _forcing_paths(text: str) -> dict[str, list[list[str | int]]]:
    """Terraform 0.13 leaves its mark off a sensitive value, so those count where nothing is marked."""
    marked: dict[str, list[list[str | int]]] = {}
    sensitive: dict[str, list[list[str | int]]] = {}
    seen: Counter[tuple[str | int, ...]] = Counter()
    address = None
    opened: list[tuple[int, list[str | int]]] = []  # the column of each enclosing name, and its steps
    for line in text.splitlines():
        if line.startswith("  # "):
            header = _RESOURCE_HEADER.match(line)
            address, opened = header[1] if header else None, []
        elif address and line.startswith("      "):
            member = _MEMBER.match(line)
            if member:
                opened = [entry for entry in opened if entry[0] < member.start(2)]
                steps: list[str | int] = [member[2]]
                if member[3] == "{":  # a nested block, which may be one of several
                    steps.append(seen[place := (address, *_path(opened), member[2])])
                    seen[place] += 1
                opened.append((member.start(2), steps))
            path = _path(opened)
            if path and line.endswith("# forces replacement"):
                marked.setdefault(address, []).append(path[:-1] if isinstance(path[-1], int) else path)
            elif path and _CHANGED_SECRET.fullmatch(line):
                sensitive.setdefault(address, []).append(path)
    return sensitive | marked


def _path(opened: list[tuple[int, list[str | int]]]) -> list[str | int]:
    return [step for _, steps in opened for step in steps]
