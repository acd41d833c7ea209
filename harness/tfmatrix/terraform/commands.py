"""One command in, one typed result out. What differs between cores and versions is decided here."""

import json
import os
import posixpath
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tfmatrix.model.releases import OPENTOFU, TERRAFORM, Binary
from tfmatrix.model.versions import Version
from tfmatrix.scenario.steps import Step
from tfmatrix.scenario.tasks import Task
from tfmatrix.scenario.transcript import Diagnostic, Outcome
from tfmatrix.terraform import output, process
from tfmatrix.terraform.calls import unconfigured_calls
from tfmatrix.terraform.layout import Launcher, Layout
from tfmatrix.terraform.nested_blocks import blocks_in
from tfmatrix.terraform.plan import imported_ids, planned_secrets, read_changes
from tfmatrix.terraform.state import data_sources_read, refreshed, unrefreshed

_FIRST_WITH_JSON_STREAM = Version(0, 15, 3)
# Between these, a plan prints nothing about the data sources that it reads.
_FIRST_WITH_SILENT_READS = Version(0, 14, 0)
_FIRST_WITH_ANNOUNCED_READS = Version(1, 2, 0)
_FIRST_WITH_MARKS = Version(0, 15, 0)
# From here on, loading a configuration may need variables. Older cores refuse them at `init` and `validate`.
_FIRST_WITH_EARLY_VARIABLES = {OPENTOFU: Version(1, 8), TERRAFORM: Version(1, 15)}
# From here on, a saved plan wants its ephemeral variables again. Older cores refuse any beside one.
_FIRST_WITH_EPHEMERAL_VARIABLES = {OPENTOFU: Version(1, 11), TERRAFORM: Version(1, 10)}
_PARALLELISM = "-parallelism=50"  # an apply against the fake API mostly sleeps
_DIAGNOSTIC_LIMIT = 500
_MOST_TARGETS = 2000  # a command line has a limit


def takes_early_variables(core: Binary) -> bool:
    return Version.parse(core.version) >= _FIRST_WITH_EARLY_VARIABLES[core.name]


def options_for(test_file: str | None) -> list[str]:
    """A core looks in the root module and one other folder."""
    folder = posixpath.dirname(test_file or "")
    return [] if folder in ("", "tests") else [f"-test-directory={folder}"]


def loading_key(task: Task) -> Hashable:
    """Equal for tasks whose `init` and `validate` read the same files."""
    variables = tuple(task.tree.var_files.items()) if takes_early_variables(task.core) else ()
    return task.core, task.tree.root, frozenset(task.tree.files.items()), variables


@dataclass(frozen=True, slots=True)
class _Output:
    finished: process.Finished
    log: str
    panic: str | None


