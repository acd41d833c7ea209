"""A difference between the two sides as a `ChangeCause`, with its place and without secrets."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tfmatrix.changes.causes.evaluation import SiteKind, SiteValue, ValueSource
from tfmatrix.config.modules import File, Part
from tfmatrix.config.secrets import is_secret_variable
from tfmatrix.hcl.evaluate import constant
from tfmatrix.hcl.forms import content, shape
from tfmatrix.hcl.syntax import Call, Expression, string
from tfmatrix.hcl.syntax import Mapping as Written
from tfmatrix.hcl.values import UNKNOWN, Value, wrap
from tfmatrix.model.releases import Release
from tfmatrix.model.results import CauseKind, ChangeCause
from tfmatrix.model.secrets import Scrubber, is_secret_name
from tfmatrix.support.wording.reasons import Because

_LONGEST_VALUE = 60

Releases = tuple[Release, Release]  # before and after


@dataclass(frozen=True, slots=True)
class Describer:
    cores: Releases
    providers: Mapping[str, Releases]
    scrubber: Scrubber | None  # None shows no value at all

    def release(self, provider: str | None) -> ChangeCause | None:
        moves = [(CauseKind.PROVIDER, self.providers.get(provider or "")), (CauseKind.CORE, self.cores)]
        for kind, releases in moves:
            if releases and releases[0] != releases[1]:
                old, new = releases
                summary = Because.RELEASE.format(
                    old.name, old.version, new.version if old.name == new.name else new
                )
                return ChangeCause(kind, new.name, summary, before=old.version, after=new.version)
        return None

    def replacement(self, parent: SiteValue) -> ChangeCause:
        summary = Because.REPLACED.format(parent.subject)
        return ChangeCause(CauseKind.RESOURCE, parent.subject, summary, *_place(parent.file, parent.offset))

    def block(self, address: str, part: Part, *, is_added: bool) -> ChangeCause:
        kind, words = (CauseKind.ADDED, Because.ADDED) if is_added else (CauseKind.REMOVED, Because.REMOVED)
        return ChangeCause(kind, address, words.format(address), *_place(part[0], part[1].start))

    def member(self, subject: str, was: Sequence[Part], now: Sequence[Part], holder: Part) -> ChangeCause:
        """Without module calls in its name or values that they pass, so that it is one cause for them all."""
        while subject.startswith("module.") and subject.count(".") > 2:
            subject = subject.split(".", 2)[2]
        file, member = now[0] if now else holder
        if was and now:
            constants = (_constant(was[-1][1].value), _constant(now[-1][1].value))
            return self._change(CauseKind.EXPRESSION, subject, subject, file, member.start, *constants)
        summary = (Because.ADDED if now else Because.REMOVED).format(subject)
        return ChangeCause(CauseKind.EXPRESSION, subject, summary, *_place(file, member.start))

    def site(self, role: SiteKind, old: SiteValue, new: SiteValue) -> ChangeCause | None:
        if role is SiteKind.VARIABLE:
            return self._variable(old, new)
        if role is SiteKind.TYPE:
            return self._type(old, new)
        if role is SiteKind.EXPRESSION:
            values = old.value, new.value
            return self._change(CauseKind.EXPRESSION, new.subject, new.subject, new.file, new.offset, *values)
        if role is SiteKind.FILE:
            return ChangeCause(CauseKind.INPUT, new.subject, Because.CHANGED.format(new.subject), new.subject)
        summary = Because.CHANGED.format(Because.ANSWER_OF.format(new.subject))
        return ChangeCause(CauseKind.INPUT, new.subject, summary, *_place(new.file, new.offset))

    def _variable(self, old: SiteValue, new: SiteValue) -> ChangeCause | None:
        if ValueSource.INVENTED in (old.source, new.source) or not new.variable:
            return None
        is_secret = any(one.variable and is_secret_variable(one.variable) for one in (old, new))
        values = (Value(UNKNOWN), Value(UNKNOWN)) if is_secret else (old.value, new.value)
        place = new.file, new.offset
        if old.source is new.source is ValueSource.DEFAULT:
            what = Because.DEFAULT_OF.format(new.subject)
            return self._change(CauseKind.DEFAULT, new.subject, what, *place, *values)
        if not new.call:
            return self._change(CauseKind.INPUT, new.subject, new.subject, *place, *values)
        subject = f"{new.call.address}.{new.variable.labels[0]}"
        if old.source is new.source:
            return self._change(CauseKind.EXPRESSION, subject, subject, *place, *values)
        was = old.call.members.get(new.variable.labels[0], []) if old.call else []
        return self.member(subject, was, new.call.members.get(new.variable.labels[0], []), new.call.parts[0])

    def _type(self, old: SiteValue, new: SiteValue) -> ChangeCause | None:
        assert old.variable and new.variable
        earlier = {path: default for path, _, default in _optionals(old.variable.argument("type"))}
        file, written = new.variable.located("type") or (new.file, None)
        changed = [
            (path, key, default)
            for path, key, default in _optionals(written)
            if shape(default) != shape(earlier.get(path)) and _differ_at(path, old.value, new.value)
        ]
        if len(changed) != 1:
            summary = Because.CHANGED.format(Because.DECLARATION_OF.format(new.subject))
            kind = CauseKind.DEFAULT if changed else CauseKind.EXPRESSION
            return ChangeCause(kind, new.subject, summary, *_place(new.file, new.offset))
        [(path, key, default)] = changed
        subject = ".".join([new.subject, *path])
        hidden = is_secret_variable(new.variable)
        values = (Value(UNKNOWN) if hidden else wrap(constant(one)) for one in (earlier.get(path), default))
        what = Because.DEFAULT_OF.format(subject)
        return self._change(CauseKind.DEFAULT, subject, what, file, key.start, *values)

    def _change(
        self, kind: CauseKind, subject: str, what: str, file: File | None, offset: int, *values: Value
    ) -> ChangeCause:
        before, after = (self._shown(subject, value) for value in values)
        if before and after and before != after:
            summary = Because.CHANGED_FROM.format(what, before, after)
            return ChangeCause(kind, subject, summary, *_place(file, offset), before, after)
        words = Because.EDITED if kind is CauseKind.EXPRESSION else Because.CHANGED
        return ChangeCause(kind, subject, words.format(what), *_place(file, offset))

    def _shown(self, subject: str, value: Value) -> str:
        data = value.data
        if not self.scrubber or is_secret_name(subject) or data is UNKNOWN or isinstance(data, dict | list):
            return ""
        text = json.dumps(data, ensure_ascii=False)
        return text if len(text) <= _LONGEST_VALUE and not self.scrubber.find(text) else ""


def _place(file: File | None, offset: int) -> tuple[str | None, int | None]:
    if file is None or file.origin.file.startswith("<"):  # values from a matrix
        return None, None
    return file.origin.file, file.origin.line(file.document.line(offset))


def _constant(expression: Expression | None) -> Value:
    value = constant(expression)
    return Value(UNKNOWN) if value is None else wrap(value)


def _optionals(
    written: Expression | None, above: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], Expression, Expression | None]]:
    """Each optional attribute in a type: its path, its name as written, and its default."""
    if isinstance(written, Written):
        for key, inner in written.entries():
            path = (*above, string(key) or "")
            if isinstance(inner, Call) and inner.name == "optional":
                yield path, key, next(iter(inner.parts[1:]), None)
            yield from _optionals(inner, path)
    elif isinstance(written, Call) and written.parts:
        yield from _optionals(written.parts[0], above)


def _differ_at(path: tuple[str, ...], old: Value, new: Value) -> bool:
    return _found_at(path, old) != _found_at(path, new)


def _found_at(path: tuple[str, ...], value: Value) -> list[object]:
    """The path passes over the elements of maps and lists."""
    data = value.data
    if not path:
        return [content(value)]
    if isinstance(data, dict) and path[0] in data:
        return _found_at(path[1:], data[path[0]])
    items = data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()
    return [found for item in items for found in _found_at(path, item)]
