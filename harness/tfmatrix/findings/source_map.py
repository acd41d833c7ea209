"""From an address or a line in the prepared tree to the place in the user's source."""

import posixpath
import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile

from tfmatrix.model.addresses import member_path, without_keys
from tfmatrix.model.results import SourceLine
from tfmatrix.model.secrets import MASK, is_secret_name
from tfmatrix.model.workspace import NEVER_QUOTED, Blobs, Block, Cause, Influence, Workspace
from tfmatrix.scenario.transcript import Diagnostic

_LINE_LIMIT = 200
_CODE = (".tf", ".tofu", ".tf.json", ".tofu.json", "test.hcl", ".tftest.json", ".tofutest.json")
_STAND_IN = re.compile(r"local\.tfmatrix--([\w-]+)")  # named after the address that the user wrote
# The local value that holds an expression of a part that was left out.
_KEPT_EXPRESSION = re.compile(r"tfmatrix--((?:data--|ephemeral--)?\w+--[\w-]+?)--([\w-]+)--\d+")
_ASSIGNED_TEXT = re.compile(r'([\w-]+)("?\s*[=:]\s*)"(?:[^"\\]|\\.)*"')


@dataclass(frozen=True, slots=True)
class SourcePlace:
    file: str | None = None
    line: int | None = None
    source: tuple[SourceLine, ...] = ()


