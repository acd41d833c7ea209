"""The edits to a Terragrunt unit, beside those that show in the files and values that it gives Terraform."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from tfmatrix.changes.common_inputs import differing_outright
from tfmatrix.changes.edits import WrittenEdit
from tfmatrix.config.graph import graph_of
from tfmatrix.hcl.parse import parse
from tfmatrix.prepare.assembly import Assembly
from tfmatrix.prepare.terragrunt.basis import Place
from tfmatrix.prepare.terragrunt.unit import EXTRA, Setting, Unit
from tfmatrix.support.text import listed
from tfmatrix.support.wording.edits import Open

_SOURCE = ("terraform", "source")
# All that these do shows in what Terragrunt renders. Whatever is in neither list is never rehearsed.
_RENDERED = {("include",), ("generate",), _SOURCE, EXTRA[:2], ("remote_state",)}
_NO_SETTINGS = {"locals", "inputs", "dependency", "feature", "terraform"}
_INERT = {"dependencies", "errors", "catalog", "download_dir", "prevent_destroy", "retryable_errors"}
_INERT |= {"retry_max_attempts", "retry_sleep_interval_sec"}
_INERT |= {"terraform_version_constraint", "terragrunt_version_constraint"}


def with_unit_edits(edits: Iterable[WrittenEdit], before: Assembly, after: Assembly) -> list[WrittenEdit]:
    old, new = before.unit, after.unit
    if not (old and new):  # Terragrunt takes over, or lets go, and with it the backend
        unit = old or new
        return [*edits, *([WrittenEdit(unit.files.own, 1, "unit", stays_open=Open.BACKEND)] if unit else [])]
    own = [*_of_inputs(before, after), *_of_settings(old, new)]
    if old.source != new.source:
        blocks = frozenset(unit for side in (before, after) for unit in graph_of(side.root).blocks)
        own += _edits(old.setting(_SOURCE), new.setting(_SOURCE), WrittenEdit("", 1, "source", blocks))
    subjects, read = {one.subject for one in own}, old.files.paths | new.files.paths
    # An input's edit is already there, at the place that changed.
    kept = [one for one in edits if one.stays_open or not (one.subject in subjects and one.file in read)]
    return [*kept, *own]


def doubting(edits: list[WrittenEdit], *units: Unit | None) -> list[WrittenEdit]:
    """If a made-up fact chooses a unit's code or variable files, the real run may be of other ones."""
    guesses = {guess for unit in units if unit for one in _deciders(unit) for guess in one.guesses}
    return [one if one.stays_open or not guesses else resting_on(one, guesses) for one in edits]


def resting_on(edit: WrittenEdit, guesses: Iterable[str]) -> WrittenEdit:
    return replace(edit, stays_open=Open.UNIT_GUESS, details=(listed(sorted(guesses), 3),))


def _deciders(unit: Unit) -> Iterator[Setting]:
    yield from map(unit.setting, [_SOURCE, ("include",)])
    yield from (unit.setting((*EXTRA, f"{kind}_var_files")) for kind in ("required", "optional"))
    if any(option for option, _ in unit.arguments()):
        yield unit.setting((*EXTRA, "arguments"))
    for name, content in unit.generated.items():
        if any(block.name not in ("provider", "terraform") for block in parse(name, content).body.members):
            yield unit.setting(("generate", name))


def _of_inputs(before: Assembly, after: Assembly) -> Iterator[WrittenEdit]:
    assert before.unit and after.unit
    old, new = ({v.labels[0]: v for v in side.root.of_kind("variable")} for side in (before, after))
    outright = differing_outright(before, after)
    for name in dict.fromkeys([*new, *old]):
        was, now = before.unit.input(name), after.unit.input(name)
        variable = new.get(name) or old[name]
        is_same = repr(before.unit.value(variable)) == repr(after.unit.value(variable))
        is_made_up = [bool(one.guesses or one.is_computed) for one in (was, now)]
        if is_same and (not any(is_made_up) or was.basis.form == now.basis.form):
            continue
        edit = WrittenEdit("", 1, f"var.{name}", frozenset([f"var.{name}"]))
        # Where one side has a certain value, the comparison sees the other's as open, and judges it.
        is_open = [
            made_up or name in side.inputs.invented
            for made_up, side in zip(is_made_up, (before, after), strict=True)
        ]
        guesses = was.guesses | now.guesses
        if any(is_made_up) and all(is_open) and (guesses or name not in outright):
            outputs = {f"the outputs of {folder}" for folder, _ in was.outputs | now.outputs}
            edit = resting_on(edit, guesses or outputs)
        yield from _edits(was, now, edit)


