"""What a module's `source` argument means, by the rules of Terraform and go-getter."""

import base64
import posixpath
import re
from dataclasses import dataclass, field
from urllib.parse import parse_qs, unquote, urlsplit

from tfmatrix.downloads.source import MissingError
from tfmatrix.downloads.urls import redact
from tfmatrix.model.releases import REGISTRIES

_NAME = r"[0-9A-Za-z](?:[0-9A-Za-z_-]{0,62}[0-9A-Za-z])?"
_HOST = r"[0-9A-Za-z][0-9A-Za-z.-]*(?::\d{1,5})?"
_REGISTRY = re.compile(rf"(?:({_HOST})/)?({_NAME}/{_NAME}/[0-9a-z]{{1,64}})")
_FORCED = re.compile(r"([A-Za-z0-9]+)::(.+)")
_SHORTHAND = re.compile(r"((?:github\.com|bitbucket\.org)/[^/]+/[^/]+?)(?:\.git)?(?:/(.*))?")
_SCP = re.compile(r"(\w[\w.-]*@[^:/]+):/?(.+)")
_GIT_HOST = r"(?:\w[\w.-]*|\[[0-9A-Fa-f:.]+\])(?::\d{1,5})?"  # may be an alias in ~/.ssh/config
_GIT_URL = re.compile(rf"(?:(?:https?|ssh|git)://(?:\w[^/@]*@)?{_GIT_HOST}|file://)/[^\x00-\x1f]+")
_REF = re.compile(r"\w[^\x00-\x20~^:?*[\\]*")
_ARCHIVE_SUFFIXES = (".zip", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz")


@dataclass(frozen=True, slots=True)
class RegistryModule:
    host: str | None  # None for the core's own registry
    path: str  # namespace/name/system


@dataclass(frozen=True, slots=True)
class GitRepository:
    url: str
    ref: str = "HEAD"
    ssh_key: bytes = field(default=b"", repr=False)


@dataclass(frozen=True, slots=True)
class Archive:
    url: str
    checksum: str | None = None  # such as sha256:<hex>
    token: str | None = field(default=None, repr=False)


@dataclass(frozen=True, slots=True)
class RedirectPage:
    """A page that says where the module really is."""

    url: str


PackageAddress = RegistryModule | GitRepository | Archive | RedirectPage


def parse_source(source: str) -> tuple[PackageAddress, str]:
    """The package, and the folder inside it. Raises `MissingError` for what tfmatrix does not fetch."""
    forced = _FORCED.fullmatch(source)
    getter, rest = forced.groups() if forced else ("", source)
    rest, _, query = rest.partition("?")
    scheme, separator, rest = rest.partition("://") if "://" in rest else ("", "", rest)
    address, _, subdirectory = rest.partition("//")
    address = scheme + separator + address
    if getter in ("", "git") and (shorthand := _SHORTHAND.fullmatch(address)):
        getter, address = "git", f"https://{shorthand[1]}.git"
        subdirectory = posixpath.join(shorthand[2] or "", subdirectory)
    elif getter in ("", "git") and (scp := _SCP.fullmatch(address)):
        getter, address = "git", f"ssh://{scp[1]}/{scp[2]}"
    try:
        return _package(getter or scheme, address, query), join_inside("", subdirectory)
    except ValueError:
        raise MissingError("its URL is malformed") from None


def join_inside(first: str, second: str) -> str:
    joined = posixpath.normpath(posixpath.join(first, second.lstrip("/")))
    if joined.split("/")[0] == "..":
        raise MissingError("its subdirectory leads outside the package")
    return "" if joined == "." else joined


def without_credentials(source: str) -> str:
    address, _, query = source.partition("?")
    kept = "&".join(pair for pair in query.split("&") if pair.startswith(("ref=", "depth=", "archive=")))
    return (address if "ssh://git@" in address else redact(address)) + (f"?{kept}" if kept else "")


def _package(getter: str, address: str, query: str) -> PackageAddress:
    options = {name: values[0] for name, values in parse_qs(query).items()}
    if getter == "git":
        ref = options.get("ref", "HEAD")
        # The user may be an e-mail address. Go splits at the last @, and escapes the others.
        address = re.sub(r"(?<=://)[^/]*(?=@)", lambda user: user[0].replace("@", "%40"), address, count=1)
        if not _GIT_URL.fullmatch(address) or ".." in unquote(address).split("/") or not _REF.fullmatch(ref):
            raise MissingError("it is not a plain git URL and ref")
        return GitRepository(address, ref, base64.b64decode(options.get("sshkey", ""), validate=True))
    if getter in ("http", "https") and urlsplit(address).hostname:
        # Signed URLs must stay as they are, apart from the options that are meant for the client.
        kept = "&".join(pair for pair in query.split("&") if not pair.startswith(("archive=", "checksum=")))
        url = f"{address}?{kept}" if kept else address
        is_archive = "archive" in options or address.endswith(_ARCHIVE_SUFFIXES)
        return Archive(url, options.get("checksum")) if is_archive else RedirectPage(url)
    registry = None if getter or query else _REGISTRY.fullmatch(address)
    if registry and not address.split("/")[0].endswith((".amazonaws.com", ".googleapis.com")):
        host = (registry[1] or "").lower()
        return RegistryModule(None if host in ("", *REGISTRIES.values()) else host, registry[2])
    raise MissingError("tfmatrix fetches modules only from registries, git repositories and HTTPS archives")
