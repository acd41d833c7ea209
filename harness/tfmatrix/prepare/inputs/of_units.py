"""A Terragrunt unit's inputs as variable files, apart from those that rest on something made up."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from tfmatrix.config.evaluator import held
from tfmatrix.config.filenames import OWN_FOLDER
from tfmatrix.config.modules import Definition, File, Module
from tfmatrix.config.packages import join, relative
from tfmatrix.config.reader import Reader
from tfmatrix.hcl.evaluate import constant
from tfmatrix.hcl.literals import tfvars
from tfmatrix.hcl.values import EvaluationError, wrap
from tfmatrix.model.workspace import Origin
from tfmatrix.prepare.terragrunt.basis import Place
from tfmatrix.prepare.terragrunt.unit import EXTRA, Unit, from_text
from tfmatrix.support.text import listed


@dataclass(frozen=True, slots=True)
class UnitInputs:
    files: list[File] = field(default_factory=list)
    made_up: dict[str, Any] = field(default_factory=dict)  # None where no value came of it
    notes: list[str] = field(default_factory=list)


def unit_inputs(unit: Unit, root: Module, reader: Reader, automatic: Collection[str]) -> UnitInputs:
    """`automatic` are the variables that `terraform.tfvars` and its kin set, which beat `inputs`."""
    found, variables = UnitInputs(), {v.labels[0]: v for v in root.of_kind("variable")}

    def add(origin: Origin, text: str, suffix: str = "") -> None:
        path = join(root.path, OWN_FOLDER, f"unit-{len(found.files)}.tfvars{suffix}")
        file = reader.file(path, origin.file, origin.file, text.encode(errors="replace"), plain=True)
        found.files.append(replace(file, origin=origin))

    def add_values(values: list[tuple[str, Any, Place]]) -> None:
        for file in dict.fromkeys(place[0] for _, _, place in values):
            own = [one for one in values if one[2][0] == file]
            origin = Origin(relative(file, root.folder), tuple(place[1] for _, _, place in own))
            add(origin, "\n".join([*tfvars({name: value for name, value, _ in own}), ""]))

    add_values([*_certain(unit, [v for name, v in variables.items() if name not in automatic], found)])
    for option, value in unit.arguments():
        name, _, text = value.partition("=")
        if option == "-var-file":
            path, text = unit.variable_file(value)
            add(unit.package.origin(path), text, ".json" * path.endswith(".json"))
        elif option == "-var" and name in variables:
            add_values([(name, from_text(variables[name], text), unit.setting((*EXTRA, "arguments")).place)])
    return found


def _certain(unit: Unit, variables: list[Definition], found: UnitInputs) -> Iterator[tuple[str, Any, Place]]:
    """The others go into `found`."""
    by_guess: dict[str, list[str]] = {}
    for variable in variables:
        name, value = variable.labels[0], unit.value(variable)
        setting = unit.input(name)
        if not (setting.guesses or setting.is_computed):
            yield from [(name, value, setting.place)] if value is not None else ()
            continue
        try:
            held(variable, wrap(value))
        except EvaluationError:
            value = None if setting.guesses else value
        found.made_up[name] = constant(variable.argument("default")) if value is None else value
        for guess in sorted(setting.guesses):
            by_guess.setdefault(guess, []).append(f"var.{name}")
    for folder in (folder for folder, outputs in unit.dependencies.items() if not outputs.is_partial):
        found.notes.append(f"Its dependency {folder} was applied to the fake API for its outputs.")
    for guess, names in by_guess.items():
        found.notes.append(f"Only a real run knows {guess}, which decides {listed(names, 4)}.")
