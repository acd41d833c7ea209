"""What data sources return in place of being read: `override_data`, a state's, or a folder's outputs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from tfmatrix.config.evaluator import Scope
from tfmatrix.config.modules import Definition, Module
from tfmatrix.config.suites import Run, Suite
from tfmatrix.model.addresses import Key, join_address, split_address, without_keys
from tfmatrix.model.cells import Configuration
from tfmatrix.model.errors import ConfigError
from tfmatrix.model.outputs import Borrowed
from tfmatrix.prepare.edits.call_paths import path_of
from tfmatrix.prepare.inputs.of_tests import overrides_of
from tfmatrix.support.hints import suggest

_META_ARGUMENTS = {"count", "for_each", "provider", "depends_on"}


@dataclass(frozen=True, slots=True)
class Answer:
    attributes: dict[str, Any]
    folder: str = ""  # whose outputs it holds
    is_partial: bool = False  # that folder's apply did not give them all
    doubtful: tuple[str, ...] = ()  # its outputs that rest on something made up
    is_recorded: bool = False  # in a user's state
    test_file: str = ""  # which it was taken from. It is then doubted as much as what it replaces

    @property
    def origin(self) -> str:
        if self.folder:
            return f"the outputs of {self.folder}"
        if self.is_recorded:
            return "the state's values"
        return f"`override_data` in {self.test_file}" if self.test_file else "`override_data`"


# By instance key, where None stands for every other instance. Recorded ones go by their `path_of`.
Answers = dict[Definition, dict[Key, Answer]]


def answers_by_module(
    root: Scope, configuration: Configuration, sampled: Sequence[tuple[Suite, Run]] = ()
) -> dict[Module, Answers]:
    """All calls of a module share its files, and so must agree unless a state answers them."""
    told: defaultdict[str, dict[Key, Answer]] = defaultdict(dict)
    of_tests = {
        address: Answer(values, test_file=suite.file.origin.file)
        for suite, run in reversed(sampled)
        for address, values in overrides_of(suite, run).items()
    }
    own = dict(answers_in(configuration))
    for address in own:
        of_tests.pop(without_keys(address), None)
    for address, answer in (of_tests | own).items():
        *calls, (name, key) = split_address(address)
        told[without_keys(join_address([*calls, (name, None)]))][key] = answer
    found: defaultdict[tuple[Module, Definition], dict[str, dict[Key, Answer]]] = defaultdict(dict)
    recorded = _recorded(root, configuration)
    for scope in root.walk() if told or recorded else ():
        for definition in scope.module.of_kind("data"):
            keyed = told.get(address := scope.prefix + definition.address, {})
            complete = {key: _with_arguments(one, definition, scope) for key, one in keyed.items()}
            if keyed and not set(scope.instances(definition).keys or [None]) <= keyed.keys():
                complete.setdefault(None, Answer({}))
            found[scope.module, definition][address] = complete
    answers: defaultdict[Module, Answers] = defaultdict(dict)
    for (module, definition), by_call in found.items():
        first, *others = by_call.values()
        if definition in recorded:
            answers[module][definition] = recorded[definition]
        elif first and all(other == first for other in others):
            answers[module][definition] = first
        elif clash := by_call.keys() & map(without_keys, configuration.override_data):
            raise ConfigError(
                f"{configuration.path}: `override_data` sets {min(clash)}, whose module has several calls. "
                f"Give the same values for each of {', '.join(by_call)}."
            )
    return answers


def _recorded(root: Scope, configuration: Configuration) -> Answers:
    if not configuration.recorded:
        return {}
    blocks = {one.prefix + d.address: (one, d) for one in root.walk() for d in one.module.of_kind("data")}
    borrowed = {one.address: one for one in configuration.borrowed}
    answers: Answers = {}
    for address, recording in configuration.recorded.by_address.items():
        if block := blocks.get(without_keys(address)):
            answer = Answer(recording.attributes, is_partial=recording.is_partial, is_recorded=True)
            if (recording.is_partial or not recording.attributes) and address in borrowed:
                answer = _completed(answer, borrowed[address])
            scope, definition = block
            answer = _with_arguments(answer, definition, scope) if answer.attributes else answer
            answers.setdefault(definition, {})[path_of(address)] = answer
    return {block: keyed for block, keyed in answers.items() if any(a.attributes for a in keyed.values())}


def _completed(answer: Answer, borrowed: Borrowed) -> Answer:
    """With the owner's outputs in place of those that the state cannot give."""
    own = answer.attributes.get("outputs", {})
    attributes = answer.attributes | {"outputs": borrowed.outputs | own}
    doubtful = tuple(name for name in borrowed.doubtful if name not in own)
    return Answer(attributes, borrowed.folder, borrowed.is_partial, doubtful, is_recorded=True)


def unused_overrides(root: Scope, configuration: Configuration) -> Iterator[tuple[str, str]]:
    """Each address that names no data source, with a hint."""
    known = [one.prefix + d.address for one in root.walk() for d in one.module.of_kind("data")]
    for address in configuration.override_data:
        if without_keys(address) not in known:
            yield address, suggest(without_keys(address), known) if known else ""


def answers_in(configuration: Configuration) -> Iterator[tuple[str, Answer]]:
    for one in configuration.borrowed:
        yield one.address, Answer({"outputs": one.outputs}, one.folder, one.is_partial, one.doubtful)
    yield from ((address, Answer(values)) for address, values in configuration.override_data.items())


def _with_arguments(answer: Answer, definition: Definition, scope: Scope) -> Answer:
    members = (m for _, block in definition.parts for m in block.members if m.name not in _META_ARGUMENTS)
    arguments = {m.name: value for m in members if (value := scope.constant(m.value)) is not None}
    attributes = arguments | answer.attributes
    if definition.labels[0] == "terraform_remote_state":
        attributes.pop("config", None)  # it may hold credentials
        if all(isinstance(attributes.get(name), dict) for name in ("defaults", "outputs")):
            attributes["outputs"] = attributes["defaults"] | attributes["outputs"]
    return replace(answer, attributes=attributes)
