"""The places that may need an edit, each with the edits to try there."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher

from tfmatrix.config.modules import Definition, File, Module
from tfmatrix.hcl import syntax
from tfmatrix.hcl.syntax import Expression, Member
from tfmatrix.migrate.expressions import NULL, Filler, native, operand
from tfmatrix.migrate.writing import Rewriter
from tfmatrix.model.schemas import AttributeSchema, BlockSchema

Path = tuple[str, ...]
# Arguments that say what a destroy does. No create or plan shows their effect.
ABOUT_DESTROY = re.compile(r"delet(e|ion)_(protection|policy)|skip_delete|destroy|abandon|drop_protection")
_SUCCESSOR = re.compile(
    r"(?:\b[Uu]se|favou?r of|replaced (?:by|with)|renamed to)\b[^.`]*?`?([a-z]\w*[_.][\w.]*\w|(?<=`)\w+)"
)


@dataclass(frozen=True, eq=False)
class Body:
    """What one pair of braces holds, in a resource, a data source or a provider's block."""

    module: Module
    definition: Definition
    file: File
    member: Member
    old: BlockSchema
    new: BlockSchema
    above: "Body | None" = None
    block: Member | None = None  # in the body above; it differs from `member` if it is dynamic, or in JSON

    @property
    def path(self) -> Path:
        return (*self.above.path, self.block.effective_name) if self.above and self.block else ()

    @property
    def top(self) -> "Body":
        return self.above.top if self.above else self

    def named(self, name: str) -> list[Member]:
        """Also in the block's override files."""
        if self.above or self.definition.kind == "provider":
            return self.member.named(name)
        return [member for _, member in self.definition.named(name)]

    def text(self, name: str) -> str:
        """An argument's expression. A block is `true` while it is there."""
        members = self.member.named(name)
        if members and members[-1].value:
            return native(self.file.document, members[-1].value)
        repeats = [m.argument("for_each") if m.name == "dynamic" else None for m in members]
        if not repeats or not all(repeats):
            return "true" if self.named(name) else NULL
        tests = (f"length({native(self.file.document, one)}) > 0" for one in repeats if one)
        return f"{' || '.join(tests)} ? true : null"

    def fill(self, template: str, old: str = NULL) -> str:
        holders = {"self": self, "resource": self.top}

        def lookup(path: tuple[str, ...]) -> str | None:
            return holders[path[0]].text(path[1]) if path[0] in holders else None

        return Filler(self.module, lookup)(template, old)

    def inner(self, block: Member) -> Iterator["Body"]:
        old, new = (inside(schema, block.effective_name) for schema in (self.old, self.new))
        if old and new:
            for member in contents(block, self.file.document.is_json):
                yield replace(self, member=member, old=old, new=new, above=self, block=block)


def contents(block: Member, is_json: bool) -> list[Member]:
    """JSON writes several blocks as a list. A native argument has none, whatever its value."""
    if block.name == "dynamic":
        return block.named("content")
    if not block.value:
        return [block]
    items = block.value.parts if isinstance(block.value, syntax.Sequence) else [block.value]
    return [
        Member(
            block.name,
            one.start,
            one.end,
            members=tuple(m for m in block.members if one.start <= m.start < one.end),
        )
        for one in items
        if is_json and isinstance(one, syntax.Mapping)
    ]


def inside(schema: BlockSchema, name: str) -> BlockSchema | None:
    """Of a nested block, or of a list of objects, which may be written as blocks."""
    if name in schema.blocks:
        return schema.blocks[name].block
    holder = schema.attributes.get(name)
    if not holder or not (members := (holder.type.element or holder.type).members):
        return None
    optional = holder.optional or holder.required
    return BlockSchema(
        {
            name: AttributeSchema(kind, optional=optional, computed=holder.computed)
            for name, kind in members.items()
        }
    )


def attribute_at(schema: BlockSchema | None, path: Path) -> AttributeSchema | None:
    for name in path[:-1]:
        schema = schema and inside(schema, name)
    return schema.attributes.get(path[-1]) if schema and path else None


def has(schema: BlockSchema, name: str) -> bool:
    return name in schema.attributes or name in schema.blocks


def holds(schema: BlockSchema, path: Path) -> bool:
    inner = inside(schema, path[0])
    return holds(inner, path[1:]) if inner and path[1:] else has(schema, path[0])


def can_be_set(schema: BlockSchema, name: str) -> bool:
    attribute = schema.attributes.get(name)
    return attribute.optional or attribute.required if attribute else name in schema.blocks


def successors(name: str, said: str, old: BlockSchema, new: BlockSchema) -> list[Path]:
    """Where an argument may have gone, the likeliest first. `said` is what the old release says of it."""
    paths: list[Path] = [(one,) for one in new.attributes]
    for block, nested in new.blocks.items():
        paths += [(block, one) for one in nested.block.attributes] if nested.max_items == 1 else []
    named = [re.sub(r"\.0\b", "", one) for one in _SUCCESSOR.findall(said)]
    found = [path for text in named for path in paths if f".{text}".endswith("." + ".".join(path))]

    def likeness(path: Path) -> float:
        if (
            (attribute := attribute_at(new, path))
            and attribute.required
            and not (path[1:] or has(old, path[0]))
        ):
            return 1
        is_new = path[-1] == name or not (path[1:] or has(old, path[0]))
        return SequenceMatcher(None, name, "_".join(path)).ratio() + (path[-1] == name) if is_new else 0

    alike = sorted((path for path in paths if likeness(path) > 0.7), key=likeness, reverse=True)
    return [path for path in dict.fromkeys([*found, *alike[:2]]) if path != (name,)]


@dataclass(frozen=True, eq=False)
class Option:
    summary: str
    why: str
    write: Callable[[Rewriter], None] | None  # None leaves the place as it is
    value: str = NULL  # the new expression, whose branches the proof should take
    sets: tuple[Path, ...] = ()
    source: str = ""
    is_guess: bool = False  # so it is made only once it is proved
    needs: str = ""  # the name of a data source of the provider's project, which its module must have


AS_IT_IS = Option("", "", None)


@dataclass(eq=False)
class Site:
    module: Module
    definition: Definition
    file: File
    offset: int
    path: Path  # the member that it is about; for a reference, the one that holds it
    options: list[Option]  # those not yet refuted
    problem: str  # what a person is told if none is left
    body: Body | None = None
    old: str = NULL  # the expression that is there
    read: Expression | None = None  # if it is a reference
    refuted: list[str] = field(default_factory=list)

    @property
    def edit(self) -> Option | None:
        return self.options[0] if self.options and self.options[0].write else None

    @property
    def line(self) -> int:
        return self.file.origin.line(self.file.document.line(self.offset))

    @property
    def paths(self) -> list[Path]:
        return [self.path, *(self.options[0].sets if self.options else ())]

    def refute(self, reason: str) -> None:
        tried = self.options.pop(0)
        self.refuted.append(f"It was tried that {tried.summary}, but {reason}" if tried.write else reason)


def indexed(text: str, index: str) -> str:
    return f"{operand(text)}[{index}]"