def _of_settings(old: Unit, new: Unit) -> Iterator[WrittenEdit]:
    for steps in sorted(_settings(old) | _settings(new)):
        was, now, subject = old.setting(steps), new.setting(steps), ".".join(steps)
        is_rewritten, guesses = was.basis.form != now.basis.form, was.guesses | now.guesses
        if steps == ("remote_state",):
            if _backend(old) != _backend(new) or (is_rewritten and guesses):
                yield from _edits(was, now, WrittenEdit("", 1, subject, stays_open=Open.BACKEND))
        elif (_RENDERED.isdisjoint([steps, steps[:1]]) and is_rewritten) or (
            steps == EXTRA[:2] and _options(old) != _options(new)
        ):
            yield from _edits(was, now, WrittenEdit("", 1, subject, stays_open=Open.UNIT_SETTING))
        elif is_rewritten and guesses:
            yield from _edits(was, now, resting_on(WrittenEdit("", 1, subject), guesses))


def _settings(unit: Unit) -> set[tuple[str, ...]]:
    found: set[tuple[str, ...]] = set()
    for member in (
        member for file in unit.files.merged for member in unit.files.documents[file].body.members
    ):
        if member.name == "terraform":
            found.update(("terraform", inner.name) for inner in member.members)
        elif member.name == "generate":
            found.add(("generate", *member.labels))
        elif member.name not in _INERT | _NO_SETTINGS:
            found.add((member.name,))
    return found


def _backend(unit: Unit) -> list[Any]:
    return [(unit.rendered.get("remote_state") or {}).get(key) for key in ("backend", "config", "encryption")]


def _options(unit: Unit) -> list[Any]:
    """What Terraform is run with, other than variables."""
    environment = (item for extra in unit.extras for item in extra.get("env_vars", {}).items())
    extras = (unit.rendered.get("terraform") or {}).get("extra_arguments") or {}
    return [
        [word for option, word in unit.arguments() if not option],
        sorted(item for item in environment if not item[0].startswith("TF_VAR_")),
        # Such as `-backend-config`, or a variable that `apply` has and `plan` lacks.
        [extra for extra in extras.values() if not {"plan", "apply"} <= {*(extra.get("commands") or ())}],
    ]


def _edits(was: Setting, now: Setting, like: WrittenEdit) -> list[WrittenEdit]:
    """At each place that has changed among those that the setting is computed from."""

    def only_in(one: Setting, other: Setting) -> list[Place]:
        known = set(other.basis.form)
        return [place for form, place in one.basis.parts if form not in known and not isinstance(form, int)]

    places = only_in(now, was) or only_in(was, now) or [now.place]
    firsts = dict(reversed(places))
    return [replace(like, file=file, line=line) for file, line in firsts.items()]


def changed_data(before: Assembly, after: Assembly) -> frozenset[str]:
    """The data files that differ where Terraform runs, whether they come from the unit or from its source."""
    if not (before.unit or after.unit):
        return frozenset()
    old, new = (side.workspace({}) for side in (before, after))
    differing = {path for path, _ in old.tree.files.items() ^ new.tree.files.items()}
    own = {side.unit.files.own for side in (before, after) if side.unit}
    return frozenset(differing - old.origins.keys() - new.origins.keys() - own)


def written_place(before: Assembly, after: Assembly, file: str, line: int) -> Place:
    """The place in the repository for one in the folder that Terraform runs in."""
    for unit in filter(None, (after.unit, before.unit)):
        if unit.package.entry(file):
            path, generated_at = unit.package.written_at(file) or unit.setting(_SOURCE).place
            return path, generated_at or line
    return file, line
