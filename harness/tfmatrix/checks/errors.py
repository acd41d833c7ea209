"""Findings from a failed stage. An error that tfmatrix may have caused itself is `inconclusive`."""

import re
from collections.abc import Set
from dataclasses import dataclass, replace

from tfmatrix.checks import diagnosis
from tfmatrix.checks.source_map import SourceMap, member_at, member_path
from tfmatrix.model.addresses import without_keys
from tfmatrix.model.results import Finding, Notice, Stage, Verdict
from tfmatrix.model.tasks import Diagnostic, Step
from tfmatrix.model.workspace import Block, Cause, Influence

_SUMMARY_LIMIT = 240
_BEFORE_VALUES = {Stage.INIT, Stage.VALIDATE}  # variables and data sources are still unknown
_DATA_SOURCE_FRAME = re.compile(r"ReadDataSource")
_POINTER = re.compile(r"\+?0x[0-9a-f]+\??|(?<=goroutine )\d+")


def because_of(influence: Influence) -> str:
    return {
        Cause.DISARMED: f"It depends on {influence.subject}, which tfmatrix does not run.",
        Cause.INVENTED: f"It depends on {influence.subject}, whose value was invented. Set that variable.",
        Cause.DATA: f"It depends on {influence.subject}, which the fake API answered.",
    }[influence.cause]


def undecided(finding: Finding, why: str) -> Finding:
    return replace(finding, kind=Verdict.INCONCLUSIVE, notes=(why, *finding.notes))