class SourceMap:
    def __init__(self, workspace: Workspace, blobs: Blobs, folder: str = ".") -> None:
        self.workspace = workspace
        self._folder = folder
        self._blobs = blobs
        self._by_address: dict[str, list[Block]] = defaultdict(list)
        for block in workspace.blocks:
            self._by_address[block.address].append(block)

    def block_for(self, address: str | None, path: str | None = None) -> Block | None:
        """Of a block and its overrides, the last one that sets `path`."""
        blocks = self._by_address.get(without_keys(address or ""), [])
        setting = (block for block in reversed(blocks) if member_path(path or "") in block.members)
        return next(setting, blocks[0] if blocks else None)

    def blocks_at(self, file: str | None, line: int | None, address: str | None) -> list[Block]:
        """Several if there is no address to tell them apart: a module called twice, or one line of JSON."""
        around = [
            block
            for block in self.workspace.blocks
            if block.file == file and block.first_line <= (line or 0) <= block.last_line
        ]
        named = [block for block in around if block.address == without_keys(address or "")]
        return named or around or list(filter(None, [self.block_for(address)]))

    def calls_of(self, block: Block) -> list[Block]:
        """The block as each call of its module has it."""
        ending = block.address.split(".")[-2:] if block.kind != "locals" else ["locals"]
        alike = self.blocks_at(block.file, block.first_line, None)
        return [other for other in alike if other.address.split(".")[-len(ending) :] == ending]

    def mentions(self, text: str) -> bool:
        """Whether any configuration or variable file spells this out."""
        files = self.workspace.tree.files | self.workspace.tree.var_files
        return any(
            text.encode() in self._blobs[files[name]] for name in self.workspace.origins if name in files
        )

    def is_json_with_bom(self, file: str | None) -> bool:
        sha256 = self.workspace.tree.files.get(file) if file and file.endswith(".json") else None
        return bool(sha256 and self._blobs[sha256].startswith((BOM_UTF8, BOM_UTF16_LE, BOM_UTF16_BE)))

    def place(self, file: str | None, line: int | None) -> SourcePlace:
        if file is None:
            return SourcePlace()
        origin = self.workspace.origins.get(file)
        shown = origin.file if origin else posixpath.relpath(file, self.workspace.tree.root)
        if "//" not in shown:  # which marks a fetched module
            shown = posixpath.normpath(posixpath.join(self._folder, shown))
        if line is None:
            return SourcePlace(shown)
        users_line = origin.line(line) if origin else line
        text = self._text(file, line)
        return SourcePlace(shown, users_line, (SourceLine(users_line, text),) if text else ())

    def place_of(self, block: Block | None, path: str | None = None) -> SourcePlace:
        """The attribute if the block sets it, else the nearest nested block around it, else the header."""
        if block is None:
            return SourcePlace()
        parts = member_path(path or "").split(".")
        prefixes = (".".join(parts[:count]) for count in range(len(parts), 0, -1))
        ranges = next((block.members[prefix] for prefix in prefixes if prefix in block.members), None)
        return self.place(block.file, ranges[0][0] if ranges else block.first_line)

    def influences_on(
        self, block: Block | None, paths: Iterable[str], causes: Container[Cause]
    ) -> list[Influence]:
        """The values that are not the user's, and that one of these members depends on."""
        wanted = [f"{member_path(path)}." for path in paths]

        def is_wanted(member: str) -> bool:
            return not member or any(a.startswith(f"{member}.") or f"{member}.".startswith(a) for a in wanted)

        relevant = (one for one in self.workspace.influences if one.cause in causes)
        return [one for one in relevant if block and any(map(is_wanted, one.members.get(block.address, ())))]

    def secrets_behind(self, diagnostic: Diagnostic) -> set[Cause]:
        """The kinds of secret that it may quote. Without a place, it may quote any."""
        blocks = self.blocks_at(diagnostic.file, diagnostic.line, diagnostic.address)
        if not blocks and not diagnostic.file:
            return {
                one.cause
                for one in self.workspace.influences
                if one.cause in NEVER_QUOTED and diagnostic.is_error
            }
        found = set()
        for block in blocks:
            member = member_at(block, diagnostic.line) if block.file == diagnostic.file else None
            paths = [member] if member and block.kind != "variable" else block.members
            found |= {one.cause for one in self.influences_on(block, paths, NEVER_QUOTED)}
        return found

    def was_omitted(self, path_from_root: str) -> bool:
        path = posixpath.normpath(posixpath.join(self.workspace.tree.root, path_from_root))
        outside_the_tree = path.startswith(("/", "../")) or path_from_root.startswith("~")
        return outside_the_tree or any(f"{path}/".startswith(f"{left}/") for left in self.workspace.omitted)

    def _text(self, file: str, line: int) -> str:
        tree = self.workspace.tree
        if file not in tree.files or not file.endswith(_CODE):
            return ""  # variable files hold secrets
        lines = self._blobs[tree.files[file]].split(b"\n", line)
        text = lines[line - 1].decode(errors="replace").rstrip() if 0 < line <= len(lines) else ""
        text = _STAND_IN.sub(lambda match: match[1].replace("--", "."), text)
        masked = _ASSIGNED_TEXT.sub(lambda m: m[1] + m[2] + MASK if is_secret_name(m[1]) else m[0], text)
        return masked if len(masked) <= _LINE_LIMIT else ""


def member_at(block: Block, line: int | None) -> str | None:
    """The innermost argument or nested block that holds this line."""
    around = [
        (last - first, -len(path), path)
        for path, ranges in block.members.items()
        for first, last in ranges
        if first <= (line or 0) <= last
    ]
    return min(around)[2] if around else None


def kept_expression(block: Block, member: str | None) -> tuple[str, str] | None:
    """The address and argument that the user wrote, if this local value holds an expression of theirs."""
    if not (kept := _KEPT_EXPRESSION.fullmatch(member or "")):
        return None
    owner, name = (part.replace("--", ".") for part in kept.groups())
    return block.address.removesuffix("locals") + owner, name


def common_address(blocks: Sequence[Block]) -> str | None:
    """With `*` for the part in which they differ, as in `module.*.google_x.y`."""
    addresses = [block.address.split(".") for block in blocks]
    if len({block.address for block in blocks}) < 2:
        return blocks[0].address if blocks else None

    def shared(parts: Iterable[Iterable[str]]) -> list[str]:
        return [same[0] for same in takewhile(lambda each: len(set(each)) == 1, zip(*parts, strict=False))]

    start = shared(addresses)
    end = shared(reversed(address[len(start) :]) for address in addresses)
    return ".".join([*start, "*", *reversed(end)])
