"""How long `review` takes to choose its cells: `python -m benchmarks.review [FOLDERS [RUNS]]`.

Each folder is a deployment that calls a shared module, and one of them is edited. The time is that of the
whole command, with `--list`, once the lists of releases are cached.
"""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

MAX_SECONDS = 2
_TOPIC = 'resource "google_pubsub_topic" "t{0}" {{\n  name   = "topic-{0}"\n  labels = local.labels\n}}\n'
_MAIN = """
terraform {{
  backend "gcs" {{ prefix = "{0}" }}
}}
locals {{ labels = yamldecode(file("${{path.module}}/labels.yaml")) }}
module "shared" {{ source = "../../modules/shared" }}
"""


def write_repository(top: Path, size: int) -> None:
    files = {"modules/shared/main.tf": "locals { labels = {} }\n" + _TOPIC.format(0)}
    for number in range(size):
        files[f"envs/{number}/main.tf"] = _MAIN.format(number)
        files[f"envs/{number}/topics.tf"] = "".join(map(_TOPIC.format, range(25)))
        files[f"envs/{number}/labels.yaml"] = "team: data\n"
    for name, text in files.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_text(text)
    git = ["git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com"]
    for arguments in (["init", "--quiet"], ["add", "--all"], ["commit", "--quiet", "-m", "base"]):
        subprocess.run([*git, *arguments], cwd=top, check=True)


def cpu_seconds_to_list(top: Path) -> float:
    command = [str(Path(sys.executable).with_name("tfmatrix")), "review", "--base", "HEAD", "--list"]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    cells = subprocess.run(command, cwd=top, check=True, stdout=subprocess.PIPE, text=True).stdout.split()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if len(cells) != 1 or not cells[0].startswith("envs/0/"):
        sys.exit(f"chose {cells}, and not the one cell of envs/0")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main(size: int = 200, runs: int = 3) -> int:
    times = []
    with tempfile.TemporaryDirectory() as scratch:
        write_repository(top := Path(scratch), size)
        for name in ("topics.tf", "labels.yaml"):
            file = top / "envs/0" / name
            file.write_text((original := file.read_text()) + "# edited\n")
            times.append(median(cpu_seconds_to_list(top) for _ in range(runs)))
            print(f"{size} folders, {name} edited: {times[-1]:.2f} CPU seconds, the median of {runs}")
            file.write_text(original)
    return int(max(times) > MAX_SECONDS)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
