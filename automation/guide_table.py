"""What `migrate` does with each entry of the upgrade guides: `python -m automation.guide_table MAJOR...`.

In `guides/MAJOR.tf`, a line `## KIND | SUBJECT | CHANGE` begins an entry, and the code below shows it.
KIND is `edit` if it is mechanical, `person` if it takes a decision, and `none` if no code needs to change.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from tfmatrix.model.migration import Migration
from tfmatrix.report.formats.markdown import table
from tfmatrix.results.storage import load_results

GUIDES = Path(__file__).with_name("guides")
PAGE = Path(__file__).parents[1] / "docs" / "reference" / "upgrade-guides.md"
# Each with the fake API's objects. google 4 never settles on some fields that Google gives a node pool today.
RELEASES = {
    "4": ("3.90.0", "4.84.0", "old"),
    "5": ("4.84.0", "5.42.0", "old"),
    "6": ("5.42.0", "6.49.2", "old"),
    "7": ("6.49.2", "7.33.0", "new"),
}
PROVED = "migrated and proved"
_NOT_RUN = {
    "edit": "has a rule; not run",
    "person": "left for a person; not run",
    "none": "needs no edit; not run",
}
_ENTRY = re.compile(r"^## (\w+) \| (.+) \| (.+)\n((?:(?!## ).*\n)*)", re.MULTILINE)


def migrated(major: str) -> Migration:
    start, target, objects = RELEASES[major]
    with tempfile.TemporaryDirectory() as scratch:
        folder, out = Path(scratch, "guide"), Path(scratch, "out")
        folder.mkdir()
        shutil.copy(GUIDES / f"{major}.tf", folder)
        options = ["--from-google", start, "--google", target, "--terraform", "1.15.5", "--objects", objects]
        subprocess.run(
            [sys.executable, "-m", "tfmatrix", "migrate", folder, *options, "--out", out], check=False
        )
        migration = load_results(out).migration
    assert migration
    return migration


def rows(text: str, migration: Migration) -> Iterator[list[str]]:
    for entry in _ENTRY.finditer(text):
        kind, subject, change, code = entry.groups()
        lines = range(text.count("\n", 0, entry.start()) + 1, text.count("\n", 0, entry.end()) + 1)
        edits = [edit for edit in migration.edits if edit.line in lines]
        if not code.strip():
            outcome = _NOT_RUN[kind]
        elif any(one.line in lines for one in migration.left):
            outcome = "left for a person"
        elif edits:
            outcome = PROVED if all(edit.is_proved for edit in edits) else "migrated, not proved"
        else:
            outcome = "not compared" if any(one.line in lines for one in migration.gaps) else "needs no edit"
        yield [subject, change, "yes" if kind == "edit" else "", outcome]


def section(major: str, migration: Migration) -> str:
    found = list(rows((GUIDES / f"{major}.tf").read_text("utf-8"), migration))
    counts = Counter(row[3] for row in found if row[2])
    tally = ", ".join(f"{number} {outcome}" for outcome, number in counts.most_common())
    lead = f"From {migration.start} to {migration.target}. Of {counts.total()} mechanical entries: {tally}."
    return f"\n{lead}\n\n{table(['Resource', 'Change', 'Mechanical', 'Outcome'], found)}\n\n"


if __name__ == "__main__":
    for wanted in sys.argv[1:]:
        new = section(wanted, migrated(wanted))
        pattern = re.compile(rf"(?<=^## google {wanted}\n).*?(?=^## )", re.DOTALL | re.MULTILINE)
        PAGE.write_text(pattern.sub(new.replace("\\", "\\\\"), PAGE.read_text("utf-8")), "utf-8")
