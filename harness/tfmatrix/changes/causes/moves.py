"""A change of address as a `moved` block, in the module that should hold it."""

from tfmatrix.changes.causes.evaluation import Evaluation, Program, definition_in
from tfmatrix.config.modules import Module
from tfmatrix.hcl.syntax import string
from tfmatrix.model.addresses import join_address, split_address
from tfmatrix.model.results import Move


def placed(move: Move, root: Module) -> Move:
    """`move` has whole addresses. The innermost local module around both mends it for every caller."""
    source, target = split_address(move.source), split_address(move.target)
    if source[-1][1] == target[-1][1] and source[:-1] == target[:-1]:  # renamed, with all its instances
        source[-1], target[-1] = (source[-1][0], None), (target[-1][0], None)
    module = root
    while source[1:] and target[1:] and source[0] == target[0]:
        called = module.calls.get(source[0][0].removeprefix("module."))
        # A module cannot know the keys that its callers give.
        has_keys = any(isinstance(key, str) for _, key in (*source[1:], *target[1:]))
        if not called or called.mount.source or has_keys:
            break
        module, source, target = called, source[1:], target[1:]
    definition = module.definitions.get(target[0][0])
    file = definition.parts[0][0].origin.file if definition else None
    return Move(join_address(source), join_address(target), file)


def has_real_keys(written: str, address: str, program: Program) -> bool:
    """Whether each key in `written`, the end of `address`, follows from what the program knows."""
    side, segments = Evaluation(program), split_address(address)
    keys = [key for _, key in split_address(written)]
    for depth, key in enumerate(keys, len(segments) - len(keys)):
        if key in (None, 0):
            continue
        if not (found := definition_in(side, segments[:depth], segments[depth][0])):
            return False
        scope, block = found
        repeated = block.argument("for_each")
        is_spelled_out = repeated and any(string(part) == key for part in repeated.walk())
        if not is_spelled_out and key not in (scope.instances(block).keys or ()):
            return False
    return True
