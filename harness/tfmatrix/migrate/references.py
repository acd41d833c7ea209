"""Edits to expressions that read an attribute which is gone, has another type, or has become a set."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from tfmatrix.config.modules import Definition, File, Module, referred
from tfmatrix.hcl import syntax
from tfmatrix.hcl.syntax import Call, Expression, Loop, Member, Reference, Selection, Step, Template, string
from tfmatrix.migrate.arguments import Knowledge, owner_of
from tfmatrix.migrate.expressions import Text, native, operand
from tfmatrix.migrate.sites import (
    AS_IT_IS,
    Option,
    Path,
    Site,
    attribute_at,
    contents,
    has,
    indexed,
    inside,
    successors,
)
from tfmatrix.model.schemas import BlockSchema

# These give their arguments, or elements of them.
_PASSING = {"?", "one", "values", "element", "try", "concat", "flatten", "merge", "lookup", "coalesce"}
_PASSING |= {"coalescelist", "tolist", "toset", "tomap", "slice", "reverse"}
_STEP = re.compile(rb'[\s)]*(?:\.\s*(?:[\w-]+|\*)|\[\s*(?:"(?:[^"\\$]|\\.)*"|\d+|\*)\s*\])')
_CLOSING = re.compile(rb"\s*\]")
_DEEPEST = 12
_IGNORED = ("lifecycle", "ignore_changes")


@dataclass(frozen=True, slots=True)
class _Origin:
    """The part of a resource that a value is, or is a collection of."""

    module: Module
    definition: Definition
    path: Path = ()


_Names = Mapping[tuple[Step, ...], _Origin | None]  # of loops, `each.value`, `self` and dynamic blocks


@dataclass(frozen=True)
class _Read:
    """A reference, cut at the step that the new release takes differently."""

    origin: _Origin  # of what comes before that step
    steps: tuple[Step, ...]  # from the start
    texts: list[str]  # of the head, and then of each step
    at: int

    @property
    def name(self) -> str:
        return str(self.steps[self.at])

    def text(self, start: int, end: int | None = None) -> str:
        """Of the steps, counted from the changed one. The head comes before them all."""
        return "".join(self.texts[self.at + 1 + start :][:end])

    @property
    def holder(self) -> str:
        return "".join(self.texts[: self.at + 1])

    @property
    def is_of_many(self) -> bool:
        return any(re.fullmatch(r"[\s.\[]*\*[\s\]]*", text) for text in self.texts[1 : self.at + 1])


def reference_sites(module: Module, known: Knowledge) -> Iterator[Site]:
    finder = _Finder(module, known)
    for definition in module.definitions.values():
        if definition.kind not in ("moved", "removed", "variable", "terraform"):
            names = finder.names_in(module, definition)
            for file, block in definition.parts:
                yield from finder.in_block(definition, file, block, (), names)


@dataclass(frozen=True)
class _Finder:
    module: Module
    known: Knowledge

    def names_in(self, module: Module, definition: Definition) -> _Names:
        repeated = definition.argument("for_each") if definition.kind != "locals" else None
        each = self._origin(module, repeated, {}, 0) if repeated else None
        return {("each", "value"): each, ("self",): _Origin(module, definition)}

    def in_block(
        self, definition: Definition, file: File, block: Member, path: Path, names: _Names
    ) -> Iterator[Site]:
        if block.name == "dynamic" and (repeated := block.argument("for_each")):
            iterator = block.argument("iterator")
            name = native(file.document, iterator).strip('"') if iterator else block.effective_name
            names = {**names, (name, "value"): self._origin(self.module, repeated, names, 0)}
        for member in block.members:
            below = path if block.name == "dynamic" else (*path, member.effective_name)
            if not member.value or any(inner.name == "dynamic" for inner in member.descendants()):
                yield from self.in_block(definition, file, member, below, names)
                continue
            for place, text, seen in self._expressions(file, member.value, names, below == _IGNORED):
                if found := self._read(text, seen, is_ignored=below == _IGNORED):
                    read, options, problem = found
                    old = "".join(read.texts).removeprefix("self." * (below == _IGNORED))
                    writers = [_writing(option, place, old, below == _IGNORED) for option in options]
                    where = self.module, definition, file, place.start, below
                    yield Site(*where, writers, problem, old=old, read=place)

    def _expressions(
        self, file: File, value: Expression, names: _Names, is_ignored: bool
    ) -> Iterator[tuple[Expression, Text, _Names]]:
        """Each with its place, which in JSON is that of its string."""
        if is_ignored:
            for item in value.parts:
                yield item, Text.parse("self." + (string(item) or native(file.document, item))), names
        elif not file.document.is_json:
            yield from ((t.tree, t, n) for t, n in self._within(Text(file.document.source, value), names))
        elif isinstance(value, Template):
            parsed = Text.template(json.loads(file.document.text(value)))
            yield from ((value, text, seen) for text, seen in self._within(parsed, names))
        else:
            for part in value.parts:
                yield from self._expressions(file, part, names, False)

    def _within(self, text: Text, names: _Names) -> Iterator[tuple[Text, _Names]]:
        if isinstance(text.tree, Reference | Selection):
            yield text, names
        for at, part in enumerate(text.parts):
            is_looped = at and isinstance(text.tree, Loop)
            yield from self._within(
                part, self._looping(self.module, text.tree, names, 0) if is_looped else names
            )

    def _looping(self, module: Module, loop: Expression, names: _Names, depth: int) -> _Names:
        assert isinstance(loop, Loop)
        element = self._origin(module, loop.parts[0], names, depth + 1)
        return {**names, (loop.names[0],): None, (loop.names[-1],): element}

    def _start(
        self, module: Module, tree: Expression, names: _Names, depth: int
    ) -> tuple[_Origin | None, int]:
        """What a reference starts at, and after how many of its steps."""
        if not isinstance(tree, Reference):
            return self._origin(module, tree.parts[0], names, depth + 1), 0
        path = tree.path
        for size in (1, 2):
            if path[:size] in names:
                return names[path[:size]], size - 1
        address, size = referred(path)
        if path[0] == "local" and (value := module.locals.get(address.removeprefix("local."))):
            return self._origin(module, value, {}, depth + 1), 1
        if path[0] == "module" and (called := module.calls.get(address.removeprefix("module."))):
            for at, step in enumerate(path[2:4], 2):
                if (output := called.definitions.get(f"output.{step}")) and (
                    value := output.argument("value")
                ):
                    return self._origin(called, value, {}, depth + 1), at
        definition = module.definitions.get(address)
        is_served = definition and definition.kind in ("resource", "data")
        return _Origin(module, definition) if definition and is_served else None, size - 1

    def _origin(self, module: Module, tree: Expression, names: _Names, depth: int) -> _Origin | None:
        if depth > _DEEPEST:
            return None
        if isinstance(tree, Reference | Selection):
            origin, taken = self._start(module, tree, names, depth)
            for step in _steps(tree)[taken:]:
                origin = origin and self._after(origin, step)
            return origin
        if isinstance(tree, Loop):
            return self._origin(
                module, tree.parts[1 + tree.has_key], self._looping(module, tree, names, depth), depth + 1
            )
        is_lone = isinstance(tree, Template) and len(tree.parts) == 1
        if is_lone or isinstance(tree, syntax.Sequence) or (isinstance(tree, Call) and tree.name in _PASSING):
            parts = tree.parts[isinstance(tree, Call) and tree.name == "?" :]
            return next(filter(None, (self._origin(module, part, names, depth + 1) for part in parts)), None)
        return None

    def _schemas(self, origin: _Origin) -> list[BlockSchema | None]:
        schemas = [*self.known.schemas_of(origin.module, origin.definition)]
        for name in origin.path:
            schemas = [schema and inside(schema, name) for schema in schemas]
        return schemas

    def _after(self, origin: _Origin, step: Step) -> _Origin | None:
        """An index or a key leads to more of the same."""
        if not (old := self._schemas(origin)[0]):
            return None
        return (
            replace(origin, path=(*origin.path, step)) if isinstance(step, str) and has(old, step) else origin
        )

    def _read(self, text: Text, names: _Names, *, is_ignored: bool) -> tuple[_Read, list[Option], str] | None:
        if not isinstance(text.tree, Reference | Selection):
            return None
        origin, taken = self._start(self.module, text.tree, names, 0)
        steps = _steps(text.tree)
        for at, step in enumerate(steps[taken:], taken):
            old, new = self._schemas(origin) if origin else (None, None)
            if not (origin and old and new):
                return None
            if isinstance(step, str) and has(old, step) and _form(old, step) != _form(new, step):
                read, target = _Read(origin, steps, _pieces(text), at), self.known.target
                match _form(old, step), _form(new, step):
                    case _, "":
                        options, advice = self._for_removed(read, old, new, is_ignored)
                        return read, options, f"google {target} has no `{step}` to read. {advice}"
                    case "list", "set" if not is_ignored:
                        problem = (
                            f"`{step}` is a set in google {target}, so it has no order. Pick by content."
                        )
                        return read, self._for_set(read, problem), problem
                    case "number" | "bool" | "string" as kind, _ if not (is_ignored or read.is_of_many):
                        why = f"It is a {_form(new, step)} in google {target}."
                        function = "one" if _form(new, step) in ("list", "set") else f"to{kind}"
                        return read, [AS_IT_IS, _option(read, f"{function}({read.holder}.{step})", why)], why
            origin = self._after(origin, step)
        return None

    def _for_removed(
        self, read: _Read, old: BlockSchema, new: BlockSchema, is_ignored: bool
    ) -> tuple[list[Option], str]:
        origin, name, known = read.origin, read.name, self.known
        rules = known.rules.at(owner_of(origin.definition).removeprefix("data."), (*origin.path, name))
        templates = []
        for rule in rules:
            is_followed = rule.to and (is_ignored or not rule.value)
            if template := "self." + rule.to.replace(".", "[0].") if is_followed else rule.read:
                templates.append((template, rule.why, rule.link))
        if not (templates or any(rule.person for rule in rules)):
            held = known.held(origin.module, origin.definition, (*origin.path, name))
            paths = successors(name, known.said(origin.definition, old, name), old, new)
            for other in new.attributes if any(isinstance(one, str) and one for one in held) else ():
                paths += [(other,)] * (
                    known.held(origin.module, origin.definition, (*origin.path, other)) == held
                )
            templates += (
                ("self." + "[0].".join(path), "It holds the same.", "") for path in dict.fromkeys(paths)
            )
        options = []
        for template, why, source in templates:
            if re.fullmatch(r"self[\w.\[\]]+", template):
                text = read.holder + template.removeprefix("self") + read.text(1)
            elif is_ignored:
                continue
            else:
                text = re.sub(r"\bself\b", lambda _: "item" if read.is_of_many else read.holder, template)
                is_bare = (
                    isinstance(Text.parse(text).tree, Call) and not text[0].isalpha()
                ) or " == " in text
                text = (f"({text})" if is_bare else text) + read.text(1)
                many = (
                    re.sub(r"(\.\*|\[\*\])$", "", read.holder) if read.holder.count("*") == 1 else read.holder
                )
                text = f"[for item in {many} : {text}]" if read.is_of_many else text
            options.append(replace(_option(read, text, why), source=source, is_guess=not source))
        return options, rules[0].why if rules else "Decide what to read in its place."

    def _for_set(self, read: _Read, problem: str) -> list[Option]:
        """The element is looked up by what the resource's own code gives it at that position."""
        whole, why = f"{read.holder}.{read.name}", problem.removesuffix(" Pick by content.")
        index = re.sub(r"^[\s.\[]+|\]$", "", read.text(1, 1))
        is_indexed = index not in ("", "*")
        found = None if read.is_of_many or read.origin.module is not self.module else self._keys(read)
        if not found:
            # With one element, any order is the same. The proof cannot tell that of other inputs.
            is_single = is_indexed and len(self._written(read) or ()) == 1 and not read.is_of_many
            lone = _option(read, f"tolist({whole})[{index}]{read.text(2)}", why)
            return [lone] * (is_single and not self._is_repeated(read)) if is_indexed else [AS_IT_IS]
        key, keys = found
        item = "item" + (f".{key}" if key else "")
        # Google may give a link back in full.
        tests = [f"{item} == {{}}", f"endswith({item}, {{}})"][:: -1 if key == "url" else 1]
        if not is_indexed:
            lookups = (f"[for item in {whole} : item if {test.format('key')}][0]" for test in tests)
            return [
                AS_IT_IS,
                *(_option(read, f"[for key in {keys} : {one}]{read.text(1)}", why) for one in lookups),
            ]
        parts = listed.parts if isinstance((listed := Text.parse(keys)).tree, syntax.Sequence) else []
        wanted = (
            str(parts[int(index)]) if index.isdigit() and int(index) < len(parts) else indexed(keys, index)
        )
        texts = (
            f"[for item in {whole} : item{read.text(2)} if {test.format(operand(wanted))}][0]"
            for test in tests
        )
        return [_option(read, text, why) for text in texts]

    def _written(self, read: _Read) -> list[Member] | None:
        """The members that fill the list. None if that is not plain from the code."""
        file, block = read.origin.definition.parts[0]
        for name in read.origin.path:
            at = read.steps.index(name) + 1 if name in read.steps[: read.at] else None
            position = read.steps[at] if at is not None else 0
            blocks = block.named(name)
            bodies = [body for one in blocks for body in contents(one, file.document.is_json)]
            is_unsure = (at is None or any(one.name == "dynamic" for one in blocks)) and len(bodies) > 1
            if is_unsure or not isinstance(position, int) or position >= len(bodies):
                return None
            block = bodies[position]
        return block.named(read.name)

    def _is_repeated(self, read: _Read) -> bool:
        return any(member.name == "dynamic" or member.value for member in self._written(read) or ())

    def _keys(self, read: _Read) -> tuple[str, str] | None:
        """The attribute that tells the elements apart, and an expression for its values in order."""
        members, document = self._written(read), read.origin.definition.parts[0][0].document
        if not members:
            return None
        was = attribute_at(self._schemas(read.origin)[0], (read.name,))
        if was and not (was.type.element and was.type.element.members) and members[0].value:
            return _usable("", native(document, members[0].value), read)
        bodies = [body for member in members for body in contents(member, document.is_json)]
        names = [member.name for member in bodies[0].members if member.value] if bodies else []
        for key in sorted(names, key=lambda name: name not in ("name", "key", "range", "url")):
            values = [native(document, value) for body in bodies if (value := body.argument(key))]
            if len(set(values)) < len(bodies):
                continue
            owners = [member for member in members for _ in contents(member, document.is_json)]
            lists = [_listed(document, owner, value) for owner, value in zip(owners, values, strict=True)]
            is_static = all(member.name != "dynamic" for member in members)
            keys = (
                f"[{', '.join(values)}]"
                if is_static
                else lists[0]
                if not lists[1:]
                else f"concat({', '.join(lists)})"
            )
            if found := _usable(key, keys, read):
                return found
        return None