@dataclass(frozen=True, slots=True)
class ErrorReader:
    source: SourceMap
    substituted: Set[str] = frozenset()  # providers for which the GA build stood in

    def findings(self, step: Step) -> list[Finding]:
        errors = [found for found in step.diagnostics if found.is_error]
        if step.panic or step.stopped:
            # What the core says about a provider that has gone varies from run to run.
            errors = [found for found in errors if not diagnosis.is_plugin_failure(found)]
        findings = [self._from_diagnostic(found, step) for found in errors]
        if step.panic:
            findings.append(self._from_panic(step.panic, step))
        elif step.stopped:
            summary = f"{step.stage} did not finish: {step.stopped}"
            findings.append(Finding(Verdict.INCONCLUSIVE, step.stage, None, None, None, None, summary))
        return list(dict.fromkeys(findings))

    def warnings(self, step: Step) -> list[Notice]:
        notices = []
        for found in step.diagnostics:
            if not found.is_error:
                block = self.source.block_at(found.file, found.line, found.address)
                place, address = self.source.place(found.file, found.line), block.address if block else None
                notices.append(
                    Notice(step.stage, found.summary, found.detail, address, place.file, place.line)
                )
        return notices

    def _from_diagnostic(self, diagnostic: Diagnostic, step: Step) -> Finding:
        address = diagnosis.address_in(diagnostic)
        block = self.source.block_at(diagnostic.file, diagnostic.line, address)
        member = member_at(block, diagnostic.line) if block and block.file == diagnostic.file else None
        named = diagnosis.name_in(diagnostic)
        # Terraform 0.13 and a provider's own checks point at the header, and only name the attribute.
        if block and not member and (not diagnostic.file or diagnostic.line == block.first_line):
            mentioned = _members_mentioned(block, diagnostic)
            place = self.source.place_of(block, named or next(iter(mentioned), None))
        else:
            mentioned = [member] if member else []
            place = self.source.place(diagnostic.file, diagnostic.line)
        finding = Finding(
            kind=diagnosis.kind_of(diagnostic, with_state=step.stage is Stage.UPGRADE),
            stage=step.stage,
            name=named or next(iter(mentioned), None),
            address=address or (block.address if block else None),
            file=place.file,
            line=place.line,
            summary=_one_line(diagnostic),
            detail=diagnostic.text if len(diagnostic.text) > _SUMMARY_LIMIT else "",
            source=place.source,
        )
        doubt = self._doubt(finding, diagnostic, block, mentioned, step)
        return undecided(finding, doubt) if doubt else finding

    def _doubt(
        self, finding: Finding, diagnostic: Diagnostic, block: Block | None, members: list[str], step: Step
    ) -> str | None:
        """Why the configuration might not be to blame."""
        if diagnosis.is_missing_input(diagnostic):
            return f"Give var.{finding.name} a value, in `vars` or with --var-file."
        if finding.kind is Verdict.UNSUPPORTED and self._beta_might_have(block, diagnostic):
            return "The GA build stood in for google-beta, which may support this."
        if (path := diagnosis.missing_file(diagnostic)) and self.source.was_omitted(path):
            return f"{path} is not in tfmatrix's copy of the configuration."
        about_values = finding.kind in (Verdict.INVALID, Verdict.CONFLICT) or _is_about_a_value(diagnostic)
        if step.stage in _BEFORE_VALUES or not about_values:
            return None
        if finding.kind is Verdict.INVALID and diagnosis.is_failed_read(diagnostic):
            return "The data source was read from the fake API."
        if finding.kind is Verdict.CONFLICT and block:
            members = [*members, *_members_mentioned(block, diagnostic)]
        if block and (influence := self.source.influence_on(block, members, set(Cause))):
            return because_of(influence)
        if step.unanswered and finding.kind is Verdict.INVALID and step.unanswered[0].url in diagnostic.text:
            return f"The fake API could not answer {step.unanswered[0]}."
        return None

    def _beta_might_have(self, block: Block | None, diagnostic: Diagnostic) -> bool:
        if not self.substituted:
            return False
        if diagnostic.summary == "Unsupported attribute":  # reported where it is used, not at its resource
            return any(other.provider in self.substituted for other in self.source.workspace.blocks)
        return block is not None and (block.provider in self.substituted or block.kind == "provider")

    def _from_panic(self, trace: str, step: Step) -> Finding:
        block = self._panicking_block(trace, step)
        place = self.source.place_of(block)
        stable = _POINTER.sub("_", trace)  # addresses differ between runs
        summary, _, stack = stable.partition("\n")
        address = block.address if block else None
        finding = Finding(
            Verdict.CRASH, step.stage, None, address, place.file, place.line, summary, stack.strip()
        )
        if _DATA_SOURCE_FRAME.search(trace):
            return undecided(finding, "The provider panicked on the fake API's answer to a data source.")
        return finding

    def _panicking_block(self, trace: str, step: Step) -> Block | None:
        """Every resource in flight gets an error, so trust the function names in the trace first."""
        frames = trace.lower().replace("_", "")

        def length_in_trace(block: Block) -> int:
            words = block.address.split(".")[-2].partition("_")[2].replace("_", "")
            return len(words) if f"resource{words}" in frames else 0

        blamed = {without_keys(found.address) for found in step.diagnostics if found.address}
        resources = [block for block in self.source.workspace.blocks if block.kind == "resource"]
        best = max(resources, key=lambda b: (length_in_trace(b), b.address in blamed), default=None)
        if best and (length_in_trace(best) or len(resources) == 1):
            return best
        return self.source.block_for(blamed.pop()) if len(blamed) == 1 else None


def _is_about_a_value(diagnostic: Diagnostic) -> bool:
    """An attribute that a value lacks, as opposed to one that a resource's schema lacks."""
    return "This object does not have an attribute" in diagnostic.detail


def _members_mentioned(block: Block, diagnostic: Diagnostic) -> list[str]:
    """Members that the message spells out. A plain word such as `name` counts only in quotes."""
    words = re.findall(r"""[`"']([\w.]+)|(\w+[_.][\w.]*\w)""", diagnostic.text)
    paths = [member_path(quoted or bare) for quoted, bare in words]
    found = (m for path in paths for m in block.members if path in (m, m.rpartition(".")[2]))
    return list(dict.fromkeys(found))


def _one_line(diagnostic: Diagnostic) -> str:
    text = diagnostic.text
    return text if len(text) <= _SUMMARY_LIMIT else text[:_SUMMARY_LIMIT].rpartition(" ")[0] + " ..."
