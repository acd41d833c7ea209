"""What a module shows about its inputs by the way in which it uses them."""

import re
from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from tfmatrix.config.filenames import MADE_UP_FILES
from tfmatrix.hcl.operations import ARITHMETIC
from tfmatrix.hcl.patterns import example_matching
from tfmatrix.hcl.type_constraints import ANY, Type, TypeKind
from tfmatrix.hcl.values import ELEMENT, KEY, Entries, InputPath, Inputs, Members, Value
from tfmatrix.plausible.candidates import Slot, candidates
from tfmatrix.plausible.descriptions import choices_in
from tfmatrix.plausible.guesses import PLAIN
from tfmatrix.plausible.shapes import BOOL, LIST, MAP, NUMBER, OF_EVERY_ARGUMENT, OF_FIRST_ARGUMENT

_FORMS = {"jsondecode": "{}", "yamldecode": "{}", "base64decode": "ZXhhbXBsZQ==", "tonumber": 1}
_FORMS |= dict.fromkeys(("cidrhost", "cidrsubnet", "cidrnetmask", "cidrsubnets"), "10.0.0.0/16")
_DECODERS = ("jsondecode", "yamldecode", "csvdecode")
_KEPT = 12
_ALTERNATIVES = re.compile(r"\^\((?:\?:)?([\w|-]+)\)\$")


@dataclass(frozen=True, slots=True)
class Destination:
    """The provider argument that receives an input."""

    path: str
    description: str
    is_required: bool = False


@dataclass(slots=True)
class Known:
    """About one input. Dicts serve as ordered sets."""

    samples: list[Any] = field(default_factory=list)  # from the module's tests, examples and tfvars
    accepted: list[Any] = field(default_factory=list)  # what a provider's error asked for
    refused: list[Any] = field(default_factory=list)
    literals: dict[Any, None] = field(default_factory=dict)  # what the module compares it with
    allowed: dict[str, None] = field(default_factory=dict)  # what a validation lists
    maybe: dict[Any, None] = field(default_factory=dict)  # worth a try when nothing else works
    keys: dict[str, None] = field(default_factory=dict)  # those that the module reads by name
    used_as: Type = ANY
    destination: Destination | None = None
    is_document: bool = False  # text that the module decodes, so its structure is the caller's content
    expects_null: bool = False  # the module compares it with null


