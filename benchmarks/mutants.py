"""Edits of a repository whose effect is known, for `benchmarks.gate`. Linux only.

Plain Terraform applies each root module to the fake API, and plans each edit on that state. The edits are
made with patterns, so that nothing here reads a configuration as tfmatrix does. Prints them as JSON.
"""

import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import chain, zip_longest
from pathlib import Path

from benchmarks.peers import loopback_up
from tfmatrix.cloud.api import FakeCloud
from tfmatrix.downloads.binaries.store import default_store
from tfmatrix.model.api import ApiSeed
from tfmatrix.support.paths import stored_binary
from tfmatrix.terraform.layout import Layout, fill_mirror

_SECONDS = 150
_FOLDERS = 5  # of one repository
_TRIES = 4  # plans for each mutant that is wanted
_LITERAL = re.compile(
    r'(?m)^\s*(?:([\w-]+)\s*=\s*\[?\s*)?"((?:\$\{[\w.]+\}|[\w./ -])*?([\w./ -]+))"(?!\s*[=:])'
)
_PLACE = re.compile(r"[a-z]+-[a-z]+\d(-[a-f])?")
_WORDS = ("description", "display_name", "friendly_name", "title")
# What a pipeline would give, by the end of a variable's name.
_INPUTS = {"region": "us-central1", "location": "us-central1", "zone": "us-central1-a"}


@dataclass(frozen=True)
class Mutant:
    is_harmful: bool
    kind: str  # where the value is written, or how the code was tidied
    folder: str
    google: str
    files: dict[str, str]  # their new text


Edit = tuple[str, dict[Path, str]]


def other_value(text: str) -> str:
    if place := _PLACE.fullmatch(text):
        return "europe-west4" + ("-b" if place[1] else "")
    if block := re.fullmatch(r"(10|192\.168)\.(\d+)(\.[\d.]+/\d+)", text):
        return f"{block[1]}.{(int(block[2]) + 128) % 256}{block[3]}"
    return {"US": "EU", "EU": "US"}.get(text, f"{text}x")


def changed_values(texts: dict[Path, str], state: str, *, words: bool) -> Iterator[Edit]:
    """Each literal that ends up in the state, by the kind of block that holds it."""
    for path, text in texts.items():
        for found in _LITERAL.finditer(text):
            blocks = re.findall(r'(?m)^(\w+)[ \w"-]*\{', text[: found.start() + 1])
            kind = "tfvars" if path.suffix == ".tfvars" else blocks[-1] if blocks else "terraform"
            if kind != "terraform" and (found[1] in _WORDS) is words and f'{found[3]}"' in state:
                new = text[: found.start(3)] + other_value(found[3]) + text[found.end(3) :]
                yield "wording" if words else kind, {path: new}


def tidied(texts: dict[Path, str]) -> Iterator[Edit]:
    for path, text in texts.items():
        for block in re.finditer(r'(?ms)^resource "(\w+)" "([\w-]+)" \{.*?^\}', text):
            address, (start, end) = f"{block[1]}.{block[2]}", block.span()
            yield "comment", {path: f"{text[:start]}# Owned by the platform team.\n{text[start:]}"}
            yield (
                "output",
                {path: f'{text}\noutput "added" {{\n  value = {address}\n  sensitive = true\n}}\n'},
            )
            for value in re.finditer(r'(?m)^  \w+ += ("[\w./ -]+")$', block[0]):
                body = block[0][: value.start(1)] + "local.extracted" + block[0][value.end(1) :]
                yield (
                    "local",
                    {path: f"{text[:start]}{body}{text[end:]}\nlocals {{\n  extracted = {value[1]}\n}}\n"},
                )
            reference = re.compile(rf"(?<![\w.]){re.escape(address)}(?![\w-])")
            renamed = {
                p: reference.sub(f"{address}_new", t) for p, t in texts.items() if p.parent == path.parent
            }
            renamed[path] = renamed[path].replace(
                f'"{block[1]}" "{block[2]}"', f'"{block[1]}" "{block[2]}_new"'
            )
            renamed[path] += f"\nmoved {{\n  from = {address}\n  to   = {address}_new\n}}\n"
            yield "moved", {p: t for p, t in renamed.items() if t != texts[p]}


def in_turns(edits: Iterator[Edit], chance: random.Random) -> list[Edit]:
    """One of each kind after the other, so that the rare kinds are drawn too."""
    kinds = defaultdict(list)
    for edit in edits:
        kinds[edit[0]].append(edit)
    shuffled = (chance.sample(own, len(own)) for own in kinds.values())
    return [edit for edit in chain.from_iterable(zip_longest(*shuffled)) if edit]


