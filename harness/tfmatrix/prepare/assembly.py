"""The steps from a root module to a workspace."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from tfmatrix.config import limits
from tfmatrix.config.blocks import list_blocks
from tfmatrix.config.datafiles import DataFiles
from tfmatrix.config.evaluator import Evaluator, Scope
from tfmatrix.config.filenames import INVENTED_VALUES, MADE_UP_FILES, is_configuration
from tfmatrix.config.graph import graph_of
from tfmatrix.config.loader import Loader
from tfmatrix.config.lookups import copy_lookups
from tfmatrix.config.modules import Definition, Module, Mount
from tfmatrix.config.packages import Package, join
from tfmatrix.config.runs import RunScope, run_scopes
from tfmatrix.config.secrets import find_secrets, secrets_in_answers, secrets_in_file
from tfmatrix.hcl.evaluate import constant
from tfmatrix.hcl.values import LARGEST_VALUE, TooLargeError
from tfmatrix.model.cells import Configuration
from tfmatrix.model.errors import ConfigError
from tfmatrix.model.results import Untested
from tfmatrix.model.secrets import strings_in, texts_in
from tfmatrix.model.workspace import Blobs, Cause, Origin, Tree, Workspace, digest
from tfmatrix.prepare.cutting import cut_down
from tfmatrix.prepare.edits import stand_ins
from tfmatrix.prepare.edits.answers import answers_by_module, unused_overrides
from tfmatrix.prepare.edits.backends import backend_names, empty_state_settings, local_backend
from tfmatrix.prepare.edits.call_paths import call_path_files
from tfmatrix.prepare.edits.caller import caller_files
from tfmatrix.prepare.edits.credentials import remove_credentials
from tfmatrix.prepare.edits.disarm import Disarmed, disarm, leave_imports_out
from tfmatrix.prepare.edits.imports import find_imports
from tfmatrix.prepare.edits.leave_out import leave_out
from tfmatrix.prepare.edits.out_of_scope import remove_providers
from tfmatrix.prepare.edits.stand_ins import Questions
from tfmatrix.prepare.edits.suites import leave_sources_to_test, remove_backends, restore_durations
from tfmatrix.prepare.edits.version_constraints import remove_constraints
from tfmatrix.prepare.influences import find_influences, secrets_in_runs
from tfmatrix.prepare.inputs import variables
from tfmatrix.prepare.inputs.variables import undeclared
from tfmatrix.prepare.terragrunt.unit import Unit
from tfmatrix.support.wording.reasons import Unused

_NOTES_SHOWN = 20
_DATA_SUFFIXES = (".json", ".yaml", ".yml")


class Assembly:
    """A configuration, read and edited once. Each set of explored inputs then costs little."""

    def __init__(
        self, configuration: Configuration, package: Package, loader: Loader, blobs: Blobs, unit: Unit | None
    ) -> None:
        """Adds the contents of the workspace's files to `blobs`."""
        self.loader, self._blobs, self._workspace = loader, blobs, configuration.workspace
        self.root = root = _read_root(configuration, package, loader)
        self.unit, self.home = unit, unit.folder if unit else root.folder  # the fixture's own folder
        self.inputs = inputs = variables.read_inputs(configuration, root, loader, unit)
        if configuration.only is not None:
            cut_down(root, configuration.only)
        self.suite = suite = inputs.suite
        tops = [root, *suite.setups.values(), suite] if suite else [root]
        modules = list(dict.fromkeys(module for top in tops for _, module in top.instances()))
        overridden: set[Definition] = set()
        if suite:
            remove_backends(suite)
            overridden = leave_sources_to_test(suite, configuration.override_data)
        self._out_of_scope = remove_providers(self.scope(), configuration.out_of_scope)
        providers = {name for module in modules for name in module.providers()}  # also of what is left out
        self._replaced = leave_out(root, configuration.left_out)
        files = [file for module in modules for file in module.files] + inputs.automatic
        # OpenTofu began to read `.tofu` files and to allow variables in a backend in the same release.
        files += local_backend(root, evaluates_early=loader.reads_tofu) + backend_names(root)

        self._data = DataFiles(root, loader.modules)
        self._data.add_strings(
            strings_in([inputs.given, inputs.invented if inputs.sampled else inputs.of_unit])
        )
        requirements = []
        for module in modules:
            self._data.add_module(module)
            requirements += remove_constraints(module, loader.reader.core.name, in_root=module is root)
            empty_state_settings(module)
            remove_credentials(module)
        supplied = caller_files(root) if configuration.invent_vars and not suite else {}
        validated = supplied | {file.path: file.editor.result() for file in files}

        imports = find_imports(self.scope(inputs.invented))
        answers = answers_by_module(self.scope(), configuration, inputs.sampled)
        applies = not suite or any(run.applies for run in suite.runs)
        self._disarmed = disarmed = {
            module: disarm(module, answers.get(module, {}), overridden, applies=applies) for module in modules
        }
        if suite and applies:
            restore_durations(suite)
        importing = {f.path: f.editor.result() for f in root.files if f.document.body.named("import")}
        for module in modules:
            leave_imports_out(module, imports.without_target, disarmed[module])
        asking = [module for module, done in disarmed.items() if done.recorded]
        added = _stand_in_files(disarmed) | call_path_files(root, asking)
        overlay = {file.path: new for file in files if (new := file.editor.result()) != validated[file.path]}
        blocks = tuple(b for top in ([suite, *suite.tested] if suite else [root]) for b in list_blocks(top))
        unused = unused_overrides(self.scope(), configuration)
        self.shared = Workspace(
            tree=Tree(
                root.path,
                _store(validated, blobs),
                _store(added | overlay, blobs),
                importing=_store(importing, blobs),
                workspace=configuration.workspace or "default",
                imports=imports.places,
                test_file=configuration.test_file,
            ),
            providers=tuple(sorted(providers)),
            requirements=tuple(requirements),
            origins={file.path: file.origin for file in files}
            | dict.fromkeys(added | supplied, Origin("<stand-ins>")),
            blocks=blocks,
            imported={one: tuple(sorted(graph_of(root).downstream([one]))) for one in imports.places},
            secrets=self._secrets() + secrets_in_answers(configuration) + (unit.secrets if unit else ()),
            directory=root.folder,
            untested=(
                *loader.unread,
                *(() if suite else undeclared(configuration, root, inputs, loader.reader.templates)),
                *(
                    Untested(name, Unused.NO_DATA_SOURCE.format(hint).strip(), is_gap=True)
                    for name, hint in unused
                ),
                *(
                    Untested(p.address, Unused.OUT_OF_SCOPE.format(p.provider))
                    for p in self._out_of_scope.parts
                ),
            ),
            out_of_scope=configuration.out_of_scope,
            is_all_out_of_scope=bool(self._out_of_scope.parts) and all(b.kind != "resource" for b in blocks),
            assumptions=(*inputs.assumptions, *loader.assumptions),
            notes=(*loader.notes, *_disarming_notes(disarmed)),
            unsafe=(
                *loader.unsafe,
                *self._replaced.unsafe,
                *self._out_of_scope.replaced.unsafe,
                *(reason for done in disarmed.values() for reason in done.unsafe),
            ),
        )

    @property
    def data_files(self) -> dict[str, bytes]:
        return self._data.contents

    def scope(self, made_up: dict[str, Any] | None = None) -> Scope:
        """The root module under the user's inputs, and these."""
        return Evaluator(self.root, self.inputs.given | (made_up or {}), self._workspace or "default").scope()

    def runs(self, scope_type: type[RunScope] = RunScope) -> dict[str, RunScope]:
        """Those of the test file, by name."""
        inputs = self.inputs
        return run_scopes(self.suite, inputs.given, inputs.invented, scope_type) if self.suite else {}

    def _secrets(self) -> tuple[str, ...]:
        scopes = [self.scope(), *self.runs().values()]
        suites = dict.fromkeys([self.suite] if self.suite else [suite for suite, _ in self.inputs.sampled])
        for suite in suites:
            written = {name: constant(value) for name, value in suite.variables().items()}
            scopes.append(Evaluator(suite, self.inputs.given | written).scope())
        return tuple(dict.fromkeys(secret for scope in scopes for secret in find_secrets(scope)))

    @cached_property
    def _unexplored(self) -> Workspace:
        return self._with_inputs({})

    def workspace(self, explored: dict[str, Any]) -> Workspace:
        return self._with_inputs(explored) if explored else self._unexplored

    def _with_inputs(self, explored: dict[str, Any]) -> Workspace:
        root, inputs, shared = self.root, self.inputs, self.shared
        explored = {
            name: value
            for name, value in explored.items()
            if f"var.{name}" in root.definitions and name not in inputs.given
        }
        made_up, passed, notes = inputs.invented | explored, list(inputs.passed), list(inputs.notes)
        if made_up:
            passed.insert(0, variables.values_file(self.loader.reader, root, INVENTED_VALUES, made_up))
        if names := [name for name in made_up if name in explored or inputs.of_unit.get(name) is None]:
            notes.append(f"Invented values for: {', '.join(names)}.")
        scope, data = self.scope(made_up), self._data.copy()
        runs = self.runs()
        scopes = list(runs.values()) if self.suite else [scope]
        for each in scopes:
            require_within_limits(each)
        data.add_strings(strings_in(explored))
        texts = set(strings_in(made_up))
        brought = {join(root.path, name): text for name, text in MADE_UP_FILES.items() if name in texts}
        data.contents.update((path, text.encode()) for path, text in brought.items())
        loaded = {*shared.origins, *(file.path for file in passed)}
        blind_spots = tuple(dict.fromkeys(one for each in scopes for one in copy_lookups(each, data, loaded)))
        files = dict(sorted((_store(data.contents, self._blobs) | shared.tree.files).items()))
        var_files = _store({file.path: file.editor.result() for file in passed}, self._blobs)
        doubted = {name: value for name, value in inputs.invented.items() if name not in explored}
        digests, own = Questions(root.path, data.contents), set(texts_in(made_up))
        # A YAML or JSON file is also found by a path that is computed whole.
        read = (c for path, c in data.contents.items() if path in data.named or path.endswith(_DATA_SUFFIXES))
        if self.suite:
            influences = secrets_in_runs(runs)
        else:
            left_out = self._replaced.values
            influences = find_influences(
                scope, doubted, explored, self._disarmed, left_out, self._out_of_scope, digests, own
            )
        return replace(
            shared,
            tree=replace(shared.tree, files=files, var_files=var_files),
            origins=shared.origins | {file.path: file.origin for file in passed},
            influences=tuple(
                one for one in influences if not (self._workspace and one.cause is Cause.DEFAULT)
            ),
            omitted=tuple(path for path in (*self.loader.omitted, *data.omitted()) if path not in files),
            blind_spots=blind_spots,
            secrets=tuple(sorted(set(shared.secrets).union(*map(secrets_in_file, read)))),
            notes=tuple(dict.fromkeys([*notes, *shared.notes])),
        )


