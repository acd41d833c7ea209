"""What only the prose of an upgrade guide says. `rules.yaml` explains the keys."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from pydantic import ConfigDict, TypeAdapter, with_config

from tfmatrix.model.versions import Version

_GUIDE = "https://registry.terraform.io/providers/hashicorp/google/latest/docs/guides/version_{}_upgrade"


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True, slots=True)
class Rule:
    google: str
    type: str
    why: str
    name: str = ""
    to: str = ""
    value: str = ""
    adds: dict[str, str] = field(default_factory=dict)
    read: str = ""
    remove: bool = False
    person: bool = False
    google_fills: dict[str, Any] = field(default_factory=dict)
    google_ignores: str = ""
    source: str = ""

    @property
    def link(self) -> str:
        return self.source or _GUIDE.format(Version.parse(self.google).major)

    def is_for(self, owner: str) -> bool:
        return any(fnmatchcase(owner, glob) for glob in self.type.split())

    def is_at(self, path: str) -> bool:
        return any(fnmatchcase(path, glob) for glob in self.name.split()) or path == self.name


@cache
def shipped_rules() -> list[Rule]:
    text = Path(__file__).with_name("rules.yaml").read_text(encoding="utf-8")
    return TypeAdapter(list[Rule]).validate_python(yaml.safe_load(text))


class Rules:
    """Those for the releases after `start`, up to `target`."""

    def __init__(self, rules: Iterable[Rule], start: str, target: str) -> None:
        low, high = Version.parse(start), Version.parse(target)
        self._rules = [rule for rule in rules if low < Version.parse(rule.google) <= high]
        self.of = cache(self._of)

    def _of(self, owner: str) -> list[Rule]:
        return [rule for rule in self._rules if rule.is_for(owner)]

    def at(self, owner: str, path: Iterable[str]) -> list[Rule]:
        dotted = ".".join(path)
        return [rule for rule in self.of(owner) if rule.is_at(dotted)]