class Deployment:
    """A root module in a copy of the repository."""

    def __init__(self, folder: Path, terraform: Path, environment: dict[str, str]) -> None:
        self.folder, self._terraform = folder, str(terraform)
        text = "".join(path.read_text() for path in folder.glob("*.tf"))
        required = re.findall(r'(?ms)^variable "(\w+)" \{(?:\s*\}|(?:(?!^  default).)*?^\})', text)
        inputs = {f"TF_VAR_{name}": _INPUTS.get(name.rpartition("_")[2], "acme-prod") for name in required}
        self._environment = environment | inputs

    def run(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        command = ["timeout", "--signal=INT", "--kill-after=20", str(_SECONDS), self._terraform, *arguments]
        return subprocess.run(
            command, cwd=self.folder, env=self._environment, capture_output=True, text=True, check=False
        )

    def create(self) -> set[tuple[str, str]] | None:
        """What is still planned afterwards. A failed apply is kept, so as not to choose only easy code."""
        (self.folder / ".terraform.lock.hcl").unlink(missing_ok=True)
        (self.folder / "z_override.tf").write_text('terraform {\n  backend "local" {}\n}\n')
        if self.run("init", "-input=false").returncode:
            return None
        if any("provisioner" in text for text in self.texts().values()):  # it would run on this machine
            return None
        self.run("apply", "-input=false", "-auto-approve", "-parallelism=30")
        return self.plan({}) if (self.folder / "terraform.tfstate").exists() else None

    def plan(self, files: dict[Path, str]) -> set[tuple[str, str]] | None:
        originals = {path: path.read_bytes() for path in files}
        for path, text in files.items():
            path.write_text(text)
        done = self.run("plan", "-input=false", "-refresh=false", "-json")
        for path, content in originals.items():
            path.write_bytes(content)
        changes = (
            json.loads(line)["change"] for line in done.stdout.splitlines() if '"planned_change"' in line
        )
        return None if done.returncode else {(c["resource"]["addr"], c["action"]) for c in changes}

    def texts(self) -> dict[Path, str]:
        listing = self.folder / ".terraform/modules/modules.json"
        called = json.loads(listing.read_text())["Modules"] if listing.exists() else [{"Dir": "."}]
        paths = {path.resolve() for one in called for path in (self.folder / one["Dir"]).glob("*.tf")}
        paths |= {*self.folder.glob("terraform.tfvars"), *self.folder.glob("*.auto.tfvars")}
        return {path: path.read_text() for path in sorted(paths) if path.name != "z_override.tf"}

    def google(self) -> str:
        found = re.search(
            r'/google" \{\s*version += "(.+)"', (self.folder / ".terraform.lock.hcl").read_text()
        )
        return found[1] if found else ""


def mutants(top: Path, deployments: Iterator[Deployment], count: int, chance: random.Random) -> list[Mutant]:
    candidates: dict[bool, list[list[tuple[Deployment, set[tuple[str, str]], Edit]]]] = defaultdict(list)
    for deployment in deployments:
        if (left := deployment.create()) is not None and deployment.google():
            texts, state = deployment.texts(), (deployment.folder / "terraform.tfstate").read_text()
            harmless = chain(changed_values(texts, state, words=True), tidied(texts))
            for is_harmful, edits in ((True, changed_values(texts, state, words=False)), (False, harmless)):
                candidates[is_harmful].append([(deployment, left, edit) for edit in in_turns(edits, chance)])
        if len(candidates[True]) >= _FOLDERS and sum(map(len, candidates[True])) >= _TRIES * count:
            break
    found: list[Mutant] = []
    for is_harmful, lists in candidates.items():
        tried = [one for one in chain.from_iterable(zip_longest(*lists)) if one][: _TRIES * count]
        for deployment, left, (kind, files) in tried:
            edited = {str(path.relative_to(top)): text for path, text in files.items()}
            if any(one.files == edited for one in found) or (planned := deployment.plan(files)) is None:
                continue
            actions = {action for _, action in planned - left}
            if (
                "replace" in actions
                if is_harmful
                else actions - {"move"} == ({"update"} if kind == "wording" else set())
            ):
                folder = str(deployment.folder.relative_to(top))
                found.append(Mutant(is_harmful, kind, folder, deployment.google(), edited))
            if sum(one.is_harmful is is_harmful for one in found) == count:
                break
    return found


def main(repository: str, count: str, seed: str, core: str, *googles: str) -> None:
    loopback_up()
    store, chance = default_store(), random.Random(seed)
    binaries = [record.binary for record in store.records()]
    [terraform] = {one.sha256 for one in binaries if (one.name, one.version) == ("terraform", core)}
    with tempfile.TemporaryDirectory() as scratch, FakeCloud(Path(scratch)) as cloud:
        layout = Layout(Path(scratch).resolve() / "t", ".")
        shutil.copytree(repository, layout.tree, symlinks=True, ignore=shutil.ignore_patterns(".git"))
        layout.create()
        for one in {(one.name, one.version): one for one in binaries}.values():
            if one.name == "random" or (one.name == "google" and one.version in googles):
                fill_mirror(layout, store.directory, "terraform", {one.name: one})
        folders = sorted({path.parent for path in layout.tree.rglob("*.tf")})
        sources = (
            path.parent / source
            for path in layout.tree.rglob("*.tf")
            for source in re.findall(r'source\s*=\s*"(\.[^"]*)"', path.read_text())
        )
        called = {source.resolve() for source in sources}
        roots = [folder for folder in folders if folder not in called]

        def deployments() -> Iterator[Deployment]:
            for folder in chance.sample(roots, len(roots)):
                cloud.reset(ApiSeed())
                program = stored_binary(store.directory, terraform)
                yield Deployment(folder, program, layout.environment() | cloud.environment)

        print(json.dumps([asdict(one) for one in mutants(layout.tree, deployments(), int(count), chance)]))


if __name__ == "__main__":
    main(*sys.argv[1:])
