"""The connection to a Docker engine, and one locked-down container on it."""

import contextlib
import os
import socket
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path
from typing import IO, Any

import docker
import psutil
from docker.errors import APIError, DockerException, NotFound, create_api_error_from_http_exception
from docker.types import LogConfig, Mount
from docker.utils.socket import frames_iter
from requests import HTTPError as RequestFailed
from requests import Response
from urllib3.exceptions import HTTPError

from tfmatrix.model.errors import FatalError, UnavailableError
from tfmatrix.model.releases import platform_name
from tfmatrix.runners import layout
from tfmatrix.runners.base import MachineSize
from tfmatrix.runners.terminal import terminal_environment

GREETING_SECONDS = 10
CALL_SECONDS = 120
# The errors of `requests` are OSErrors; a stream that breaks raises those of urllib3.
ENGINE_ERRORS = (DockerException, OSError, HTTPError)

NOBODY = 65534
SCRATCH_MODE = 0o1777
MACHINE_LABEL, PID_LABEL = "tfmatrix.machine", "tfmatrix.pid"
REMOVAL_SECONDS = 30


@dataclass(frozen=True)
class DockerEngine:
    api: docker.APIClient
    version: str
    platform: str
    machine: MachineSize
    caps: list[str]  # what its kernel can cap; a rootless engine may have no control groups

    @classmethod
    def connect(cls) -> "DockerEngine":
        try:
            api = docker.from_env(timeout=GREETING_SECONDS).api
            about = api.version()
            api.timeout = CALL_SECONDS
            info = api.info()
        except (*ENGINE_ERRORS, ValueError) as error:
            if "Permission denied" in str(error):
                problem = "you may not use the Docker engine's socket; join the `docker` group"
            else:
                problem = f"no Docker engine answers ({explain(error)}); start it, or check DOCKER_HOST"
            raise UnavailableError("isolation", problem) from None
        if about["Os"] != "linux":
            raise UnavailableError(
                "isolation", "the Docker engine runs Windows containers; switch it to Linux"
            )
        machine = MachineSize(info["NCPU"], info["MemTotal"])
        caps = [what for what, key in [("memory", "MemoryLimit"), ("threads", "PidsLimit")] if info.get(key)]
        return cls(api, about["Version"], platform_name(about["Os"], about["Arch"]), machine, caps)

    def post(self, path: str, parameters: dict[str, str], archive: IO[bytes] | None = None) -> Response:
        """For where the SDK's own call will not do. Returns at the answer's headers, with no time limit."""
        url = f"{self.api.base_url}/v{self.api.api_version}{path}"
        headers = {"Content-Type": "application/x-tar"} if archive else {}
        response = self.api.post(url, params=parameters, data=archive, headers=headers, stream=True)
        try:
            response.raise_for_status()
        except RequestFailed as error:
            create_api_error_from_http_exception(error)  # raises it, with the engine's own words
        return response

    @contextlib.contextmanager
    def attempting(self, what: str, fix: str) -> Iterator[None]:
        """An engine that refuses leaves cells unavailable. One that has gone ends the run."""
        try:
            yield
        except ENGINE_ERRORS as error:
            try:
                self.api.ping()
            except ENGINE_ERRORS as silence:
                raise FatalError(
                    f"The Docker engine was lost ({explain(silence)}). "
                    "Start it and run again: finished cells are kept."
                ) from None
            if "no space left on device" in str(error).lower():
                raise FatalError(f"Docker could not {what}: its disk is full. Free some space.") from None
            raise UnavailableError("isolation", f"Docker could not {what}: {explain(error)}. {fix}") from None


def explain(error: BaseException) -> str:
    """The engine's own words, or the system's, without the layers that the SDK wraps around them."""
    cause: BaseException | None = error
    while cause:
        if words := getattr(cause, "explanation", None) or getattr(cause, "strerror", None):
            return str(words).rstrip(".")
        cause = cause.__cause__ or cause.__context__
    return str(error).rstrip(".")


