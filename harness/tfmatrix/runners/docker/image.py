"""Builds the worker image: a base image, a layer of libraries, and a layer of tfmatrix's own code."""

import hashlib
import io
import json
import os
import shutil
import sys
import tarfile
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO, Any

from docker import auth
from docker.errors import DockerException, NotFound
from docker.utils import parse_repository_tag

from tfmatrix.model.errors import UnavailableError
from tfmatrix.model.releases import platform_name
from tfmatrix.runners.docker.container import SCRATCH_MODE, Container, DockerEngine
from tfmatrix.runners.docker.libraries import ImagePython, gather_libraries, worker_libraries
from tfmatrix.runners.host_python import PACKAGE
from tfmatrix.runners.layout import SCRATCH, TASK_TEMPORARY

HOST_PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"
DEFAULT_BASE_IMAGE = f"python:{HOST_PYTHON}-slim"  # the same Python, so that installed libraries fit
OLDEST_PYTHON = (3, 11)
FIX = "Set TFMATRIX_BASE_IMAGE to an image that has python3, 3.11 or later, or use another --runner."

DESCRIBE_PYTHON = """\
import json, platform, sys
libc, version = platform.libc_ver()
glibc_minor = int(version.split(".")[1]) if libc == "glibc" else None
print(json.dumps([sys.version_info[:2], platform.machine(), glibc_minor]))
"""
# The root is read-only later, so bytecode is made now. Official images ship the standard library without
# any: importing the worker saves it for the modules that are used, and shows that the image will do.
LIBRARIES_DOCKERFILE = """\
FROM {parent}
LABEL tfmatrix.image=libraries
USER 0
ENV PYTHONPATH=/opt/tfmatrix/code:/opt/tfmatrix/libraries PYTHONDONTWRITEBYTECODE=
COPY files /opt/tfmatrix/libraries
RUN ["python3", "-m", "compileall", "-q", "/opt/tfmatrix/libraries"]
"""
# Many releases of runc give a tmpfs the mode of the folder under it, whatever its options say.
CODE_DOCKERFILE = f"""\
FROM {{parent}}
LABEL tfmatrix.image=worker
COPY files /opt/tfmatrix/code/tfmatrix
RUN ["python3", "-c", "import compileall; compileall.compile_dir('/opt/tfmatrix/code', quiet=2)"]
RUN ["python3", "-c", "import tfmatrix.worker.__main__"]
RUN ["python3", "-c", "import os; os.makedirs('{SCRATCH}'); os.chmod('{SCRATCH}', {SCRATCH_MODE:#o})"]
RUN ["python3", "-c", "import os, shutil; shutil.rmtree('/tmp', 1); os.symlink('{TASK_TEMPORARY}', '/tmp')"]
"""


def base_image() -> str:
    return os.environ.get("TFMATRIX_BASE_IMAGE") or DEFAULT_BASE_IMAGE


