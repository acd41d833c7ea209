"""How much of the google provider can be rehearsed against the fake API?

    python -m benchmarks.api_coverage DOCS_DIR --seed N [--beta] [--apply] [--import]

DOCS_DIR is `website/docs` of hashicorp/terraform-provider-google at v7.33.0. Each drawn example is applied
and planned again by `tfmatrix run`. Exits 1 below the target, or if an example hangs. For `--beta`, give
the docs of terraform-provider-google-beta, and a source of that provider in TFMATRIX_SOURCES.

With `--apply` or `--import`, an example passes if that rehearsal decides it, and its findings are listed.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from tabulate import tabulate

from tfmatrix.model.results import TIMEOUT, UNDECIDED

TERRAFORM = "1.15.5"
GOOGLE = "7.33.0"
BETA = "google-beta"
TARGET = 0.8
TARGET_DECIDED = 0.95

_EXAMPLE = re.compile(r"^```(?:hcl|terraform|tf)? *\n(.*?)^```", re.DOTALL | re.MULTILINE)
_NEEDS_MORE = re.compile(
    r"""
    \b(file|filebase64|filemd5|filesha256|templatefile)\(
    | ^\s*source\s*=\s*"[^"]*\.(zip|jpg|png|json|txt|gz)"
    | \bvar\. | ^\s*(variable|module)\s+"
    | ^\s*(resource|data|ephemeral|provider)\s+"(?!google[_"])
    """,
    re.MULTILINE | re.VERBOSE,
)


@dataclass(frozen=True)
class Example:
    page: str
    service: str
    text: str


@dataclass(frozen=True)
class Outcome:
    example: Example
    problem: str | None  # none if it passed
    hung: bool
    findings: tuple[str, ...] = ()


def read_examples(docs: Path, provider: str) -> list[Example]:
    """Each resource page's first example, or its first for google-beta, that needs nothing else."""
    examples = []
    for file in sorted((docs / "r" if (docs / "r").is_dir() else docs).glob("*.markdown")):
        page = file.read_text(encoding="utf-8")
        service, texts = re.search(r'^subcategory: "(.*)"', page, re.MULTILINE), _EXAMPLE.findall(page)
        for_beta = [text for text in texts if BETA in text or "This resource is in beta" in page]
        candidates = for_beta if provider == BETA else [text for text in texts[:1] if BETA not in text]
        usable = [text for text in candidates if 'resource "google_' in text and stands_alone(text)]
        if service and usable:
            examples.append(Example(file.name.partition(".")[0], service[1], usable[0]))
    return examples


def stands_alone(text: str) -> bool:
    declared = set(re.findall(r'(?:resource|data)\s+"(\w+)"\s+"([\w-]+)"', text))
    referred_to = set(re.findall(r"^[^#/\n]*?\b(google_\w+)\.([\w-]+)\.", text, re.MULTILINE))
    return referred_to <= declared and not _NEEDS_MORE.search(text)


def shuffled(examples: list[Example], seed: int) -> list[Example]:
    return random.Random(seed).sample(examples, len(examples))