class Container:
    """Runs `python3 ARGUMENTS`. `folders` maps paths inside to the host's folders, shown read-only."""

    def __init__(
        self,
        engine: DockerEngine,
        image: str,
        arguments: Sequence[str],
        folders: dict[str, Path],
        tty: bool = False,
    ) -> None:
        self._engine = engine
        self._api = engine.api
        self._tty = tty
        self._exit_code: int | None = None
        self._connection: Any = None
        user, group = _user()
        environment = layout.worker_environment(layout.SCRATCH) | (terminal_environment() if tty else {})
        del environment["PATH"]  # the image knows where its Python is
        self._id = self._api.create_container(
            image,
            entrypoint=["python3"],
            command=list(arguments),
            user=f"{user}:{group}",
            hostname=layout.HOSTNAME,
            working_dir=layout.SCRATCH,
            environment=environment,
            use_config_proxy=False,  # the client's proxy settings may hold a password
            healthcheck={"test": ["NONE"]},
            labels={MACHINE_LABEL: _this_machine(), PID_LABEL: str(os.getpid())},
            stdin_open=True,  # and closed when we go, however we go: the worker then ends itself
            tty=tty,
            host_config=self._restrictions(folders),
        )["Id"]
        try:
            streams = {"stdin": 1, "stdout": 1, "stderr": 1, "stream": 1}
            self._connection = self._api.attach_socket(self._id, streams)
            self._socket = getattr(self._connection, "_sock", self._connection)
            self._socket.settimeout(None)
            self._waiter = self._start()
        except BaseException:
            self.remove()
            raise

    def _restrictions(self, folders: dict[str, Path]) -> Any:
        # Podman refuses `uid` and `gid` here, so root owns the folder. The container has one user only.
        scratch = f"exec,size={layout.SCRATCH_BYTES},mode={SCRATCH_MODE:o}"
        # Docker from the snap starts nothing with `no-new-privileges`, so `sandbox.supervise` sets that.
        return self._api.create_host_config(
            network_mode="none",
            ipc_mode="none",
            read_only=True,
            cap_drop=["ALL"],
            mem_limit=layout.backstop(layout.MEMORY_BYTES),
            memswap_limit=layout.backstop(layout.MEMORY_BYTES),
            pids_limit=layout.backstop(layout.THREADS),
            # Anyone may write to /dev/mqueue, and so leave something for the next cell.
            tmpfs={layout.SCRATCH: scratch, "/dev/mqueue": "ro"},
            mounts=[
                Mount(inside, str(path), type="bind", read_only=True) for inside, path in folders.items()
            ],
            log_config=LogConfig(type="none"),  # answers hold state, which must not reach the engine's disk
            auto_remove=True,
        )

    def _start(self) -> threading.Thread:
        # A container that removes itself takes its exit code along, so the question is put before it starts.
        # The SDK's own `wait` would not return until the answer came.
        response = self._engine.post(f"/containers/{self._id}/wait", {"condition": "next-exit"})

        def wait() -> None:
            with response, contextlib.suppress(*ENGINE_ERRORS, KeyError):
                self._exit_code = response.json()["StatusCode"]

        waiter = threading.Thread(target=wait, daemon=True)
        waiter.start()
        self._api.start(self._id)
        return waiter

    def send(self, data: bytes) -> None:
        self._socket.sendall(data)

    def end_input(self) -> None:
        self._socket.shutdown(socket.SHUT_WR)

    def resize(self, lines: int, columns: int) -> None:
        self._api.resize(self._id, height=lines, width=columns)

    def output(self) -> Iterator[tuple[int, bytes]]:
        """Chunks, each with its file descriptor, until the container or the connection ends."""
        with contextlib.suppress(OSError, ValueError):
            yield from frames_iter(self._socket, self._tty)  # type: ignore[no-untyped-call]

    def exit_code(self) -> int | None:
        """For after the output has ended. None if the engine does not say."""
        self._waiter.join(timeout=10)
        return self._exit_code

    def remove(self) -> None:
        _remove(self._api, self._id)
        if self._connection:
            with contextlib.suppress(OSError, AttributeError):
                self._socket.shutdown(socket.SHUT_RDWR)  # wakes a thread that reads or writes
            self._connection.close()
            self._socket.close()


def remove_leftovers(engine: DockerEngine) -> None:
    """Containers of this machine's runs that have died. Of another machine's runs we cannot tell."""
    for container in engine.api.containers(all=True, filters={"label": f"{MACHINE_LABEL}={_this_machine()}"}):
        if not psutil.pid_exists(int(container["Labels"][PID_LABEL])):
            _remove(engine.api, container["Id"])


def _remove(api: Any, container: str) -> None:
    """Returns when the container is gone, or the engine is; the next run then finds what is left."""
    deadline = time.monotonic() + REMOVAL_SECONDS
    while time.monotonic() < deadline:
        try:
            api.remove_container(container, force=True, v=True)
        except NotFound:
            return
        except APIError as error:
            if error.status_code != HTTPStatus.CONFLICT:  # a conflict means that it is removing itself
                return
            time.sleep(0.05)
        except ENGINE_ERRORS:
            return


def _user() -> tuple[int, int]:
    """The user's own ids, which can read the store under any umask; but never root's."""
    if os.getuid() != 0:
        return os.getuid(), os.getgid()
    return NOBODY, NOBODY


def _this_machine() -> str:
    """Names the space in which our process ids mean something. CI jobs in containers share an engine."""
    pid_namespace = Path("/proc/self/ns/pid")
    return f"{socket.gethostname()}/{pid_namespace.stat().st_ino if pid_namespace.exists() else 0}"
