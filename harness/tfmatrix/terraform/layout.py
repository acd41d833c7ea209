"""A task's folders and the environment that its programs get."""

import platform
import sys
from dataclasses import dataclass
from pathlib import Path

from tfmatrix.model.api import PROJECT, REGION, ZONE
from tfmatrix.model.workspace import Blobs

DUMMY_TOKEN = "tfmatrix-dummy-token"
_ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64"}
PLATFORM = f"{sys.platform}_{_ARCHITECTURES.get(platform.machine(), platform.machine())}"


@dataclass(frozen=True, slots=True)
class Layout:
    base: Path
    root: str  # the root module, in the tree

    @property
    def tree(self) -> Path:
        return self.base / "work"

    @property
    def module(self) -> Path:
        return self.tree / self.root

    @property
    def state(self) -> Path:
        return self.module / "terraform.tfstate"

    @property
    def mirror(self) -> Path:
        return self.base / "mirror"

    @property
    def temporary(self) -> Path:
        return self.base / "tmp"  # short, since plugin sockets live here

    @property
    def home(self) -> Path:
        return self.base / "home"

    def create(self) -> None:
        for folder in (self.module, self.mirror, self.temporary, self.home):
            folder.mkdir(parents=True, exist_ok=True)
        mirror = str(self.mirror).replace("\\", "\\\\").replace('"', '\\"')
        settings = f'provider_installation {{\n  filesystem_mirror {{\n    path = "{mirror}"\n  }}\n}}\n'
        (self.base / "cli.tfrc").write_text(settings, encoding="utf-8")

    def write(self, files: dict[str, str], blobs: Blobs) -> None:
        for name, sha256 in files.items():
            path = self.tree / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(blobs[sha256])

    def environment(self) -> dict[str, str]:
        """Built from nothing: `TF_CLI_ARGS`, `GOOGLE_*` or a gcloud login would change results."""
        return {
            "PATH": "/usr/bin:/bin",
            "HOME": str(self.home),
            "TMPDIR": str(self.temporary),
            "TF_CLI_CONFIG_FILE": str(self.base / "cli.tfrc"),
            "TF_IN_AUTOMATION": "1",
            "CHECKPOINT_DISABLE": "1",
            "GOOGLE_OAUTH_ACCESS_TOKEN": DUMMY_TOKEN,
            "GOOGLE_PROJECT": PROJECT,
            "GOOGLE_REGION": REGION,
            "GOOGLE_ZONE": ZONE,
        }
