"""Does tfmatrix agree with the provider's acceptance tests, which pass at Google?

    python -m benchmarks.acceptance CLONE [--refusals] [--half judge] [--count 200]

CLONE is a git clone of hashicorp/terraform-provider-google, with its tags. A step that follows another is an
edit that Google accepts, so any error or permadiff after its first plan is a false alarm. With `--refusals`,
the steps that expect an error are taken, and that error is looked for. The hash of a test's name gives its
half: learn only from `learn`. Exits 1 if a target is missed.
"""

import argparse
import hashlib
import io
import random
import re
import subprocess
import tarfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Any

from benchmarks.go_tests import GoPackage, TestStep
from benchmarks.steps import GOOGLE, TERRAFORM, KnownStep, alarms, rehearse
from tfmatrix.model.results import FIRST_STAGES

RIGHT, FALSE_ALARM, UNDECIDED, UNFIT = (
    "decided right",
    "false alarm",
    "undecided",
    "refused by its first plan",
)
FOUND, OTHER_WORDS, MISSED = "found", "a finding in other words", "missed"
TARGETS = {RIGHT: 0.97, FOUND: 0.75}

_UNDERSTOOD = {"Config", "Check", "ConfigPlanChecks", "ConfigStateChecks", "ResourceName"}
_NEEDS_MORE = re.compile(
    r'\b(template)?file\w*\(|test-fixtures|google-beta|%{\w+}|^\s*module\s+"'
    r'|^\s*(resource|data|ephemeral|provider)\s+"(?!google[_"])',
    re.MULTILINE,
)


def read_steps(clone: Path, release: str) -> Iterator[tuple[str, str, KnownStep]]:
    """Each with its service and its test."""
    command = ["git", "-C", str(clone), "archive", f"v{release}", ":(glob)google/services/*/*_test.go"]
    sources: dict[str, str] = defaultdict(str)
    with tarfile.open(fileobj=io.BytesIO(subprocess.check_output(command))) as archive:
        for member in archive:
            if file := archive.extractfile(member):
                sources[member.name.split("/")[2]] += file.read().decode()
    for service, source in sources.items():
        for test, steps in GoPackage(source).tests():
            yield from ((service, test, one) for one in _known_steps(f"{service}-{test}", steps, release))


def _known_steps(test: str, steps: list[TestStep], release: str) -> Iterator[KnownStep]:
    applied: str | None = ""  # None once it is not known what exists
    has_failed = False
    for number, step in enumerate(steps, 1):
        if step.keys & {"ImportState", "RefreshState"} and "PreConfig" not in step.keys:
            continue
        keys = step.keys - {"ExpectError", "PlanOnly"} if step.error else step.keys
        text = step.configuration
        text = text if text and keys <= _UNDERSTOOD and not _NEEDS_MORE.search(text) else None
        is_edit = not has_failed and 'resource "google_' in (applied or "")
        if text and applied is not None and text != applied and (step.error or is_edit):
            yield KnownStep(f"{test}-{number}", applied, text, step.error, release)
        has_failed = bool(step.error)
        applied = applied if has_failed else text


def drawn(found: list[tuple[str, KnownStep]], count: int, seed: int) -> list[KnownStep]:
    """From each service in turn, or Compute Engine would be half of them."""
    generator, by_service = random.Random(seed), defaultdict(list)
    for service, step in generator.sample(found, len(found)):
        by_service[service].append(step)
    queues = generator.sample(list(by_service.values()), len(by_service))
    return [step for turn in zip_longest(*queues) for step in turn if step][:count]


def judged(step: KnownStep, cell: dict[str, Any]) -> str:
    found = alarms(cell)
    if step.error:
        texts = [f"Error: {one['detail'] or one['summary']}" for one in found]
        texts += filter(None, (one.get("stopped_by") for one in cell["findings"]))
        pattern = re.sub(r"\s+", r"\\s+", step.error.replace("(?s)", ""))
        if any(re.search(pattern, text, re.DOTALL) for text in texts):
            return FOUND
        return OTHER_WORDS if texts else MISSED
    if found:
        return UNFIT if found[0]["stage"] in FIRST_STAGES else FALSE_ALARM
    return RIGHT if cell["complete"] and cell["verdict"] != "inconclusive" else UNDECIDED


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clone", type=Path)
    parser.add_argument("--refusals", action="store_true")
    parser.add_argument("--half", choices=("learn", "judge"), default="judge")
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--terraform", default=TERRAFORM)
    parser.add_argument("--google", default=GOOGLE)
    arguments = parser.parse_args()
    is_judge = arguments.half == "judge"
    found = [
        (service, step)
        for service, test, step in read_steps(arguments.clone, arguments.google)
        if bool(step.error) == arguments.refusals
        and hashlib.sha256(test.encode()).digest()[0] % 2 == is_judge
    ]
    if not (steps := drawn(found, arguments.count, arguments.seed)):
        parser.error(f"{arguments.clone} has no such step.")
    counts = Counter[str]()
    for step, cell in zip(steps, rehearse(steps, arguments.terraform), strict=True):
        counts[outcome := judged(step, cell)] += 1
        if outcome not in TARGETS:
            said = [*(one["summary"] for one in alarms(cell)), *cell["incomplete"], cell["verdict"]][0]
            print(
                f"{step.name}: {outcome}: {said[:300]}" + (f"\n  expected {step.error!r}" * bool(step.error))
            )
    total, wanted = len(steps) - counts[UNFIT], FOUND if arguments.refusals else RIGHT
    print(f"Of {total}: " + ", ".join(f"{count} {outcome}" for outcome, count in counts.most_common()))
    return int(bool(counts[FALSE_ALARM]) or counts[wanted] < TARGETS[wanted] * total)


if __name__ == "__main__":
    raise SystemExit(main())
