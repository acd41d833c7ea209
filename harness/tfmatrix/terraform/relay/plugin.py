"""One provider process, started the way a core starts it."""

import os
import selectors
import subprocess
import tempfile
import threading
from pathlib import Path

import grpc

from tfmatrix.terraform import process
from tfmatrix.terraform.calls import CONFIGURE, ONLY_PLAN
from tfmatrix.terraform.relay.schema import RawSchema

MESSAGE_OPTIONS = [("grpc.max_receive_message_length", -1), ("grpc.max_send_message_length", -1)]
SCHEMA_METHODS = {5: "/tfplugin5.Provider/GetSchema", 6: "/tfplugin6.Provider/GetProviderSchema"}
IDENTITY_METHOD = "/tfplugin{}.Provider/GetResourceIdentitySchemas"
_START_SECONDS = 60
_MOST_CONFIGURATIONS = 16  # each leaves some goroutines and garbage
_HANDSHAKE = {
    "TF_PLUGIN_MAGIC_COOKIE": "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
    "PLUGIN_PROTOCOL_VERSIONS": "5,6",
    # Left unset, the SDK writes a trace of every call for the core to throw away.
    "TF_LOG_SDK": "off",
    # A large provider builds some 45 MB of schemas as it starts. This puts its first collection after that.
    "GOGC": "1600",
}


class PluginError(Exception):
    """The provider did not start in a way that the relay understands."""


class Plugin:
    def __init__(self, executable: Path, cwd: Path, env: dict[str, str]) -> None:
        self._stderr = tempfile.TemporaryFile(dir=env["TMPDIR"])  # noqa: SIM115 (closed in `stop`)
        self._process = process.start([str(executable)], cwd, env | _HANDSHAKE, subprocess.PIPE, self._stderr)
        assert self._process.stdout
        with self._process.stdout as stdout, selectors.DefaultSelector() as selector:
            selector.register(stdout, selectors.EVENT_READ)  # `select` fails past 1,023 open files
            ready = selector.select(_START_SECONDS)
            greeting = stdout.readline().decode(errors="replace").strip() if ready else ""
        match greeting.split("|"):
            case ["1", "5" | "6" as protocol, "unix", socket, "grpc", *_]:
                self.protocol = int(protocol)
            case _:
                process.kill(self._process)
                self._stderr.close()
                raise PluginError(f"it greeted with {greeting!r}")
        options = [*MESSAGE_OPTIONS, ("grpc.default_authority", "localhost"), ("grpc.enable_retries", 0)]
        self._channel = grpc.insecure_channel(f"unix:{socket}", options)
        self._cwd = cwd.stat()
        self._configurations, self._has_only_planned = 0, True
        self._unanswered: set[int] = set()  # threads; a command that was stopped can leave a call behind
        self.failed = False
        self.configuration: bytes | None = None

    @property
    def is_reusable(self) -> bool:
        is_sound = not (self.failed or self._unanswered)
        return is_sound and self._has_only_planned and self._configurations < _MOST_CONFIGURATIONS

    def runs_in(self, folder: Path) -> bool:
        return self._process.poll() is None and os.path.samestat(self._cwd, folder.stat())

    def call(self, method: str, request: bytes) -> bytes:
        name = method.rpartition("/")[2]
        if name not in ONLY_PLAN:
            self._has_only_planned = False
        self._unanswered.add(threading.get_ident())
        self._configurations += name in CONFIGURE
        send: grpc.UnaryUnaryMultiCallable[bytes, bytes] = self._channel.unary_unary(method)
        try:
            return send(request)
        except grpc.RpcError as error:
            self.failed |= error.code() is not grpc.StatusCode.UNIMPLEMENTED
            raise
        finally:
            self._unanswered.discard(threading.get_ident())

    def begin(self, method: str, request: bytes) -> "grpc.Future[bytes]":
        """A call that can be given up. Set `failed` if its end was the provider's."""
        send: grpc.UnaryUnaryMultiCallable[bytes, bytes] = self._channel.unary_unary(method)
        return send.future(request)

    def read_schema(self) -> RawSchema:
        """Stops the provider and raises PluginError if it gives none."""
        try:
            return RawSchema(self.protocol, self.call(SCHEMA_METHODS[self.protocol], b""), self._identities())
        except grpc.RpcError as error:
            self.stop()
            raise PluginError(f"it gave no schema: {error.details()}") from None

    def _identities(self) -> bytes | None:
        try:
            return self.call(IDENTITY_METHOD.format(self.protocol), b"")
        except grpc.RpcError as error:
            if error.code() is not grpc.StatusCode.UNIMPLEMENTED:
                raise
            return None

    def stop(self) -> str:
        """Returns its log if a call failed: a panic shows nowhere else."""
        process.kill(self._process)
        self._channel.close()
        with self._stderr:
            return process.read_output(self._stderr) if self.failed else ""