def _read_root(configuration: Configuration, package: Package, loader: Loader) -> Module:
    folder = loader.reader.root
    if not any(map(is_configuration, package.entries(folder))):
        at = f" at {configuration.ref}" if configuration.ref else ""
        exists = package.entry(folder) if configuration.ref else (package.top / folder).exists()
        problem = "holds no .tf or .tofu file" if exists else "does not exist"
        raise ConfigError(f"{configuration.path}: {problem}{at}. Name the folder of a root module.")
    root = loader.read(Mount(package), folder)
    if not root.files:
        loader.unsafe.append("there are only .tofu files, which this core does not read")
    return root


def require_within_limits(scope: Scope, calls: int = 1) -> None:
    """Terraform would take minutes and gigabytes to fail. `calls` is how often the module stands."""
    for definition in scope.module.of_kind("resource", "data", "module"):
        instances = scope.instances(definition)
        count = instances.decider.data if instances.form == "count" else None
        times = calls * (count if type(count) is int else len(instances.pairs))
        if times > limits.INSTANCES:
            file, block = definition.parts[0]
            raise ConfigError(
                f"{file.place_of(block)}: {definition.address} has {times:,} instances, "
                f"more than the limit of {limits.INSTANCES:,}. Test it with smaller inputs."
            )
        if definition.kind == "module" and times and (called := scope.called(definition.labels[0])):
            require_within_limits(called, times)
    for name in scope.module.local_parts:
        scope.read(scope.calls, f"local.{name}")
    for file, member, _ in (one for one in scope.evaluator.failures if isinstance(one[2], TooLargeError)):
        raise ConfigError(
            f"{file.place_of(member)}: {member.name} is larger than the limit of "
            f"{LARGEST_VALUE // limits.MIB} MiB for a value. Test it with smaller inputs."
        )


def _stand_in_files(disarmed: dict[Module, Disarmed]) -> dict[str, bytes]:
    files = {}
    for module, done in disarmed.items():
        if done.locals:
            name = stand_ins.FILE_NAME
            while any(name.removesuffix("tf") in file.path for file in module.files):
                name = f"_{name}"
            lines = ["locals {", *(f"  {line}" for line in done.locals), "}", ""]
            files[join(module.path, name)] = "\n".join(lines).encode()
    return files


def _disarming_notes(disarmed: dict[Module, Disarmed]) -> list[str]:
    notes = list(dict.fromkeys(note for done in disarmed.values() for note in done.notes))
    if len(notes) > _NOTES_SHOWN:
        notes[_NOTES_SHOWN:] = [f"{len(notes) - _NOTES_SHOWN} more constructs were disarmed."]
    return notes


def _store(contents: dict[str, bytes], blobs: Blobs) -> dict[str, str]:
    hashes = {path: digest(contents[path]) for path in contents}
    blobs.update({sha256: contents[path] for path, sha256 in hashes.items()})
    return hashes
