"""The module registry protocol, and which release a call's `version` picks."""

import html
import math
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, urljoin

from tfmatrix.downloads.discovery import Discovery
from tfmatrix.downloads.listings import FRESH_SECONDS, load_versions, save_versions
from tfmatrix.downloads.modules.addresses import Archive
from tfmatrix.downloads.source import MissingError, Versions
from tfmatrix.downloads.tokens import token_for
from tfmatrix.downloads.urls import host_of, label, redact
from tfmatrix.downloads.web import Reply, Web
from tfmatrix.model.versions import Constraint, Version
from tfmatrix.support.paths import key_for

_SERVICE = "modules.v1"
_META_TAG = re.compile(r"<meta\s[^<>]*>", re.I)
_ATTRIBUTE = re.compile(r"""\s(name|content)\s*=\s*(["'])(.*?)\2""", re.I | re.S)


class ModuleRegistries:
    def __init__(self, web: Web, listings: Path) -> None:
        self._discovery = Discovery(web)
        self._listings = listings

    def choose(self, registry: str, module: str, constraint: str, *, offline: bool) -> str:
        """The newest version that the constraint allows."""
        wanted = parse_constraint(constraint)
        path = self._listings / key_for(label(registry), module)
        saved = load_versions(path, math.inf if offline or _is_pinned(wanted) else FRESH_SECONDS)
        if chosen := newest_allowed(saved or [], wanted):
            return chosen
        if offline:
            raise MissingError("it is not in the cache, and the run is offline")
        if chosen := newest_allowed(self.versions(registry, module), wanted):
            return chosen
        raise MissingError(f"{label(registry)} has no version of it that fits {constraint!r}")

    def versions(self, registry: str, module: str) -> Versions:
        with self._discovery.get(registry, _SERVICE, f"{module}/versions").json() as reply:
            versions: Versions = {str(entry["version"]): [] for entry in reply["modules"][0]["versions"]}
        save_versions(self._listings / key_for(label(registry), module), versions)
        return versions

    def location(self, registry: str, module: str, version: str) -> str | Archive:
        """In OpenTofu's protocol, a registry may name an archive and ask for its own token to be sent."""
        reply = self._discovery.get(registry, _SERVICE, f"{module}/{quote(version)}/download")
        if b'"use_registry_credentials"' not in reply.content:
            return location_in(reply)
        with reply.json() as fields:
            token = token_for(host_of(registry)) if fields["use_registry_credentials"] is True else None
            return Archive(urljoin(reply.url, fields["location"]), token=token)


def location_in(reply: Reply) -> str:
    """Terraform's registry answers with a header, OpenTofu's with JSON, and a plain page with a meta tag."""
    location = reply.headers.get("x-terraform-get")
    if not location and reply.content.lstrip().startswith(b"{"):
        with reply.json() as fields:
            location = str(fields["location"])
    for tag in _META_TAG.findall(reply.content[: 2**16].decode(errors="replace")):
        attributes = {name.lower(): html.unescape(value) for name, _, value in _ATTRIBUTE.findall(tag)}
        if not location and attributes.get("name") == "terraform-get":
            location = attributes.get("content")
    if not location:
        raise MissingError(f"{redact(reply.url)} does not say where the module is")
    if not location.startswith(("/", "./", "../")):
        return location
    # urljoin would collapse the double slash before a subdirectory.
    path, separator, rest = location[1:].partition("//")
    return urljoin(reply.url, location[0] + path) + separator + rest


def parse_constraint(text: str) -> Constraint:
    """Terraform reads it as it does `required_version`, so `~> 9` allows 10.0.0."""
    try:
        return Constraint.parse(text).for_core()
    except ValueError as error:
        raise MissingError(str(error)) from None


def _is_pinned(wanted: Constraint) -> bool:
    return any(clause.operator == "=" for clause in wanted.clauses)


def newest_allowed(versions: Iterable[str], wanted: Constraint) -> str | None:
    """A prerelease must be asked for by name."""
    allowed = {}
    for text in versions:
        with suppress(ValueError):
            version = Version.parse(text)
            if wanted.allows(version) and (_is_pinned(wanted) or not version.prerelease):
                allowed[version] = text
    return allowed[max(allowed)] if allowed else None
