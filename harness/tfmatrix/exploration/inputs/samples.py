"""Values that the module's authors wrote for its variables, in its tests, examples and variable files."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

from tfmatrix.config import addresses
from tfmatrix.config.filenames import is_for_tests, loaded_files
from tfmatrix.config.modules import Definition, File, Module
from tfmatrix.config.packages import Kind, join
from tfmatrix.hcl.evaluate import constant
from tfmatrix.hcl.interpreter import Interpreter
from tfmatrix.hcl.syntax import Step, string
from tfmatrix.hcl.values import UNKNOWN, EvaluationError, Value, wrap
from tfmatrix.model.errors import ConfigError
from tfmatrix.model.secrets import is_secret_name
from tfmatrix.prepare.assembly import Assembly
from tfmatrix.prepare.inputs.of_tests import is_sensitive, passing_runs, variables_of, without_secrets
from tfmatrix.prepare.inputs.variables import values_in

_EXAMPLES_READ = 60
_EXAMPLES_USED = 8
_VARIABLE_FILES = (".tfvars", ".tfvars.json")


@lru_cache(maxsize=256)
def samples_of(assembly: Assembly) -> list[tuple[str, Any]]:
    return list(_samples(assembly))


def _samples(assembly: Assembly) -> Iterator[tuple[str, Any]]:
    """Variables and values, with the parts that need a plan left out. Secrets are never samples."""
    root = assembly.root
    own = values_in(_files(assembly, root.folder, _VARIABLE_FILES))
    for name, value in (*_from_tests(assembly), *own.items(), *_from_examples(assembly)):
        variable = root.definitions.get(f"var.{name}")
        if variable and not is_sensitive(variable) and not is_secret_name(name) and value is not None:
            yield name, without_secrets(variable, value)


def _files(assembly: Assembly, folder: str, suffixes: tuple[str, ...]) -> list[File]:
    entries = assembly.root.mount.package.entries(folder)
    names = [name for name, entry in entries.items() if entry.kind is Kind.FILE and name.endswith(suffixes)]
    with suppress(ConfigError):  # what the module does not need cannot fail it
        return assembly.loader.reader.files(assembly.root.mount, folder, names)
    return []


def _from_tests(assembly: Assembly) -> Iterator[tuple[str, Any]]:
    root = assembly.root
    found = (
        (at, name) for at in (".", "tests") for name in root.mount.package.entries(join(root.folder, at))
    )
    names = [join(at, name) for at, name in found if is_for_tests(name)]
    for suite, run in assembly.inputs.sampled or passing_runs(root, names, assembly.loader):
        yield from variables_of(suite, run).items()


def _from_examples(assembly: Assembly) -> Iterator[tuple[str, Any]]:
    root, loader = assembly.root, assembly.loader
    package, used = root.mount.package, 0
    parents = dict.fromkeys(join(top, "examples") for top in (root.folder, "."))
    folders = [
        path for parent in parents for path in (parent, *(join(parent, n) for n in package.entries(parent)))
    ]
    for folder in folders[:_EXAMPLES_READ]:
        names = tuple(loaded_files(package.entries(folder), reads_tofu=loader.reads_tofu))
        example = Module(root.mount, folder, _files(assembly, folder, names))
        calls = [call for call in example.of_kind("module") if _leads_to_root(assembly, example, call)]
        if calls and used < _EXAMPLES_USED:
            used += 1
            interpreter = _Example(example, values_in(_files(assembly, folder, _VARIABLE_FILES)))
            for member in (member for call in calls for _, block in call.parts for member in block.members):
                with suppress(EvaluationError, RecursionError):
                    yield member.name, _known(interpreter.value(member.value, {})) if member.value else None


def _leads_to_root(assembly: Assembly, example: Module, call: Definition) -> bool:
    source, identity = string(call.argument("source")) or "", assembly.loader.identity
    if addresses.is_local(source):
        return join(example.folder, source) == assembly.root.folder
    is_own = identity is not None and identity.is_named_by(source)
    return is_own and join(addresses.split(source)[1] or ".") == assembly.root.folder


class _Example(Interpreter):
    def __init__(self, module: Module, given: dict[str, Any]) -> None:
        super().__init__()
        self._module, self._given = module, given

    def resolve(self, path: tuple[Step, ...]) -> tuple[Value, int]:
        match path:
            case ("var", str(name), *_) if variable := self._module.definitions.get(f"var.{name}"):
                value = self._given.get(name, constant(variable.argument("default")))
                if value is not None and not is_sensitive(variable) and not is_secret_name(name):
                    return wrap(value), 2
            case ("local", str(name), *_) if name in self._module.locals:
                return self.value(self._module.locals[name], {}), 2
        return Value(UNKNOWN), len(path)


def _known(value: Value) -> Any:
    if isinstance(value.data, dict):
        return {key: part for key, item in value.data.items() if (part := _known(item)) is not None}
    if isinstance(value.data, list):
        return [part for item in value.data if (part := _known(item)) is not None]
    return None if value.data is UNKNOWN else value.data
