"""A result as it may be published: without secrets, and without what only a user's state holds."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from tfmatrix.findings.errors import one_line
from tfmatrix.findings.narrowing import narrowed
from tfmatrix.findings.source_map import SourceMap
from tfmatrix.model.api import Inventory
from tfmatrix.model.results import AttributeChange, Finding, Gap, Move, Notice
from tfmatrix.model.secrets import MASK, Scrubber, masked, quoted_values
from tfmatrix.model.workspace import NEVER_QUOTED, Blobs, Cause, digest
from tfmatrix.scenario.jobs import Job
from tfmatrix.scenario.steps import FIRST_STEPS, Role
from tfmatrix.scenario.transcript import Rehearsal, Transcript
from tfmatrix.support.codec import decode
from tfmatrix.support.wording.reasons import Doubt, Note
from tfmatrix.terraform.state_values import StateValues, read_values, with_inventory

_INSTANCE_KEY = re.compile(r'(?<!\bprovider)\["((?:[^"\\]|\\.)*)"\]')
_AFTER_A_DOT = re.compile(r"(?<=\w\.)[\w-]+")
_MAP_KEY = re.compile(r"((?:[^.]+\.\d+\.)*[^.]+\.)(?!\d+(?:\.|$))(.+)")  # after an attribute, in a path
_ASSIGNS_TEXT = re.compile(r'[=:].*"')
_TEXT = re.compile(r'"((?:[^"\\]|\\.)*)(?:"(:)?|$)')  # in JSON that may be cut short; a key has its colon
_COUNTER = re.compile(r"(?<![a-z])(version|generation|revision|count)$")  # never a copy of an argument
_KEYWORDS = {"var", "local", "each", "self", "googleapis", "com"}


class Masks:
    def __init__(
        self, job: Job, rehearsals: Sequence[Rehearsal], blobs: Blobs, marked: Sequence[str] | None
    ) -> None:
        """`marked` are the values that Terraform marks as sensitive, or None if it could not say."""
        workspaces = [side.workspace for side in job.sides]
        self._sources = sources = [SourceMap(workspace, blobs) for workspace in workspaces]
        self._is_written = cache(lambda text: any(source.mentions(text) for source in sources))
        private = job.given if job.start.is_private else None
        self._has_state = bool(private)
        self._state = read_values(blobs[job.whole_state or private.state]) if private else StateValues()
        if private and private.inventory:
            self._state = with_inventory(self._state, decode(Inventory, blobs[private.inventory]))
        self._foreign_names = {name for name in self._state.names if not self._is_written(name)}
        paths = (path for w in workspaces for block in w.blocks for path in (block.address, *block.members))
        names = {name for path in paths for name in path.split(".")} | _KEYWORDS
        secrets = [*(secret for workspace in workspaces for secret in workspace.secrets)]
        secrets += [*self._state.secrets, *(marked or ())]
        # A message that may quote a secret whose value is not known loses all that it quotes.
        unknown = NEVER_QUOTED - {Cause.MARKED} if marked is not None else NEVER_QUOTED
        withheld = {
            value
            for found in {
                found for one in rehearsals for outcome in one.outcomes for found in outcome.diagnostics
            }
            if any(unknown & source.secrets_behind(found) for source in sources)
            and not (found.run and found.detail and self._is_written(found.detail))  # a fixed `error_message`
            for value in quoted_values(found.text, names)
        }
        self._secrets = Scrubber(secrets, names=names)
        self._all = Scrubber([*secrets, *self._state.random_parts], {*self._state.texts, *withheld}, names)
        self._labels: dict[str, str] = {}
        self._uses: Counter[str] = Counter()
        self._planned_keys = {
            key for one in rehearsals for key in _keys_in_first_plan(one.of(Role.CELL), sources[0])
        }
        for key in sorted(self._planned_keys):  # so that the numbers do not depend on what was found
            self._label(key)

    def text(self, text: str) -> str:
        """Anything that Terraform, a provider or the user wrote."""
        return self._masked(text, self._all.find(text))

    def sentence(self, text: str) -> str:
        """One of tfmatrix's own. A state holds ordinary words too, so its values are not looked for."""
        return self._masked(text, self._secrets.find(text, is_ours=True))

    def gap(self, gap: Gap) -> Gap:
        """Its subject is masked as the text around it is, or else left out."""
        text, subject = self.sentence(gap.text), self.sentence(gap.subject)
        return replace(gap, text=text, subject=subject if subject in text else "")

    def address(self, text: str) -> str:
        text = _INSTANCE_KEY.sub(lambda key: f'["{self._label(key[1])}"]', text)
        return _AFTER_A_DOT.sub(lambda n: self._alias(n[0]) if n[0] in self._foreign_names else n[0], text)

    def path(self, path: str) -> str:
        match = _MAP_KEY.fullmatch(path)
        if not match:
            return path
        return match[1] + (self._secrets if self._is_written(match[2]) else self._all)(match[2])

    def finding(self, finding: Finding) -> Finding:
        finding = replace(finding, changes=tuple(self._change(finding, one) for one in finding.changes))
        summary, detail = finding.summary, self.text(finding.detail)
        for change in finding.changes:
            summary = summary.replace(change.path, self.path(change.path))
        summary = self.sentence(summary) if finding.changes or finding.action_reason else self.text(summary)
        if finding.detail and finding.summary == one_line(finding.detail):
            summary = one_line(detail)  # a long secret no longer crowds out the rest
        # The source line may spell out what the diff hides.
        is_hidden = any(MASK in (change.before, change.after) for change in finding.changes)
        source = (line for line in finding.source if not (is_hidden and _ASSIGNS_TEXT.search(line.text)))
        return replace(
            finding,
            name=finding.name and (self.path if finding.changes else self.text)(finding.name),
            address=finding.address and self.address(finding.address),
            moved=finding.moved and Move(*map(self.address, (finding.moved.source, finding.moved.target))),
            moved_from=finding.moved_from and self.address(finding.moved_from),
            summary=summary,
            title=self.text(finding.title),
            fields=tuple(map(self.text, finding.fields)),
            detail=detail,
            source=tuple(replace(line, text=self.text(line.text)) for line in source),
            changes=tuple(narrowed(replace(one, path=self.path(one.path))) for one in finding.changes),
            notes=tuple(self._note(finding, note) for note in finding.notes),
        )

    def _note(self, finding: Finding, note: str) -> str:
        if isinstance(note, Doubt | Note):
            return str(note)
        names_only_addresses = note is finding.notes[0] and finding.doubt.upper() in Cause.__members__
        return self.sentence(note) if names_only_addresses else self.text(note)

    def _change(self, finding: Finding, change: AttributeChange) -> AttributeChange:
        """No plan marks what is only named like a secret, so all that is computed from one is withheld."""
        is_secret = False
        for source in self._sources:
            if block := source.block_for(finding.address):
                # A provider copies arguments into attributes of its own, as `labels` into `effective_labels`.
                is_copy = change.path.partition(".")[0] not in block.members
                paths = block.members if is_copy and not _COUNTER.search(change.path) else [change.path]
                is_secret |= bool(source.influences_on(block, paths, {Cause.SECRET}))

        def shown(value: str) -> str:
            value = self.text(value)
            return (
                _TEXT.sub(lambda t: t[0] if t[2] or self._is_written(t[1]) else MASK, value)
                if is_secret
                else value
            )

        return replace(change, before=shown(change.before), after=shown(change.after))

    def notice(self, notice: Notice) -> Notice:
        return replace(
            notice,
            summary=self.text(notice.summary),
            detail=self.text(notice.detail),
            address=notice.address and self.address(notice.address),
        )

    def addresses(self, addresses: Iterable[str]) -> tuple[str, ...]:
        return tuple(sorted(map(self.address, sorted(addresses))))  # in order, since each key takes a number

    def _masked(self, text: str, positions: set[int]) -> str:
        """An address reads the same in a message as on its own."""
        for key in _INSTANCE_KEY.finditer(text):
            if not {key.start(), key.end() - 1} <= positions:
                positions -= set(range(*key.span()))
        for name in _AFTER_A_DOT.finditer(text):
            if name[0] in self._foreign_names:
                positions -= set(range(*name.span()))
        return self.address(masked(text, positions))

    def _label(self, key: str) -> str:
        """Different keys get different labels."""
        if key not in self._labels:
            label = self._secrets(key)
            is_own = key in self._planned_keys or not self._has_state or self._is_written(key)
            if not is_own and MASK[:-1] not in key:
                label = self._alias(key)
            elif label != key:
                self._uses[label] += 1
                label += f" {self._uses[label]}" if self._uses[label] > 1 else ""
            self._labels[key] = label
        return self._labels[key]

    def _alias(self, text: str) -> str:
        """The same in every run on this state. Its random lineage keeps a guess from being checked."""
        return f"{MASK[:-1]}-{digest(json.dumps([self._state.lineage, text]).encode())[:8]})"


def _keys_in_first_plan(observed: Transcript, source: SourceMap) -> Iterator[str]:
    """That plan has no state, so these come from the configuration, unless a recorded answer gives them."""
    for outcome in observed.outcomes:
        if outcome.step in FIRST_STEPS:
            for address in (
                *outcome.resources,
                *outcome.data_sources,
                *(d.address for d in outcome.diagnostics),
            ):
                if not source.influences_on(source.block_for(address), ["for_each"], {Cause.RECORDED}):
                    yield from _INSTANCE_KEY.findall(address or "")
