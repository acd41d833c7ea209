"""`expect` rules: which cells they select, and whether a result is what they ask for."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from tfmatrix.matrix.document import Place
from tfmatrix.model.addresses import address_matches, glob_matches
from tfmatrix.model.cells import Cell
from tfmatrix.model.families import ga_build
from tfmatrix.model.releases import Release, provider_name
from tfmatrix.model.results import FIRST_STAGES, UNDECIDED, CellResult, Finding, Verdict
from tfmatrix.model.versions import Constraint
from tfmatrix.results.input_faults import contradictions
from tfmatrix.support.deciding import adding
from tfmatrix.support.wording.reasons import GapKind


@dataclass(frozen=True, slots=True)
class ExpectRule:
    verdicts: tuple[Verdict, ...] = (Verdict.OK,)
    variants: tuple[str, ...] = ()  # globs, like `addresses` and `names`
    cores: dict[str, str] = field(default_factory=dict)  # constraints by name, like `providers`
    providers: dict[str, str] = field(default_factory=dict)
    addresses: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    place: Place = field(default=Place("expect"), compare=False)

    def selects(self, cell: Cell, *, unresolved: bool = False) -> bool:
        """`unresolved` is the answer for a version that no source could resolve."""
        return (
            (not self.variants or any(glob_matches(glob, cell.variant) for glob in self.variants))
            and _allows(self.cores, cell.core, unresolved)
            and _allows(self.providers, cell.provider, unresolved)
        )

    def fits(self, finding: Finding) -> bool:
        address, name = finding.address or "", finding.name or ""
        return (
            finding.kind in self.verdicts
            and (not self.addresses or any(address_matches(glob, address) for glob in self.addresses))
            and (not self.names or any(glob_matches(glob, name) for glob in self.names))
        )


def rule_for_explored(rules: Sequence[ExpectRule], beside: Cell, variant: str) -> ExpectRule | None:
    """Other inputs may avoid what is expected of the cell that they are beside, unless a rule names them."""
    explored = replace(beside, variant=variant)
    if named := next((r for r in rules if r.selects(explored) and not r.selects(beside)), None):
        return named
    rule = next((rule for rule in rules if rule.selects(beside)), None)
    return rule and replace(rule, verdicts=tuple(dict.fromkeys([*rule.verdicts, Verdict.OK])))


def _allows(constraints: dict[str, str], release: Release | None, unresolved: bool) -> bool:
    if not constraints or release is None:
        return not constraints
    name = release.name if release.name in constraints else ga_build(release.name)
    if name not in constraints:
        return False
    return Constraint.parse(constraints[name]).allows(release.exact) if release.exact else unresolved


def judge(
    result: CellResult, rule: ExpectRule | None, allow_unavailable: Sequence[str], *, excuse: bool = True
) -> CellResult:
    """`excuse` is whether a first plan may fail outside the declared ranges."""
    rule = rule or ExpectRule()
    on_every_release = contradictions(result)
    findings = tuple(
        replace(
            finding,
            expected=rule.fits(finding),
            excused=excuse
            and (not result.declared or finding.excused)
            and finding.stage in FIRST_STAGES
            and finding not in on_every_release,
        )
        if finding.kind not in UNDECIDED
        else finding
        for finding in result.findings
    )
    # An excuse must not turn "this upgrade cannot even be planned" into a pass.
    is_upgrade = result.baseline and not result.baseline.identical
    is_whole = result.rehearsed and not result.refused
    if is_upgrade and not is_whole and any(f.excused and not f.expected for f in findings):
        result = adding(result, gaps=[GapKind.FAILS_ON_TARGET.about()])
    allowed = [provider_name(name) for name in allow_unavailable]
    return replace(
        result,
        findings=findings,
        expectation=rule.verdicts,
        expected=_is_expected(result.verdict, findings, rule),
        allowed_unavailable=bool(result.missing)
        and all(any(glob_matches(glob, provider_name(name)) for glob in allowed) for name in result.missing),
    )


def _is_expected(verdict: Verdict, findings: Sequence[Finding], rule: ExpectRule) -> bool:
    if verdict is Verdict.SKIPPED:
        return True
    if not all(finding.excused or finding.kind in UNDECIDED or finding.expected for finding in findings):
        return False
    # An undecided or excused cell stopped early, so it cannot show that an expected finding has gone.
    stopped_early = verdict in UNDECIDED or any(f.excused and f.kind is verdict for f in findings)
    return stopped_early or verdict in rule.verdicts
