"""The steps of the provider's acceptance tests, read as text.

Only as much of Go is evaluated as builds a configuration. A test that needs more is left out.
"""

import json
import random
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from tfmatrix.model.api import PROJECT, REGION, ZONE

_TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?\*/|(`[^`]*`|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])+'|-?[\w.]+|:=|\n|\S)""", re.DOTALL
)
_SETTINGS = {
    "Project": PROJECT,
    "Region": REGION,
    "Zone": ZONE,
    "Org": "123456789012",
    "OrgDomain": "example.com",
    "BillingAccount": "012345-6789AB-CDEF01",
    "MasterBillingAccount": "012345-6789AB-CDEF02",
}
_WITHOUT_EFFECT = ("t.Parallel", "acctest.SkipIfVcr")
Code = list[Any]  # tokens, with a `Group` for each pair of brackets
Scope = dict[str, Any]


class Unreadable(Exception):
    pass


@dataclass(frozen=True)
class Group:
    bracket: str
    code: Code


@dataclass(frozen=True)
class TestStep:
    keys: set[str]
    configuration: str | None
    error: str | None  # the pattern of `ExpectError`


def _parse(source: str) -> Code:
    opened: list[Code] = [[]]
    for token in filter(None, _TOKEN.findall(source)):
        if token in ("(", "[", "{"):
            opened[-1].append(group := Group(token, []))
            opened.append(group.code)
        elif token in (")", "]", "}"):
            opened.pop()
        elif token != "\n" or opened[-1][-1:] not in ([], ["+"], [","], [":"]):
            opened[-1].append(token)
    return opened[0]


def _parts(code: Code, separator: str) -> list[Code]:
    parts: list[Code] = [[]]
    for token in code:
        if token == separator:
            parts.append([])
        elif token != "\n":
            parts[-1].append(token)
    return list(filter(None, parts))


def _fields(literal: Group) -> dict[str, Code]:
    return {part[0]: part[2:] for part in _parts(literal.code, ",") if part[1:2] == [":"]}


def _text(value: Any) -> str:
    if value is None or isinstance(value, dict):
        raise Unreadable
    return json.dumps(value) if isinstance(value, bool) else str(value)


def _sprintf(template: str, *values: Any) -> str:
    rest = iter(values)

    def filled(verb: re.Match[str]) -> str:
        if verb[2] == "%":
            return "%"
        value = values[int(verb[1]) - 1] if verb[1] else next(rest, None)
        if verb[2] not in "sdvtqf":
            raise Unreadable
        return (
            f"{value:f}" if verb[2] == "f" else json.dumps(_text(value)) if verb[2] == "q" else _text(value)
        )

    return re.sub(r"%(?:\[(\d+)\])?(.)", filled, template)


class GoPackage:
    def __init__(self, source: str) -> None:
        self._functions: dict[str, tuple[list[str], Code]] = {}
        self._constants: dict[str, Code] = {}
        self._random = random.Random()
        for declaration in _parts(_parse(source), "\n"):
            match declaration:
                case ["func", str(name), Group("(", parameters), *_, Group("{", body)]:
                    self._functions[name] = [part[0] for part in _parts(parameters, ",")], body
                case ["const" | "var", str(name), "=", *value]:
                    self._constants[name] = value

    def tests(self) -> Iterator[tuple[str, list[TestStep]]]:
        for name, (parameters, body) in self._functions.items():
            # What a test "bootstraps" is made outside Terraform.
            if parameters == ["t"] and "bootstrap" not in repr(body).lower():
                self._random.seed(name)
                with suppress(Unreadable):
                    yield name, self._steps(_parts(body, "\n"))

    def _steps(self, statements: list[Code]) -> list[TestStep]:
        scope: Scope = {}
        match statements[-1:]:
            case [["acctest.VcrTest" | "resource.Test", Group("(", [*_, Group("{") as case])]]:
                self._run(statements[:-1], scope)
                listed = _fields(case).get("Steps", [None])[-1]
            case _:
                raise Unreadable
        if not isinstance(listed, Group):
            raise Unreadable
        steps = []
        for *_, literal in _parts(listed.code, ","):
            if not isinstance(literal, Group):
                raise Unreadable
            fields = _fields(literal)
            error = (self._known(fields["ExpectError"], scope) or ".") if "ExpectError" in fields else None
            steps.append(TestStep(set(fields), self._known(fields.get("Config", []), scope), error))
        return steps

    def _run(self, statements: list[Code], scope: Scope) -> Any:
        for statement in statements:
            match statement[1:] if statement[0] in ("var", "const") else statement:
                case ["return", *value]:
                    return self._value(value, scope)
                case [str(name), "=" | ":=", *value]:
                    scope[name] = self._known(value, scope)
                case [str(name), Group("[", key), "=", *value] if isinstance(scope.get(name), dict):
                    scope[name][self._value(key, scope)] = self._known(value, scope)
                case [first, *_] if first not in _WITHOUT_EFFECT and statement[0] != "var":
                    raise Unreadable
        return None

    def _known(self, code: Code, scope: Scope) -> Any:
        """None where it cannot be read, which only matters if a configuration uses it."""
        with suppress(Unreadable, LookupError, TypeError, ValueError, RecursionError):
            return self._value(code, scope)
        return None

    def _value(self, code: Code, scope: Scope) -> Any:
        match code:
            case _ if "+" in code:
                return "".join(self._value(term, scope) for term in _parts(code, "+"))
            case [str(token)] if token[0] == "`":
                return token[1:-1]
            case [str(token)] if re.match(r'"|-?\d|(true|false)$', token):
                return json.loads(token, strict=False)
            case [str(name)]:
                return scope[name] if name in scope else self._value(self._constants[name], {})
            case ["map", *_, Group("{") as entries]:
                return {self._value([k], scope): self._known(v, scope) for k, v in _fields(entries).items()}
            case [str(name), Group("[", key), *_]:
                return scope[name][self._value(key, scope)]
            case [str(name), Group("(", arguments)]:
                values = [None if one == ["t"] else self._value(one, scope) for one in _parts(arguments, ",")]
                return self._call(name, values)
        raise Unreadable

    def _call(self, name: str, values: list[Any]) -> Any:
        if name in self._functions:
            parameters, body = self._functions[name]
            return self._run(_parts(body, "\n"), dict(zip(parameters, values, strict=True)))
        if setting := re.fullmatch(r"envvar\.GetTest(\w+)FromEnv", name):
            return _SETTINGS[setting[1]]
        number, letters = self._random.randrange, "abcdefghijklmnopqrstuvwxyz"
        library: dict[str, Callable[..., Any]] = {
            "fmt.Sprintf": _sprintf,
            "strconv.Itoa": _text,
            "regexp.MustCompile": _text,
            "acctest.Nprintf": lambda text, keys: re.sub(r"%{([\w-]+)}", lambda m: _text(keys[m[1]]), text),
            "acctest.RandString": lambda _, length: "".join(self._random.choices(letters, k=length)),
            "acctest.RandInt": lambda _: number(10**17, 10**18),
            "acctest.TestBucketName": lambda _: f"tf-test-bucket-{number(10**17, 10**18)}",
        }
        return library[name](*values)
