"""What a module's callers see of a change: its variables and outputs."""

import json
from collections.abc import Collection, Iterator
from typing import Any

from tfmatrix.changes.accepted_values import Variable, narrowings, validates_more, variables_of
from tfmatrix.config.modules import Definition, Module
from tfmatrix.hcl.evaluate import constant
from tfmatrix.model.secrets import is_secret_name
from tfmatrix.support.wording.reasons import Changed

Difference = tuple[str, str, bool]  # a name, words for what happened to it, and whether that breaks a caller
_LONGEST_SHOWN = 60


def differences(before: Module, after: Module | None, supplied: Collection[str] = ()) -> Iterator[Difference]:
    """`supplied` are the variables that a deployment's own files set, and so ask nothing of anyone."""
    old, new = variables_of(before), variables_of(after) if after else {}
    for name in sorted(old.keys() | new.keys()):
        for words, breaking in _of_variable(old.get(name), new.get(name), name in supplied):
            yield f"var.{name}", words, breaking
    had, has = ({d.address: d for d in side.of_kind("output")} if side else {} for side in (before, after))
    for address in sorted(had.keys() | has.keys()):
        if address not in has:
            yield address, Changed.REMOVED, True
        elif address not in had:
            yield address, Changed.ADDED, False
        elif _is_sensitive(has[address]) and not _is_sensitive(had[address]):
            yield address, Changed.SENSITIVE, False


def backend_of(root: Module) -> list[str]:
    """Where its state is, without regard to layout and order."""
    return sorted(
        f"{block.labels} {path} {''.join(file.document.text(member.value).split())}"
        for file, block in root.inside("terraform", "backend", "cloud")
        for path, member in block.paths()
        if member.value
    )


def _of_variable(old: Variable | None, new: Variable | None, is_supplied: bool) -> Iterator[tuple[str, bool]]:
    if not new:
        yield Changed.REMOVED, True
        return
    if new.is_required and not (old and old.is_required):
        words = Changed.NOW_REQUIRED if old else Changed.ADDED_REQUIRED
        yield Changed.SUPPLIED.format(words) if is_supplied else words, not is_supplied
    elif not old:
        yield Changed.ADDED, False
    if not old:
        return
    narrowed = list(dict.fromkeys(narrowings(old.type, new.type)))
    if new.refuses_null and not old.refuses_null and old.is_required:
        narrowed.append(Changed.NOT_NULL)
    if validates_more(old, new):
        narrowed.append(Changed.VALIDATED)
    yield from ((Changed.NARROWED.format(words), True) for words in narrowed)
    if not narrowed and old.type != new.type:
        yield Changed.TYPE, False
    if old.is_required and not new.is_required:
        yield Changed.NOW_OPTIONAL, False
    elif not new.is_required and json.dumps(old.default, sort_keys=True) != json.dumps(
        new.default, sort_keys=True
    ):
        is_secret = is_secret_name(new.name) or _is_sensitive(old.definition) or _is_sensitive(new.definition)
        shown = [_shown(old.default), _shown(new.default)]
        yield (
            Changed.DEFAULT_FROM_TO.format(*shown) if all(shown) and not is_secret else Changed.DEFAULT,
            False,
        )


def _shown(value: Any) -> str:
    """Empty for what is long, or may hold a secret under one of its keys."""
    text = json.dumps(value, ensure_ascii=False)
    return (
        ""
        if len(text) > _LONGEST_SHOWN or "`" in text or (value and isinstance(value, list | dict))
        else text
    )


def _is_sensitive(definition: Definition) -> bool:
    return any(constant(definition.argument(flag)) in (True, "true") for flag in ("sensitive", "ephemeral"))
