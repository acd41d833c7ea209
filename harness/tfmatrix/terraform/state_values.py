"""What a user's state says about their infrastructure, by how closely it must be kept."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from tfmatrix.model.api import Inventory
from tfmatrix.model.outputs import SetOf
from tfmatrix.model.secrets import is_secret_name, strings_in
from tfmatrix.terraform.state import attributes_by_address

# Looking for parts of a value takes about 500 bytes of memory for each character.
_LOOKED_FOR_IN_PART = 200_000
_RANDOM = re.compile(r"\b(?=[a-zA-Z]*\d|\w+[a-z][A-Z]\w*[a-z][A-Z])[a-zA-Z0-9]{8,}+")
_MODULE_CALL = re.compile(r'module\.([\w-]+)(?:\[(?:\d+|"((?:[^"\\]|\\.)*)")\])?')


@dataclass(frozen=True, slots=True)
class StateValues:
    lineage: str = ""
    names: set[str] = field(default_factory=set)  # of resources and module calls
    texts: set[str] = field(default_factory=set)  # every value, map key and instance key
    secrets: tuple[str, ...] = ()  # marked as sensitive, or named like a secret
    random_parts: tuple[str, ...] = ()  # stretches of any text that are no ordinary word


@lru_cache(maxsize=2)
def read_values(content: bytes) -> StateValues:
    state = json.loads(content)
    names: set[str] = set()
    texts: set[str] = set()
    secrets: set[str] = set()
    for resource in state.get("resources") or ():
        calls = _MODULE_CALL.findall(resource.get("module") or "")
        names |= {resource["name"], *(name for name, _ in calls)}
        texts |= {key for _, key in calls}
        for instance in resource["instances"]:
            attributes = instance.get("attributes") or instance.get("attributes_flat") or {}
            texts.update(strings_in([attributes, instance.get("index_key")]), _map_keys(attributes))
            secrets.update(_named_like_secrets(attributes), _marked(attributes, instance))
    for name, output in (state.get("outputs") or {}).items():
        texts.update(strings_in(output.get("value")))
        if output.get("sensitive") or is_secret_name(name):
            secrets.update(strings_in(output.get("value")))
    random_parts = {part for text in texts for part in _RANDOM.findall(text)}
    return StateValues(str(state.get("lineage")), names, texts, _shortest(secrets), _shortest(random_parts))


def with_inventory(values: StateValues, inventory: Inventory) -> StateValues:
    """Exported objects are kept as closely as the state that names them."""
    contents = [[asset.name, asset.data, asset.policy] for asset in inventory.assets]
    maps = (asset.data.get(name) for asset in inventory.assets for name in ("labels", "resourceLabels"))
    texts = {
        *strings_in(contents),
        *inventory.projects,
        *(key for one in maps for key in strings_in(list(one or ()))),
    }
    random_parts = {*values.random_parts, *(part for text in texts for part in _RANDOM.findall(text))}
    secrets = _shortest({*values.secrets, *_named_like_secrets(contents)})
    return replace(values, texts=values.texts | texts, secrets=secrets, random_parts=_shortest(random_parts))


def outputs_in(content: bytes) -> dict[str, Any]:
    outputs = json.loads(content).get("outputs") or {}
    return {name: _typed(output["value"], output["type"]) for name, output in outputs.items()}


def data_sources_in(content: bytes) -> dict[str, dict[str, Any]]:
    """Their attributes, by address."""
    found = attributes_by_address(content, "data").items()
    return {
        address: {name: _bare(value) for name, value in values.items()} for address, values in found if values
    }


def _bare(attribute: Any) -> Any:
    """One that takes any type, such as a remote state's `outputs`, is stored with that type."""
    is_wrapped = isinstance(attribute, dict) and attribute.keys() == {"value", "type"}
    return (
        _typed(attribute["value"], attribute["type"])
        if is_wrapped and isinstance(attribute["type"], list)
        else attribute
    )


def _typed(value: Any, kind: Any) -> Any:
    """JSON has no sets."""
    match kind, value:
        case [("set" | "list") as name, element], list():
            return (SetOf if name == "set" else list)(_typed(item, element) for item in value)
        case ["tuple", elements], list():
            return list(map(_typed, value, elements))
        case [("map" | "object") as name, inner], dict():
            return {
                key: _typed(item, inner if name == "map" else inner.get(key)) for key, item in value.items()
            }
    return value


def _map_keys(value: Any, *, is_map: bool = False) -> Iterator[str]:
    """Nested blocks are objects in lists, so any other object is a map."""
    if isinstance(value, dict):
        yield from value if is_map else ()
        for item in value.values():
            yield from _map_keys(item, is_map=True)
    elif isinstance(value, list):
        for item in value:
            yield from _map_keys(item)


def _named_like_secrets(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        for name, item in value.items():
            yield from strings_in(item) if is_secret_name(name) else _named_like_secrets(item)
    elif isinstance(value, list):
        for item in value:
            yield from _named_like_secrets(item)


def _marked(attributes: Any, instance: dict[str, Any]) -> Iterator[str]:
    """The whole of each attribute that a sensitive path leads into."""
    for path in instance.get("sensitive_attributes") or ():
        match path:
            case [{"value": str(name)}, *_] if isinstance(attributes, dict):
                yield from strings_in(attributes.get(name))


def _shortest(texts: set[str]) -> tuple[str, ...]:
    chosen, room = [], _LOOKED_FOR_IN_PART
    for text in sorted(texts, key=lambda text: (len(text), text)):
        if room > 0:
            chosen.append(text[:room])
            room -= len(text)
    return tuple(chosen)
