"""A YAML or JSON file as plain data that remembers its lines and how each number was written."""

import json
import math
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from tfmatrix.model.errors import ConfigError
from tfmatrix.support.files import read_text

MAX_BYTES = 2**20
MAX_VALUES = 200_000  # with every alias expanded
MAX_CHARACTERS = 16 * MAX_BYTES
MAX_DEPTH = 50

_TAG = "tag:yaml.org,2002:"
_UNQUOTED_TAGS = {_TAG + name for name in ("bool", "int", "float", "timestamp", "value", "merge")}

KeyPath = tuple[str | int, ...]


class Unquoted(str):
    """A scalar that YAML would not read as a string. Whoever uses it decides: 1.10 may be a version."""

    def typed(self) -> bool | int | float | str:
        """A number only if nothing is lost: `no`, `0644`, `1.30`, `12:30` and dates stay text."""
        if self.lower() in ("true", "false"):
            return self.lower() == "true"
        for kind in (int, float):
            with suppress(ValueError, OverflowError):
                if str(number := kind(self)) == self and math.isfinite(number):
                    return number
        return str(self)


@dataclass(frozen=True, slots=True)
class Place:
    """Where a value was written: in a file, or in the command-line option that `file` then names."""

    file: str
    keys: KeyPath = ()
    lines: dict[KeyPath, int] = field(default_factory=dict, compare=False, repr=False)

    def at(self, *keys: str | int) -> "Place":
        """A key that the file lacks is passed over, as is the index of one value written for a list."""
        found = self.keys
        for key in keys:
            if (*found, key) in self.lines:
                found = (*found, key)
        return Place(self.file, found, self.lines)

    def error(self, message: str) -> ConfigError:
        return ConfigError(f"{self}: {message}")

    def __str__(self) -> str:
        return f"{self.file}:{self.lines[self.keys]}" if self.keys in self.lines else self.file


def read_document(path: Path, text: str | None = None) -> tuple[Any, Place]:
    """The file's data, which is None for an empty file, and the place of its top."""
    text = _without_json_tabs(read_text(path, MAX_BYTES) if text is None else text)
    reader = _YamlReader(str(path))
    try:
        root = yaml.compose(text, yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(path, text, error) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise ConfigError(f"{path}:{line}: there is a control character here. Remove it.") from None
    except RecursionError:
        raise ConfigError(f"{path}: nested more than {MAX_DEPTH} levels deep. Flatten it.") from None
    except (ValueError, OverflowError):
        raise ConfigError(f"{path}: a `\\U` escape names no character. Use single quotes.") from None
    data = reader.read(root, (), root.start_mark.line + 1, 0) if root else None
    return data, Place(str(path), (), reader.lines)


def _without_json_tabs(text: str) -> str:
    """JSON may be indented with tabs, which YAML forbids. It cannot hold one inside a string."""
    if "\t" in text:
        with suppress(ValueError, RecursionError):
            json.loads(text)
            return text.replace("\t", " ")
    return text


def _syntax_error(path: Path, text: str, error: yaml.MarkedYAMLError) -> ConfigError:
    mark = error.problem_mark or error.context_mark
    line, character = (mark.line + 1, text[mark.index : mark.index + 1]) if mark else (1, "")
    context, problem = error.context or "", error.problem or ""
    if character == "\t":
        return ConfigError(f"{path}:{line}: YAML does not allow a tab here. Use spaces.")
    if "\xa0" in "".join(text.split("\n")[max(line - 2, 0) : line]):
        return ConfigError(
            f"{path}:{line}: this line or the one above has a no-break space. Use a plain one."
        )
    if character == "`":
        return ConfigError(f"{path}:{line}: a backtick is not YAML. Remove any code fence, or use quotes.")
    if "single document" in context:
        return ConfigError(f"{path}:{line}: a second document starts here. Remove the `---`.")
    if "alias" in context + problem:
        fix = "Put a glob that starts with `*` in quotes, and define an anchor before its first use."
    elif "block scalar" in context or "tag" in context or character in (">", "|"):
        fix = 'Put a constraint in quotes, such as ">= 5".'
    elif "escape" in problem:
        fix = "Write paths with `/`, or use single quotes."
    elif error.context_mark and ("flow" in context or "quoted" in context):
        fix = f"Check the brackets, commas and quotes from line {error.context_mark.line + 1} on."
    else:
        fix = "Check the indentation, and put text that holds `: ` in quotes."
    return ConfigError(f"{path}:{line}: this is not valid YAML: {problem}. {fix}")


class _YamlReader:
    def __init__(self, file: str) -> None:
        self.file = file
        self.lines: dict[KeyPath, int] = {}
        self.values = 0
        self.characters = 0

    def read(self, node: yaml.Node, keys: KeyPath, line: int, depth: int) -> Any:
        self.lines[keys] = line
        self._count(node, depth)
        if isinstance(node, yaml.ScalarNode):
            return self._scalar(node)
        if isinstance(node, yaml.SequenceNode):
            return [
                self.read(item, (*keys, index), item.start_mark.line + 1, depth + 1)
                for index, item in enumerate(node.value)
            ]
        return {
            name: self.read(value, (*keys, name), key.start_mark.line + 1, depth + 1)
            for name, (key, value) in self._pairs(node, depth).items()
        }

    def _count(self, node: yaml.Node, depth: int) -> None:
        self.values += 1
        self.characters += len(node.value)
        if depth > MAX_DEPTH:
            raise self._error(node, f"nested more than {MAX_DEPTH} levels deep. Does an anchor hold itself?")
        if self.values > MAX_VALUES or self.characters > MAX_CHARACTERS:
            limit = f"{MAX_VALUES:,} values or {MAX_CHARACTERS >> 20} MiB"
            raise self._error(node, f"the file expands to more than the limit of {limit}. Use fewer aliases.")

    def _scalar(self, node: yaml.Node) -> str | None:
        if node.tag == _TAG + "null":
            return None
        if node.tag in _UNQUOTED_TAGS:
            return Unquoted(node.value)
        if node.tag != _TAG + "str":
            raise self._error(node, "YAML reads `!` as a tag. Put the value in quotes.")
        try:
            # JSON writes a character such as an emoji as two escapes, which PyYAML leaves apart.
            return str(node.value.encode("utf-16", "surrogatepass").decode("utf-16"))
        except UnicodeError:
            raise self._error(node, "a `\\u` escape is half of a character. Remove it.") from None

    def _pairs(self, node: yaml.Node, depth: int) -> dict[str, tuple[yaml.Node, yaml.Node]]:
        merged: dict[str, tuple[yaml.Node, yaml.Node]] = {}
        own: dict[str, tuple[yaml.Node, yaml.Node]] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise self._error(key, "a key must be plain text. Put text that starts with `{` in quotes.")
            self.characters += len(key.value)
            if key.tag == _TAG + "merge":
                for source in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                    if not isinstance(source, yaml.MappingNode):
                        raise self._error(key, "`<<` merges mappings only. Point it at a mapping's anchor.")
                    self._count(source, depth)
                    merged = self._pairs(source, depth + 1) | merged
                continue
            name = str(self._scalar(key) or key.value)
            if name in own:
                first = own[name][0].start_mark.line + 1
                raise self._error(key, f"`{name}` is already set on line {first}. Keep one of the two.")
            own[name] = key, value
        return merged | own

    def _error(self, node: yaml.Node, message: str) -> ConfigError:
        return ConfigError(f"{self.file}:{node.start_mark.line + 1}: {message}")
