"""The parts of a finding that every format shows as they are."""

from collections.abc import Iterator, Mapping, Sequence

from tfmatrix.hcl.literals import tfvars
from tfmatrix.model.results import CellResult, Finding, Verdict
from tfmatrix.report.folding import addresses, because, fold_key, joint_claim, moves
from tfmatrix.report.groups import grouped, place
from tfmatrix.results.outcome import Status, incomplete_reasons, status, unexpected_findings
from tfmatrix.support.text import listed, one_line, plain, shorten
from tfmatrix.support.wording.verdicts import needs_clause

MAX_CHANGES = 20
MAX_VALUE = 400


def source_lines(finding: Finding) -> str:
    width = max((len(str(line.line)) for line in finding.source), default=0)
    return "\n".join(
        f"{'>' if line.line == finding.line else ' '} {line.line:>{width}}  {shorten(line.text, MAX_VALUE)}"
        for line in finding.source
    )


def plan_diff(finding: Finding) -> str:
    changes = sorted(finding.changes, key=lambda change: not change.forces_replacement)
    found = [(one, change.forces_replacement) for change in changes for one in change.differences]
    lines = []
    for one, forces_replacement in found[:MAX_CHANGES]:
        sides = {"-": one.before, "+": one.after}
        own = [f"{sign} {one.path} = {shorten(text, MAX_VALUE)}" for sign, text in sides.items() if text]
        lines += [*own[:-1], *(line + "  # forces replacement" * forces_replacement for line in own[-1:])]
    if len(found) > MAX_CHANGES:
        lines.append(f"  and {len(found) - MAX_CHANGES:,} more in results.json")
    return "\n".join(map(one_line, lines))


def located_summary(finding: Finding) -> str:
    """`main.tf:12 google_x.y name: summary`, without repeating what the summary says."""
    subjects = [part for part in (finding.address, finding.name) if part and part not in finding.summary]
    prefix = " ".join(filter(None, [place(finding), *subjects]))
    summary = finding.summary + (f" ({needs_clause(finding.needs)})" if finding.needs else "")
    return f"{prefix}: {summary}" if prefix else summary


def folded_summaries(findings: Sequence[Finding]) -> Iterator[str]:
    """A line for each cause, and for each `moved` block that would keep a resource."""
    groups = grouped(findings, lambda finding: fold_key(finding) or id(finding)).values()
    for alike in sorted(groups, key=lambda alike: alike[0].state_only):
        first = alike[0]
        is_joint = first.state_only or len(addresses(alike)) > 1
        line = plain(joint_claim(alike)) if is_joint else located_summary(first)
        line += f" (with {'; '.join(tfvars(first.inputs))})" if first.inputs else ""
        yield f"{line}, because {cause}" if (cause := because(first)) else line
        if first.objects and all(finding.objects is first.objects for finding in alike):
            fields = list(dict.fromkeys(field for finding in alike for field in finding.fields))
            hint = f": look for {listed(fields, 3)} on the real one" if fields else ""
            yield f"  only on {first.objects} objects{hint}"
        yield from (f"  fix: {fix}" for fix in dict.fromkeys(finding.fix for finding in alike) if fix)
        for move in moves(alike):
            where = f" in {move.file}" if move.file else ""
            yield f"  a `moved` block{where} keeps it: from = {move.source}, to = {move.target}"


def mismatch(cell: CellResult) -> str:
    """How an unexpected cell differs from its rule."""
    if cell.verdict in cell.expectation and cell.verdict is not Verdict.OK:
        return f"{cell.verdict} is expected, but not every finding is"
    return f"expected {' or '.join(cell.expectation)}, got {cell.verdict}"


def reasons(cell: CellResult, inherited: Mapping[Finding, str]) -> tuple[str, ...]:
    """Why a cell is unexpected or incomplete. Of `inherited` findings, only the module is named."""
    if status(cell) is not Status.UNEXPECTED:
        return incomplete_reasons(cell)
    findings = unexpected_findings(cell)
    own = folded_summaries([finding for finding in findings if finding not in inherited])
    modules = dict.fromkeys(f"what was found in {inherited[f]}" for f in findings if f in inherited)
    return mismatch(cell), *own, *modules, *incomplete_reasons(cell)
