"""Time and memory to list, merge and report a large matrix: `python -m benchmarks.scale [CELLS...]`.

The results are made up, at the size of real ones. Each step is the real command in a process of its own.
"""

import hashlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import islice, product
from pathlib import Path

from tabulate import tabulate

from tfmatrix.model.releases import Binary, Release
from tfmatrix.model.results import (
    AttributeChange,
    BaselineRecord,
    CellResult,
    Finding,
    Results,
    Shard,
    SourceLine,
    Stage,
    Verdict,
)
from tfmatrix.results.storage import dump_results

CORES = [Release("terraform", v) for v in ("1.3.9", "1.5.7", "1.9.8", "1.15.5")] + [
    Release("opentofu", "1.10.6")
]
RELEASES = [f"{major}.{minor}.0" for major in (4, 5, 6, 7) for minor in range(50)]
SHARDS = 4
MAX_SECONDS, MAX_MEGABYTES = 10, 500


def fixture_names(size: int) -> list[str]:
    return [f"module-{number:02}" for number in range(-(-size // (len(CORES) * len(RELEASES))))]


def made_up_cells(size: int) -> Iterator[CellResult]:
    places = product(enumerate(fixture_names(size)), CORES, range(len(RELEASES)))
    for (number, fixture), core, position in islice(places, size):
        provider = Release("google", RELEASES[position])
        upgrades = number % 3 == 1 and position > 0
        previous = Release("google", RELEASES[position - 1])
        if position < number * 7 % 90 or (number % 5 == 4 and core == CORES[0]):
            verdict = Verdict.UNSUPPORTED
        elif upgrades and position == 100 + number:
            verdict = Verdict.REPLACE
        else:
            verdict = Verdict.INCONCLUSIVE if (number, position) == (2, 150) else Verdict.OK
        undecided = verdict is Verdict.INCONCLUSIVE
        yield CellResult(
            f"{fixture}/default/{core.name}-{core.version}/google-{provider.version}",
            fixture,
            "default",
            core,
            provider,
            verdict,
            expected=verdict is not Verdict.REPLACE,
            complete=not undecided,
            findings=() if undecided or verdict is Verdict.OK else (_finding(verdict, number),),
            baseline=BaselineRecord(core, previous, str(previous), "previous") if upgrades else None,
            binaries=(_binary(core), _binary(provider)),
            stages=(Stage.INIT, Stage.VALIDATE, Stage.PLAN),
            resources=tuple(f"google_container_node_pool.pool_{index}" for index in range(5)),
            incomplete=("the plan took longer than 600 s",) if undecided else (),
        )


def _binary(release: Release) -> Binary:
    return Binary(
        release.name, release.version, "conda-forge", hashlib.sha256(str(release).encode()).hexdigest()
    )


def _finding(kind: Verdict, number: int) -> Finding:
    name, replaces = f"setting_{number}", kind is Verdict.REPLACE
    return Finding(
        kind,
        Stage.UPGRADE if replaces else Stage.VALIDATE,
        name,
        "google_container_node_pool.pool_0",
        "main.tf",
        12,
        f"{name} forces a replacement" if replaces else "Unsupported argument",
        detail="" if replaces else f'An argument named "{name}" is not expected here.',
        source=(
            SourceLine(11, "  node_config {"),
            SourceLine(12, f"    {name} = true"),
            SourceLine(13, "  }"),
        ),
        changes=(AttributeChange(name, "null", "true", forces_replacement=True),) if replaces else (),
    )


def write_inputs(folder: Path, size: int) -> None:
    cells = tuple(made_up_cells(size))
    (folder / "baseline.json").write_bytes(dump_results(Results(cells=cells)))
    for index in range(SHARDS):
        shard = Results(cells=cells[index::SHARDS], shard=Shard(index + 1, SHARDS, "made-up"))
        (folder / f"shard-{index}.json").write_bytes(dump_results(shard))
    for name in fixture_names(size):
        (folder / name).mkdir()
        (folder / name / "main.tf").write_text(
            'resource "google_compute_network" "main" {\n  name = "main"\n}\n'
        )
    matrix = {core.name: [c.version for c in CORES if c.name == core.name] for core in CORES}
    everything = {**matrix, "providers": {"google": RELEASES}, "fixtures": fixture_names(size)}
    (folder / "matrix.yaml").write_text(json.dumps(everything))


def measure(folder: Path, arguments: list[str]) -> tuple[float, float, float]:
    """Seconds of CPU, seconds on the clock, and peak megabytes."""
    command = [str(Path(sys.executable).with_name("tfmatrix")), *arguments]
    started = time.perf_counter()
    # Releases are made up too, so the source must be one that does not claim to know them all.
    environment = os.environ | {"TFMATRIX_SOURCES": "conda-forge"}
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit(f"{' '.join(command)} failed")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return usage.ru_utime + usage.ru_stime, time.perf_counter() - started, megabytes


def main(sizes: list[int]) -> int:
    merge = ["report", *(f"shard-{index}.json" for index in range(SHARDS)), "--out", "out"]
    steps = {
        "list": ["run", "--list"],
        "merge and report": merge,
        "merge, compare and report": [*merge, "--baseline", "baseline.json"],
    }
    rows = []
    for size in sizes:
        with tempfile.TemporaryDirectory() as scratch:
            # A child's peak memory starts at its parent's, so this process has to stay small.
            with ProcessPoolExecutor(1) as pool:
                pool.submit(write_inputs, Path(scratch), size).result()
            rows += [(size, step, *measure(Path(scratch), arguments)) for step, arguments in steps.items()]
    print(tabulate(rows, ["cells", "step", "CPU seconds", "seconds", "MB"], floatfmt=".1f"))
    return int(any(seconds > MAX_SECONDS or megabytes > MAX_MEGABYTES for *_, seconds, megabytes in rows))


if __name__ == "__main__":
    sys.exit(main([int(size) for size in sys.argv[1:]] or [2_000, 20_000]))
