"""A task's folders, and how the core in them gets its environment and its providers."""

import os
import re
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from pathlib import Path

from tfmatrix.model.families import ENVIRONMENT
from tfmatrix.model.releases import Binary, host_platform, provider_address
from tfmatrix.model.workspace import Blobs, Tree
from tfmatrix.support.paths import stored_binary
from tfmatrix.terraform.state import EMPTY_STATE

_WRITTEN_LIMIT = 16 * 2**20
# Also configuration: a generated file would run in the next plan without having been disarmed.
_TERRAFORMS_OWN = re.compile(r"(^|/)\.terraform|\.(tfstate|tfvars|tf|tofu)(\.json|\.backup)?$")

_REMEMBERED = 256


@dataclass(frozen=True, slots=True)
class Layout:
    base: Path
    root: str  # the root module, in the tree
    workspace: str = "default"

    @property
    def tree(self) -> Path:
        return self.base / "work"

    @property
    def module(self) -> Path:
        return self.tree / self.root

    @property
    def state(self) -> Path:
        folder = "." if self.workspace == "default" else f"terraform.tfstate.d/{self.workspace}"
        return self.module / folder / "terraform.tfstate"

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
        for folder in (self.state.parent, self.mirror, self.temporary, self.home):
            folder.mkdir(parents=True, exist_ok=True)
        mirror = str(self.mirror).replace("\\", "\\\\").replace('"', '\\"')
        settings = f'provider_installation {{\n  filesystem_mirror {{\n    path = "{mirror}"\n  }}\n}}\n'
        (self.base / "cli.tfrc").write_text(settings, encoding="utf-8")

    def write(self, files: dict[str, str], blobs: Blobs) -> None:
        for name, sha256 in files.items():
            path = self.tree / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(blobs[sha256])

    def write_imports(self, tree: Tree, blobs: Blobs, without: Iterable[str] = ()) -> None:
        """Over the disarmed files: the `import` blocks, but for those of some resources."""
        self.write(tree.importing, blobs)
        for name, first, last in (place for resource in without for place in tree.imports[resource]):
            lines = (self.tree / name).read_bytes().split(b"\n")
            lines[first - 1 : last] = blobs[tree.disarmed[name]].split(b"\n")[first - 1 : last]
            (self.tree / name).write_bytes(b"\n".join(lines))

    def read_state(self) -> bytes:
        written = self.state.read_bytes() if self.state.exists() else b""
        return written or EMPTY_STATE

    def written(self, tree: Tree) -> dict[str, bytes]:
        """Files that resources such as `local_file` made, by path from the root module."""
        found, room = {}, _WRITTEN_LIMIT
        for path in sorted(self.tree.rglob("*")):
            name = path.relative_to(self.tree).as_posix()
            is_known = name in tree.files or name in tree.disarmed or _TERRAFORMS_OWN.search(name)
            if not is_known and not path.is_symlink() and path.is_file() and path.stat().st_size <= room:
                room -= path.stat().st_size
                found[os.path.relpath(path, self.module)] = path.read_bytes()
        return found

    def environment(self) -> dict[str, str]:
        """Built from nothing: `TF_CLI_ARGS`, `GOOGLE_*` or a gcloud login would change results."""
        return {
            "PATH": "/usr/bin:/bin",
            "HOME": str(self.home),
            "TMPDIR": str(self.temporary),
            "TF_CLI_CONFIG_FILE": str(self.base / "cli.tfrc"),
            "TF_IN_AUTOMATION": "1",
            "TF_WORKSPACE": self.workspace,
            "CHECKPOINT_DISABLE": "1",
            **ENVIRONMENT,
        }


class Launcher:
    """Leaves it to the core, which starts them from the mirror."""

    was_configured = False  # whether the last command is known to have configured a provider

    def environment(self) -> dict[str, str]:
        """What the core needs to find the providers."""
        return {}

    def command_ended(self) -> str:
        """Stop the command's providers, and return what any that died printed outside the core's sight."""
        return ""


def fill_mirror(layout: Layout, store: Path, core: str, providers: dict[str, Binary]) -> None:
    """With exactly one release of each provider, which pins it in every module."""
    for name, binary in providers.items():
        executable = f"terraform-provider-{name.rpartition('/')[2]}_v{binary.version}"
        link = layout.mirror / provider_address(name, core) / binary.version / host_platform() / executable
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(stored_binary(store, binary.sha256))


class InitMemory:
    """What successful inits left in their root modules, by everything that they could have read."""

    def __init__(self) -> None:
        self._files: dict[Hashable, dict[Path, bytes]] = {}

    def remember(self, key: Hashable, module: Path) -> None:
        written = [*module.glob(".terraform.lock.hcl"), *(module / ".terraform").rglob("*")]
        if len(self._files) >= _REMEMBERED:
            self._files.clear()
        self._files[key] = {path.relative_to(module): path.read_bytes() for path in written if path.is_file()}

    def replay(self, key: Hashable, module: Path) -> bool:
        for name, content in self._files.get(key, {}).items():
            (module / name).parent.mkdir(parents=True, exist_ok=True)
            (module / name).write_bytes(content)
        return key in self._files
