"""Sites that publish builds beside signed checksums: HashiCorp's, OpenTofu's, Terragrunt's, and copies."""

import re
from pathlib import Path
from urllib.parse import quote

from tfmatrix.downloads.archives import extract_executable
from tfmatrix.downloads.checksums import Keys, check_sha256, listed_sha256, not_genuine, signed_sha256
from tfmatrix.downloads.source import Build, MissingError, Product, Source, Versions, platforms_of
from tfmatrix.downloads.tokens import token_for
from tfmatrix.downloads.urls import host_of, label
from tfmatrix.downloads.web import Reply, Web
from tfmatrix.model.releases import OPENTOFU, TERRAFORM, TERRAGRUNT
from tfmatrix.model.versions import Version

_FIRST_SIGNED_TERRAGRUNT = Version(0, 98)


class _SignedSite(Source):
    def __init__(self, web: Web, url: str, keys: Keys, *, official: bool = False) -> None:
        self.name = label(url)
        self.authoritative = official
        self._web = web
        self._url = url
        self._keys = keys

    def identity(self, product: Product) -> str:
        return product.program

    def _get(self, url: str) -> Reply:
        return self._web.get(url, token_for(host_of(url)))

    def _download(self, build: Build, scratch: Path, folder: str, names: tuple[str, str, str]) -> Path:
        """The signed list ties the archive's name to its hash, so no other release can stand in."""
        archive = self._verified(build, scratch, folder, *names)
        return extract_executable(archive, build, scratch, self._web.check_cancelled)

    def _verified(
        self, build: Build, scratch: Path, folder: str, sums: str, signature_name: str | None, name: str
    ) -> Path:
        checksums = self._get(f"{folder}/{quote(sums, safe='')}").content
        if signature_name is None:
            expected = listed_sha256(checksums, name, build, self.name)
        else:
            try:
                signature = self._get(f"{folder}/{quote(signature_name, safe='')}").content
            except MissingError:
                raise not_genuine(build, self.name, f"the signature {signature_name} is missing") from None
            expected = signed_sha256(checksums, signature, self._keys.trusted(), name, build, self.name)
        self._web.download(f"{folder}/{name}", scratch / name, str(build), token_for(host_of(folder)))
        check_sha256(scratch / name, expected, build, self.name)
        return scratch / name


class HashiCorpReleases(_SignedSite):
    """The layout of releases.hashicorp.com, as hc-install reads it."""

    def serves(self, product: Product) -> bool:
        if self.authoritative:  # the site itself: there, providers come from the registries
            return product.name == TERRAFORM
        return product.name not in (OPENTOFU, TERRAGRUNT) and "/" not in product.name

    def versions(self, product: Product) -> Versions:
        with self._get(f"{self._url}/{product.program}/index.json").json() as index:
            return {name: platforms_of(entry.get("builds")) for name, entry in index["versions"].items()}

    def fetch(self, build: Build, scratch: Path) -> Path:
        folder = f"{self._url}/{build.product.program}/{build.version}"
        archive = f"{build.stem}.zip"
        with self._get(f"{folder}/index.json").json() as release:
            if archive not in [listed["filename"] for listed in release["builds"]]:
                raise MissingError(f"no build for {build.platform}")
            checksums = str(release["shasums"])
            signatures = release.get("shasums_signatures") or []
        # A release from before a change of key has one signature for each key, named by its short id.
        by_key = [f"{checksums}.{key.fingerprint[-8:]}.sig" for key in self._keys.trusted()]
        signature = next((name for name in by_key if name in signatures), f"{checksums}.sig")
        return self._download(build, scratch, folder, (checksums, signature, archive))


class OpenTofuReleases(_SignedSite):
    """An `api.json` and a folder for each version, as tofudl reads them."""

    def __init__(
        self, web: Web, url: str, keys: Keys, *, files_url: str | None = None, official: bool = False
    ) -> None:
        super().__init__(web, url, keys, official=official)
        self._files_url = files_url or url

    def serves(self, product: Product) -> bool:
        return product.name == OPENTOFU

    def versions(self, product: Product) -> Versions:
        return {version: [] for version in self._files_by_version()}

    def fetch(self, build: Build, scratch: Path) -> Path:
        files = self._files_by_version().get(build.version, [])
        names = (f"{build.stem}.tar.gz", f"{build.stem}.zip")  # the first releases came only as zip
        if not (archive := next((name for name in names if name in files), None)):
            raise MissingError(f"no build for {build.platform}")
        checksums = f"{build.product.program}_{build.version}_SHA256SUMS"
        folder = f"{self._files_url}/v{build.version}"
        return self._download(build, scratch, folder, (checksums, f"{checksums}.gpgsig", archive))

    def _files_by_version(self) -> dict[str, list[str]]:
        with self._get(f"{self._url}/api.json").json() as index:
            return {str(version["id"]): list(version["files"]) for version in index["versions"]}


class TerragruntReleases(_SignedSite):
    """A GitHub repository's. Its tags are read as git reads them, since the API limits anonymous callers."""

    def serves(self, product: Product) -> bool:
        return product.name == TERRAGRUNT

    def versions(self, product: Product) -> Versions:
        refs = self._get(f"{self._url}.git/info/refs?service=git-upload-pack").content
        return {tag.decode(): [] for tag in re.findall(rb" refs/tags/v(\d+\.\d+\.\d+)\n", refs)}

    def fetch(self, build: Build, scratch: Path) -> Path:
        folder = f"{self._url}/releases/download/v{build.version}"
        signature = "SHA256SUMS.gpgsig" if Version.parse(build.version) >= _FIRST_SIGNED_TERRAGRUNT else None
        return self._verified(build, scratch, folder, "SHA256SUMS", signature, f"terragrunt_{build.platform}")
