"""One provider as the core sees it: a gRPC server that passes bytes on to real provider processes."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import grpc

from tfmatrix.terraform.calls import ABOUT_A_TYPE, CONFIGURE, NEED_CONFIGURATION
from tfmatrix.terraform.relay.messages import ConfigureRequest, TypeRequest
from tfmatrix.terraform.relay.plugin import (
    IDENTITY_METHOD,
    MESSAGE_OPTIONS,
    SCHEMA_METHODS,
    Plugin,
    PluginError,
)
from tfmatrix.terraform.relay.schema import CutSchema

_STREAMS = {"InvokeAction", "ListResource", "ReadStateBytes", "WriteStateBytes"}
_CONCURRENT_CALLS = 128  # above the core's parallelism, since calls sleep while an apply waits


class ProviderServer(grpc.GenericRpcHandler):
    """Each connection is one provider instance in the core.

    Instances share a process until they are configured. Then each takes one of its own, because a provider
    keeps its configuration and its caches in the process.
    """

    def __init__(self, cut: CutSchema, launch: Callable[[], Plugin], running: Plugin | None) -> None:
        self.doubt: str | None = None  # why the answer might differ from a plain run's
        self.validates = True  # if not, no resource or data source is refused for its values
        # For a command that configures anew for each run, and never says when it is done with an instance.
        self.most_configured: int | None = None
        self._retired: dict[str, str] = {}  # the logs of the processes that were stopped for that
        self._protocol = cut.protocol
        self._must_request_schema, self._emptied = cut.must_be_requested, cut.emptied
        self._replies = {SCHEMA_METHODS[cut.protocol]: cut.reply}
        if cut.identities is not None:
            self._replies[IDENTITY_METHOD.format(cut.protocol)] = cut.identities
        self._launch = launch
        self._shared = running
        self._set_aside: list[Plugin] = []  # others may still be talking to them
        self._configured: dict[str, Plugin] = {}
        self._lock = threading.Lock()
        self._threads = ThreadPoolExecutor(_CONCURRENT_CALLS)
        self._server = grpc.server(
            self._threads, [self], options=[*MESSAGE_OPTIONS, ("grpc.so_reuseport", 0)]
        )
        # TCP, because connections to a unix socket have no address to tell them apart.
        self._port = self._server.add_insecure_port("127.0.0.1:0")
        self._server.start()

    @property
    def reattach(self) -> dict[str, Any]:
        address = {"Network": "tcp", "String": f"127.0.0.1:{self._port}"}
        entry = {"Protocol": "grpc", "ProtocolVersion": self._protocol, "Pid": os.getpid(), "Addr": address}
        return entry | {"Test": True}  # so that the core does not kill that process

    @property
    def is_configured(self) -> bool:
        return bool(self._configured)

    def service(self, details: grpc.HandlerCallDetails) -> "grpc.RpcMethodHandler[Any, Any] | None":
        if not details.method.startswith("/tfplugin"):
            return None  # the plugin system's own log and broker streams, which a core can do without
        return grpc.unary_unary_rpc_method_handler(partial(self._answer, details.method))

    def _answer(self, method: str, request: bytes, context: grpc.ServicerContext) -> bytes:
        name = method.rpartition("/")[2]
        if method in self._replies:
            return self._replies[method]
        if not self.validates and name in ABOUT_A_TYPE - NEED_CONFIGURATION:
            return b""
        if name in _STREAMS:
            self.doubt = f"{name} is a stream"
        elif name in ABOUT_A_TYPE and (asked := TypeRequest.FromString(request).type_name) in self._emptied:
            self.doubt = f"the schema of {asked} was cut"
        try:
            return self._plugin_for(context.peer(), name, request).call(method, request)
        except grpc.RpcError as error:
            context.abort(error.code(), error.details() or "")
        except (PluginError, OSError) as error:
            self.doubt = f"the provider did not start: {error}"
            context.abort(grpc.StatusCode.UNAVAILABLE, self.doubt)

    def _plugin_for(self, peer: str, call: str, request: bytes) -> Plugin:
        if call not in CONFIGURE and (own := self._configured.get(peer)):
            return own
        wanted = ConfigureRequest.FromString(request).config if call in CONFIGURE else None
        with self._lock:
            if peer in self._configured:
                return self._configured[peer]
            if peer in self._retired and call in NEED_CONFIGURATION:
                raise PluginError("it was taken to be no longer in use")
            if call in CONFIGURE and len(self._configured) == self.most_configured:
                oldest = next(iter(self._configured))
                self._retired[oldest] = self._configured.pop(oldest).stop()
            # An earlier command's configuration must not stand in for another, or for one that is missing.
            is_choosy = call in CONFIGURE or call in NEED_CONFIGURATION
            if self._shared and is_choosy and self._shared.configuration not in (None, wanted):
                self._set_aside.append(self._shared)
                self._shared = None
            if self._shared is None:
                self._shared = self._launch()
                if self._must_request_schema:
                    self._shared.call(SCHEMA_METHODS[self._protocol], b"")
            plugin = self._shared
            if call in CONFIGURE:
                self._configured[peer], self._shared, plugin.configuration = plugin, None, wanted
            return plugin

    def command_ended(self, *, may_keep_configured: bool) -> str:
        """One process stays for the next command, if any is as good as a new one."""
        with self._lock:
            used, shared = list(self._configured.values()), [self._shared] if self._shared else []
            fit = shared + used if may_keep_configured else shared
            self._shared = next((plugin for plugin in fit if plugin.is_reusable), None)
            ended = [plugin for plugin in (*used, *shared, *self._set_aside) if plugin is not self._shared]
            logs, self._configured, self._set_aside, self._retired = self._retired.values(), {}, [], {}
        return "".join([*logs, *(plugin.stop() for plugin in ended)])

    def close(self) -> Plugin | None:
        """Returns the process that would have served the next command, for the caller to keep or stop."""
        self._server.stop(None).wait()
        self.command_ended(may_keep_configured=False)
        self._threads.shutdown()
        return self._shared
