"""conda-forge's own builds, checked against the SHA-256 in the channel's index."""

import platform
import threading
from pathlib import Path
from typing import TYPE_CHECKING

from tfmatrix.model.paths import cache_dir
from tfmatrix.model.releases import CORES
from tfmatrix.releases.archives import extract_executable
from tfmatrix.releases.checksums import check_sha256
from tfmatrix.releases.source import Build, MissingError, Product, Source, UnreachableError
from tfmatrix.releases.urls import redact
from tfmatrix.releases.web import Web

if TYPE_CHECKING:
    from rattler import Gateway, RepoDataRecord

CHANNEL = "conda-forge"
INDEX_SECONDS = 300
_SUBDIRS = {
    "linux_amd64": "linux-64",
    "linux_arm64": "linux-aarch64",
    "darwin_amd64": "osx-64",
    "darwin_arm64": "osx-arm64",
}
# A package's name has no namespace, and unrelated providers share type names. So each package stands
# for the one provider whose source it is built from, and for no other.
_PROVIDERS = frozenset(
    """
    archive aws azuread azurerm cloudinit consul dns external google google-beta helm http kubernetes
    local null random template time tls vault
    alekc/kubectl cyrilgdn/postgresql integrations/github kreuzwerker/docker
    """.split()  # noqa: SIM905
)


class CondaForge(Source):
    name = CHANNEL

    def __init__(self, web: Web) -> None:
        self._web = web
        self._guard = threading.Lock()
        self._gateway: Gateway | None = None
        self._failure: str | None = None

    def serves(self, product: Product) -> bool:
        return product.name in CORES or product.name in _PROVIDERS

    def identity(self, product: Product) -> str:
        """The package's name."""
        return product.name if product.is_core else product.program

    def versions(self, product: Product) -> list[str]:
        # Workers run Linux on any host, except for the unsandboxed runner.
        is_arm = platform.machine().lower() in ("arm64", "aarch64")
        subdir = _SUBDIRS["linux_arm64" if is_arm else "linux_amd64"]
        return [str(record.version) for record in self._records(product, subdir)]

    def fetch(self, build: Build, scratch: Path) -> Path:
        subdir = _SUBDIRS.get(build.platform)
        records = self._records(build.product, subdir) if subdir else []
        builds = [record for record in records if str(record.version) == build.version and record.sha256]
        if not builds:
            raise MissingError(f"no build for {build.platform}")
        record = max(
            builds, key=lambda one: (one.build_number, one.file_name.endswith(".conda"), one.file_name)
        )
        archive = scratch / Path(record.file_name).name
        self._web.download(record.url, archive, str(build))
        check_sha256(archive, (record.sha256 or b"").hex(), build, self.name)
        return extract_executable(archive, build, scratch, self._web.check_cancelled)

    def _records(self, product: Product, subdir: str) -> list["RepoDataRecord"]:
        import asyncio

        from rattler.exceptions import GatewayError

        with self._guard:
            if self._failure is None:
                try:
                    return asyncio.run(self._query(self.identity(product), subdir))
                except UnreachableError as error:
                    self._failure = f"{CHANNEL} cannot be reached ({str(error).partition('(')[2]}"
                except (GatewayError, TimeoutError) as error:
                    problem = redact(str(error)).partition("\n")[0] or "timed out"
                    self._failure = f"the index of {CHANNEL} cannot be read ({problem})"
            raise UnreachableError(self._failure)

    async def _query(self, package: str, subdir: str) -> list["RepoDataRecord"]:
        import asyncio

        from rattler import Channel, Client, Gateway, Subdir
        from rattler.networking import RetryMiddleware

        channel = Channel(CHANNEL)
        if self._gateway is None:
            self._web.probe(f"{channel.base_url.rstrip('/')}/{subdir}/repodata.json.zst")
            self._gateway = Gateway(cache_dir() / CHANNEL, client=Client([RetryMiddleware()]))
        query = asyncio.ensure_future(
            self._gateway.query([channel], [Subdir(subdir)], [package], recursive=False)
        )
        async with asyncio.timeout(INDEX_SECONDS):
            while not query.done():
                self._web.check_cancelled()
                await asyncio.wait([query], timeout=0.1)
        return [record for records in query.result() for record in records]
