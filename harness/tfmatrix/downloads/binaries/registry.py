"""The provider registry protocol."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urljoin

from tfmatrix.downloads.archives import extract_executable
from tfmatrix.downloads.checksums import Keys, check_sha256, listed_sha256, not_genuine, signed_sha256
from tfmatrix.downloads.discovery import Discovery
from tfmatrix.downloads.source import Build, MissingError, Product, Source, Versions, platforms_of
from tfmatrix.downloads.tokens import token_within
from tfmatrix.downloads.urls import label
from tfmatrix.downloads.web import Reply, Web
from tfmatrix.model.families import GOOGLE_BUILDS
from tfmatrix.model.releases import OPENTOFU

_GITHUB_RELEASE = re.compile(r"/(?P<owner>[^/]+)/terraform-provider-[^/]+/releases/download/")


@dataclass(frozen=True, slots=True)
class _Download:
    filename: str
    sha256: str
    url: str
    checksums_url: str
    signature_url: str
    armored_keys: tuple[bytes, ...]


class Registry(Source):
    """Serves the providers whose address names a host of their own."""

    name = "private registry"
    authoritative = True

    def __init__(self, web: Web, may_contact: Callable[[str], bool] = lambda _: True) -> None:
        self._web, self._may_contact = web, may_contact
        self._discovery = Discovery(web)

    def serves(self, product: Product) -> bool:
        return product.is_private and self._may_contact(self._url(product))

    def _url(self, product: Product) -> str:
        return f"https://{product.address.partition('/')[0]}"

    def versions(self, product: Product) -> Versions:
        with self._ask(product, "versions").json() as reply:
            return {
                str(entry["version"]): platforms_of(entry.get("platforms"))
                for entry in reply["versions"] or []
            }

    def fetch(self, build: Build, scratch: Path) -> Path:
        package = self._package(build)
        expected = self._verified_sha256(build, package)
        if package.sha256 != expected:
            raise not_genuine(build, self.name, "the registry and the checksum file give different checksums")
        archive = scratch / f"{build.stem}.zip"
        self._web.download(
            package.url, archive, str(build), token_within(self._url(build.product), package.url)
        )
        check_sha256(archive, expected, build, self.name)
        return extract_executable(archive, build, scratch, self._web.check_cancelled)

    def _ask(self, product: Product, path: str) -> Reply:
        namespace_and_type = product.address.partition("/")[2]
        return self._discovery.get(self._url(product), "providers.v1", f"{namespace_and_type}/{path}")

    def _package(self, build: Build) -> _Download:
        try:
            reply = self._ask(build.product, f"{build.version}/download/{build.platform.replace('_', '/')}")
        except MissingError:
            raise MissingError(f"no build for {build.platform}") from None
        with reply.json() as fields:
            if f"{fields['os']}_{fields['arch']}" != build.platform:
                raise MissingError(f"it offers a build for another platform than {build.platform}")
            keys = (fields.get("signing_keys") or {}).get("gpg_public_keys") or []
            return _Download(
                filename=str(fields["filename"]),
                sha256=fields["shasum"].lower(),
                url=urljoin(reply.url, fields["download_url"]),
                checksums_url=urljoin(reply.url, fields["shasums_url"]),
                signature_url=urljoin(reply.url, fields.get("shasums_signature_url") or ""),
                armored_keys=tuple(key["ascii_armor"].encode() for key in keys),
            )

    def _read(self, build: Build, url: str) -> bytes:
        return self._web.get(url, token_within(self._url(build.product), url)).content

    def _verified_sha256(self, build: Build, package: _Download, pinned: Keys | None = None) -> str:
        from tfmatrix.downloads.openpgp import read_keys

        offered = [key for armored in package.armored_keys for key in read_keys(armored)]
        checksums = self._read(build, package.checksums_url)
        try:
            signature = self._read(build, package.signature_url)
        except MissingError:
            raise not_genuine(build, self.name, "the signature of its checksums is missing") from None
        # One pinned key signs many products, so the name must be ours and not the registry's.
        keys, filename = (
            (pinned.trusted(offered), f"{build.stem}.zip") if pinned else (offered, package.filename)
        )
        return signed_sha256(checksums, signature, keys, filename, build, self.name)


class PublicRegistry(Registry):
    """One core's own registry, or a company's stand-in for both."""

    def __init__(self, web: Web, url: str, keys: Keys, *, core: str | None = None) -> None:
        super().__init__(web)
        self.name = label(url)
        self.authoritative = core is not None
        self._base = url
        self._keys = keys
        self._core = core

    def serves(self, product: Product) -> bool:
        return not product.is_core and not product.is_private and self._core in (None, product.core)

    def identity(self, product: Product) -> str:
        return product.name

    def _url(self, product: Product) -> str:
        return self._base

    def _verified_sha256(self, build: Build, package: _Download, pinned: Keys | None = None) -> str:
        if "/" not in build.product.name and not self._is_alias(build.product, package):
            return super()._verified_sha256(build, package, self._keys)
        if self._core == OPENTOFU and not package.armored_keys:
            # OpenTofu's registry has no key for many authors, and OpenTofu installs their providers.
            return listed_sha256(self._read(build, package.checksums_url), package.filename, build, self.name)
        return super()._verified_sha256(build, package)

    def _is_alias(self, product: Product, package: _Download) -> bool:
        """OpenTofu's registry serves providers that have left `hashicorp/` from their authors' releases."""
        release = _GITHUB_RELEASE.search(package.url.lower())
        is_elsewhere = release is not None and release["owner"] not in ("hashicorp", "opentofu")
        return self._core == OPENTOFU and is_elsewhere and product.name not in GOOGLE_BUILDS
