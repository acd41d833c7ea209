"""Telling of a rule in the findings of other commands."""

from dataclasses import replace

from tfmatrix.migrate.rules import Rules, shipped_rules
from tfmatrix.model.addresses import member_path, without_keys
from tfmatrix.model.families import has_fake_api
from tfmatrix.model.results import CONFIGURATION_ERRORS, CauseKind, CellResult, Finding
from tfmatrix.model.versions import Version, exact_version


def with_fixes(cell: CellResult) -> CellResult:
    column, start = cell.provider, cell.baseline and cell.baseline.provider
    if not (cell.findings and column and has_fake_api(column.name) and exact_version(column.version)):
        return cell
    since = start.version if start and start != column and exact_version(start.version) else None
    rules = Rules(shipped_rules(), since or "0", column.version)
    return replace(
        cell, findings=tuple(_with_fix(one, rules, since, column.version) for one in cell.findings)
    )


def _with_fix(finding: Finding, rules: Rules, since: str | None, target: str) -> Finding:
    is_error = finding.kind in CONFIGURATION_ERRORS
    if finding.needs:
        owner, _, path = finding.needs.name.removeprefix("data.").partition(".")
        is_known = bool(finding.needs.removed)
    else:
        owner, path = (
            [*without_keys(finding.address or ".").split(".")[-2:], ""][0],
            member_path(finding.name or ""),
        )
        is_known = is_error or bool(since and finding.cause and finding.cause.kind is CauseKind.PROVIDER)
    # An error names only the last part of a path.
    found = [
        rule
        for rule in rules.of(owner)
        if (rule.is_at(path) or (is_error and any(name.endswith(f".{path}") for name in rule.name.split())))
        and (path or finding.needs)
    ]
    if not (is_known and found) or finding.by_core:
        return finding
    start = since or Version.parse(found[0].google).major - 1
    command = f"tfmatrix migrate --from-google {start} --google {target}"
    fix = found[0].why + (
        "" if found[0].person else f" In its folder, `{command}` makes the edit and proves it."
    )
    return replace(finding, fix=fix)
