"""conda-forge's own builds, checked against the SHA-256 in the channel's index."""

import json
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tfmatrix.downloads.archives import extract_executable
from tfmatrix.downloads.checksums import check_sha256
from tfmatrix.downloads.source import Build, MissingError, Product, Source, UnreachableError, Versions
from tfmatrix.downloads.urls import redact
from tfmatrix.downloads.web import Web
from tfmatrix.model.releases import CORES, TERRAGRUNT, sandbox_platform
from tfmatrix.support.memo import Memo
from tfmatrix.support.paths import cache_dir, raise_if_disk_full, writing_to

CHANNEL = "conda-forge"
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


@dataclass(frozen=True, slots=True)
class _IndexEntry:
    name: str
    version: str
    build_number: int
    file_name: str
    url: str
    sha256: str


class CondaForge(Source):
    name = CHANNEL

    def __init__(self, web: Web) -> None:
        self._web = web
        self._indexes: Memo[list[_IndexEntry]] = Memo()

    def serves(self, product: Product) -> bool:
        return product.is_core or product.name in _PROVIDERS

    def identity(self, product: Product) -> str:
        """The package's name."""
        return product.name if product.is_core else product.program

    def versions(self, product: Product) -> Versions:
        subdir = _SUBDIRS.get(sandbox_platform(), _SUBDIRS["linux_amd64"])
        return {record.version: [] for record in self._records(product, subdir)}

    def fetch(self, build: Build, scratch: Path) -> Path:
        subdir = _SUBDIRS.get(build.platform)
        records = self._records(build.product, subdir) if subdir else []
        builds = [record for record in records if record.version == build.version]
        if not builds:
            raise MissingError(f"no build for {build.platform}")
        record = max(
            builds, key=lambda one: (one.build_number, one.file_name.endswith(".conda"), one.file_name)
        )
        archive = scratch / Path(record.file_name).name
        self._web.download(record.url, archive, str(build))
        check_sha256(archive, record.sha256, build, self.name)
        return extract_executable(archive, build, scratch, self._web.check_cancelled)

    def _records(self, product: Product, subdir: str) -> list[_IndexEntry]:
        index = self._indexes.get(subdir, lambda: self._read_index(subdir))
        return [record for record in index if record.name == self.identity(product)]

    def _read_index(self, subdir: str) -> list[_IndexEntry]:
        from rattler import Channel

        url = f"{Channel(CHANNEL).base_url.rstrip('/')}/{subdir}/repodata.json.zst"
        self._web.check_reachable(url, CHANNEL)
        packages = sorted(self.identity(Product(name)) for name in (*CORES, TERRAGRUNT, *_PROVIDERS))
        program = [sys.executable, "-P", str(Path(__file__).with_name("conda_index.py"))]
        with writing_to(cache_dir()):
            output = self._output_of([*program, str(cache_dir() / CHANNEL), CHANNEL, subdir, *packages])
        return [_IndexEntry(**fields) for fields in json.loads(output)]

    def _output_of(self, command: list[str]) -> bytes:
        pipe = subprocess.PIPE
        with subprocess.Popen(command, stdout=pipe, stderr=pipe, start_new_session=True) as process:
            try:
                streams = None
                while streams is None:
                    self._web.check_cancelled()
                    with suppress(subprocess.TimeoutExpired):
                        streams = process.communicate(timeout=0.1)
            finally:
                process.kill()
        output, errors = streams[0], streams[1].decode(errors="replace")
        if process.returncode:
            raise_if_disk_full(errors)
            problem = redact(errors.strip().partition("\n")[0])
            raise UnreachableError(f"the index of {CHANNEL} cannot be read ({problem or 'its reader died'})")
        return output
