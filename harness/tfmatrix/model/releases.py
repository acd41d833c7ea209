"""Names of cores and providers, their releases, and the binaries that stand for them."""

import platform
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

from tfmatrix.model.versions import Version, exact_version

TERRAFORM = "terraform"
OPENTOFU = "opentofu"
CORES = (TERRAFORM, OPENTOFU)
TERRAGRUNT = "terragrunt"
GOOGLE = "google"
GOOGLE_BETA = "google-beta"
REGISTRIES = {TERRAFORM: "registry.terraform.io", OPENTOFU: "registry.opentofu.org"}


def provider_name(source: str) -> str:
    """The shortest form of a provider address: `google`, `integrations/github` or `host/namespace/type`."""
    parts = source.lower().split("/")
    if len(parts) == 3 and parts[0] in REGISTRIES.values():
        del parts[0]
    if len(parts) == 2 and parts[0] == "hashicorp":
        del parts[0]
    return "/".join(parts)


def provider_address(name: str, core: str = TERRAFORM) -> str:
    """The full `host/namespace/type` under which this core looks for a provider."""
    parts = name.split("/")
    return "/".join([REGISTRIES[core], "hashicorp"][: 3 - len(parts)] + parts)


def platform_name(system: str, machine: str) -> str:
    """Terraform's name for a platform, from the names that `uname` and Docker use."""
    architectures = {"x86_64": "amd64", "aarch64": "arm64"}
    return f"{system.lower()}_{architectures.get(machine.lower(), machine.lower())}"


def sandbox_platform() -> str:
    """Workers run Linux on any host, except for the unsandboxed runner."""
    return platform_name("linux", platform.machine())


def host_platform() -> str:
    return platform_name(platform.system(), platform.machine())


@dataclass(frozen=True, slots=True)
class Release:
    name: str  # a core, or a provider as `provider_name` gives it
    version: str  # as cell ids spell it; the selector, if no source could resolve that

    @property
    def exact(self) -> Version | None:
        return exact_version(self.version)

    def __str__(self) -> str:
        return f"{self.name} {self.version}"


@dataclass(frozen=True, slots=True)
class Binary:
    """One executable. The store keeps it at `<store>/<sha256>/binary`."""

    name: str
    version: str
    source: str
    sha256: str


@dataclass(frozen=True, slots=True)
class Listing:
    """The releases of one core or provider."""

    versions: tuple[str, ...]  # ascending, without prereleases; empty when no source has any
    source: str = ""
    authoritative: bool = False  # a version that is not listed does not exist
    fallback: bool = False  # a preferred source could not be reached, so the newest may be missing
    unbuilt: frozenset[str] = frozenset()  # known to have no build for this machine


class Catalog(Protocol):
    def listing(self, name: str, core: str = TERRAFORM) -> Listing: ...

    def refresh(self, name: str, core: str = TERRAFORM) -> None:
        """From now on, `listing` does not rest on what an earlier run was told."""


def is_among(provider: str | None, names: Iterable[str]) -> bool:
    """A name without a namespace also stands for another author's provider, as `github` does."""
    return provider is not None and any(
        provider_name(name) in (provider, provider.rpartition("/")[2]) for name in names
    )


def reads_tofu_files(core: Release) -> bool:
    return core.name == OPENTOFU and not core.version.startswith(("1.6.", "1.7."))
