"""All of a task's providers behind the relay."""

import json
from collections.abc import Callable, Collection, Set
from functools import lru_cache, partial
from pathlib import Path

from tfmatrix.model.families import has_fake_api
from tfmatrix.model.releases import Binary, provider_address
from tfmatrix.support.paths import stored_binary, stored_schema
from tfmatrix.terraform.layout import Launcher
from tfmatrix.terraform.relay.plugin import Plugin
from tfmatrix.terraform.relay.schema import CutSchema, RawSchema
from tfmatrix.terraform.relay.server import ProviderServer


class Spares:
    """At most one process for each binary outlives its task: starting one is most of what a small plan costs.

    A provider keeps its configuration and its caches in its process. So only one that has done nothing but
    check and plan, without a request to the API, is used again, and only with the same configuration.
    """

    def __init__(self) -> None:
        self._plugins: dict[str, Plugin] = {}

    def keep(self, sha256: str, plugin: Plugin) -> None:
        if earlier := self._plugins.get(sha256):
            earlier.stop()
        self._plugins[sha256] = plugin

    def take(self, sha256: str, cwd: Path) -> Plugin | None:
        plugin = self._plugins.pop(sha256, None)
        if plugin and not plugin.runs_in(cwd):
            plugin.stop()
            return None
        return plugin

    def stop(self, but: Collection[str] = ()) -> None:
        for sha256 in self._plugins.keys() - set(but):
            self._plugins.pop(sha256).stop()


class Relay(Launcher):
    """The mirror stays empty, so a core that does not use the relay fails instead of going on."""

    def __init__(
        self,
        store: Path,
        cwd: Path,
        env: dict[str, str],
        keep: Set[str],
        spares: Spares,
        requests_so_far: Callable[[], int],
    ) -> None:
        self._store, self._cwd, self._env, self._keep = store, cwd, env, frozenset(keep)
        self._spares, self._requests_so_far, self._requests = spares, requests_so_far, requests_so_far()
        self._servers: dict[str, ProviderServer] = {}
        # By address, the binaries whose every request is seen, so that they are known to have cached nothing.
        self._watched: dict[str, str] = {}
        self.new_schemas: dict[str, bytes] = {}  # for the host to put in the store

    def serve(
        self,
        core: str,
        name: str,
        binary: Binary,
        *,
        validates: bool = True,
        most_configured: int | None = None,
    ) -> None:
        """Raises PluginError for a provider that the relay cannot stand in front of."""
        launch = partial(Plugin, stored_binary(self._store, binary.sha256), self._cwd, self._env)
        try:
            cut, running = _stored_cut(stored_schema(self._store, binary.sha256), self._keep), None
        except (OSError, ValueError):
            running = launch()
            schema = running.read_schema()
            cut, self.new_schemas[binary.sha256] = schema.cut(self._keep), schema.to_bytes()
        address = provider_address(name, core)
        if has_fake_api(name):
            self._watched[address] = binary.sha256
            running = running or self._spares.take(binary.sha256, self._cwd)
        self._servers[address] = ProviderServer(cut, launch, running)
        self._servers[address].validates = validates
        self._servers[address].most_configured = most_configured

    @property
    def doubt(self) -> str | None:
        return next((server.doubt for server in self._servers.values() if server.doubt), None)

    def environment(self) -> dict[str, str]:
        entries = {address: server.reattach for address, server in self._servers.items()}
        return {"TF_REATTACH_PROVIDERS": json.dumps(entries)}

    def command_ended(self) -> str:
        self.was_configured = any(server.is_configured for server in self._servers.values())
        before, self._requests = self._requests, self._requests_so_far()
        return "".join(
            server.command_ended(may_keep_configured=address in self._watched and before == self._requests)
            for address, server in self._servers.items()
        )

    def close(self) -> None:
        for address, server in self._servers.items():
            if (plugin := server.close()) and address in self._watched:
                self._spares.keep(self._watched[address], plugin)
            elif plugin:
                plugin.stop()


@lru_cache(maxsize=16)  # a cell's tasks, and its twins on other cores, use the same types
def _stored_cut(path: Path, keep: frozenset[str]) -> CutSchema:
    if not (schema := RawSchema.from_bytes(path.read_bytes())):
        raise ValueError("the stored schema is damaged")
    return schema.cut(keep)
