"""The root module's inputs, as files of the tree, and the values among them that no variable takes."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tfmatrix.config import limits
from tfmatrix.config.checkout import Checkout
from tfmatrix.config.filenames import OWN_FOLDER, TEMPLATE_SUFFIX, is_automatic_variables
from tfmatrix.config.loader import Loader
from tfmatrix.config.modules import File, Module, Part
from tfmatrix.config.packages import Kind, Package, join, parent
from tfmatrix.config.reader import Reader
from tfmatrix.config.suites import Run, Suite, load_suite
from tfmatrix.hcl.evaluate import constant
from tfmatrix.model.cells import Configuration
from tfmatrix.model.errors import ConfigError
from tfmatrix.model.results import Untested
from tfmatrix.prepare.inputs.invent import invent_values
from tfmatrix.prepare.inputs.of_tests import invent_for_runs, passing_runs, variables_of
from tfmatrix.prepare.inputs.of_units import UnitInputs, unit_inputs
from tfmatrix.prepare.terragrunt.unit import Unit
from tfmatrix.support.files import decode_text, read_text
from tfmatrix.support.hints import nearest
from tfmatrix.support.wording.reasons import Assumption, Unused

_MISSPELT = 0.8  # how alike two names are
_MOST = 100  # comparing names is slow
_ALL_VARS = re.compile(r"""\{[{%][^}]*\bvars\b(?!\.(?!items|keys|values)|\[["'])""")


@dataclass(frozen=True, slots=True)
class RootInputs:
    automatic: list[File]
    passed: list[File]  # with `-var-file`
    given: dict[str, Any]  # by the user
    invented: dict[str, Any]
    notes: list[str]
    assumptions: list[str]  # at a git ref
    suite: Suite | None  # the test file to run
    sampled: list[tuple[Suite, Run]]  # the runs that a first plan takes values from
    of_unit: dict[str, Any]  # what a Terragrunt unit computes from made-up facts; `invented` has them too

    @property
    def written(self) -> dict[str, Part]:
        """Where the user sets each variable."""
        return {
            m.name: (file, m) for file in (*self.automatic, *self.passed) for m in file.document.body.members
        }


def read_inputs(configuration: Configuration, root: Module, loader: Loader, unit: Unit | None) -> RootInputs:
    """Loads the called modules too: their sources can rest on given values, and invented values on them."""
    reader = loader.reader
    automatic = automatic_files(reader, root)
    own = unit_inputs(unit, root, reader, values_in(automatic)) if unit else UnitInputs()
    passed = list(own.files)
    later: list[File] = []  # written since the git ref
    assumptions = []
    package = unit.package.base if unit else root.mount.package
    for position, location in enumerate(configuration.var_files, 1):
        path = Path(location)
        if not path.exists() and Path(location + TEMPLATE_SUFFIX).exists():
            path = Path(location + TEMPLATE_SUFFIX)
        text, assumption = _named_text(package, path)
        file = given_file(reader, root, position, path, text)
        (later if assumption is Assumption.NEW_VARIABLES else passed).append(file)
        if assumption:
            assumptions.append(assumption.format(file.origin.file, configuration.ref))
    declared = {variable.labels[0] for variable in root.of_kind("variable")}
    takes_all = bool(configuration.test_file)  # it has variables of its own
    if values := {n: value for n, value in configuration.vars.items() if takes_all or n in declared}:
        passed.append(values_file(reader, root, "vars", values))
    # A required variable had some value before its file was written, and today's is the likeliest.
    required = {
        variable.labels[0] for variable in root.of_kind("variable") if not variable.argument("default")
    }
    required -= values_in(automatic + passed).keys()
    since = values_in(later) | configuration.later_vars
    if values := {name: value for name, value in since.items() if name in required}:
        passed.insert(0, values_file(reader, root, "required", values))
    given = values_in(automatic + passed)
    loader.follow(root, given)
    suite = load_suite(root, configuration.test_file, loader, given) if configuration.test_file else None
    if suite and (folder := parent(suite.file.path)) != root.folder:
        automatic += automatic_files(reader, Module(root.mount, folder, []))
        given = values_in(automatic + passed)
    sampled = list(passing_runs(root, configuration.sampled_tests, loader))
    # Terraform may read a file that tfmatrix cannot, and an invented value would beat the one in it.
    unread = [file.place(line) for file in automatic if (line := file.document.error_line)]
    notes = [f"{place}: tfmatrix cannot parse this, so it invents no value." for place in unread]
    notes += own.notes
    of_unit = {name: value for name, value in own.made_up.items() if name not in given}
    invented = {name: value for name, value in of_unit.items() if value is not None}
    if (configuration.invent_vars or of_unit) and not unread:
        more = invent_for_runs(suite, given) if suite else invent_values(root, given | invented)
        invented |= {
            name: value for name, value in more.items() if configuration.invent_vars or name in of_unit
        }
    for source, run in sampled[:1]:  # the values of one run go together
        taken = {name: value for name, value in variables_of(source, run).items() if name in invented}
        notes += [f"Took values from {source.file.place_of(run.block)} for: {', '.join(taken)}."] * bool(
            taken
        )
        invented |= taken
    invented |= {n: value for n, value in configuration.assumed.items() if n in declared and n not in given}
    return RootInputs(automatic, passed, given, invented, notes, assumptions, suite, sampled, of_unit)


def _named_text(package: Package, path: Path) -> tuple[str, Assumption | None]:
    """At a git ref, the file as it was then. Today's stands in if the ref cannot say."""
    assumption = None
    if isinstance(package, Checkout) and (inside := package.locate(path)):
        earlier = package.earlier_path(inside)
        if entry := package.entry(earlier):
            if entry.kind is not Kind.FILE:
                raise ConfigError(f"{path}: {entry.problem or f'it was no file at {package.ref}'}.")
            content = package.read(earlier, limits.CONFIGURATION_FILE)
            return decode_text(content, f"{path} at {package.ref}"), None
        is_untracked = inside in package.untracked
        assumption = Assumption.UNTRACKED_VARIABLES if is_untracked else Assumption.NEW_VARIABLES
    return read_text(path, limits.CONFIGURATION_FILE), assumption


def automatic_files(reader: Reader, root: Module) -> list[File]:
    """terraform.tfvars and *.auto.tfvars, in the order in which Terraform finds them by itself."""
    entries = root.mount.package.entries(root.folder)
    names = [
        name for name, e in entries.items() if is_automatic_variables(name) and e.kind is not Kind.FOLDER
    ]
    names.sort(key=lambda name: (".auto." in name, name.removesuffix(TEMPLATE_SUFFIX)))
    return reader.files(root.mount, root.folder, names)


def given_file(reader: Reader, root: Module, position: int, path: Path, text: str) -> File:
    """One of `var_files`. The user named it, so it may be anywhere."""
    is_json = path.name.removesuffix(TEMPLATE_SUFFIX).lower().endswith(".json")
    suffix = ".json" if is_json else ""
    if path.name.endswith(TEMPLATE_SUFFIX):
        suffix += TEMPLATE_SUFFIX
    top = root.mount.package.top
    shown = os.path.relpath(path, top / root.folder) if path.is_relative_to(top) else path.name
    name = join(root.path, OWN_FOLDER, f"{position}.tfvars{suffix}")
    file = reader.file(name, shown, str(path), text.encode(), plain=True)
    document = file.document
    blocks = (document.line(member.start) for member in document.body.members if member.value is None)
    if line := document.error_line or next(blocks, None):
        strict = "one JSON object, with no comments or trailing commas"
        form = strict if is_json else '`name = "value"` on each line'
        raise ConfigError(f"{path}:{file.origin.line(line)}: a variable file needs {form}.")
    return file


def values_file(reader: Reader, root: Module, name: str, values: dict[str, Any]) -> File:
    """Values from elsewhere than a file. Terraform converts them to each variable's type."""
    try:
        text = json.dumps(values, indent=2, default=str, allow_nan=False)
    except (TypeError, ValueError) as error:
        raise ConfigError(
            f"{root.mount.package.top / root.folder}: `vars` cannot be used: {error}."
        ) from None
    path = join(root.path, OWN_FOLDER, f"{name}.tfvars.json")
    return reader.file(path, f"<{name}>", name, text.encode(), plain=True)


def values_in(files: list[File]) -> dict[str, Any]:
    """The last file that sets a variable wins."""
    return {member.name: constant(member.value) for file in files for member in file.document.body.members}


def undeclared(
    configuration: Configuration, root: Module, inputs: RootInputs, templates: Sequence[str]
) -> Iterator[Untested]:
    """Variable files are often shared, so a name in one is a gap only if it looks like a misspelling."""
    if any(file.document.error_line for file in root.files):
        return
    declared = {variable.labels[0] for variable in root.of_kind("variable")}
    unset = {name.lower(): name for name in declared - inputs.given.keys()}

    def entry(name: str, place: str, *, is_gap: bool, may_be_misspelt: bool) -> Untested:
        close = nearest(name, unset, _MISSPELT)
        hint = f" Did you mean `{unset[close]}`?" if close else ""
        why = Unused.UNDECLARED.format(place) + hint
        return Untested(f"var.{name}", why, is_gap or (may_be_misspelt and bool(close)))

    for name in sorted(configuration.vars.keys() - declared)[:_MOST]:
        if not any(
            _ALL_VARS.search(text) or re.search(rf"\b{re.escape(name)}\b", text) for text in templates
        ):
            yield entry(name, "`vars`", is_gap=True, may_be_misspelt=True)
    for file in inputs.automatic + inputs.passed:
        for member in [m for m in file.document.body.members if m.name not in declared][:_MOST]:
            place = file.place_of(member)
            yield entry(member.name, place, is_gap=False, may_be_misspelt=file in inputs.passed)
