"""What every source of binaries offers, and the ways in which one can fail."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path

from tfmatrix.model.errors import TfmatrixError
from tfmatrix.model.releases import CORES, OPENTOFU, TERRAFORM, TERRAGRUNT, provider_address

_PROVIDER = re.compile(r"(?:(?:[a-z0-9][a-z0-9.-]*(?::\d{1,5})?/)?[a-z0-9][\w-]*/)?[a-z0-9][\w-]*", re.ASCII)

Versions = dict[str, list[str]]  # each with its platforms, if the source's list names them


class SourceError(TfmatrixError):
    """This source cannot help, and the next one may. The message is safe to show."""


class MissingError(SourceError):
    """The source answered that it has no such thing."""


class UnreachableError(SourceError):
    """The source gave no usable answer."""


@dataclass(frozen=True, slots=True)
class Product:
    """A core, or a provider as one core's registry serves it."""

    name: str
    core: str = TERRAFORM

    @property
    def is_core(self) -> bool:
        """Terragrunt is published like one."""
        return self.name in (*CORES, TERRAGRUNT)

    @property
    def is_private(self) -> bool:
        """Its address names a registry of its own."""
        return self.name.count("/") == 2

    @property
    def is_well_formed(self) -> bool:
        """Names come from configurations under test, and end up in URLs and paths."""
        return bool(_PROVIDER.fullmatch(self.name))

    @property
    def address(self) -> str:
        return self.name if self.is_core else provider_address(self.name, self.core)

    @property
    def program(self) -> str:
        """How the names of its executable and archives begin."""
        if self.is_core:
            return "tofu" if self.name == OPENTOFU else self.name
        return f"terraform-provider-{self.name.rpartition('/')[2]}"


@dataclass(frozen=True, slots=True)
class Build:
    product: Product
    version: str
    platform: str  # such as linux_amd64

    @property
    def stem(self) -> str:
        """The name of its archive, without the suffix."""
        return f"{self.product.program}_{self.version}_{self.platform}"

    def __str__(self) -> str:
        return f"{self.product.name} {self.version}"


class Source(ABC):
    """Making one is free: it touches no network and imports no large library until it is asked."""

    name: str  # shown in results, so it holds no credentials
    remote = True
    authoritative = False  # a release that it does not list does not exist

    @abstractmethod
    def serves(self, product: Product) -> bool:
        """Whether it is worth asking."""

    @abstractmethod
    def versions(self, product: Product) -> Versions:
        """Raises `SourceError`."""

    @abstractmethod
    def fetch(self, build: Build, scratch: Path) -> Path:
        """Leave the executable in `scratch`. Raises `SourceError`, or `FatalError` if it is not genuine."""

    def identity(self, product: Product) -> str:
        """Products with the same identity get the same files from this source."""
        return product.address

    def stamp(self, build: Build) -> str:
        """Changes when the source's copy does. Published releases never change."""
        return ""


def platforms_of(builds: list[dict[str, str]] | None) -> list[str]:
    """From the JSON of a registry or of HashiCorp's releases."""
    return [f"{build['os']}_{build['arch']}" for build in builds or ()]
