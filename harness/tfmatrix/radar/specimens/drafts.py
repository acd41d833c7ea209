"""Writes the specimens of one type, and learns from each error how to write the next."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from tfmatrix.model.addresses import member_path
from tfmatrix.model.schemas import ValueType
from tfmatrix.plausible.candidates import asked_for, fits
from tfmatrix.plausible.descriptions import format_in
from tfmatrix.plausible.guesses import PLAIN
from tfmatrix.radar.specimens.members import MembersByPath, owner
from tfmatrix.radar.specimens.parents import Link
from tfmatrix.radar.specimens.rules import MemberRules
from tfmatrix.radar.specimens.specimen import Blocks, ParentReference, Refusal, Specimen
from tfmatrix.terraform.diagnostics import AllOf, AtLeastOne, AtMostOne, Form, MinItems, parse_error
from tfmatrix.terraform.error_kinds import ErrorKind

_ITS_VALUE = 4  # a shorter text is in an error by chance


class Drafts:
    def __init__(
        self,
        kind: str,
        members: MembersByPath,
        links: Mapping[str, Link],
        parent: Callable[[str], Specimen | None],
    ) -> None:
        self._kind, self._members, self._links, self._parent = kind, members, links, parent
        self.rules = MemberRules(members)
        self._by_name: dict[str, list[str]] = {}
        for path, member in members.items():
            self._by_name.setdefault(member.name, []).append(path)
        self._candidates: dict[str, list[Any]] = {}  # the first is in use
        self._refused: dict[str, list[Any]] = {}
        self._lengths: dict[str, int] = {}  # of lists that need more than one item
        self.remember()

    def remember(self) -> None:
        self._remembered = self.rules.copy(), dict(self._candidates), dict(self._refused)

    def restore(self) -> None:
        """Forget what was learned since `remember`."""
        rules, candidates, refused = self._remembered
        self.rules, self._candidates, self._refused = rules.copy(), dict(candidates), dict(refused)

    def has_a_format(self, path: str) -> bool:
        return bool(format_in(self._members[path].description))

    def fill(self, block: str) -> bool:
        """Put something in it from now on, if it is a block. An empty one is often sent as nothing."""
        inside = [path for path in self._members if owner(path) == block]
        return self.rules.at_least_one(block, sorted(inside, key=lambda path: not self._members[path].type))

    def vary(self, path: str) -> bool:
        """Prefer a contrasting value from now on. False if there is none."""
        known = self.candidates(path)
        others = self._members[path].contrast(known[0]) if known else []
        others = [value for value in others if value not in self._refused.get(path, ())]
        self._candidates[path] = [*others, *known]
        return bool(others)

    def is_linked(self, path: str) -> bool:
        return path in self._links

    def respelt(self, specimen: Specimen) -> Iterator[Specimen]:
        """With one parent referred to in another way."""
        for path, value in specimen.members.items():
            if isinstance(value, ParentReference):
                others = (one for one in self._links[path].spellings if one != value.attribute)
                for other in others:
                    yield Specimen(
                        self._kind, specimen.members | {path: ParentReference(value.parent, other)}
                    )

    def write(self, wanted: Sequence[str]) -> Specimen | None:
        while (chosen := self.rules.choose(wanted)) is not None:
            attributes = (path for path in chosen if self._members[path].type)
            if not (lacking := [path for path in attributes if not self.candidates(path)]):
                return Specimen(self._kind, {path: self._value(path) for path in chosen})
            for path in lacking:
                self.rules.ban(path, "No value is known for its type.")
        return None

    def candidates(self, path: str) -> list[Any]:
        if path not in self._candidates:
            link = self._links.get(path)
            parent = link and self._parent(link.parent)
            references = (
                [ParentReference(parent, name) for name in link.attributes] if link and parent else []
            )
            self._candidates[path] = [*references, *self._members[path].values()]
        return self._candidates[path]

    def _value(self, path: str) -> Any:
        member = self._members[path]
        if not member.type:
            return Blocks(member.copies)
        if path in self._lengths:
            return [self.candidates(path)[0]] * self._lengths[path]
        return _shaped(member.type, self.candidates(path)[0])

    def learn(self, specimen: Specimen, refusals: Sequence[Refusal]) -> bool:
        """From errors of validation, which say what they are about. False if none taught anything."""
        refused: dict[str, str] = {}
        learned = False
        for refusal in refusals:
            if (is_new := self.learn_rule(specimen, refusal)) is not None:
                learned |= is_new
            else:
                for path in self.blamed(specimen, refusal)[:1]:
                    refused[path] = f"{refused.get(path, '')} {refusal.text}".strip()
        for path, text in refused.items():
            learned |= self.try_another(path, text) or self.rules.ban(path, text)
        return learned

    def learn_rule(self, specimen: Specimen, refusal: Refusal) -> bool | None:
        """None if the error is not about which members go together."""
        error, text = parse_error(refusal.text), refusal.text
        named = member_path(error.name or "") or refusal.path
        match error.demand:
            case AtMostOne(group):
                return self.rules.at_most_one([named, *group])
            case AtLeastOne(group):
                return self.rules.at_least_one(owner(named), group) or self._is_hopeless(named, group, text)
            case AllOf(group):
                added = [self.rules.at_least_one(named, [p]) for p in group if p not in specimen.members]
                return any(added) or self.rules.ban(named, text)
            case MinItems(count) if named in self._members and named not in self._lengths:
                self._lengths[named] = count
                return True
        if (
            error.kind is ErrorKind.MISSING_ARGUMENT
            and named in self._members.keys() - specimen.members.keys()
        ):
            return self.rules.at_least_one(owner(named), [named])
        return None

    def _is_hopeless(self, named: str, group: Sequence[str], text: str) -> bool:
        """A provider's list may hold only paths that its schema does not have."""
        return self._members.keys().isdisjoint(group) and self.rules.ban(owner(named), text)

    def learn_need(self, specimen: Specimen, refusal: Refusal) -> bool:
        """From an error that asks, in the provider's own words, for a member that is not there."""
        if not parse_error(refusal.text).asks_for_members:
            return False
        named = self._named(refusal.text)
        absent = [p for p in named if p not in specimen.members and owner(p) in ("", *specimen.members)]
        if not absent:
            return False
        optional = (p for p in named if p in specimen.members and not self._members[p].required)
        return self.rules.at_least_one(next(optional, owner(absent[0])), absent)

    def fill_gaps(self, specimen: Specimen, refusal: Refusal) -> bool:
        """An argument that is optional only in the schema leaves a gap in a URL: `instances//tables`."""
        lacking = parse_error(refusal.text).unnamed_collections
        absent = (path for path in self._members if not owner(path) and path not in specimen.members)
        added = [self.rules.at_least_one("", [path]) for path in absent if _letters(path) in lacking]
        return any(added)

    def mentioned(self, specimen: Specimen, refusal: Refusal) -> list[str]:
        """Members that could be added, and that an error names, also in Go's spelling."""
        words = {_letters(word) for word in re.findall(r"\w+", refusal.text.lower())}
        absent = (p for p, member in self._members.items() if member.settable and p not in specimen.members)
        near = (path for path in absent if not owner(path) or owner(path) in specimen.members)
        return [path for path in near if _letters(self._members[path].name) in words]

    def try_another(self, path: str, text: str) -> bool:
        """Give up the value in use, for one that the error asks for if it does. False if none is left."""
        member, (current, *rest) = self._members[path], self.candidates(path) or [None]
        if not member.type:
            return False
        error = parse_error(text)
        asked = member.fitting(asked_for(error))
        if isinstance(form := error.demand, Form):
            plain = [value for value in rest if not isinstance(value, ParentReference) and fits(form, value)]
            rest = [*plain[:1], *asked, *plain[1:]]
        elif len(rest) > 1:  # or the same advice would be followed for ever
            references = [value for value in rest if isinstance(value, ParentReference)]
            rest = [*references, *asked, *rest[len(references) :]]
        self._refused[path] = [*self._refused.get(path, ()), current]
        if rest := [value for value in rest if value not in self._refused[path]]:
            self._candidates[path] = rest
        return bool(rest)

    def blamed(self, specimen: Specimen, refusal: Refusal) -> list[str]:
        """The members of the specimen that an error seems to be about, the likeliest first."""
        held, text = specimen.members, refusal.text
        named = [path for path in self._named(text) if path in held]
        pointed = refusal.path
        while pointed and pointed not in held:
            pointed = owner(pointed)
        if pointed:
            # Inside a set, the SDK points at the set.
            inner = [path for path in named if path.startswith(f"{pointed}.")]
            return inner or self._quoted(specimen, text, f"{pointed}.") or [pointed]
        if function := parse_error(text).panicked_in:
            ends = function.endswith
            by_name = [path for path in held if ends(_letters(self._members[path].name))]
            return [path for path in by_name if ends(_letters(path))] or by_name
        return named or self._quoted(specimen, text, "") or self._spelled_out(specimen, text)

    def _spelled_out(self, specimen: Specimen, text: str) -> list[str]:
        """As `blue_green_settings` is in "Blue-green upgrade settings may not be changed"."""
        words = set(re.findall(r"[a-z]+", text.lower()))
        parts = {path: self._members[path].name.split("_") for path in specimen.members}
        found = {path: len(own) for path, own in parts.items() if len(own) > 1 and words.issuperset(own)}
        return [path for path, length in found.items() if length == max(found.values())]

    def _quoted(self, specimen: Specimen, text: str, prefix: str) -> list[str]:
        words = {word for word in re.findall(r"[^\s\"'`(),\[\]]+", text) if len(word) > _ITS_VALUE}
        words |= {*re.findall(r"(?=\b([a-z]+/\d+)\b)", text)}  # a folder, in a URL
        words |= {part for word in words for part in (word.rstrip(".:"), *word.split("/"))}
        in_use = ((path, self.candidates(path)[:1]) for path in specimen.members if path.startswith(prefix))
        return [path for path, first in in_use if first and isinstance(first[0], str) and first[0] in words]

    def _named(self, text: str) -> list[str]:
        words = parse_error(text).mentions
        exact = [word for word in words if word in self._members]
        namesakes = (
            (w, p) for w in dict.fromkeys(words) for p in self._by_name.get(w.rpartition(".")[2], ())
        )
        by_ending = (path for word, path in namesakes if path.endswith(f".{word}"))
        return list(dict.fromkeys([*exact, *by_ending]))


def _shaped(kind: ValueType, element: Any) -> Any:
    if not kind.element:
        return element
    inner = _shaped(kind.element, element)
    return {PLAIN: inner} if kind.kind == "map" else [inner]


def _letters(path: str) -> str:
    return re.sub(r"[_.]", "", path)
