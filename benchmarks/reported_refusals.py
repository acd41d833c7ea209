"""How many public reports of a 400 after a clean plan does tfmatrix catch?

    python -m benchmarks.reported_refusals [FILE]

FILE is `reported_refusals.yaml` beside this script, unless another is given. Each entry has the report's
`source`, a configuration that was written from it (`after`, and `before` for an edit), and a pattern for
its `error`.
"""

import argparse
import re
from pathlib import Path

import yaml

from benchmarks.steps import GOOGLE, TERRAFORM, KnownStep, alarms, rehearse


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file", type=Path, nargs="?", default=Path(__file__).with_suffix(".yaml"))
    parser.add_argument("--terraform", default=TERRAFORM)
    arguments = parser.parse_args()
    steps = [
        KnownStep(
            name, report.get("before", ""), report["after"], report["error"], report.get("google", GOOGLE)
        )
        for name, report in yaml.safe_load(arguments.file.read_bytes()).items()
    ]
    caught = 0
    for step, cell in zip(steps, rehearse(steps, arguments.terraform), strict=True):
        said = [finding["summary"] for finding in alarms(cell)]
        caught += (is_caught := any(re.search(step.error or "", text, re.IGNORECASE) for text in said))
        words = next(iter([*said, *cell["incomplete"]]), cell["verdict"])
        print(f"{step.name}: {'caught' if is_caught else 'missed'}: {words}")
    print(f"{caught} of {len(steps)} caught")


if __name__ == "__main__":
    main()
