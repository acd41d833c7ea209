"""Having Terragrunt read a copy of a unit, in which nothing is left that would run a command."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, Protocol

from tfmatrix.config import limits
from tfmatrix.config.packages import join, parent
from tfmatrix.hcl import syntax
from tfmatrix.hcl.editor import Editor
from tfmatrix.hcl.literals import quote
from tfmatrix.hcl.syntax import Call, Expression, string
from tfmatrix.model.errors import ConfigError, UnavailableError
from tfmatrix.model.outputs import Borrowed, SetOf
from tfmatrix.model.releases import TERRAGRUNT
from tfmatrix.model.secrets import Scrubber
from tfmatrix.model.terragrunt import STAND_IN, UNIT_FILE
from tfmatrix.model.versions import Constraint, exact_version
from tfmatrix.plausible.candidates import Slot, candidates
from tfmatrix.prepare.terragrunt.basis import DECRYPTS, NEVER_CALLED, is_invented, of_expression
from tfmatrix.prepare.terragrunt.files import UnitFiles
from tfmatrix.scenario.tasks import Rendering, UnitCopy
from tfmatrix.support.text import listed, one_line

_REMOVED = re.compile(
    r"(before|after|error)_hook|terraform_binary|\w+_version_constraint|iam_\w+|engine|download_dir"
    r"|mock_outputs_allowed_terraform_commands"
)
_ENCRYPTED = re.compile(rb"ENC\[\w+,data:[^\]]*\]")
_PIN = re.compile(r"""(?m)^\s*(?:"?terragrunt"?[ \t=]+["']?)v?(\d+(?:\.\d+){0,2})\b""")
_ERROR = re.compile(r"(?m)^(?:\S+ ERROR +|\S+ ERRO\S* +)(.*(?:\n(?!\d\d:\d\d:).*)*)")
_DIAGNOSTIC = re.compile(r"(\S+\.hcl):(\d+),[\d,-]+: (.*)")


class Terragrunt(Protocol):
    def versions(self) -> Sequence[str]: ...

    def render(self, version: str, unit: UnitCopy) -> Rendering: ...


class UnreadUnitError(UnavailableError, ConfigError):
    """No mistake of the user's. As with one, there is no module to look at."""


def render(
    files: UnitFiles, program: Terragrunt, outputs_of: Callable[[str], Borrowed]
) -> tuple[dict[str, Any], str, dict[str, Borrowed]]:
    """Its settings, the repository's place in their paths, and the outputs of its dependencies by folder."""
    version = _version(files, program.versions())
    dependencies: dict[str, Borrowed] = {}
    while True:  # the first time shows which outputs it asks for
        rendering = program.render(version, _copy(files, dependencies))
        if not (more := [folder for folder in rendering.asked if folder not in dependencies]):
            break
        dependencies |= {folder: outputs_of(folder) for folder in more}
    if not rendering.settings or _ERROR.search(rendering.log):  # it exits 0 after an error in `inputs`
        raise _failure(files, version, rendering, dependencies)
    for path, document in files.documents.items():
        if document.error_line:
            problem = f"{path}:{document.error_line}: tfmatrix cannot parse {document.error}."
            raise UnreadUnitError(TERRAGRUNT, problem)
    return json.loads(rendering.settings), rendering.top, dependencies


def _version(files: UnitFiles, versions: Sequence[str]) -> str:
    """The newest that the nearest pin and the unit's own constraint allow."""
    wanted = {}
    for path in files.pin_files:
        text = (files.repository.content(path) or b"").decode("utf-8-sig", errors="replace")
        if pin := _PIN.search(f"terragrunt {text.strip()}" if path.endswith("-version") else text):
            wanted[path] = pin[1] if exact_version(pin[1]) else f"~> {pin[1]}.0"
            break
    written = ((f, files.documents[f].body.argument("terragrunt_version_constraint")) for f in files.merged)
    wanted |= [(path, text) for path, value in written if (text := string(value) or "")][:1]
    for text in wanted.values():
        with suppress(ValueError):
            versions = [*filter(Constraint.parse(text).for_core().allows, versions)]
    if not versions:
        fitting = listed([f"{text} ({path})" for path, text in wanted.items()])
        reason = (
            f"No source has a release of Terragrunt{' that fits ' * bool(wanted)}{fitting if wanted else ''}."
        )
        raise UnreadUnitError(TERRAGRUNT, reason)
    return versions[-1]


def _copy(files: UnitFiles, dependencies: Mapping[str, Borrowed]) -> UnitCopy:
    repository, lacks_outputs = files.repository, any(one.is_partial for one in dependencies.values())
    contents = {}
    for path in sorted(files.paths):
        if path in files.documents:
            contents[path] = _disarmed(files, path, lacks_outputs)
        else:  # an encrypted file keeps its keys in plain text
            contents[path] = _ENCRYPTED.sub(b"example-secret", repository.content(path) or b"")
    if sum(map(len, contents.values())) > limits.DATA_FILE:
        raise ConfigError(
            f"{files.own}: its paths may lead to more than the limit of {limits.DATA_FILE // limits.MIB} MiB "
            "of files. Write out more of each path that it computes."
        )
    outputs = {folder: _printed(files, one) for folder, one in dependencies.items()}
    others = [*map(parent, repository.unit_files)]
    if not any(document.body.named("dependencies") for document in files.documents.values()):
        others = files.dependencies(others)
    return UnitCopy(repository.package.top.name or "top", files.folder, contents, tuple(others), outputs)


def _disarmed(files: UnitFiles, path: str, lacks_outputs: bool) -> bytes:
    """What a made-up value breaks becomes null, so that it costs only the inputs that rest on it."""
    document = files.documents[path]
    editor = Editor(document)
    for member in document.body.members:
        for one in (member, *(member.members if member.name in ("terraform", "dependency") else ())):
            if _REMOVED.fullmatch(one.name):
                editor.remove(one)
    for part in (part for expression in document.body.expressions() for part in expression.walk()):
        if isinstance(part, Call) and part.name == DECRYPTS:
            editor.substitute(part, re.compile(DECRYPTS.encode()), "file")
        elif isinstance(part, Call) and is_invented(part):
            text = NEVER_CALLED.get(part.name) or _plausible(string(part.parts[0]) or "")
            editor.replace(part, f"({quote(text)}{chr(10) * document.text(part).count(chr(10))})")
    for block in document.body.named(
        "dependency"
    ):  # so that Terragrunt neither reads nor fetches the real one
        if value := block.argument("config_path"):
            editor.insert(value.start, f'format("%s/{STAND_IN}", trimsuffix(')
            editor.insert(value.end, f', "/{UNIT_FILE}"))')
    values = [value for block in document.body.named("locals") for value in block.expressions()]
    for value in (*values, *_pieces(document.body.argument("inputs"))):
        basis = of_expression(files, path, value)
        if (basis.invented or (basis.outputs and lacks_outputs)) and "<<" not in document.text(value):
            editor.insert(value.start, "try(")
            editor.insert(value.end, ", null)")
    return editor.result()


def _pieces(inputs: Expression | None) -> Iterator[Expression]:
    if isinstance(inputs, syntax.Mapping):
        yield from (value for _, value in inputs.entries())
    elif isinstance(inputs, Call) and inputs.name == "merge" and not inputs.spreads:
        yield from (piece for part in inputs.parts for piece in _pieces(part))
    elif inputs:
        yield inputs


def _plausible(name: str) -> str:
    return str(candidates(Slot((name.lower().removeprefix("tf_var_").strip("_") or "name",)))[0])


def _printed(files: UnitFiles, dependency: Borrowed) -> str:
    """As by `terraform output -json`. With none at all, Terragrunt takes the mocks."""
    outputs, bodies = dependency.outputs, [document.body for document in files.documents.values()]
    has_mocks = all(block.argument("mock_outputs") for body in bodies for block in body.named("dependency"))
    if dependency.is_partial and (outputs or not has_mocks):
        paths = (one.path for body in bodies for value in body.expressions() for one in value.references())
        read = (str(path[3]) for path in paths if path[0] == "dependency" and path[3:])
        outputs = {name: _plausible(name) for name in ("id", *read)} | outputs
    return json.dumps({name: {"type": _type(value), "value": value} for name, value in outputs.items()})


def _type(value: Any) -> Any:
    if isinstance(value, SetOf) and all(isinstance(item, str) for item in value):
        return ["set", "string"]
    if isinstance(value, list):
        return ["tuple", [*map(_type, value)]]
    if isinstance(value, dict):
        return ["object", {name: _type(item) for name, item in value.items()}]
    return "bool" if isinstance(value, bool) else "number" if isinstance(value, int | float) else "string"


def _failure(
    files: UnitFiles, version: str, rendering: Rendering, dependencies: Mapping[str, Borrowed]
) -> ConfigError:
    """With Terragrunt's first error, but not the lines of the file that it quotes."""
    errors = [" ".join(text.split()) for text in _ERROR.findall(rendering.log)]
    place, cause = files.own, (errors or [rendering.log.strip() or "it printed nothing"])[0]
    if found := _DIAGNOSTIC.search(rendering.log):
        path = join(files.folder, found[1]).removeprefix(f"{rendering.top}/")
        place, cause = f"{path}:{found[2]}", found[3].partition("; this function works only")[0]
    scrub = Scrubber(secret for one in dependencies.values() for secret in one.secrets)
    cause = scrub(one_line(cause.replace(f"{rendering.top}/", "").replace(f"/{STAND_IN}", "")))[:500].rstrip(
        ". "
    )
    message = f"{place}: Terragrunt {version} cannot read the unit {files.folder}: {cause}."
    written = ((f, value) for f, document in files.documents.items() for value in document.body.expressions())
    guesses = {guess for file, value in written for guess in of_expression(files, file, value).invented}
    guesses |= {f"the outputs of {folder}" for folder, one in dependencies.items() if one.is_partial}
    if guesses:
        return UnreadUnitError(TERRAGRUNT, f"{message} tfmatrix made up {listed(sorted(guesses), 4)}.")
    return ConfigError(message)
