"""Where two fresh creates differ: in the fake API's objects, in the states and in the outputs."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from tfmatrix.migrate.sites import ABOUT_DESTROY, Path
from tfmatrix.terraform.state import attributes_by_address

Leaves = Counter[tuple[Path, str]]  # each value as JSON, by its path without indexes

# The provider adds and copies labels by itself. A label that a user wrote is in `labels` too.
OWN_LABELS = re.compile(r"(terraform|effective)_(labels|annotations)|goog-terraform-provisioned")
_FROM_A_PREFIX = re.compile(rb"\d{18}[0-9a-f]{8}")  # what `name_prefix` is followed by
_SERVERS_ID = re.compile(r"(?<=/)\d{12}$")
_TOKEN = re.compile(r"etag|\w*[fF]ingerprint|id|uid|kind|\w*Time(stamp)?")
_ORDER_OF_CREATION = "#pools"
_ZEROS = {"false", "0", "{}", '"0"'}


@dataclass(frozen=True)
class Made:
    state: bytes
    api: bytes

    @cached_property
    def resources(self) -> dict[str, dict[str, Any]]:
        return attributes_by_address(_FROM_A_PREFIX.sub(b"", self.state))

    @cached_property
    def answers(self) -> dict[str, dict[str, Any]]:
        return self.resources | attributes_by_address(self.state, "data")

    @cached_property
    def outputs(self) -> dict[str, Any]:
        outputs = json.loads(_FROM_A_PREFIX.sub(b"", self.state)).get("outputs") or {}
        return {name: output["value"] for name, output in outputs.items()}

    @cached_property
    def objects(self) -> dict[str, Leaves]:
        found: defaultdict[str, Leaves] = defaultdict(Counter)
        for key, fields in json.loads(self.api)["objects"].items():
            if "bindings" in fields:
                fields.pop("version", None)  # of the policy's format
            plain = json.loads(_FROM_A_PREFIX.sub(b"", json.dumps([key, fields]).encode()))
            found[plain[0]].update(leaf for leaf in leaves(plain[1]) if not _is_token(leaf[0]))
        return {key: own for key, own in found.items() if not key.endswith(_ORDER_OF_CREATION)}

    @cached_property
    def blocks(self) -> set[str]:
        """Every nested block in the state."""
        found, pending = set(), list(self.answers.values())
        for block in pending:
            inner = [one for items in block.values() if isinstance(items, list) for one in items]
            pending += (one for one in inner if isinstance(one, dict))
            found.add(json.dumps(block, sort_keys=True))
        return found

    def named_as_in(self, other: "Made") -> "Made":
        """The fake API makes an id from a request's bytes, which another release may order differently."""
        state, api = self.state, self.api
        for address in self.resources.keys() & other.resources.keys():
            own, others = (
                _SERVERS_ID.findall(str(side.resources[address].get("id"))) for side in (self, other)
            )
            for old, new in zip(own, others, strict=False):
                state, api = (text.replace(old.encode(), new.encode()) for text in (state, api))
        return Made(state, api)

    def owners(self, key: str) -> list[str]:
        """The resources that may have made an object. A policy is that of all who name its object."""
        name, is_note, _ = key.partition("#")
        wanted, scores = name.split("/")[::-1], {}
        for address, attributes in self.resources.items():
            texts = (str(attributes.get(one) or "") for one in ("id", "name", "self_link"))
            ids = [re.split("[/:]", text) for text in texts]
            ends = (zip(wanted, reversed(parts), strict=False) for parts in ids if parts[-1] == wanted[0])
            scores[address] = max((sum(a == b for a, b in pairs) for pairs in ends), default=0)
            scores[address] += bool(is_note) and any(wanted[0] in parts for parts in ids)
        best = max(scores.values(), default=0)
        if not best and len(wanted) > 5:  # such as a cluster's first pool
            return self.owners(name.rsplit("/", 2)[0])
        return [address for address, score in scores.items() if score and (is_note or score == best)]


def _is_token(path: Path) -> bool:
    is_label = any(step.lower().endswith(("labels", "annotations")) for step in path[:-1])
    return bool(path and (OWN_LABELS if is_label else _TOKEN).fullmatch(path[-1]))


def leaves(value: Any, path: Path = ()) -> Iterator[tuple[Path, str]]:
    if isinstance(value, list):
        for item in value:
            yield from leaves(item, path)
    elif isinstance(value, dict) and value:
        for key, item in value.items():
            yield from leaves(item, (*path, key))
    elif value not in (None, ""):
        yield path, json.dumps(value)


def values_at(attributes: Mapping[str, Any], path: Path) -> list[Any]:
    return [json.loads(text) for at, text in leaves(attributes.get(path[0]), path[:1]) if at == path]


@dataclass(slots=True)
class Difference:
    before: list[Any] = field(default_factory=list)
    after: list[Any] = field(default_factory=list)
    is_faint: bool = True  # only a false, a 0 or an empty block came or went


def differences(old: Leaves, new: Leaves) -> dict[Path, Difference]:
    found: defaultdict[Path, Difference] = defaultdict(Difference)
    lost, gained = old - new, new - old
    for side, others in ((lost, gained), (gained, lost)):
        for path, text in side:
            is_retyped = (path, text.strip('"')) in others or (path, f'"{text}"') in others
            is_filled = text == "{}" and any(
                at[: len(path)] == path for at, _ in (new if side is lost else old)
            )
            if not (is_retyped or is_filled):
                (found[path].before if side is lost else found[path].after).append(json.loads(text))
                found[path].is_faint &= text in _ZEROS
    return found


def is_named_alike(attribute: Path, api_field: Path) -> bool:
    """As `enable_shielded_nodes` and `shieldedNodes.enabled`. A single word counts with its block's."""
    own, other = (
        {word.lower().rstrip("sde") for word in re.findall("[A-Z]?[a-z0-9]+", " ".join(path))}
        for path in (attribute[-1 if "_" in attribute[-1] else -2 :], api_field[-2:])
    )
    return 2 * len(own & other) > len(own)


def are_equal(before: Any, after: Any, old: Made, new: Made) -> bool:
    """A whole resource or block has the attributes of its release, so those are compared as resources."""
    if isinstance(before, dict) and isinstance(after, dict):
        if (
            json.dumps(before, sort_keys=True) in old.blocks
            and json.dumps(after, sort_keys=True) in new.blocks
        ):
            if "id" in before:
                return bool(before["id"] == after.get("id"))
            shared = [key for key in before if key in after and not ABOUT_DESTROY.search(key)]
            changed = differences(
                *(Counter(leaves({key: side[key] for key in shared})) for side in (before, after))
            )
            return not any(one.before and not one.is_faint for one in changed.values())
        return before.keys() == after.keys() and all(are_equal(before[k], after[k], old, new) for k in before)
    if isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        return all(are_equal(*pair, old, new) for pair in zip(before, after, strict=True))
    # A provider gives null or an empty value for what is not set, and a refresh turns one into the other.
    empty: tuple[Any, ...] = (None, "", [], {})
    return json.dumps(before) == json.dumps(after) or (before in empty and after in empty)
