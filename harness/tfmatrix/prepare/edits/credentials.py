"""Keeping the user's credentials away from Terraform, which still checks what they refer to."""

import re
from collections.abc import Iterator

from tfmatrix.config.modules import File, Module, referred
from tfmatrix.hcl.syntax import Call, Expression, Loop, Member, Reference, string
from tfmatrix.model.families import CREDENTIALS, has_fake_api


def remove_credentials(module: Module) -> None:
    """Before `validate`, which would otherwise blame the configuration for a key file that is not there."""
    for file, block, member in _credentials(module):
        if member.value and all(_is_set(block.argument(name)) for name in CREDENTIALS):
            file.editor.set_string(
                member.value, CREDENTIALS.get(member.name, "")
            )  # the provider refuses the pair
        elif member.value and (addresses := ", ".join(addresses_in(member.value))):
            unset = f"[null, {addresses}][0]"  # Terraform still checks the references
            file.editor.replace(member.value, f'"${{{unset}}}"' if file.document.is_json else unset)
        else:
            file.editor.remove(member)


def _is_set(value: Expression | None) -> bool:
    return bool(string(value)) or (isinstance(value, Call) and value.name == "file")


def _credentials(module: Module) -> Iterator[tuple[File, Member, Member]]:
    for definition in module.of_kind("provider"):
        for file, block in definition.parts if has_fake_api(module.provider_of(definition)) else ():
            yield from ((file, block, member) for member in block.named(*CREDENTIALS))


def addresses_in(expression: Expression, bound: frozenset[str] = frozenset()) -> Iterator[str]:
    """What the expression refers to, without attributes or keys."""
    if isinstance(expression, Loop):
        bound |= set(expression.names)
    elif isinstance(expression, Reference) and expression.path[0] not in bound:
        address = referred(expression.path)[0]
        if re.fullmatch(r"[a-z_]+(\.[^\W\d][\w-]*)+", address):
            yield address
    for part in expression.parts:
        yield from addresses_in(part, bound)


def calls_function(expression: Expression) -> bool:
    return any(isinstance(part, Call) and part.name.isidentifier() for part in expression.walk())