def _listed(document: syntax.Document, block: Member, value: str) -> str:
    if not (repeated := block.argument("for_each")) or block.name != "dynamic":
        return f"[{value}]"
    written = block.argument("iterator")
    iterator = native(document, written).strip('"') if written else block.effective_name
    value = re.sub(rf"\b{re.escape(iterator)}\.(key|value)\b", lambda found: found[1][0], value)
    return f"[for k, v in {native(document, repeated)} : {value}]"


def _usable(key: str, keys: str, read: _Read) -> tuple[str, str] | None:
    """Outside its resource, `each.key` is the key in the reference."""
    instance = re.match(rf"{re.escape(read.origin.definition.address)}\[(.+?)\]\.", read.holder + ".")
    keys = re.sub(r"\b(each\.key|count\.index)\b", lambda _: instance[1], keys) if instance else keys
    return None if re.search(r"\beach\.value" if instance else r"\b(each|count)\.", keys) else (key, keys)


def _option(read: _Read, text: str, why: str) -> Option:
    return Option(f"`{''.join(read.texts)}` becomes `{text}`", why, None, text)


def _writing(option: Option, place: Expression, old: str, is_ignored: bool) -> Option:
    if option is AS_IT_IS:
        return option
    new = option.value.removeprefix("self." * is_ignored)
    summary = option.summary.replace("`self.", "`") if is_ignored else option.summary
    return replace(option, summary=summary, value=new, write=lambda file: file.replace_read(place, old, new))


