"""Compare `tfmatrix since` with `terraform validate`: `python -m benchmarks.since [--seed N] [--count N]`.

A third of the names are drawn from all resource types, data sources, blocks and attributes, a third from
those ever deprecated, and a third from those ever removed. Each is validated on both sides of every
boundary that the command gives, and on the newest release. Each answer is timed from an empty cache.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from automation.since_index.building import google_binaries
from automation.since_index.probes import can_be_set, probe, validate
from tfmatrix.index.names import Name
from tfmatrix.index.storage import shipped_index
from tfmatrix.index.timeline import NameState
from tfmatrix.model.versions import Version


def draw(seed: int, count: int) -> list[Name]:
    histories = {
        Name(owner, path): history
        for owner, paths in shipped_index().owners.items()
        if owner.startswith(("google_", "data."))
        for path, history in paths.items()
    }
    chance = random.Random(seed)
    names: list[Name] = []
    for position in range(count):
        mark = list(NameState)[position % 3]
        names.append(chance.choice(sorted(n for n, h in histories.items() if mark in h and n not in names)))
    return names


def ask(name: Name) -> tuple[dict[str, Any], float, float]:
    """The answer, and its seconds on the clock and on the processor."""
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"TFMATRIX_CACHE_DIR": cache, "TFMATRIX_SOURCES": "conda-forge"}
        start, before = time.perf_counter(), sum(os.times()[2:4])
        output = subprocess.check_output(
            [sys.executable, "-m", "tfmatrix", "since", str(name), "--json"], env=environment
        )
        return json.loads(output)["google"], time.perf_counter() - start, sum(os.times()[2:4]) - before


def claims(answer: dict[str, Any], releases: Sequence[str]) -> dict[str, tuple[bool, bool | None]]:
    """By release: whether it has the name, and whether it deprecates it, if the answer says."""
    spans = answer.get("spans", [[answer["added"], answer["removed"]]])

    def has(release: str) -> bool:
        at = Version.parse(release)
        return any(Version.parse(a) <= at and (not r or at < Version.parse(r)) for a, r in spans)

    def beside(release: str) -> Sequence[str]:
        return releases[max(releases.index(release) - 1, 0) : releases.index(release) + 1]

    bounds = filter(None, [*(bound for span in spans for bound in span), answer["deprecated"]])
    said: dict[str, tuple[bool, bool | None]] = {r: (has(r), None) for bound in bounds for r in beside(bound)}
    said[releases[-1]] = has(releases[-1]), bool(answer["deprecated"])
    for release in beside(answer["deprecated"]) if answer["deprecated"] else ():
        said[release] = has(release), release == answer["deprecated"]
    return said


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=30)
    arguments = parser.parse_args()
    releases, names = shipped_index().releases, draw(arguments.seed, arguments.count)
    answers = {name: ask(name) for name in names}
    expected = {name: claims(answers[name][0], releases) for name in names}
    probes: dict[str, dict[str, str]] = defaultdict(dict)
    warns = set()
    with google_binaries() as (_, read):
        for number, name in enumerate(names):
            for release, (has, _) in expected[name].items():
                tried = read(release)
                holder = tried if has else read(answers[name][0]["added"])
                probes[release][f"probe{number}"] = probe(name, f"probe{number}", holder, tried)
                if has and can_be_set(holder, name):  # only setting a name draws the warning
                    warns.add((name, release))
    seen, agreeing = validate(probes), 0
    for number, name in enumerate(names):
        differences = []
        for release, (has, is_deprecated) in expected[name].items():
            state = seen[release][f"probe{number}"]
            is_told = (name, release) in warns and is_deprecated is not None
            if has == (state is NameState.ABSENT) or (
                is_told and is_deprecated != (state is NameState.DEPRECATED)
            ):
                differences.append(f"{release} is {state.name.lower()}")
        agreeing += not differences
        bounds = " ".join(answers[name][0][key] or "-" for key in ("added", "deprecated", "removed"))
        print(f"{name} {bounds}: {'but ' + ', '.join(differences) if differences else 'agrees'}")
    total = sum(map(len, probes.values()))
    print(f"{agreeing} of {len(names)} agree, in {total} probes on {len(probes)} releases.")
    _, clock, processor = zip(*answers.values(), strict=True)
    print(
        f"The slowest answer took {max(clock):.2f} s, and at most {max(processor):.2f} s of processor time."
    )
    return agreeing != len(names)


if __name__ == "__main__":
    sys.exit(main())
