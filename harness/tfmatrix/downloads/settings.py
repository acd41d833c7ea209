"""TFMATRIX_SOURCES and TFMATRIX_SIGNING_KEY."""

import os
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from urllib.parse import unquote, urlsplit

from tfmatrix.downloads.tokens import token_for
from tfmatrix.downloads.urls import host_of, is_loopback, is_secure, redact
from tfmatrix.model.errors import ConfigError
from tfmatrix.model.releases import OPENTOFU, REGISTRIES, TERRAFORM
from tfmatrix.support.hints import nearest

DEFAULT_SOURCES = "official,conda-forge"


@dataclass(frozen=True, slots=True)
class Publisher:
    """Only the fingerprint is pinned. The key itself is fetched, so a renewed copy keeps working."""

    name: str
    fingerprint: str
    key_urls: tuple[str, ...]


_HASHICORP = Publisher(
    "HashiCorp",
    "C874011F0AB405110D02105534365D9472D7468F",
    ("https://www.hashicorp.com/.well-known/pgp-key.txt", "https://keybase.io/hashicorp/pgp_keys.asc"),
)
_OPENTOFU = Publisher(
    "OpenTofu", "E3E6E43D84CB852EADB0051D0C0AF313E5FD9F80", ("https://get.opentofu.org/opentofu.asc",)
)
_GRUNTWORK = Publisher(
    "Gruntwork", "68C80F86DF98E710C0F22E2E577774ACA847CC49", ("https://gruntwork.io/.well-known/pgp-key.txt",)
)


@dataclass(frozen=True, slots=True)
class OfficialSites:
    terraform: str = "https://releases.hashicorp.com"
    opentofu: str = "https://get.opentofu.org/tofu"
    opentofu_files: str = "https://github.com/opentofu/opentofu/releases/download"
    terraform_registry: str = f"https://{REGISTRIES[TERRAFORM]}"
    opentofu_registry: str = f"https://{REGISTRIES[OPENTOFU]}"
    hashicorp_key: Publisher = _HASHICORP
    opentofu_key: Publisher = _OPENTOFU
    terragrunt: str = "https://github.com/gruntwork-io/terragrunt"
    gruntwork_key: Publisher = _GRUNTWORK


OFFICIAL = OfficialSites()


class SourceKind(StrEnum):
    OFFICIAL = "official"
    CONDA_FORGE = "conda-forge"
    RELEASES = "releases="
    OPENTOFU_RELEASES = "opentofu-releases="
    REGISTRY = "registry="
    NETWORK_MIRROR = "a mirror's URL"
    FILESYSTEM_MIRROR = "a mirror's folder"


@dataclass(frozen=True, slots=True)
class Choice:
    kind: SourceKind
    location: str = ""


@dataclass(frozen=True, slots=True)
class Settings:
    choices: tuple[Choice, ...]
    signing_key: Path | None = None

    @staticmethod
    def from_environment() -> "Settings":
        entries = [entry.strip() for entry in os.environ.get("TFMATRIX_SOURCES", "").split(",")]
        choices = [_parse(entry) for entry in list(filter(None, entries)) or DEFAULT_SOURCES.split(",")]
        key = os.environ.get("TFMATRIX_SIGNING_KEY")
        return Settings(tuple(dict.fromkeys(choices)), Path(key).expanduser() if key else None)

    def public_registries(self, core: str) -> list[str]:
        """Where to look for a module whose address names no host, or a public registry's."""
        official = OFFICIAL.opentofu_registry if core == OPENTOFU else OFFICIAL.terraform_registry
        kinds = (SourceKind.OFFICIAL, SourceKind.REGISTRY)
        return [choice.location or official for choice in self.choices if choice.kind in kinds]

    def may_contact(self, url: str) -> bool:
        """Without `official`, a configuration can send tfmatrix only to hosts that the user has set up."""
        if Choice(SourceKind.OFFICIAL) in self.choices or is_loopback(url) or token_for(host_of(url)):
            return True
        urls = [choice.location for choice in self.choices if "://" in choice.location]
        return host_of(url) in map(host_of, urls)


def _parse(entry: str) -> Choice:
    if entry.lower() in (SourceKind.OFFICIAL, SourceKind.CONDA_FORGE):
        return Choice(SourceKind(entry.lower()))
    for kind in (SourceKind.RELEASES, SourceKind.OPENTOFU_RELEASES, SourceKind.REGISTRY):
        if entry.startswith(kind):
            return Choice(kind, _base_url(entry.removeprefix(kind)))
    if "://" in entry and not entry.startswith("file://") and "=" not in entry.partition("://")[0]:
        return Choice(SourceKind.NETWORK_MIRROR, _base_url(entry))
    folder = os.path.expanduser(unquote(entry[7:]) if entry.startswith("file://") else entry)  # noqa: PTH111
    if os.path.isdir(folder):  # noqa: PTH112 (unlike pathlib's, these two never raise)
        return Choice(SourceKind.FILESYSTEM_MIRROR, str(Path(folder).resolve()))
    close = nearest(entry.partition("=")[0], SourceKind)
    choices = ", ".join(f"{kind}URL" if kind.endswith("=") else kind for kind in SourceKind)
    fix = f"Did you mean {close}?" if close else f"Use any of: {choices}."
    raise ConfigError(f"TFMATRIX_SOURCES: {redact(entry)!r} is neither a source nor a folder. {fix}")


def _base_url(text: str) -> str:
    try:
        parts = urlsplit(text)
        usable = (
            is_secure(text) and parts.hostname and parts.port != 0 and not (parts.query or parts.fragment)
        )
    except ValueError:
        usable = False
    if not usable:
        raise ConfigError(
            f"TFMATRIX_SOURCES: {redact(text)!r} cannot be a base URL. "
            "Write https://host/path, without a query; plain http works only on loopback."
        )
    return text.rstrip("/")
