"""Running one task in the scratch folder: through the relay if that is sure to give a plain run's answer."""

import contextlib
import re
import shutil
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from tfmatrix.cloud.api import FakeCloud
from tfmatrix.model.radar import SurveyRequest
from tfmatrix.model.releases import Binary
from tfmatrix.model.workspace import Blobs
from tfmatrix.scenario.steps import Step
from tfmatrix.scenario.tasks import RenderRequest, Task, TaskReply
from tfmatrix.scenario.transcript import Transcript
from tfmatrix.support.paths import stored_binary
from tfmatrix.terraform.commands import Terraform
from tfmatrix.terraform.diagnostics import kind_of
from tfmatrix.terraform.error_kinds import ErrorKind
from tfmatrix.terraform.layout import InitMemory, Launcher, Layout, fill_mirror
from tfmatrix.terraform.process import TimedOut
from tfmatrix.terraform.relay.launcher import Relay, Spares
from tfmatrix.terraform.relay.plugin import Plugin, PluginError
from tfmatrix.terraform.relay.schema import CUT_MARK
from tfmatrix.terraform.state import state_types
from tfmatrix.worker import terragrunt
from tfmatrix.worker.first_steps import CONFIGURATION_SUFFIXES
from tfmatrix.worker.steps import interpret
from tfmatrix.worker.workdir import Workdir

_WORD = re.compile(rb"[A-Za-z0-9_-]+")
# These programs live for a fraction of a second, much of which Go spends on garbage and heap samples.
_GO_TUNING = {"GOGC": "800", "GOMEMLIMIT": "700MiB", "GODEBUG": "memprofilerate=0"}
_WITH_FULL_SCHEMAS = {"GOGC": "300"}  # the heap is large then, and old releases ignore the limit
_PROVIDERS_IN_A_TEST = 5  # processes of each; a run that needs more at once goes without the relay


class Executor:
    def __init__(self, store: Path, scratch: Path, cloud: FakeCloud) -> None:
        self._store, self._scratch, self._cloud = store, Scratch(scratch), cloud
        self._inits, self._spares = InitMemory(), Spares()

    def execute(self, task: Task, blobs: Blobs) -> TaskReply:
        deadline = time.monotonic() + task.timeout
        self._spares.stop(but=[binary.sha256 for binary in task.providers.values()])
        if task.relay and (reply := self._relayed(task, blobs, deadline)):
            return reply
        with self._layout(task.tree.root, task.tree.workspace) as layout:
            fill_mirror(layout, self._store, task.core.name, task.providers)
            return self._run(replace(task, relay=False), blobs, layout, Launcher(), deadline)

    def read_schema(self, provider: Binary) -> TaskReply:
        """The reply holds none for a provider that the relay cannot stand in front of."""
        schemas = {}
        with self._layout(".") as layout, contextlib.suppress(PluginError, OSError):
            executable = stored_binary(self._store, provider.sha256)
            plugin = Plugin(executable, layout.module, self._environment(layout))
            schemas[provider.sha256] = plugin.read_schema().to_bytes()
            self._spares.stop()
            self._spares.keep(provider.sha256, plugin)  # its cells come next
        return TaskReply(schemas=schemas)

    def survey(self, request: SurveyRequest) -> TaskReply:
        from tfmatrix.radar.providers.screening import screen  # few workers ever need it

        with self._layout(".") as layout:
            return TaskReply(surveys=screen(request, self._store, layout))

    def render(self, request: RenderRequest) -> TaskReply:
        with self._layout(".") as layout:
            return TaskReply(rendering=terragrunt.render(request, self._store, layout))

    def _relayed(self, task: Task, blobs: Blobs, deadline: float) -> TaskReply | None:
        with self._layout(task.tree.root, task.tree.workspace) as layout:
            env, words = self._environment(layout), _words_in_use(task, blobs)
            relay = Relay(self._store, layout.module, env, words, self._spares, lambda: self._cloud.served)
            validates = Step.MARKS not in task.steps
            most = _PROVIDERS_IN_A_TEST if Step.TEST in task.steps else None
            with contextlib.closing(relay):
                try:
                    for name, binary in task.providers.items():
                        relay.serve(task.core.name, name, binary, validates=validates, most_configured=most)
                except (PluginError, OSError):
                    return None
                reply = self._run(task, blobs, layout, relay, deadline)
        if relay.doubt or _used_a_cut_type(reply.transcript) or _plugins_failed(reply.transcript):
            return None
        return replace(reply, schemas=relay.new_schemas)

    def _run(
        self, task: Task, blobs: Blobs, layout: Layout, launcher: Launcher, deadline: float
    ) -> TaskReply:
        def stop_reason() -> str | None:
            if request := self._cloud.stalled:
                return f"the provider kept polling {request}"
            return TimedOut(f"it took more than {task.timeout} s") if time.monotonic() > deadline else None

        executable = stored_binary(self._store, task.core.sha256)
        env = self._environment(layout) | ({} if task.relay else _WITH_FULL_SCHEMAS)
        var_files, tests = tuple(task.tree.var_files), task.tree.test_file
        terraform = Terraform(task.core, executable, layout, env, launcher, var_files, stop_reason, tests)
        work = Workdir(task, blobs, terraform, self._cloud, self._inits)
        return TaskReply(interpret(work), work.new_blobs)

    def _environment(self, layout: Layout) -> dict[str, str]:
        return layout.environment() | self._cloud.environment | _GO_TUNING

    @contextlib.contextmanager
    def _layout(self, root: str, workspace: str = "default") -> Iterator[Layout]:
        layout = Layout(self._scratch.task_folder, root, workspace)
        try:
            self._scratch.place_working_folder(layout.module)
            layout.create()
            yield layout
        finally:
            self._scratch.restore(layout.module)


