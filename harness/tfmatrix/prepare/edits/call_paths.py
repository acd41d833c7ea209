"""Telling each instance of a module which one it is. They share their files, but not their answers."""

from collections.abc import Collection

from tfmatrix.config.modules import Definition, Module
from tfmatrix.config.packages import join
from tfmatrix.model.addresses import split_address

VARIABLE = "tfmatrix--calls"


def path_of(address: str) -> str:
    """What `path_expression` comes to for this instance."""
    return "".join(f"{name}[{'' if key is None else key}]" for name, key in split_address(address))


def path_expression(definition: Definition, index: str, key: str) -> str:
    """`index` and `key` are the names for its instance's own."""
    own = index if definition.argument("count") else key if definition.argument("for_each") else '""'
    return f'"${{var.{VARIABLE}}}{definition.address}[${{{own}}}]"'


def call_path_files(root: Module, asking: Collection[Module]) -> dict[str, bytes]:
    """They hand the variable down to these modules."""
    modules = {m for _, m in root.instances() if any(below in asking for _, below in m.instances())}
    files = {}
    for module in modules:
        files[join(module.path, "tfmatrix_calls.tf")] = f'variable "{VARIABLE}" {{ default = "" }}\n'
        calls = (call for call in module.of_kind("module") if module.calls.get(call.labels[0]) in modules)
        paths = {call.labels[0]: path_expression(call, "count.index", "each.key") for call in calls}
        overrides = (f'module "{name}" {{ {VARIABLE} = {path} }}\n' for name, path in paths.items())
        files[join(module.path, "tfmatrix_calls_override.tf")] = "".join(overrides)
    return {name: text.encode() for name, text in sorted(files.items()) if text}
