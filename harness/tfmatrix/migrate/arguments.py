"""Edits to arguments and nested blocks, from the rules, the two schemas and what the old release did."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from tfmatrix.config.modules import META_ARGUMENTS, Definition, Module
from tfmatrix.hcl import syntax
from tfmatrix.hcl.literals import literal
from tfmatrix.hcl.syntax import Member, string
from tfmatrix.index.names import PROVIDER, block_of
from tfmatrix.migrate.expressions import NULL, VARIES, Text, fixed, native, operand
from tfmatrix.migrate.rules import Rule, Rules
from tfmatrix.migrate.sites import (
    ABOUT_DESTROY,
    AS_IT_IS,
    Body,
    Option,
    Path,
    Site,
    attribute_at,
    can_be_set,
    has,
    inside,
    successors,
)
from tfmatrix.migrate.writing import Piece, Rewriter, dynamic
from tfmatrix.model.api import PROJECT, REGION
from tfmatrix.model.schemas import BlockSchema, ProviderSchema

_NO_EFFECT = re.compile(r"no (longer|effect)|ignored|unused|not (used|supported|functional)|safely", re.I)
_CONSTANT = re.compile(r"[A-Z][A-Z0-9_]*")
_PROJECT_SOURCE = "provider_default"
_MOVED = "tfmatrix_moved"
_VALUES_TRIED = 2


@dataclass(frozen=True)
class Knowledge:
    rules: Rules
    schemas: Mapping[str, tuple[ProviderSchema, ProviderSchema]]  # old and new, by provider
    target: str
    warnings: dict[str, str] = field(default_factory=dict)  # the old release's, by the address of a block
    # What the old release left in the state, at a path of a block.
    held: Callable[[Module, Definition, Path], list[Any]] = lambda *_: []

    def schemas_of(self, module: Module, definition: Definition) -> tuple[BlockSchema | None, ...]:
        pair = self.schemas.get(module.provider_of(definition) or "")
        return tuple(block_of(one, owner_of(definition)) for one in pair) if pair else (None, None)

    def said(self, definition: Definition, schema: BlockSchema, name: str) -> str:
        """About a deprecated argument."""
        described = schema.attributes[name].description if name in schema.attributes else ""
        warned = self.warnings.get(definition.address, "").split("\n")
        return " ".join([*(line for line in warned if name in line), described])


def owner_of(definition: Definition) -> str:
    """As rules and the index name it."""
    if definition.kind == PROVIDER:
        return PROVIDER
    return (
        definition.labels[0] if definition.kind == "resource" else f"{definition.kind}.{definition.labels[0]}"
    )


def bodies_in(module: Module, known: Knowledge) -> Iterator[Body]:
    pending: list[Body] = []
    for definition in module.of_kind("resource", "data", "ephemeral", PROVIDER):
        old, new = known.schemas_of(module, definition)
        if old and new:
            pending += (Body(module, definition, file, block, old, new) for file, block in definition.parts)
    for body in pending:
        pending += (inner for member in body.member.members for inner in body.inner(member))
        yield body


def removed_types(module: Module, known: Knowledge) -> Iterator[Site]:
    for definition in module.of_kind("resource", "data", "ephemeral"):
        old, new = known.schemas_of(module, definition)
        if old and not new:
            advice = [rule.why for rule in known.rules.at(owner_of(definition), ())]
            advice = advice or ["Decide what takes its place, or take it out of the code and the state."]
            problem = f"google {known.target} has no `{definition.labels[0]}`. {advice[0]}"
            file, block = definition.parts[0]
            yield Site(module, definition, file, block.start, (), [], problem)


def argument_sites(body: Body, known: Knowledge) -> list[Site]:
    survey, sites = _Survey(body, known), list[Site]()
    for member in body.member.members:
        name = member.effective_name
        if has(body.old, name) and (body.above or name not in META_ARGUMENTS):
            sites += filter(None, [survey.of_member(member)])
    taken = {path[len(body.path)] for site in sites for option in site.options for path in option.sets}
    if body.above or body.member is body.definition.parts[0][1] or body.definition.kind == PROVIDER:
        for name in (*body.new.attributes, *body.new.blocks):
            if not body.named(name) and name not in taken:
                sites += filter(None, [survey.of_absent(name)])
    return sites


def pin(body: Body, name: str, values: Iterable[Any], known: Knowledge) -> Site | None:
    """For an argument whose default seems to have changed from one of these values."""
    members = body.named(name)
    if not can_be_set(body.new, name) or ABOUT_DESTROY.search(name) or not all(m.value for m in members):
        return None
    if members and members[-1] not in body.member.members:
        return None
    survey = _Survey(body, known)
    options = [*survey.pins(name, values, f"Its default is another in google {known.target}.")]
    return (
        survey.site(name, [*options, AS_IT_IS], f"The default of `{name}` has changed.") if options else None
    )


@dataclass(frozen=True)
class _Survey:
    body: Body
    known: Knowledge

    def site(
        self, name: str, options: Iterable[Option | None], problem: str, at: Member | None = None
    ) -> Site:
        body = self.body
        member = at or next(iter(body.member.named(name)), body.member)
        old = body.text(name) if member.value else NULL
        where = body.module, body.definition, body.file, member.start, (*body.path, name)
        return Site(*where, [*filter(None, options)], problem, body, old)

    def _rules(self, name: str) -> list[Rule]:
        return self.known.rules.at(owner_of(self.body.definition), (*self.body.path, name))

    def _held(self, *path: str) -> list[Any]:
        return self.known.held(self.body.module, self.body.definition, (*self.body.path, *path))

    def of_member(self, member: Member) -> Site | None:
        body, name, rules = self.body, member.effective_name, self._rules(member.effective_name)
        if not can_be_set(body.new, name):
            if not can_be_set(body.old, name):
                return None
            fate = "only reads" if has(body.new, name) else "has no"
            advice = rules[0].why if rules else "Decide what takes its place."
            usable = [rule for rule in rules if rule.to or rule.value or rule.remove]
            options = [self._by_rule(member, rule) for rule in usable]
            options += [] if rules else self._derived(member)
            return self.site(name, options, f"google {self.known.target} {fate} `{name}`. {advice}", member)
        if not member.value:
            return None
        if name in body.new.blocks and name in body.old.attributes and not _is_json_block(body, member):
            return self.site(name, self._as_blocks(member, rules), f"`{name}` must be written as blocks.")
        options = [self._rewritten(name, rule.value, rule.why, rule.link) for rule in rules if rule.value]
        was, now = (schema.attributes.get(name) for schema in (body.old, body.new))
        if was and now and now.type.element == was.type:
            why = f"It takes a {now.type.kind} in google {self.known.target}."
            return self.site(name, [self._rewritten(name, "old == null ? null : [old]", why)], why)
        return self._if_needed(name, options, rules[0].why) if any(options) else None

    def of_absent(self, name: str) -> Site | None:
        body, rules = self.body, self._rules(name)
        options = [self._added(name, rule) for rule in rules if rule.value]
        if not _is_required(body.new, name) or _is_required(body.old, name):
            return self._if_needed(name, options, rules[0].why) if any(options) else None
        why = f"google {self.known.target} requires `{name}`."
        if not any(rule.person or rule.value for rule in rules):
            options += [self._from_provider(name, why), *self.pins(name, self._held(name), why)]
        return self.site(name, options, f"{why} {rules[0].why if rules else 'Decide its value.'}")

    def _added(self, name: str, rule: Rule) -> Option | None:
        body, piece = self.body, Piece(name, None, (Piece(rule.to, rule.value),))
        if name not in body.new.blocks:
            return self._rewritten(name, rule.value, rule.why, rule.link)
        summary, sets = f"the block `{name}` is added", ((*body.path, name),)
        return Option(
            summary, rule.why, lambda file: file.add(body.member, [piece]), sets=sets, source=rule.link
        )

    def _if_needed(self, name: str, options: Sequence[Option | None], why: str) -> Site:
        """An edit that depends on the inputs waits until some are seen to need it."""
        found, old = [*filter(None, options)], self.body.text(name)
        is_needed = fixed(found[0].value) is not VARIES or len(found[0].value) < len(old)
        return self.site(name, [*found, AS_IT_IS] if is_needed else [AS_IT_IS, *found], why)

    def pins(self, name: str, values: Iterable[Any], why: str) -> Iterator[Option]:
        """Never a value that tfmatrix or its fake API made up."""
        was = self.body.old.attributes.get(name)
        usable = []
        for value in values:
            is_plain = isinstance(value, bool | int | float) or _CONSTANT.fullmatch(str(value))
            is_default = was and not was.computed and not was.sensitive and isinstance(value, str)
            if is_plain or (is_default and value and PROJECT not in value and REGION not in value):
                usable.append(literal(value))
        for text in list(dict.fromkeys(usable))[:_VALUES_TRIED]:
            if option := self._rewritten(name, f"old == null ? {text} : old", why):
                yield replace(option, is_guess=True)

    def _from_provider(self, name: str, why: str) -> Option | None:
        """What the resource took from its provider's configuration."""
        body, was = self.body, self.body.old.attributes.get(name)
        if name not in ("project", "region", "zone") or body.above or not was or not was.computed:
            return None
        chosen = body.text("provider").strip('"')
        local_name, _, alias = ("google" if chosen == NULL else chosen).partition(".")
        provider = body.module.definitions.get(f"provider.{local_name}")
        for file, block in provider.parts if provider else ():
            if (string(block.argument("alias")) or "") == alias and (value := block.argument(name)):
                return self._set(name, native(file.document, value), f"{why} It came from the provider.")
        if name != "project" or chosen != NULL:
            return None
        read = f"data.google_project.{_PROJECT_SOURCE}.project_id"
        return replace(self._set(name, read, f"{why} It came from the provider."), needs=_PROJECT_SOURCE)

    def _rewritten(self, name: str, template: str, why: str, source: str = "") -> Option | None:
        old = self.body.text(name)
        new = self.body.fill(template, old)
        is_same = new == old or (fixed(new) is not VARIES and repr(fixed(new)) == repr(fixed(old)))
        return None if is_same else replace(self._set(name, new, why), source=source)

    def _set(self, name: str, value: str, why: str) -> Option:
        body, member = self.body, next(iter(self.body.member.named(name)), None)

        def write(file: Rewriter) -> None:
            if not (member and member.value):
                file.add(body.member, [Piece(name, value)])
            elif value == NULL:
                file.swap(member, body.member, [])
            else:
                file.set_value(member.value, value)

        summary = f"`{name}` is removed" if value == NULL else f"`{name}` is set to {_shown(value)}"
        return Option(summary, why, write, value, ((*body.path, name),))

    def _by_rule(self, member: Member, rule: Rule) -> Option | None:
        old = self.body.text(member.effective_name)
        value = self.body.fill(rule.value, old) if rule.value else old
        if rule.to:
            option = self._moved(member, tuple(rule.to.split(".")), value, rule.why)
        else:
            option = self._dropped(member, rule.why) if rule.remove or value == NULL else None
        return option and replace(option, source=rule.link)

    def _derived(self, member: Member) -> list[Option | None]:
        body, name = self.body, member.effective_name
        if ABOUT_DESTROY.search(name) or not member.value or not (was := body.old.attributes.get(name)):
            return []
        said, old = self.known.said(body.definition, body.old, name), body.text(name)
        options = []
        for path in successors(name, said, body.old, body.new):
            now, why = attribute_at(body.new, path), f"google {self.known.target} has it under that name."
            if now and (now.optional or now.required):
                options += [self._moved(member, path, old, why)] if now.type == was.type else []
                # The old release may have had both, and have shown what one meant in the other.
                held = (v for v in self._held(*path) if isinstance(v, str) and _CONSTANT.fullmatch(v))
                for value in list(dict.fromkeys(held))[:_VALUES_TRIED] if fixed(old) is not VARIES else ():
                    options.append(self._moved(member, path, literal(value), "The old state has this value."))
        # A value that the fake API does not keep would seem to have had no effect, so that needs a sign.
        is_idle = not fixed(old) or has(body.new, name) or (_NO_EFFECT.search(said) and not was.sensitive)
        options += [self._dropped(member, "Nothing changes without it.")] if is_idle else []
        return [option and replace(option, is_guess=True) for option in options]

    def _dropped(self, member: Member, why: str) -> Option:
        summary = f"`{member.effective_name}` is removed"
        return Option(summary, why, lambda file: file.swap(member, self.body.member, []))

    def _moved(self, member: Member, to: Path, value: str, why: str) -> Option | None:
        """To a neighbour, into a block beside it, or as the `for_each` of one."""
        body, name, old = self.body, member.effective_name, self.body.text(member.effective_name)
        if not has(body.new, to[0]) or not member.value:
            return None
        holders = [inner for block in body.member.named(to[0]) for inner in body.inner(block)]
        is_block = to[0] in body.new.blocks
        if value == NULL or (is_block and not to[1:] and (body.named(to[0]) or fixed(value) == [])):
            return self._dropped(member, why)
        if (
            to[1:]
            and holders
            and (holders[1:] or (holders[0].block is not None and holders[0].block.name == "dynamic"))
        ):
            return None
        home = holders[0] if to[1:] and holders else body
        there = None if is_block and home is body else next(iter(home.member.named(to[-1])), None)
        if there:
            either = home.fill(f"self.{to[-1]} != null ? self.{to[-1]} : {_MOVED}")
            value = either.replace(_MOVED, operand(value, of_conditional=True))
            if value == home.text(to[-1]):
                return self._dropped(member, why)
        piece = Piece(to[-1], value)
        if is_block and home is body:
            repeat = body.fill("old == null ? [] : [1]", value) if to[1:] else value
            within = (piece,) if to[1:] else ()
            piece = Piece(to[0], None, within) if fixed(repeat) == [1] else dynamic(to[0], repeat, within)

        def write(file: Rewriter) -> None:
            if there and there.value:
                file.set_value(there.value, value)
            elif home is not body:
                file.add(home.member, [piece])
            elif piece.value == old:
                return file.rename(member, body.member, piece.name)
            return file.swap(member, body.member, [] if there or home is not body else [piece])

        becomes = f"`{'.'.join(to)}`" + (
            "" if value == old or (is_block and not to[1:]) else f", set to {_shown(value)}"
        )
        kind = "the block " * (is_block and not to[1:])
        return Option(f"`{name}` becomes {kind}{becomes}", why, write, value, ((*body.path, *to),))

    def _as_blocks(self, member: Member, rules: Sequence[Rule]) -> Iterator[Option]:
        body, name, old = self.body, member.name, self.body.text(member.name)
        was, now = inside(body.old, name), body.new.blocks[name].block
        pieces = _blocks(body, name, old, was or now, now)
        why = f"google {self.known.target} takes it only as blocks."
        summary = f"`{name}` is written as blocks" if pieces else f"the empty `{name}` is removed"

        def writing(*all_of: Piece) -> Callable[[Rewriter], None]:
            return lambda file: file.swap(member, body.member, all_of)

        may_be_none = all(piece.name == "dynamic" for piece in pieces)
        for rule in rules if may_be_none else ():
            values = {key: body.fill(value, old) for key, value in rule.adds.items() if not body.named(key)}
            if added := [Piece(key, value) for key, value in values.items() if value != "false"]:
                sets, said = (
                    tuple((*body.path, one.name) for one in added),
                    f"{summary}, with `{added[0].name}`",
                )
                yield Option(said, rule.why, writing(*added, *pieces), sets=sets, source=rule.link)
        yield Option(summary, why, writing(*pieces))