@dataclass(frozen=True, slots=True)
class Terraform:
    core: Binary
    executable: Path
    layout: Layout
    env: dict[str, str]
    launcher: Launcher
    var_files: tuple[str, ...]  # in the tree
    stop_reason: Callable[[], str | None]
    test_file: str | None = None

    def run(self, step: Step, *arguments: str) -> Outcome:
        """Any command that prints its errors as text."""
        ran = self._run([*arguments])
        return self._outcome(step, ran, self._text_diagnostics(ran))

    def init(self, step: Step = Step.INIT) -> Outcome:
        outcome = self.run(step, "init", "-input=false", "-no-color", *self._loading_options)
        # Its warnings are about tfmatrix's mirror, or validate repeats them.
        return replace(outcome, diagnostics=tuple(outcome.errors))

    def validate(self) -> Outcome:
        ran = self._run(["validate", "-json", "-no-color", *self._loading_options])
        try:
            listed = json.loads(ran.finished.stdout).get("diagnostics") or ()
        except ValueError:
            return self._outcome(Step.VALIDATE, ran, self._text_diagnostics(ran))
        return self._outcome(
            Step.VALIDATE, ran, [output.json_diagnostic(d, self.layout.root) for d in listed]
        )

    def plan(self, step: Step, *arguments: str, save: bool = False) -> Outcome:
        reads_silently = _FIRST_WITH_SILENT_READS <= self._version < _FIRST_WITH_ANNOUNCED_READS
        options = [f"-out={self._saved_plan}"] if save or reads_silently else []
        outcome = self._operation(step, ["plan", *self._inputs, *arguments, *options])[0]
        if reads_silently and outcome.succeeded:
            read = {*outcome.data_sources, *data_sources_read(self._saved_plan)}
            return replace(outcome, data_sources=tuple(sorted(read)))
        return outcome

    def plan_changes(self, step: Step, *, refresh: bool = True, mask_all: bool = False) -> Outcome:
        """Plan, save the plan for `apply_saved`, and read its changes."""
        options = [f"-out={self._saved_plan}", f"-refresh={str(refresh).lower()}"]
        outcome, planned = self._operation(step, ["plan", *self._inputs, *options])
        if not outcome.succeeded or output.plans_nothing(planned.finished.stdout):
            return outcome
        shown = self._show()
        plan = next(output.json_messages(shown.finished.stdout), None)
        if shown.finished.code or plan is None:
            reason = shown.finished.stopped or " ".join(shown.finished.stderr.split())[:300]
            return replace(outcome, succeeded=False, stopped=f"the saved plan could not be read: {reason}")
        changes = read_changes(plan, planned.finished.stdout, mask_all=mask_all)
        return replace(outcome, changes=changes, import_ids=imported_ids(plan))

    def refreshed_state(self) -> bytes:
        """As the saved plan found it."""
        return refreshed(self._saved_plan)

    def unrefreshed_state(self) -> bytes:
        return unrefreshed(self._saved_plan) or self.layout.read_state()

    def nested_blocks(self) -> tuple[str, ...]:
        """Those in the saved plan. None if it cannot be read, which only lowers the coverage."""
        return blocks_in(next(output.json_messages(self._show().finished.stdout), {}))

    def marked_values(self) -> tuple[str, ...] | None:
        """Those in the saved plan. None if it cannot say."""
        plan = next(output.json_messages(self._show().finished.stdout), None)
        return tuple(sorted(planned_secrets(plan))) if plan and self._version >= _FIRST_WITH_MARKS else None

    def _show(self) -> _Output:
        inputs = self.early_inputs if self.core.name == OPENTOFU else []
        return self._run(["show", "-json", "-no-color", *inputs, str(self._saved_plan)])

    def apply_saved(self, step: Step) -> Outcome:
        inputs = self._inputs if self._version >= _FIRST_WITH_EPHEMERAL_VARIABLES[self.core.name] else []
        return self._operation(step, ["apply", *inputs], [str(self._saved_plan)])[0]

    def apply(self, step: Step, *, target: str | None = None, serially: bool = False) -> Outcome:
        options = [f"-target={target}"] if target else []
        if serially:
            options.append("-parallelism=1")
        return self._operation(step, ["apply", "-auto-approve", *self._inputs], options)[0]

    def apply_in_turn(self, targets: Sequence[str]) -> dict[str, tuple[float, float]]:
        """When each change was applied. Nothing for a core that cannot say."""
        if self._version < _FIRST_WITH_JSON_STREAM:
            return {}
        options = ["-parallelism=1", *(f"-target={target}" for target in targets[:_MOST_TARGETS])]
        ran = self._operation(Step.SETTLE, ["apply", "-auto-approve", *self._inputs], options)[1]
        return output.apply_times(output.json_messages(ran.finished.stdout))

    def import_resource(self, address: str, identifier: str) -> Outcome:
        options = ["-input=false", "-no-color", "-lock=false", *self._inputs]
        return self.run(Step.IMPORT, "import", *options, address, identifier)

    def destroy(self) -> Outcome:
        tracing = {"TF_LOG": "trace", "TF_LOG_PROVIDER": "error", "TF_LOG_SDK": "off"}
        outcome, ran = self._operation(Step.DESTROY, ["destroy", "-auto-approve", *self._inputs], env=tracing)
        return replace(outcome, unconfigured_calls=unconfigured_calls(ran.log))

    def test(self) -> Outcome:
        ran = self._run(["test", "-json", "-no-color", *self._inputs, *options_for(self.test_file)])
        runs, diagnostics = output.read_runs(output.json_messages(ran.finished.stdout), self.layout.root)
        diagnostics += output.text_diagnostics(ran.finished.stderr, self.layout.root)
        return replace(self._outcome(Step.TEST, ran, diagnostics), runs=runs)

    @property
    def _loading_options(self) -> list[str]:
        return [*self.early_inputs, *options_for(self.test_file)]

    @property
    def early_inputs(self) -> list[str]:
        return self._inputs if takes_early_variables(self.core) else []

    @property
    def _version(self) -> Version:
        return Version.parse(self.core.version)

    @property
    def _saved_plan(self) -> Path:
        return self.layout.base / "plan"

    @property
    def _inputs(self) -> list[str]:
        paths = (os.path.relpath(self.layout.tree / name, self.layout.module) for name in self.var_files)
        return [f"-var-file={path}" for path in paths]

    def _operation(
        self, step: Step, arguments: list[str], last: Sequence[str] = (), env: dict[str, str] | None = None
    ) -> tuple[Outcome, _Output]:
        streams_json = self._version >= _FIRST_WITH_JSON_STREAM
        options = ["-input=false", "-no-color", "-lock=false", _PARALLELISM]
        if streams_json:
            options.append("-json")
        ran = self._run([*arguments, *options, *last], env)
        if streams_json:
            messages = list(output.json_messages(ran.finished.stdout))
            listed = (message["diagnostic"] for message in messages if message.get("type") == "diagnostic")
            diagnostics = [output.json_diagnostic(raw, self.layout.root) for raw in listed]
            diagnostics += output.text_diagnostics(ran.finished.stderr, self.layout.root)
            addresses, failed = output.json_addresses(messages), output.failed_addresses(messages)
        else:
            diagnostics, addresses = self._text_diagnostics(ran), output.text_addresses(ran.finished.stdout)
            failed = ()
        data_sources = set(filter(output.is_data_source, addresses))
        outcome = replace(
            self._outcome(step, ran, diagnostics),
            resources=tuple(sorted(addresses - data_sources)),
            failed=failed,
            data_sources=tuple(sorted(data_sources)),
        )
        return outcome, ran

    def _run(self, arguments: list[str], env: dict[str, str] | None = None) -> _Output:
        log_file = self.layout.base / "log"
        # OpenTofu shows a provider's panic only in its log.
        logging = {"TF_LOG_PROVIDER": "error"} if self.core.name == OPENTOFU else {}
        logging |= env or {}
        if logging:
            logging["TF_LOG_PATH"] = str(log_file)
        environment = self.env | self.launcher.environment() | logging
        command = [str(self.executable), *arguments]
        finished = process.run(command, self.layout.module, environment, self.stop_reason)
        provider_log, log = self.launcher.command_ended(), ""
        if log_file.exists():
            with log_file.open("rb") as file:
                log = process.read_output(file)
            log_file.unlink()
        traces = map(output.panic_trace, (provider_log, finished.stderr, log) if finished.code else ())
        return _Output(finished, log, next(filter(None, traces), None))

    def _text_diagnostics(self, ran: _Output) -> list[Diagnostic]:
        streams = (ran.finished.stdout, ran.finished.stderr)
        return [found for text in streams for found in output.text_diagnostics(text, self.layout.root)]

    def _outcome(self, step: Step, ran: _Output, diagnostics: list[Diagnostic]) -> Outcome:
        finished, stopped = ran.finished, ran.finished.stopped
        if not stopped and any(map(output.was_interrupted, (finished.stdout, finished.stderr))):
            stopped = f"{self.core.name} was interrupted by a signal"
        if finished.code and not (stopped or ran.panic or any(found.is_error for found in diagnostics)):
            last_words = " ".join((finished.stderr or finished.stdout).split())[-300:]
            stopped = f"{self.core.name} exited with {finished.code} and no diagnostic: {last_words}"
        # The graph is walked in parallel, so the order of diagnostics is chance.
        ordered = sorted(set(diagnostics), key=lambda d: (not d.is_error, d.file or "", d.line or 0, repr(d)))
        succeeded = finished.code == 0 and not stopped
        timed_out = isinstance(stopped, process.TimedOut)
        return Outcome(step, succeeded, tuple(ordered[:_DIAGNOSTIC_LIMIT]), ran.panic, stopped, timed_out)
