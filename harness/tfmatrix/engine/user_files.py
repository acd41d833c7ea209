"""Reading the files of a start that the user gives. They stay in memory, and no message quotes them."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal

from pydantic import AliasChoices, BaseModel, Field, ValidationError

from tfmatrix.model.api import Asset, Inventory
from tfmatrix.model.errors import ConfigError
from tfmatrix.model.workspace import Blobs, digest
from tfmatrix.scenario.starts import Start
from tfmatrix.scenario.transcript import Snapshot
from tfmatrix.support.codec import encode
from tfmatrix.support.files import read_text
from tfmatrix.terraform.state import without_providers

STATE_LIMIT = 128 * 2**20
_HOW_STATE = "Save one with `terraform state pull > FILE`."
ASSETS_LIMIT = 256 * 2**20
_HOW_ASSETS = "Save one with `gcloud asset list --project=ID --content-type=resource --format=json > FILE`."
_BLANK = re.compile(r"\s*")
_WORD = re.compile(r"[^\s/\\\"]+")
_PROJECT = re.compile(r"\bprojects/([^/\"]+)")


def read_start(
    start: Start, files: Mapping[str, str], out_of_scope: tuple[str, ...]
) -> tuple[Snapshot, Blobs]:
    """`files` are paths, by the keys in `start.files`."""
    state = without_providers(state_in(files), out_of_scope)
    objects = encode(read_assets(Path(files["assets"]), state)) if "assets" in files else None
    snapshot = Snapshot(start, digest(state), inventory=digest(objects) if objects else None)
    return snapshot, {digest(content): content for content in (state, objects) if content}


def state_in(files: Mapping[str, str]) -> bytes:
    return read_state(Path(files["state"]))


class _Instance(BaseModel):
    attributes: dict[str, Any] | None = None


class _Resource(BaseModel):
    mode: str
    type: str
    name: str
    provider: str
    module: str | None = None
    instances: list[_Instance]


class _StateFile(BaseModel):
    version: Literal[4]
    resources: list[_Resource] = []
    outputs: dict[str, dict[str, Any]] | None = None


def read_state(path: Path) -> bytes:
    if not os.path.isfile(path):  # noqa: PTH113 (Path's raises for a name that is too long)
        raise ConfigError(f"{path}: there is no such state file. {_HOW_STATE}")
    return _checked_state(read_text(path, STATE_LIMIT), path)


def _checked_state(text: str, path: Path) -> bytes:
    if not text.strip():
        raise ConfigError(f"{path}: this state file is empty. {_HOW_STATE}")
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise ConfigError(f"{path}:{error.lineno}: this is not JSON: {error.msg}. {_HOW_STATE}") from None
    except RecursionError:
        raise ConfigError(f"{path}: this is nested too deeply for a state file. {_HOW_STATE}") from None
    if isinstance(document, dict) and (other := _other_kind(document)):
        raise ConfigError(f"{path}: this is {other}, not a state that tfmatrix can plan on. {_HOW_STATE}")
    try:
        state = _StateFile.model_validate(document, strict=False)
    except ValidationError as error:
        place = ".".join(map(str, error.errors()[0]["loc"])) or "the top level"
        raise ConfigError(
            f"{path}: {place} is not as in a state of Terraform 0.12 or later. {_HOW_STATE}"
        ) from None
    if not any(resource.mode == "managed" and resource.instances for resource in state.resources):
        raise ConfigError(
            f"{path}: this state holds no resources, so there is nothing to upgrade. {_HOW_STATE}"
        )
    return text.encode()


def _other_kind(document: dict[str, Any]) -> str | None:
    kinds = {
        "format_version": "the output of `show -json`",
        "encrypted_data": "an encrypted state",
        "backend": "a record of backend settings",
    }
    return next((kind for key, kind in kinds.items() if key in document), None)


class _Content(BaseModel):
    data: dict[str, Any] = {}
    parent: str = ""


class _ExportedAsset(BaseModel):
    """An export to a bucket spells its fields as the protocol buffer does, and `gcloud` as JSON does."""

    name: str = Field(pattern=r"^//[^/]+/.")
    resource: _Content = _Content()
    policy: dict[str, Any] | None = Field(None, validation_alias=AliasChoices("iam_policy", "iamPolicy"))
    ancestors: list[str] = []


def read_assets(path: Path, state: bytes) -> Inventory:
    """Only what the state names, since an export may cover a whole organization."""
    assets = list(_assets(path, read_text(path, ASSETS_LIMIT)))
    if not any(asset.resource.data or asset.policy for asset in assets):
        raise ConfigError(f"{path}: this holds no resource's data. {_HOW_ASSETS}")
    words = set(_WORD.findall(json.dumps(json.loads(state), ensure_ascii=False)))
    projects = dict(_projects_in_state(state)) | dict(filter(None, map(_project_of, assets)))
    words |= {number for number, project in projects.items() if project in words}
    named = {asset.name for asset in assets if words.intersection(_last_names(asset))}
    chosen = (Asset(one.name, one.resource.data, one.policy) for one in assets if one.name in named)
    return Inventory(tuple(chosen), {number: name for number, name in projects.items() if number in words})


def _assets(path: Path, text: str) -> Iterator[_ExportedAsset]:
    """One on each line, or lists of them, also in the API's reply. Several exports may follow each other."""
    decoder, start = json.JSONDecoder(), _after_blanks(text, 0)
    while start < len(text):
        try:
            document, end = decoder.raw_decode(text, start)
            listed = document.get("assets", [document]) if isinstance(document, dict) else document
            yield from map(_ExportedAsset.model_validate, listed if isinstance(listed, list) else [listed])
        except json.JSONDecodeError as error:
            raise ConfigError(
                f"{path}:{error.lineno}: this is not JSON: {error.msg}. {_HOW_ASSETS}"
            ) from None
        except (ValidationError, RecursionError):
            line = text.count("\n", 0, start) + 1
            raise ConfigError(
                f"{path}:{line}: this is not an export of Cloud Asset Inventory. {_HOW_ASSETS}"
            ) from None
        start = _after_blanks(text, end)


def _after_blanks(text: str, start: int) -> int:
    blanks = _BLANK.match(text, start)
    return blanks.end() if blanks else start


def _last_names(asset: _ExportedAsset) -> list[str]:
    names = (asset.name, *(asset.resource.data.get(field) for field in ("name", "email")))
    return [name.rpartition("/")[2] for name in names if isinstance(name, str)]


def _project_of(asset: _ExportedAsset) -> tuple[str, str] | None:
    """A number and its id. Some services name their objects by the one, and Terraform asks by the other."""
    own = _PROJECT.search(asset.name)
    above = _PROJECT.search(" ".join([*asset.ancestors[:1], asset.resource.parent]).replace(" ", "/"))
    if own and own[1].isdigit() and asset.name.endswith(own[0]):
        project = asset.resource.data.get("projectId")
        return (own[1], project) if isinstance(project, str) else None
    return (above[1], own[1]) if own and above and above[1].isdigit() and not own[1].isdigit() else None


def _projects_in_state(state: bytes) -> Iterator[tuple[str, str]]:
    for resource in json.loads(state).get("resources") or ():
        for instance in resource["instances"]:
            match instance.get("attributes"):
                case {"name": str(name), "project": str(project)} if not project.isdigit():
                    if (found := _PROJECT.match(name)) and found[1].isdigit():
                        yield found[1], project
