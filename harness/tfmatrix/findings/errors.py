"""Findings from a failed stage. An error that tfmatrix may have caused itself is `inconclusive`."""

import posixpath
import re
from dataclasses import dataclass, replace

from tfmatrix.config.filenames import INVENTED_VALUES, OWN_FOLDER
from tfmatrix.findings.blame import Blame, members_mentioned, undecided
from tfmatrix.findings.refusals import refused
from tfmatrix.findings.source_map import SourceMap, common_address, kept_expression, member_at
from tfmatrix.model.addresses import without_keys
from tfmatrix.model.results import TIMEOUT, Finding, Notice, Stage, Verdict
from tfmatrix.model.workspace import Block
from tfmatrix.scenario.transcript import Diagnostic, Outcome
from tfmatrix.support.wording.reasons import Doubt
from tfmatrix.support.wording.verdicts import Summary
from tfmatrix.terraform.diagnostics import ParsedError, address_of, is_refused_import, kind_of, parse_error
from tfmatrix.terraform.error_kinds import CORE_FEATURES, LACKING_MEMBER, ErrorKind

_SUMMARY_LIMIT = 240
_STACK_LINES = 9
_DATA_SOURCE_FRAME = re.compile(r"ReadDataSource")
_POINTER = re.compile(r"\+?0x[0-9a-f]+\??|(?<=goroutine )\d+")