class ImageBuilder:
    """`checkpoint` is called between steps, and raises if the run has been stopped."""

    def __init__(
        self, engine: DockerEngine, notice: Callable[[str], None], checkpoint: Callable[[], None]
    ) -> None:
        self._engine = engine
        self._notice = notice
        self._checkpoint = checkpoint

    def worker_image(self) -> str:
        """The tag of an image for this very code, which is built if the engine lacks it."""
        base = base_image()
        with self._engine.attempting(f"build the worker image from {base}", FIX):
            base_id = self._image_id(base) or self._pull(base)
            libraries = _tag(
                "libraries", LIBRARIES_DOCKERFILE, base_id, *sorted(worker_libraries(HOST_PYTHON))
            )
            code = _own_code()
            worker = _tag(
                "worker", CODE_DOCKERFILE, libraries, *(part for file in code.items() for part in file)
            )
            if not self._image_id(worker):
                if not self._image_id(libraries):
                    self._notice(f"Building the Docker worker image from {base}. This happens once.")
                    self._build_libraries(libraries, base_id)
                self._build(worker, CODE_DOCKERFILE.format(parent=libraries), code.items())
        return worker

    def _image_id(self, name: str) -> str | None:
        try:
            return self._known_image_id(name)
        except NotFound:
            return None

    def _known_image_id(self, name: str) -> str:
        return str(self._engine.api.inspect_image(name)["Id"])  # type: ignore[no-untyped-call]

    def _pull(self, name: str) -> str:
        self._notice(f"Pulling {name}.")
        self._follow(self._engine.api.pull(name, auth_config=self._login_for(name), stream=True, decode=True))
        return self._known_image_id(name)

    def _login_for(self, image: str) -> dict[str, Any]:
        """A public image needs none, so a credential helper that fails is no reason to stop."""
        registry, _ = auth.resolve_repository_name(parse_repository_tag(image)[0])
        try:
            return auth.load_config().resolve_authconfig(registry) or {}
        except DockerException:
            self._notice(f"Docker's credential helper for {registry} failed. Pulling without a login.")
            return {}

    def _build_libraries(self, tag: str, base_id: str) -> None:
        python = self._describe_python(base_id)
        folder = Path(tempfile.mkdtemp(prefix="tfmatrix-image-"))
        try:
            gather_libraries(python, folder, self._notice)
            paths = sorted(path for path in folder.rglob("*") if path.is_file())
            files = ((path.relative_to(folder).as_posix(), path.read_bytes()) for path in paths)
            self._build(tag, LIBRARIES_DOCKERFILE.format(parent=base_id), files)
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def _describe_python(self, image: str) -> ImagePython:
        container = Container(self._engine, image, ["-c", DESCRIBE_PYTHON], folders={})
        try:
            output = b"".join(chunk for _, chunk in container.output()).decode(errors="replace").strip()
        finally:
            container.remove()
        try:
            (major, minor), machine, glibc_minor = json.loads(output)
        except ValueError:
            raise DockerException(f"python3 does not run in it ({output})") from None
        if (major, minor) < OLDEST_PYTHON:
            raise UnavailableError("isolation", f"{base_image()} has Python {major}.{minor}. {FIX}")
        if platform_name("linux", machine) != self._engine.platform:
            raise DockerException(f"it is for {machine}, and the engine is {self._engine.platform}")
        return ImagePython((major, minor), machine, glibc_minor)

    def _build(self, tag: str, dockerfile: str, files: Iterable[tuple[str, bytes]]) -> None:
        with tempfile.TemporaryFile() as context:
            _write_context(context, dockerfile, files)
            self._checkpoint()
            # The SDK's `build` asks every credential helper for its login, and fails if one of them does.
            options = {"t": tag, "networkmode": "none", "rm": "1", "forcerm": "1"}
            with self._engine.post("/build", options, context) as response:
                self._follow(json.loads(line) for line in response.iter_lines() if line)

    def _follow(self, messages: Iterable[dict[str, Any]]) -> None:
        """A pull or a build that fails does so in its stream of messages, not in its status."""
        last_output = ""
        for message in messages:
            self._checkpoint()
            # Docker has deprecated `error` in favour of `errorDetail`.
            if error := message.get("errorDetail", {}).get("message") or message.get("error"):
                raise DockerException(f"{error} {last_output}".strip())
            if "Error" in message.get("stream", ""):
                last_output = message["stream"].replace("\x1b[0m", "").strip().splitlines()[-1]


def _own_code() -> dict[str, bytes]:
    paths = (path for path in PACKAGE.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(PACKAGE).as_posix(): path.read_bytes() for path in sorted(paths)}


def _tag(kind: str, *content: str | bytes) -> str:
    digest = hashlib.sha256()
    for part in content:
        digest.update(hashlib.sha256(part.encode() if isinstance(part, str) else part).digest())
    return f"tfmatrix-{kind}:{digest.hexdigest()[:16]}"


def _write_context(context: IO[bytes], dockerfile: str, files: Iterable[tuple[str, bytes]]) -> None:
    """Entries are made from scratch, so that neither the host's umask nor its owners reach the image."""
    with tarfile.open(fileobj=context, mode="w") as archive:

        def add(name: str, content: bytes) -> None:
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))

        add("Dockerfile", dockerfile.encode())
        for name, content in files:
            add(f"files/{name}", content)
    context.seek(0)
