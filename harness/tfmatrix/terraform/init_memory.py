"""Behind the relay, init never sees a provider, so one init serves every release of them."""

from collections.abc import Hashable
from pathlib import Path

_REMEMBERED = 256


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