def rehearse(
    examples: list[Example], provider: str, keys: dict[str, Any], options: list[str]
) -> list[Outcome]:
    """The outcomes of the examples that `terraform validate` accepts."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for example in examples:
            (folder / example.page).mkdir()
            (folder / example.page / "main.tf").write_text(example.text, encoding="utf-8")
            (folder / example.page / "phase.tf").write_text('variable "phase" { default = "after" }\n')
        # The unused variable makes the baseline differ from the cell, so that it is applied.
        asked = keys or {"upgrade_from": {"vars": {"phase": "before"}}}
        fixtures = [{"path": example.page, **asked} for example in examples]
        matrix = {"terraform": [TERRAFORM], "providers": {provider: [GOOGLE]}, "fixtures": fixtures}
        (folder / "matrix.yaml").write_text(yaml.safe_dump(matrix))
        command = [sys.executable, "-m", "tfmatrix", "run", "--out", "out", *options]
        code = subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=False).returncode
        if code not in (0, 1, 3):
            sys.exit(f"tfmatrix exited with {code}")
        cells = {
            cell["fixture"]: cell for cell in json.loads((folder / "out/results.json").read_text())["cells"]
        }
    valid = (example for example in examples if is_valid(cells[example.page]))
    return [judge(example, cells[example.page], may_find=bool(keys)) for example in valid]


def is_valid(cell: dict[str, Any]) -> bool:
    return not any(
        finding["stage"] in ("init", "validate") and finding["kind"] != "inconclusive"
        for finding in cell["findings"]
    )


def judge(example: Example, cell: dict[str, Any], *, may_find: bool) -> Outcome:
    decided = (finding for finding in cell["findings"] if finding["kind"] not in UNDECIDED)
    found = tuple(" ".join([f"{f['kind']}: {f['summary']}.", *f["notes"]]) for f in decided)
    if may_find and found:
        return Outcome(example, None, hung=False, findings=found)
    if cell["verdict"] == "ok" and cell["complete"] and cell["rehearsed"]:
        return Outcome(example, None, hung=False)
    reasons = [
        *cell["unanswered"],
        *(finding["summary"] for finding in cell["findings"]),
        *cell["incomplete"],
    ]
    hung = any(finding["doubt"] == TIMEOUT for finding in cell["findings"])
    return Outcome(example, next(iter(reasons), cell["verdict"]), hung)


def report(outcomes: list[Outcome], seed: int, claim: str) -> str:
    failures = [outcome for outcome in outcomes if outcome.problem]
    by_service = defaultdict(list)
    for outcome in outcomes:
        by_service[outcome.example.service].append(outcome.problem is None)
    services = [(name, sum(passed), len(passed)) for name, passed in sorted(by_service.items())]
    passed, hung = len(outcomes) - len(failures), sum(outcome.hung for outcome in outcomes)
    share = passed / len(outcomes)
    sections = [
        tabulate(services, ["Service", "Passed", "Drawn"], "github"),
        "\n".join(f"- {outcome.example.page}: {outcome.problem}" for outcome in failures),
        "\n".join(f"+ {outcome.example.page}: {found}" for outcome in outcomes for found in outcome.findings),
        f"Seed {seed}: {passed} of {len(outcomes)} ({share:.1%}) {claim}; {hung} hang.",
    ]
    return "\n\n".join(filter(None, sections))


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("docs", type=Path, metavar="DOCS_DIR")
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, default=150)
    parser.add_argument("--beta", action="store_true", help="draw the examples that need google-beta")
    for key in ("apply", "import"):
        parser.add_argument(f"--{key}", action="store_true", help=f"rehearse each with `{key}: true`")
    parser.add_argument("--jobs", help="passed on to tfmatrix")
    arguments = parser.parse_args()
    keys = {key: True for key in ("apply", "import") if vars(arguments)[key]}
    provider = BETA if arguments.beta else "google"
    waiting = shuffled(read_examples(arguments.docs, provider), arguments.seed)
    outcomes: list[Outcome] = []
    while waiting and (lacking := arguments.count - len(outcomes)) > 0:
        outcomes += rehearse(
            waiting[:lacking], provider, keys, ["--jobs", arguments.jobs] if arguments.jobs else []
        )
        waiting = waiting[lacking:]
    if not outcomes:
        parser.error(f"{arguments.docs} holds no usable resource page. Give the provider's website/docs.")
    print(report(outcomes, arguments.seed, "are decided" if keys else "apply and plan empty"))
    passed = sum(outcome.problem is None for outcome in outcomes)
    target = TARGET_DECIDED if keys else TARGET
    return int(passed < target * len(outcomes) or any(outcome.hung for outcome in outcomes))


if __name__ == "__main__":
    sys.exit(main())