def _blocks(body: Body, name: str, value: str, old: BlockSchema, new: BlockSchema) -> list[Piece]:
    """Static ones for a list that is written out, and otherwise a dynamic one."""

    def members(values: Mapping[str, str]) -> list[Piece]:
        given = {key: text for key, text in values.items() if text != NULL and can_be_set(new, key)}
        pieces = [Piece(key, text) for key, text in given.items() if key not in new.blocks]
        for key in (key for key in given if key in new.blocks):
            pieces += _blocks(body, key, given[key], inside(old, key) or new, new.blocks[key].block)
        return pieces

    listed = Text.parse(value)
    if value == NULL:
        return []
    if isinstance(listed.tree, syntax.Sequence) and all(map(_is_written_out, listed.parts)):
        rows = (
            {string(k.tree) or "": str(v) for k, v in zip(p.parts[::2], p.parts[1::2], strict=True)}
            for p in listed.parts
        )
        return [Piece(name, None, tuple(members(row))) for row in rows]
    content = members({key: f"{name}.value.{key}" for key in old.attributes})
    return [dynamic(name, body.fill("old == null ? [] : old", value), content)]


def _is_written_out(item: Text) -> bool:
    return isinstance(item.tree, syntax.Mapping) and all(string(key) for key, _ in item.tree.entries())


def _is_json_block(body: Body, member: Member) -> bool:
    """JSON writes a list of objects and several blocks alike."""
    return body.file.document.is_json and any(body.inner(member))


def _is_required(schema: BlockSchema, name: str) -> bool:
    if name in schema.blocks:
        return schema.blocks[name].min_items > 0
    return name in schema.attributes and schema.attributes[name].required


def _shown(value: str) -> str:
    return f"`{' '.join(value.split())}`"
