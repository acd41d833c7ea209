"""The few things that tfmatrix reads or changes in a state file."""

import json
import re
import zipfile
from collections.abc import Callable, Collection, Container, Iterable, Mapping
from pathlib import Path
from typing import Any

from tfmatrix.model.addresses import join_address, split_address, without_keys
from tfmatrix.model.releases import REGISTRIES, is_among, provider_name

_PROVIDER = re.compile(r'provider\["([^"]+)"\]|(?:^|\.)provider\.([\w-]+)')  # the second form is 0.12's
EMPTY_STATE = b'{"version": 4, "terraform_version": "0.13.0", "serial": 1, "lineage": "empty"}'

_Instance = tuple[dict[str, Any], dict[str, Any]]  # a resource, and one of its instances


def _instances(content: bytes, mode: str = "") -> list[_Instance]:
    resources = json.loads(content).get("resources") or ()
    return [(r, one) for r in resources if mode in ("", r["mode"]) for one in r["instances"]]


def _holding(content: bytes, instances: Iterable[_Instance]) -> bytes:
    entries: dict[str, dict[str, Any]] = {}
    for resource, instance in instances:
        entries.setdefault(_address(resource, {}), resource | {"instances": []})["instances"].append(instance)
    return json.dumps(json.loads(content) | {"resources": list(entries.values())}).encode()


def _address(resource: dict[str, Any], instance: dict[str, Any]) -> str:
    data = "data" if resource["mode"] == "data" else None
    base = ".".join(filter(None, [resource.get("module"), data, resource["type"], resource["name"]]))
    key = instance.get("index_key")
    return base if key is None else f"{base}[{json.dumps(key, ensure_ascii=False)}]"


def state_addresses(content: bytes, mode: str = "managed") -> tuple[str, ...]:
    return tuple(sorted({_address(*pair) for pair in _instances(content, mode)}))


def attributes_by_address(content: bytes, mode: str = "managed") -> dict[str, dict[str, Any]]:
    return {_address(r, one): one.get("attributes") or {} for r, one in _instances(content, mode)}


def identities(content: bytes) -> dict[str, str]:
    """By address: a text that holds the name of the resource's object."""
    found = attributes_by_address(content).items()
    return {address: f"{values.get('id')} {values.get('name')}" for address, values in found}


def refreshed(saved_plan: Path) -> bytes:
    """A saved plan is a zip file, which holds the state as it was after refreshing."""
    with zipfile.ZipFile(saved_plan) as archive:
        return archive.read("tfstate")


def unrefreshed(saved_plan: Path) -> bytes | None:
    """With `moved` blocks applied. Cores that are too old to have those do not save it."""
    with zipfile.ZipFile(saved_plan) as archive:
        return archive.read("tfstate-prev") if "tfstate-prev" in archive.namelist() else None


def data_sources_read(saved_plan: Path) -> tuple[str, ...]:
    return state_addresses(refreshed(saved_plan), "data")


def _provider(resource: dict[str, Any]) -> str:
    match = _PROVIDER.search(resource["provider"])
    return provider_name(match[1] or match[2]) if match else "terraform"


def state_providers(content: bytes) -> set[str]:
    names = set(map(_provider, json.loads(content).get("resources") or ()))
    return names - {"terraform", "terraform.io/builtin/terraform"}


def providers_by_address(content: bytes) -> dict[str, str]:
    return {_address(r, one): _provider(r) for r, one in _instances(content)}


def for_core(content: bytes, core: str) -> bytes:
    """Terraform and OpenTofu know the same provider under different registries."""
    state = json.loads(content)
    for resource in state.get("resources") or ():
        for registry in REGISTRIES.values():
            resource["provider"] = resource["provider"].replace(f'["{registry}/', f'["{REGISTRIES[core]}/')
    return json.dumps(state).encode()


def without(content: bytes, addresses: Container[str] = ()) -> bytes:
    """Half-created resources always go: they would be planned as replacements on every version."""
    whole = (pair for pair in _instances(content) if pair[1].get("status") != "tainted")
    return _holding(content, (pair for pair in whole if _address(*pair) not in addresses))


def moved(content: bytes, moves: Mapping[str, str]) -> bytes:
    """As `moved` blocks would leave it."""
    pairs = []
    for resource, instance in _instances(content):
        place = {}
        if target := moves.get(_address(resource, instance)):
            *calls, (name, instance["index_key"]) = split_address(target)
            place = {"module": join_address(calls), "name": name.partition(".")[2]}
        pairs.append((resource | place, instance))
    return _holding(content, pairs)


def without_providers(content: bytes, names: Collection[str]) -> bytes:
    if not names:
        return content
    return _holding(
        content, [pair for pair in _instances(content) if not is_among(_provider(pair[0]), names)]
    )


def with_blocks(content: bytes, keeps: Callable[[str], bool]) -> bytes:
    """`keeps` takes an address without instance keys."""
    return _holding(content, [pair for pair in _instances(content) if keeps(without_keys(_address(*pair)))])


def with_resources(content: bytes, source: bytes, addresses: Container[str]) -> bytes:
    """These instances are put back from another state."""
    back = [pair for pair in _instances(source) if _address(*pair) in addresses]
    return _holding(content, _instances(content) + back)


def state_types(content: bytes) -> set[str]:
    return {resource["type"] for resource in json.loads(content).get("resources") or ()}