@dataclass(frozen=True, slots=True)
class ErrorReader:
    blame: Blame

    @property
    def source(self) -> SourceMap:
        return self.blame.source

    def findings(self, outcome: Outcome) -> list[Finding]:
        errors = outcome.errors
        # What the core says once a provider has gone varies, and can blame the configuration.
        if outcome.panic:
            return [self._from_panic(outcome.panic, outcome)]
        if outcome.stopped:
            summary = Summary.STOPPED.format(outcome.stage, outcome.stopped)
            doubt = TIMEOUT if outcome.timed_out else ""
            return [
                Finding(Verdict.INCONCLUSIVE, outcome.stage, None, None, None, None, summary, doubt=doubt)
            ]
        errors = [found for found in errors if kind_of(found) is ErrorKind.PLUGIN_FAILED] or errors
        return list(dict.fromkeys(self.from_diagnostic(found, outcome) for found in errors))

    def warnings(self, outcome: Outcome) -> list[Notice]:
        notices = []
        for found in outcome.diagnostics:
            if not found.is_error:
                address = common_address(self.source.blocks_at(found.file, found.line, found.address))
                place = self.source.place(found.file, found.line)
                notices.append(
                    Notice(outcome.stage, found.summary, found.detail, address, place.file, place.line)
                )
        return notices

    def from_diagnostic(self, diagnostic: Diagnostic, outcome: Outcome) -> Finding:
        if not diagnostic.file and is_refused_import(diagnostic):
            diagnostic = self._at_its_import(diagnostic)
        diagnostic = self._at_its_variable(diagnostic)
        if self.source.is_json_with_bom(diagnostic.file):  # Terraform speaks of braces and brackets
            diagnostic = replace(diagnostic, summary=Summary.BOM.value, detail="", line=1)
        error, address = parse_error(diagnostic.text), address_of(diagnostic)
        blocks = self.source.blocks_at(diagnostic.file, diagnostic.line, address)
        block = blocks[0] if blocks else None
        member = member_at(block, diagnostic.line) if block and block.file == diagnostic.file else None
        named = error.name
        # Terraform 0.13 and a provider's own checks point at the header, and only name the attribute.
        if block and not member and (not diagnostic.file or diagnostic.line == block.first_line):
            mentioned = members_mentioned(block, diagnostic)
            place = self.source.place_of(block, named or next(iter(mentioned), None))
        else:
            mentioned = [member] if member else []
            place = self.source.place(diagnostic.file, diagnostic.line)
        finding = Finding(
            kind=error.verdict(with_state=outcome.stage is Stage.UPGRADE),
            stage=outcome.stage,
            name=named or next(iter(mentioned), None),
            address=address or common_address(blocks),
            file=place.file,
            line=place.line,
            summary=one_line(diagnostic.text),
            title=_title(one_line(diagnostic.text)),
            detail=diagnostic.text if len(diagnostic.text) > _SUMMARY_LIMIT else "",
            source=place.source,
        )
        if diagnostic.refusal:
            return refused(finding, diagnostic, block, self.blame)
        if block and (kept := kept_expression(block, member)):
            owner, name = kept
            finding = replace(finding, address=owner, name=name)
        if finding.kind is Verdict.UNSUPPORTED and _is_the_cores(error, block, member):
            finding = replace(finding, by_core=True, needs_core=error.needs_core or "")
        doubts = (
            self.blame.doubt(finding, diagnostic, each, member, outcome) for each in [block, *blocks[1:]]
        )
        return next(filter(None, doubts), finding)

    def _at_its_variable(self, diagnostic: Diagnostic) -> Diagnostic:
        """Recent cores point at a refused value, and the file of made-up values is nobody's."""
        declared = parse_error(diagnostic.text).declared_at
        if not declared or not (diagnostic.file or "").endswith(
            f"{OWN_FOLDER}/{INVENTED_VALUES}.tfvars.json"
        ):
            return diagnostic
        file = posixpath.normpath(posixpath.join(self.source.workspace.tree.root, declared[0]))
        return replace(diagnostic, file=file, line=declared[1])

    def _at_its_import(self, diagnostic: Diagnostic) -> Diagnostic:
        """The provider's error has no place. The block that spells out most of what it quotes is meant."""
        words = set(re.findall(r"[\w-]+", diagnostic.text.partition("accepted formats")[0]))

        def likeness(block: Block) -> int:
            lines = (line for name in ("id", "to") for line in self.source.place_of(block, name).source)
            return sum(word in words for line in lines for word in re.findall(r"[\w-]+", line.text))

        imports = (b for b in self.source.workspace.blocks if b.kind == "import" and "id" in b.members)
        block = max(imports, key=likeness, default=None)
        return replace(diagnostic, file=block.file, line=block.members["id"][0][0]) if block else diagnostic

    def _from_panic(self, trace: str, outcome: Outcome) -> Finding:
        block = self._panicking_block(trace, outcome)
        place = self.source.place_of(block)
        stable = _POINTER.sub("_", trace)  # addresses differ between runs
        summary, *rest = stable.splitlines()
        stack = [line for line in rest if line.strip()][:_STACK_LINES]
        address = block.address if block else None
        where = address, place.file, place.line
        finding = Finding(
            Verdict.CRASH, outcome.stage, None, *where, summary, "\n".join(stack), title=_title(summary)
        )
        if _DATA_SOURCE_FRAME.search(trace):
            return undecided(finding, Doubt.PANIC_IN_READ)
        return finding

    def _panicking_block(self, trace: str, outcome: Outcome) -> Block | None:
        """Every resource in flight gets an error, so trust the function names in the trace first."""
        frames = trace.lower().replace("_", "")

        def length_in_trace(block: Block) -> int:
            words = block.address.split(".")[-2].partition("_")[2].replace("_", "")
            return len(words) if f"resource{words}" in frames else 0

        blamed = {without_keys(found.address) for found in outcome.diagnostics if found.address}
        resources = [block for block in self.source.workspace.blocks if block.kind == "resource"]
        best = max(resources, key=lambda b: (length_in_trace(b), b.address in blamed), default=None)
        if best and (length_in_trace(best) or len(resources) == 1):
            return best
        return self.source.block_for(blamed.pop()) if len(blamed) == 1 else None


def _is_the_cores(error: ParsedError, block: Block | None, member: str | None) -> bool:
    """For an `unsupported` error. A provider defines only what its own blocks hold, less `lifecycle`."""
    if not block or block.kind == "module" or error.kind not in LACKING_MEMBER:
        return error.kind in CORE_FEATURES
    is_whole_block = not member and error.name == block.kind
    return is_whole_block or not block.provider or (member or "").startswith("lifecycle.")


def _title(message: str) -> str:
    """Providers often put the whole of an error in its heading, after a colon."""
    title, _, rest = message.partition(": ")
    return title if rest else ""


def one_line(text: str) -> str:
    return text if len(text) <= _SUMMARY_LIMIT else text[:_SUMMARY_LIMIT].rpartition(" ")[0] + " ..."
