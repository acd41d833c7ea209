"""One container for each worker."""

import contextlib
import json
import shutil
import tempfile
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

from tfmatrix.model.errors import ConfigError, FatalError
from tfmatrix.model.events import Events
from tfmatrix.runners import layout, terminal
from tfmatrix.runners.base import WORKER_PROGRAM, Runner, Worker, describe_exit
from tfmatrix.runners.docker.container import Container, DockerEngine, remove_leftovers
from tfmatrix.runners.docker.image import ImageBuilder
from tfmatrix.support.memo import Memo

COPY_PREFIX = ".tfmatrix-shell-"


class ContainerWorker(Worker):
    def __init__(self, container: Container) -> None:
        super().__init__()
        self._container = container
        threading.Thread(target=self._watch, daemon=True).start()

    def _watch(self) -> None:
        for descriptor, chunk in self._container.output():
            (self._on_stdout if descriptor == terminal.STDOUT else self._on_stderr)(chunk)
        code = self._container.exit_code()
        self._on_end(
            "the connection to the worker's container broke" if code is None else describe_exit(code)
        )

    def _send(self, data: bytes) -> None:
        self._container.send(data)

    def _destroy(self) -> None:
        self._container.remove()


class DockerRunner(Runner):
    name = "docker"
    isolated = True

    def __init__(self, store: Path, events: Events, program: Sequence[str] = WORKER_PROGRAM) -> None:
        super().__init__(store, program)
        self._engine = DockerEngine.connect()
        self.platform = self._engine.platform
        self.machine = self._engine.machine
        self._builder = ImageBuilder(self._engine, events.notice, self._refuse_if_closed)
        self._images: Memo[str] = Memo()  # with a failure, or every cell would wait for the same pull to fail

    def prepare(self) -> None:
        self._image = self._images.get("worker", self._build_image)

    def _build_image(self) -> str:
        self._store.mkdir(parents=True, exist_ok=True)
        with self._engine.attempting("list its containers", "Use another --runner."):
            remove_leftovers(self._engine)
        return self._builder.worker_image()

    def launch(self) -> Worker:
        return ContainerWorker(self._start_container([], {}))

    def interactive(self, arguments: list[str], directory: Path) -> int:
        self.prepare()
        tty = terminal.on_terminal()
        with _readable_copy(directory) as copy:
            shell = ["--shell", layout.SHELL_DIRECTORY, *arguments]
            container = self._start_container(shell, {layout.SHELL_DIRECTORY: copy}, tty)
            try:
                with terminal.raw_terminal(container.resize) if tty else contextlib.nullcontext():
                    terminal.forward_input(container.send, container.end_input)
                    for descriptor, chunk in container.output():
                        terminal.write_all(descriptor, chunk)
                code = container.exit_code()
            finally:
                container.remove()
        if code is None:
            raise FatalError("The Docker engine was lost. Start it and run again.")
        return code

    def _start_container(
        self, arguments: list[str], folders: dict[str, Path], tty: bool = False
    ) -> Container:
        worker = ["python3", *self._worker_arguments(layout.STORE, layout.SCRATCH), *arguments]
        command = ["-m", "tfmatrix.runners.sandbox", json.dumps(layout.supervision(worker))]
        mounts = {layout.STORE: self._store} | folders
        names = " and ".join(map(str, mounts.values()))
        fix = f"The engine must run on this machine and see {names}. Or use another --runner."
        with self._engine.attempting("start a worker", fix):
            return Container(self._engine, self._image, command, mounts, tty)


@contextlib.contextmanager
def _readable_copy(directory: Path) -> Iterator[Path]:
    """The container's user may not be the owner. The copy's private parent keeps the host's users out.

    It is made in `directory`: Colima's engine cannot see the temporary folder, and a user's state must
    stay out of the cache.
    """
    try:
        private = tempfile.TemporaryDirectory(prefix=COPY_PREFIX, dir=directory.absolute())
    except OSError as error:
        raise ConfigError(f"{directory}: {error.strerror}. Move it to where you can write.") from None
    with private:
        copies = shutil.ignore_patterns(f"{COPY_PREFIX}*")
        copy = shutil.copytree(directory, Path(private.name, "copy"), symlinks=True, ignore=copies)
        for path in [copy, *copy.rglob("*")]:
            if not path.is_symlink():
                path.chmod(path.stat().st_mode | (0o555 if path.is_dir() else 0o444))
        yield copy