class Clues:
    def __init__(self, declared: dict[str, Type], descriptions: dict[str, str]) -> None:
        self.declared, self._descriptions = declared, descriptions
        self.accepted: dict[Destination | None, list[Any]] = {}  # holds for every input that goes there
        self._known: defaultdict[InputPath, Known] = defaultdict(Known)
        self.texts: dict[object, set[str | None]] = {}  # by block: those that its `count` or `for_each` has
        self._candidates: dict[object, list[Any]] = {}
        self._walk = cache(self._walked)  # until a use shows more of a type

    def about(self, path: InputPath) -> Known:
        return self._known[self._walk(path)[0]]

    def type_at(self, path: InputPath) -> Type | None:
        """None if the variable's type has no such part."""
        return self._walk(path)[1]

    def is_any(self, path: InputPath) -> bool:
        return self.declared_at(path) == ANY

    def is_open(self, path: InputPath) -> bool:
        """Whether the declared type leaves some of this input's structure to the caller."""
        return _holds_any(self.declared_at(path) or ANY)

    def declared_at(self, path: InputPath) -> Type | None:
        declared = self.declared.get(path[0])
        for step in path[1:]:
            declared = _inside(declared, step) if declared else None
        return declared

    def holds_settings(self, path: InputPath) -> bool:
        """A map whose keys the module reads by name."""
        declared = self.declared_at(path) or ANY
        is_flat = declared.kind is TypeKind.MAP and declared.element.is_primitive
        return bool(self.about(path).keys) and (path[-1] == ELEMENT or declared == ANY or is_flat)

    def is_called_required(self, name: str) -> bool:
        """By its description, as in "Required if ..."."""
        return bool(re.search(r"(?i)\b(required|must|mandatory|needed)\b", self._descriptions.get(name, "")))

    def has_evidence(self, path: InputPath) -> bool:
        known = self.about(path)
        return bool(known.samples or (known.destination and choices_in(known.destination.description)))

    def options(self, path: InputPath) -> list[Any]:
        """For an input that is a text, a number or a flag."""
        kind, known = (self.type_at(path) or ANY).kind, self.about(path)
        if kind is TypeKind.BOOL:
            return [True, False]
        # As in a map(string) of settings.
        used_as = known.used_as.kind if kind is TypeKind.STRING else kind
        destination = known.destination or Destination("", "")
        is_whole = set(path[1:]) <= {ELEMENT, PLAIN}
        slot = Slot(
            path,
            used_as if used_as is TypeKind.NUMBER else TypeKind.STRING,
            self._descriptions.get(path[0], "") if is_whole else "",
            destination.path,
            destination.description,
            written=[*(s for s in known.samples if not isinstance(s, dict | list)), *known.literals],
            accepted=known.accepted or self.accepted.get(known.destination, []),
            hints=[*known.maybe],
        )
        key = path, slot.kind, destination, repr((slot.written, slot.accepted, slot.hints))
        if key not in self._candidates:
            self._candidates[key] = candidates(slot)
        return [*(("true", "false") if used_as is TypeKind.BOOL else ()), *self._candidates[key]]

    def note_example(self, path: InputPath, value: Any) -> None:
        self._note_use(self._walk(path)[0], _type_of(value))

    def traced(self, value: Value, path: InputPath) -> Value:
        """The value of an input, with each of its parts marked as one."""
        data, own = value.data, frozenset([path])
        wanted = self.type_at(path) or ANY
        if isinstance(data, Entries):
            steps = {key: ELEMENT if _holds_records(wanted) else key for key in data}
            data = Entries((key, self.traced(item, (*path, steps[key]))) for key, item in data.items())
            if wanted.attributes:
                return Value(data, own, origin=path)
            names = frozenset([(*path, KEY)])
            data.names = {key: Value(key, names, names, (*path, KEY)) for key in data}
        elif isinstance(data, list):
            items = [self.traced(item, (*path, ELEMENT)) for item in data]
            data = Members(items) if isinstance(data, Members) else items
        return Value(data, own, own, path)

    def note_selection(self, container: Value, key: Value) -> None:
        if container.origin and isinstance(key.data, int):
            self._note_use(container.origin, LIST)
        if not isinstance(key.data, str):
            return
        if not key.inputs and (container.origin or isinstance(container.data, dict)):
            for path in container.made_of:
                self._known[path].keys[key.data] = None
                self._set_use(path, MAP)
        elif container.origin:
            self._note_use(container.origin, MAP)
        if isinstance(container.data, Entries) and key.made_of:
            for name in list(container.data)[:_KEPT]:
                if container.inputs:
                    self._note_maybe(key, name)
                else:
                    self._note_equal(key, Value(name))

    def note_asked_key(self, names: Value, key: str) -> Inputs:
        """For `contains(keys(map), "key")`. Returns the entries that would make it true."""
        maps = [path for path in names.made_of if (self.type_at(path) or ANY).kind is TypeKind.MAP]
        for path in maps:
            self._known[path].keys[key] = None
        return frozenset((*path, key) for path in maps)

    def note_call(self, name: str, arguments: Sequence[Value]) -> None:
        if not arguments:
            return
        first, last = arguments[0], arguments[-1]
        for path in first.made_of if name in _DECODERS else ():
            self._known[path].is_document = True
        if name in OF_FIRST_ARGUMENT and first.origin:
            self._note_use(first.origin, OF_FIRST_ARGUMENT[name])
        for argument in arguments if name in OF_EVERY_ARGUMENT else ():
            self.note_type(argument, OF_EVERY_ARGUMENT[name])
        for tested, other in ((first, last), (last, first)) if name in ("==", "!=") else ():
            if tested.origin and other.data is None and not other.inputs:
                self._known[tested.origin].expects_null = True
        if name in ("==", "!=") or name in ARITHMETIC:
            self._note_equal(first, last, nearby=name in ARITHMETIC)
            self._note_equal(last, first, nearby=name in ARITHMETIC)
        elif name in ("contains", "index") and isinstance(first.data, list):
            for item in first.data[:_KEPT]:
                self._note_equal(last, item)
                self._note_equal(item, last)
        elif name == "lookup" and arguments[1:]:
            self.note_selection(first, arguments[1])
            for path in first.made_of if arguments[2:] else ():
                self._note_use((*path, str(arguments[1].data)), _type_of(last.data))
        elif name == "join":
            self.note_type(last, LIST)
        elif name in _FORMS and first.origin:
            self._known[first.origin].literals[_FORMS[name]] = None
        elif isinstance(first.data, str) and isinstance(last.data, str):
            self._note_text(name, first, last)

    def note_allowed(self, name: str, arguments: Sequence[Value], stand_ins: Container[str | None]) -> None:
        """For a call in a validation. `stand_ins` are the texts that it puts in the place of a null."""
        if len(arguments) != 2:
            return
        first, last = arguments
        if name == "contains" and isinstance(first.data, list):
            tested, listed = last, [item.data for item in first.data if not item.inputs]
        elif name == "==":
            tested, listed = (first, [last.data]) if not last.inputs else (last, [])
        elif name == "regex" and (match := _ALTERNATIVES.fullmatch(str(first.data))):
            tested, listed = last, [*match[1].split("|")]
        else:
            return
        if tested.origin and tested.origin[-1] != KEY:
            texts = (text for text in listed if isinstance(text, str) and text and text not in stand_ins)
            self.about(tested.origin).allowed.update(dict.fromkeys(texts))

    def note_file(self, name: Value) -> None:
        """For a file that is not there, or that tfmatrix made up. What it holds is the caller's matter."""
        for path in name.made_of:
            self.about(path).is_document = True
        if name.origin:
            known = self.about(name.origin)
            known.accepted = [
                *(sample for sample in known.samples if isinstance(sample, str)),
                *MADE_UP_FILES,
            ]

    def note_type(self, value: Value, wanted: Type) -> None:
        if value.origin:
            self._note_use(value.origin, wanted)

    def note_destination(self, value: Value, destination: Destination, wanted: Type) -> None:
        if not value.inputs:
            return
        self.note_type(value, wanted)
        below = value.data if isinstance(value.data, list) else ()
        for path in (part.origin for part in (value, *below) if part.origin):
            for known in (self._known[path], self._known[(*path, ELEMENT)]):
                known.destination = known.destination or destination

    def _note_text(self, function: str, first: Value, last: Value) -> None:
        if function in ("regex", "regexall"):
            self._note_maybe(last, example_matching(first.data))
        elif function == "split":
            self._note_maybe(last, *(first.data.join(["example"] * count) for count in (2, 3, 6)))
        elif function in ("startswith", "strcontains", "endswith"):
            before, after = ("", last.data) if function == "endswith" else (last.data, "")
            # Another test may ask for its other end.
            hints = (hint for path in first.made_of for hint in map(str, self._known[path].maybe))
            has_open_end = str.endswith if after else str.startswith
            halves = [hint for hint in hints if hint != PLAIN and has_open_end(hint, PLAIN)]
            self._note_maybe(first, *(f"{before}{text}{after}" for text in (*halves, PLAIN)))

    def _note_equal(self, value: Value, other: Value, *, nearby: bool = False) -> None:
        if not value.made_of or not isinstance(other.data, str | int | float):
            return
        if not other.inputs and other.data != "":
            self.note_type(value, _type_of(other.data))
        if nearby and not isinstance(other.data, str):
            self._note_maybe(value, other.data + 1, other.data, other.data - 1)
        elif other.made_of or other.data == "" or len(value.made_of) > 1:
            self._note_maybe(value, other.data)
        elif len(literals := self._known[next(iter(value.made_of))].literals) < _KEPT:
            literals[other.data] = None

    def _note_maybe(self, value: Value, *options: Any) -> None:
        for path in value.made_of:
            if len(maybe := self._known[path].maybe) < _KEPT:
                maybe.update(dict.fromkeys(option for option in options if option is not None))

    def _note_use(self, path: InputPath, used_as: Type) -> None:
        if self._known[path].used_as.kind is TypeKind.ANY:
            self._set_use(path, used_as)

    def _set_use(self, path: InputPath, used_as: Type) -> None:
        if (known := self._known[path]).used_as is not used_as and known.used_as != used_as:
            known.used_as = used_as
            self._walk.cache_clear()

    def _walked(self, path: InputPath) -> tuple[InputPath, Type | None]:
        """The path under which clues are kept, and the declared type with its `any` filled in from use."""
        general, wanted = path[:1], self.declared.get(path[0])
        for step in (*path[1:], None):
            if wanted is None:
                return path, None
            if wanted.kind is TypeKind.ANY and general in self._known:
                wanted = self._known[general].used_as
            if step is not None:
                general = (*general, ELEMENT if _holds_records(wanted) and step != KEY else step)
                wanted = _inside(wanted, step)
        return general, wanted


def _holds_records(wanted: Type) -> bool:
    """A map whose keys name like things. In the other kind, each key is a setting of its own."""
    return wanted.kind is TypeKind.MAP and not wanted.element.is_primitive and wanted.element != ANY


def _inside(wanted: Type, step: str) -> Type | None:
    if step == KEY:
        return Type(TypeKind.STRING)
    if wanted.kind is TypeKind.OBJECT:
        return wanted.attributes.get(step)
    return None if wanted.is_primitive else wanted.element


def _holds_any(wanted: Type) -> bool:
    if wanted.kind is TypeKind.OBJECT:
        return any(map(_holds_any, wanted.attributes.values()))
    return wanted.kind is TypeKind.ANY or (not wanted.is_primitive and _holds_any(wanted.element))


def _type_of(data: Any) -> Type:
    kinds = {
        bool: BOOL,
        int: NUMBER,
        float: NUMBER,
        list: LIST,
        Members: LIST,
        Entries: MAP,
        dict: MAP,
    }
    return kinds.get(type(data), ANY)
