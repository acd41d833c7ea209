"""Where each block and argument is, for placing Terraform's diagnostics."""

from collections import defaultdict
from collections.abc import Iterator

from tfmatrix.config.modules import Module
from tfmatrix.hcl.evaluate import constant
from tfmatrix.hcl.syntax import Document, Member
from tfmatrix.model.workspace import Block


def list_blocks(root: Module) -> Iterator[Block]:
    for prefix, module in root.instances():
        for definition in module.definitions.values():
            provider = module.provider_of(definition)
            guards = (one.argument("prevent_destroy") for _, one in definition.named("lifecycle"))
            prevents_destroy = [constant(guard) for guard in guards if guard][-1:] in ([True], ["true"])
            for file, block in definition.parts:
                first, last = file.document.lines(block)
                members = _members(file.document, block)
                address, dynamic = prefix + definition.address, tuple(dict(dynamic_blocks(block)))
                where = address, block.name, file.path, first, last
                yield Block(*where, members, provider, dynamic, prevents_destroy)


def dynamic_blocks(block: Member) -> Iterator[tuple[str, Member]]:
    """Those that a plan can hold, by dotted path."""
    for path, member in block.paths() if block.name in ("resource", "data") else ():
        if member.name == "dynamic" and member.labels and path[0] not in ("provisioner", "connection"):
            yield ".".join(path), member


def _members(document: Document, block: Member) -> dict[str, tuple[tuple[int, int], ...]]:
    ranges = defaultdict(list)
    ends: dict[tuple[str, ...], int] = {}
    for path, member in block.paths():
        if member.start >= ends.get(path, 0):  # not the `content` of a dynamic block that is listed
            ends[path] = member.end
            ranges[".".join(path)].append(document.lines(member))
    return {name: tuple(found) for name, found in ranges.items()}