def _words_in_use(task: Task, blobs: Blobs) -> set[str]:
    """The types in the state, and every word of the configuration. A type that this misses costs a rerun."""
    files = [*task.tree.files.items(), *task.tree.disarmed.items()]
    hashes = {sha256 for name, sha256 in files if name.endswith(CONFIGURATION_SUFFIXES)}
    words = {word.decode() for sha256 in hashes for word in set(_WORD.findall(blobs[sha256]))}
    return words | (state_types(blobs[task.snapshot.state]) if task.snapshot else set())


def _used_a_cut_type(transcript: Transcript) -> bool:
    return any(CUT_MARK in found.text for outcome in transcript.outcomes for found in outcome.diagnostics)


def _plugins_failed(transcript: Transcript) -> bool:
    ended = (outcome for outcome in transcript.outcomes if not outcome.panic and not outcome.stopped)
    return ErrorKind.PLUGIN_FAILED in (kind_of(error) for outcome in ended for error in outcome.errors)


class Scratch:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        # A task could overwrite these too, so they are written again and not just spared.
        self._kept = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
        # Always the same path, since `path.cwd` can end up in a state that another worker plans.
        self.task_folder = folder / "t"
        self._parked = folder / "parked"

    def place_working_folder(self, path: Path) -> None:
        """The last task's, emptied, since a provider that is still running has it as its own."""
        if self._parked.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            self._parked.rename(path)

    def restore(self, working_folder: Path | None = None) -> None:
        if working_folder:
            with contextlib.suppress(OSError):  # the task removed it, or locked it away
                working_folder.rename(self._parked)
        try:
            self._empty()
        except PermissionError:  # `local_file` can make a folder that its owner cannot enter
            pending = [self._folder]
            while pending:
                current = pending.pop()
                with contextlib.suppress(PermissionError):  # in a container, root owns the top folder
                    current.chmod(0o700)
                pending += filter(_is_folder, current.iterdir())
            self._empty()
        for path, content in self._kept.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)

    def _empty(self) -> None:
        paths = set(self._folder.iterdir())
        if _is_folder(self._parked):
            self._parked.chmod(0o755)
            paths = paths - {self._parked} | set(self._parked.iterdir())
        for path in paths:
            if _is_folder(path):
                shutil.rmtree(path)
            else:
                path.unlink()


def _is_folder(path: Path) -> bool:
    return not path.is_symlink() and path.is_dir()
