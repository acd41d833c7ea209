"""Taking whole providers out of a configuration, so that they are not even downloaded."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field

from tfmatrix.config.evaluator import Scope
from tfmatrix.config.modules import Module
from tfmatrix.hcl.syntax import Call, Expression, Mapping, Reference, string
from tfmatrix.model.releases import is_among
from tfmatrix.model.results import LeftOut
from tfmatrix.prepare.edits.leave_out import Replacements, leave_out
from tfmatrix.prepare.edits.stand_ins import Questions, digest_of_reads


@dataclass(slots=True)
class OutOfScope:
    parts: list[LeftOut] = field(default_factory=list)
    inputs: dict[str, str] = field(default_factory=dict)  # by address: a digest of the block's arguments
    reads: dict[str, str] = field(default_factory=dict)  # and one of what is read of it
    replaced: Replacements = field(default_factory=Replacements)


def remove_providers(root: Scope, names: Collection[str]) -> OutOfScope:
    """What refers to one of their blocks gets a made-up value."""
    done, digests = OutOfScope(), Questions(".", {})
    for scope in root.walk() if names else ():
        for definition in scope.module.of_kind("resource", "data", "ephemeral"):
            if is_among(provider := scope.module.provider_of(definition), names):
                address = scope.prefix + definition.address
                done.parts.append(LeftOut(address, provider=provider))
                done.inputs[address] = digests.of_block(scope, definition)
                done.reads[address] = digest_of_reads(scope.module, definition)
    done.replaced = leave_out(root.module, done.parts, unknown=False)
    for module in dict.fromkeys(module for _, module in root.module.instances()) if names else ():
        remove_settings(module, lambda provider: is_among(provider, names))
        done.replaced.note_unreadable(module.reread())
    return done


def remove_settings(module: Module, is_unwanted: Callable[[str | None], bool]) -> None:
    called = set(_namespaces(module))  # its functions need the provider, though not its settings
    for definition in module.of_kind("provider"):
        for file, block in definition.parts if is_unwanted(module.provider_of(definition)) else ():
            file.editor.remove(block)
    for file, block in module.inside("terraform", "required_providers"):
        for entry in block.members:
            if is_unwanted(module.provider(entry.name)) and entry.name not in called:
                file.editor.remove(entry)
    for file, passed in module.inside("module", "providers"):
        for key, value in passed.value.entries() if isinstance(passed.value, Mapping) else ():
            if is_unwanted(module.provider(_local_name(value))):
                file.editor.remove_entry(key, value)


def _namespaces(module: Module) -> Iterator[str]:
    calls = (part for _, value in module.expressions() for part in value.walk() if isinstance(part, Call))
    return (call.name.split("::")[1] for call in calls if call.name.startswith("provider::"))


def _local_name(written: Expression) -> str:
    return str(written.path[0]) if isinstance(written, Reference) else (string(written) or "").split(".")[0]
