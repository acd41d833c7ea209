"""What `terraform validate` says of a name, from a configuration that uses it and little else."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from tfmatrix.index.names import PROVIDER, Name, block_of
from tfmatrix.index.timeline import NameState
from tfmatrix.model.errors import FatalError
from tfmatrix.model.results import Stage, Verdict
from tfmatrix.model.schemas import BlockSchema, Nesting, ProviderSchema, ValueType
from tfmatrix.results.storage import load_results

_CORE = "1.9"
_ELEMENT = {"map": '{}["a"]', "list": "{}[0]", "set": "one({})"}
# A read from another block would be skipped whenever the provider refuses a value of the probe.
_READ = 'lifecycle {{\npostcondition {{\ncondition = {} != null\nerror_message = "Null."\n}}\n}}\n'


def can_be_set(schema: ProviderSchema, name: Name) -> bool:
    """In a resource or data source. The members of an attribute's objects are only ever read here."""
    block = block_of(schema, name.owner)
    if block is None or not name.owner.startswith(("google_", "data.")):
        return False
    *outer, last = name.path.split(".")
    for part in outer:
        if part not in block.blocks:
            return False
        block = block.blocks[part].block
    attribute = block.attributes.get(last)
    return not last or last in block.blocks or bool(attribute and (attribute.optional or attribute.required))


def probe(name: Name, label: str, holder: ProviderSchema, tried: ProviderSchema) -> str:
    """`holder` has the name. What the `tried` release requires is set too, or its provider is never asked."""
    assert name.owner != PROVIDER
    mode, _, kind = name.owner.rpartition(".")
    own, parts = block_of(holder, name.owner), name.path.split(".") if name.path else []
    assert own
    is_set = can_be_set(holder, name)
    text = f'{mode or "resource"} "{kind}" "{label}" {{\n'
    text += _body(block_of(tried, name.owner) or BlockSchema(), own, parts if is_set else [])
    return f"{text}{'' if is_set else _READ.format(_read(own, parts))}}}\n"


def _body(tried: BlockSchema, holder: BlockSchema, parts: Sequence[str]) -> str:
    values = {name: _value(each.type) for name, each in tried.attributes.items() if each.required}
    blocks = {name: _body(b.block, b.block, []) for name, b in tried.blocks.items() if b.min_items}
    if parts and (first := parts[0]) in holder.blocks:
        inside = tried.blocks[first].block if first in tried.blocks else BlockSchema()
        blocks[first] = _body(inside, holder.blocks[first].block, parts[1:])
    elif parts:
        values[first] = _value(holder.attributes[first].type)
    lines = [f"{name} = {json.dumps(value)}\n" for name, value in values.items()]
    return "".join([*lines, *(f"{name} {{\n{body}}}\n" for name, body in blocks.items())])


def _value(kind: ValueType) -> object:
    if kind.element:
        return {"a": _value(kind.element)} if kind.kind == "map" else [_value(kind.element)]
    if kind.kind == "object":
        return {name: _value(member) for name, member in kind.members.items()}
    return {"number": 1, "bool": True}.get(kind.kind, "a")


def _read(block: BlockSchema, parts: Sequence[str]) -> str:
    """Validate knows no values, but it checks each step against their types, as far as the first set."""
    expression, value = "self", _type_of(block)
    for part in parts:
        while value.element:
            expression = _ELEMENT[value.kind].format(expression)
            value = value.element
        expression, value = f"{expression}.{part}", value.members[part]
    return expression


def _type_of(block: BlockSchema) -> ValueType:
    members = {name: attribute.type for name, attribute in block.attributes.items()}
    for name, nested in block.blocks.items():
        one = _type_of(nested.block)
        is_single = nested.nesting in (Nesting.SINGLE, Nesting.GROUP)
        members[name] = one if is_single else ValueType(nested.nesting.value, one)
    return ValueType("object", members=members)


def validate(probes: Mapping[str, Mapping[str, str]]) -> dict[str, dict[str, NameState]]:
    """Runs the texts, which are by google release and then by label, on real binaries."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for release, texts in probes.items():
            (folder / release).mkdir()
            for label, text in texts.items():
                (folder / release / f"{label}.tf").write_text(text, encoding="utf-8")
        fixtures = [{"path": release, "providers": {"google": [release]}} for release in probes]
        matrix = {"terraform": [_CORE], "fixtures": fixtures}
        (folder / "matrix.yaml").write_text(json.dumps(matrix), encoding="utf-8")
        command = [sys.executable, "-m", "tfmatrix", "run", "--jobs", "1"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        if not (folder / "reports").exists():
            raise FatalError(done.stderr)
        cells = load_results(folder / "reports").cells
    states = {}
    for cell in cells:
        if Stage.VALIDATE not in cell.stages or cell.verdict is Verdict.CRASH:
            raise FatalError(f"google {cell.fixture} was not validated: {cell.verdict} {cell.incomplete}")
        warned = (w.file for w in cell.warnings if "deprecat" in f"{w.summary} {w.detail}".lower())
        refused = (found.file for found in cell.findings if found.kind is Verdict.UNSUPPORTED)
        by_file = dict.fromkeys(warned, NameState.DEPRECATED) | dict.fromkeys(refused, NameState.ABSENT)
        states[cell.fixture] = {
            label: by_file.get(f"{label}.tf", NameState.PRESENT) for label in probes[cell.fixture]
        }
    return states
