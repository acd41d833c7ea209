"""Learns which fields Google insists on, from what the provider came to know of them.

    python -m automation.constraints CLONE

CLONE is a git clone of hashicorp/terraform-provider-google, with its tags. An API's annotation alone is no
evidence: Google takes many requests that lack a "Required" field. So a field is

- `required` if it is annotated so, and a release began to require its argument;
- `immutable` if a release began to replace the resource for an argument that it used to update.

The newest release must still do so. Only generated resources are read, whose arguments are named after the
API's fields.
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from automation.facts.replay import route_of
from tfmatrix.cloud.engine.derived_rules import CONSTRAINTS_FILE
from tfmatrix.cloud.routing.route import Route
from tfmatrix.cloud.routing.schemas import JsonSchema
from tfmatrix.findings.evidence import stems
from tfmatrix.model.versions import Version

_FILE = re.compile(r" (\w{40})\t(google/(?:services/\w+/)?)resource_(\w+)(?<!_test)(?<!_sweeper)\.go$", re.M)
_LINE = re.compile(r'^(\t+)(?:"(\w+)": +\{$|(ForceNew|Required): +true|\},$)', re.M)
_READ_URL = re.compile(r'^func resource\w+Read\(.*?BaseUrl\(Product, config\)\+"([^"?]+)', re.M | re.S)


@dataclass(frozen=True)
class Resource:
    flags: dict[str, set[str]]  # by the path of each argument
    updates: bool
    url: str  # after the API's version

    def has(self, flag: str, path: str) -> bool:
        if flag == "Required":
            return flag in self.flags[path]
        around = (path.rsplit(".", up)[0] for up in range(path.count(".") + 1))
        return not self.updates or any(flag in self.flags[one] for one in around)


def read_resource(source: str) -> Resource | None:
    if "AUTO GENERATED CODE" not in source[:1500]:
        return None
    declaration = re.sub("`[^`]*`", "", source.partition("() *schema.Resource {\n")[2]).partition("\n}")[0]
    flags: dict[str, set[str]] = {}
    opened: list[tuple[int, str]] = []
    for indent, name, flag in _LINE.findall(declaration.partition("\n\t\tSchema:")[2]):
        opened = [entry for entry in opened if entry[0] < len(indent)]
        opened += [(len(indent), name)] if name else []
        if opened and (name or flag):
            flags.setdefault(".".join(name for _, name in opened), set()).add(flag)
    url = _READ_URL.search(source)
    return Resource(flags, "\tUpdate:" in declaration, url[1] if url else "")


def learn(clone: Path) -> dict[str, dict[str, dict[str, str]]]:
    """By the method that reads the object, the constraint and the field: the first release that knew."""

    def git(*arguments: str) -> str:
        return subprocess.run(
            ["git", "-C", clone, *arguments], capture_output=True, check=True
        ).stdout.decode()

    @cache
    def resource_in(blob: str) -> Resource | None:
        return read_resource(git("cat-file", "blob", blob))

    tags = re.findall(r"^v((?:[3-9]|\d\d)\.\d+\.0)$", git("tag"), re.M)
    history: dict[str, list[tuple[str, Resource]]] = {}
    folders: dict[str, str] = {}
    for release in (releases := sorted(tags, key=Version.parse)):
        for blob, folder, kind in _FILE.findall(git("ls-tree", "-r", f"v{release}", "google")):
            if resource := resource_in(blob):
                history.setdefault(kind, []).append((release, resource))
                folders[kind] = folder
    table: dict[str, dict[str, dict[str, str]]] = {}
    for kind, versions in history.items():
        release, newest = versions[-1]
        if release == releases[-1] and newest.url and (learned := list(_newly_flagged(versions))):
            base = re.search(r'BaseUrl: +"(.*)"', git("show", f"v{release}:{folders[kind]}product.go"))
            route = route_of("GET", re.sub("{{.*?}}", "x", base[1] + newest.url)) if base else None
            if not route or route.action != "get":
                continue
            for flag, path, since in learned:
                if found := _constraint(route, flag, path):
                    table.setdefault(route.id, {}).setdefault(found[0], {})[found[1]] = since
    return table


def _newly_flagged(versions: list[tuple[str, Resource]]) -> Iterator[tuple[str, str, str]]:
    for path, flags in versions[-1][1].flags.items():
        known = [(release, resource) for release, resource in versions if path in resource.flags]
        for flag in sorted(flags - {""}):
            without = [index for index, (_, resource) in enumerate(known) if not resource.has(flag, path)]
            if without:
                yield flag, path, known[without[-1] + 1][0]


def _constraint(route: Route, flag: str, path: str) -> tuple[str, str] | None:
    schema: JsonSchema = route.response
    fields = []
    for stem in stems(path):
        if schema.type == "array" and flag == "Required":
            schema = schema.items
        if not (field := next((name for name in schema.field_names if stems(name) == (stem,)), None)):
            return None
        fields.append(field)
        schema = schema[field]
    if fields == ["name"] or schema.is_output_only:
        return None
    if flag == "Required":  # a zero is not sent, and so would pass for missing
        is_required = schema.description.startswith("Required") and schema.type not in ("boolean", "integer")
        return ("required", ".".join(fields)) if is_required else None
    return ("immutable", ".".join(fields)) if schema.type not in ("object", "array") else None


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    CONSTRAINTS_FILE.write_text(json.dumps(learn(Path(sys.argv[1])), indent=1, sort_keys=True) + "\n")
