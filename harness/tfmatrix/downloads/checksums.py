"""Checking that an archive is genuine: from a trusted key to a checksum, and from that to the file."""

import base64
import hashlib
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tfmatrix.downloads.archives import ArchiveError, members
from tfmatrix.downloads.settings import Publisher
from tfmatrix.downloads.source import Build, SourceError, UnreachableError
from tfmatrix.downloads.web import Web
from tfmatrix.model.errors import ConfigError, FatalError
from tfmatrix.support.files import encoding_of
from tfmatrix.support.memo import Memo
from tfmatrix.support.paths import file_sha256

if TYPE_CHECKING:
    from tfmatrix.downloads.openpgp import PublicKey


def not_genuine(build: Build, source: str, problem: str) -> FatalError:
    return FatalError(
        f"{build} from {source} failed verification: {problem}. Nothing was stored. "
        "The source is damaged or has been tampered with: tell whoever keeps it."
    )


def listed_sha256(checksums: bytes, filename: str, build: Build, source: str) -> str:
    """Look a file up in the output of `sha256sum`."""
    for line in checksums.decode(errors="replace").splitlines():
        fields = line.split()
        if len(fields) == 2 and fields[1].removeprefix("*") == filename:
            return fields[0].lower()
    raise not_genuine(build, source, f"its checksum file does not list {filename}")


def check_sha256(archive: Path, expected: str, build: Build, source: str) -> None:
    actual = file_sha256(archive)
    if actual != expected:
        raise not_genuine(build, source, f"the archive's SHA-256 checksum is {actual}, not {expected}")


def check_mirror_hashes(archive: Path, listed: list[str], build: Build, source: str) -> None:
    """As in Terraform, a mirror need not list hashes, but if it does then one of them must match."""
    if not listed or f"zh:{file_sha256(archive)}" in listed:
        return
    try:
        actual = contents_hash(archive)
    except ArchiveError as error:
        raise not_genuine(build, source, f"the archive matches no checksum and {error}") from None
    if actual not in listed:
        raise not_genuine(build, source, f"the archive's checksum is {actual}, not {' or '.join(listed)}")


def contents_hash(archive: Path) -> str:
    """The `h1:` scheme, Go's dirhash: the SHA-256 of a `sha256sum` listing of the files, sorted by name."""
    digests = {}
    for member in members(archive):
        digest = hashlib.sha256()
        for chunk in member.chunks():
            digest.update(chunk)
        digests[str(member.path)] = digest.hexdigest()
    listing = "".join(f"{digest}  {name}\n" for name, digest in sorted(digests.items()))
    return "h1:" + base64.b64encode(hashlib.sha256(listing.encode()).digest()).decode()


class Keys:
    """The keys that one source trusts: those in the user's file if there is one, else the publishers'."""

    def __init__(self, web: Web, publishers: tuple[Publisher, ...], file: Path | None = None) -> None:
        self._web = web
        self._publishers = publishers
        self._file = file
        self._published: Memo[list[PublicKey]] = Memo()

    def trusted(self, offered: Iterable["PublicKey"] | None = None) -> list["PublicKey"]:
        """`offered` holds the copies that came with a registry's reply, which save fetching any."""
        if self._file:
            return _read_key_file(self._file)
        if offered is not None:
            pinned = {publisher.fingerprint for publisher in self._publishers}
            return [key for key in offered if key.fingerprint in pinned]
        return [
            key for one in self._publishers for key in self._published.get(one, partial(self._fetch, one))
        ]

    def _fetch(self, publisher: Publisher) -> list["PublicKey"]:
        from tfmatrix.downloads.openpgp import read_keys

        problems = []
        for url in publisher.key_urls:
            try:
                keys = read_keys(self._web.get(url).content)
            except SourceError as error:
                problems.append(str(error))
                continue
            if pinned := [key for key in keys if key.fingerprint == publisher.fingerprint]:
                return pinned
            if keys:
                raise FatalError(
                    f"The key at {url} has the fingerprint {keys[0].fingerprint}, "
                    f"not {publisher.fingerprint}. If {publisher.name} has announced a new key, "
                    "upgrade tfmatrix; if not, do not trust this network."
                )
            problems.append(f"{url} holds no key")
        raise UnreachableError(f"{publisher.name}'s public key cannot be had: {', '.join(problems)}")


def signed_sha256(
    checksums: bytes, signature: bytes, keys: list["PublicKey"], filename: str, build: Build, source: str
) -> str:
    from tfmatrix.downloads.openpgp import is_signed

    if not is_signed(checksums, signature, keys):
        trusted = ", ".join(key.fingerprint for key in keys) or "it offers none"
        raise not_genuine(
            build, source, f"its checksums have no valid signature by a trusted key ({trusted})"
        )
    return listed_sha256(checksums, filename, build, source)


def _read_key_file(path: Path) -> list["PublicKey"]:
    from tfmatrix.downloads.openpgp import read_keys

    try:
        content = path.read_bytes()
    except OSError as error:
        raise ConfigError(f"TFMATRIX_SIGNING_KEY: {path}: {error.strerror}. Check the path.") from None
    if (encoding := encoding_of(content)) != "utf-8":  # as PowerShell redirects `gpg --export --armor`
        content = content.decode(encoding, "replace")[1:].encode()
    if keys := read_keys(content):
        return keys
    raise ConfigError(
        f"TFMATRIX_SIGNING_KEY: {path} holds no OpenPGP public key. Write it with `gpg --export --armor`."
    )
