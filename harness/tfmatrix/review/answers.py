"""The lines of one `fixture.yaml` that would answer a folder's edits."""

import posixpath
from collections.abc import Iterator, Sequence
from typing import Any

import yaml

from tfmatrix.changes.settings import Setting
from tfmatrix.config.packages import relative
from tfmatrix.model.cells import DEFAULT_VARIANT, WORKSPACE, Cell
from tfmatrix.model.families import has_fake_api
from tfmatrix.prepare.edits.stand_ins import reads_of
from tfmatrix.review.account import Lack
from tfmatrix.review.scope import Trial
from tfmatrix.support.wording.edits import Open
from tfmatrix.support.wording.reasons import Doubt

Keys = dict[str, Any]
_NAME, _VALUE = "NAME", "VALUE"
_ONE_FOR_EACH = "variants: # one for each real environment\n"
_OF_A_DATA_SOURCE = {Doubt.DATA.key, Doubt.DISARMED.key, Doubt.FAILED_READ.key, Doubt.PANIC_IN_READ.key}
_OF_A_VARIABLE = {Doubt.INVENTED.key, Doubt.MISSING_INPUT.key, Doubt.CALLERS_FILE.key}


class Answer:
    def __init__(self, folder: str, environments: Sequence[Sequence[str]]) -> None:
        """`environments` are the worked-out sets of variable files, which a fixture.yaml must repeat."""
        paths = [[relative(file, folder) for file in files] for files in environments]
        self._by_file = {files[-1]: _variant_of(files[-1]) for files in paths}
        self._variants: dict[str, Keys] = {self._by_file[files[-1]]: {"var_files": files} for files in paths}
        self._shared: Keys = {}

    def add(self, lack: Lack, subject: str, trial: Trial, cell: Cell) -> bool:
        """`cell` is as it was declared. Returns whether any lines would help."""
        if not (keys := _keys(lack, subject, trial)):
            return False
        own_file = cell.fixture.partition(":")[2]
        if "api" in keys or (cell.state and cell.variant == DEFAULT_VARIANT):
            variant = ""  # no variant takes that key, and one state is one environment
        elif cell.variant != DEFAULT_VARIANT:
            variant = cell.variant
        elif self._by_file:
            variant = self._by_file.get(own_file, own_file) or next(iter(self._variants))
        else:
            variant = "" if trial.is_module or keys.keys() <= {"override_data", "out_of_scope"} else _NAME
        _merge(self._variants.setdefault(variant, {}) if variant else self._shared, keys)
        return True

    @property
    def text(self) -> str:
        document = self._shared | ({"variants": self._variants} if self._variants else {})
        text = yaml.safe_dump(document, sort_keys=False, allow_unicode=True)
        return (text.replace("variants:\n", _ONE_FOR_EACH) if _NAME in self._variants else text).rstrip()


def _variant_of(file: str) -> str:
    return posixpath.normpath(file).removesuffix(".json").removesuffix(".tfvars").replace("/", "-")


def _merge(into: Keys, keys: Keys) -> None:
    for key, value in keys.items():
        if isinstance(value, dict):
            if not isinstance(into.get(key), dict):
                into[key] = {}
            _merge(into[key], value)
        elif isinstance(value, list):
            into[key] = [*dict.fromkeys([*into.get(key, []), *value])]
        else:
            into.setdefault(key, value)


def _keys(lack: Lack, subject: str, trial: Trial) -> Keys:
    if lack.why is Open.ANSWER:
        return _data(lack.inputs, trial)
    if lack.why is Open.VALUE_DELETED:
        return _inputs([subject.removeprefix("var.")])
    if lack.why is Open.DRIFT:
        return {} if trial.is_module else {"state": "PATH/TO/STATE"}
    if lack.why is Open.NOT_IMPORTED:
        return {"api": {"objects": {"SERVICE/RESOURCE/NAME": {"FIELD": _VALUE}}}}
    if lack.why is not Open.NOT_REHEARSED or lack.inputs:
        return _inputs(lack.inputs)
    comparison, unit = trial.comparison, str(lack.details[0])
    doubt, address = (lack.finding.doubt, lack.finding.address or "") if lack.finding else ("", "")
    if address.startswith("var."):  # the value that it had does not pass its validation
        return _inputs([address.removeprefix("var.")])
    blocks = trial.blocks_for(Setting(unit, ""))
    needed = sorted(comparison.graphs[1].upstream(blocks))
    invented = [name for name in comparison.after.assembly.inputs.invented if f"var.{name}" in needed]
    data = [one for one in needed if comparison.kind(one) == "data"]
    if invented and doubt in _OF_A_VARIABLE:
        return _inputs(invented)
    if doubt in _OF_A_DATA_SOURCE and (keys := _data(data, trial)):
        return keys
    if (provider := trial.provider_of(unit)) and not has_fake_api(provider):
        return {"out_of_scope": [*trial.out_of_scope, provider]}
    if trial.is_module or comparison.after.has_state or not doubt:
        return {}
    guessed = trial.cell.environment if trial.cell else {}
    return _inputs([*guessed, *invented]) | {"state": "PATH/TO/STATE"}


def _inputs(names: Sequence[str]) -> Keys:
    variables = {name: _VALUE for name in names if name != WORKSPACE}
    return ({"workspace": _NAME} if WORKSPACE in names else {}) | ({"vars": variables} if variables else {})


def _data(addresses: Sequence[str], trial: Trial) -> Keys:
    """With the attributes that either side reads. An address may go on into an attribute."""
    keys: Keys = {}
    for graph in trial.comparison.graphs:
        for unit, (module, block) in graph.blocks.items():
            if block.kind == "data" and any(f"{address}.".startswith(f"{unit}.") for address in addresses):
                for read in _attributes(reads_of(module, block), block.labels[0]):
                    _merge(keys, {"override_data": {unit: read}})
    return keys


def _attributes(reads: Iterator[tuple[Any, ...]], kind: str) -> Iterator[Keys]:
    for steps in reads:
        name, inner = (step if isinstance(step, str) else "ATTRIBUTE" for step in (*steps, None, None)[:2])
        yield {name: {inner: _VALUE} if (kind, name) == ("terraform_remote_state", "outputs") else _VALUE}