def _steps(tree: Reference | Selection) -> tuple[Step, ...]:
    return tree.path[1:] if isinstance(tree, Reference) else tree.steps


def _pieces(text: Text) -> list[str]:
    tree, source = text.tree, text.source
    assert isinstance(tree, Reference | Selection)
    computed = iter(tree.parts)
    if isinstance(tree, Reference):
        ends = [source.index(str(tree.path[0]).encode(), tree.start) + len(str(tree.path[0]).encode())]
    else:
        ends = [next(computed).end]
    for _ in _steps(tree):
        found = _STEP.match(source, ends[-1]) or _CLOSING.search(source, next(computed, tree).end - 0)
        ends.append(found.end() if found else tree.end)
    pieces = [source[start:end].decode() for start, end in zip([tree.start, *ends], ends, strict=False)]
    # Brackets around the head belong to it, and those around the whole to nothing.
    closing = re.match(r"[\s)]*", pieces[1]) if pieces[1:] else None
    pieces[:2] = [pieces[0] + closing[0], pieces[1][closing.end() :]] if closing else pieces[:2]
    if source[ends[-1] : tree.end].strip():
        pieces[0] = pieces[0].lstrip("( \t\r\n")
    return pieces


def _form(schema: BlockSchema, name: str) -> str:
    if name in schema.blocks:
        return str(schema.blocks[name].nesting)
    return schema.attributes[name].type.kind if name in schema.attributes else ""
