"""How much like Google does the fake API answer, on recordings that it has not learned from?

    python -m benchmarks.api_fidelity CLONE [--objects old] [--with-mock]

CLONE is a git clone of GoogleCloudPlatform/k8s-config-connector, with its history. The requests of each log
are sent to the fake. Statuses are compared for all but polls of operations and gRPC calls. Fields are
compared for the last read of an object after each write to it, leaving out enums that were recorded as
numbers. A value is server-added if no request sent it, and each item of a list is a value. An id or a
timestamp is right if it is present. Exits 1 if a target is missed.
"""

import argparse
import re
from collections import Counter
from pathlib import Path
from typing import Any

from tabulate import tabulate

from automation.facts.exchanges import leaves
from automation.facts.recordings import Clone
from automation.facts.replay import Replay, Replayed, as_written
from automation.facts.templates import GENERATED
from tfmatrix.cloud.engine.facts import FactTable
from tfmatrix.cloud.routing.schemas import JsonSchema
from tfmatrix.model.api import ObjectAge

STATUSES, ADDED = "statuses that are right", "server-added values that are right"
WRITTEN, EXTRA = "written values that come back", "returned fields that Google did not send"
TARGETS = {STATUSES: (0.95, 1), ADDED: (0.65, 1), WRITTEN: (0, 1), EXTRA: (0, 0.05)}

_ID_FIELD = re.compile(r"(^|\.)(id|uid|uniqueId|etag|\w*[fF]ingerprint|\w+Time(stamp)?|selfLinkWithId)$")
_ID_VALUE = re.compile("|".join(GENERATED.values()))

Outcome = tuple[str, str, bool]  # a measure, what was looked at, and whether it counts


def outcomes(log: str, age: ObjectAge, facts: FactTable | None = None) -> list[Outcome]:
    found, reads = [], {}
    for step in Replay(age, facts).run(log):
        what = f"{step.route.id if step.route else step.request} {step.google.status} {step.request.status}"
        statuses = {step.google.status, step.request.status}
        found.append((STATUSES, what, len(statuses) == 1 or statuses == {200, 204}))
        if step.shows_own_object:
            reads[step.request.target, step.writes] = step
    return found + [outcome for step in reads.values() for outcome in _compare(step)]


def _compare(step: Replayed) -> list[Outcome]:
    assert step.route
    theirs, ours = _values(step.google.reply), _values(step.reply)
    found = []
    for path, values in theirs.items():
        for value in values.values():
            if isinstance(value, int) and _schema_at(step.route.response, path).choices:
                continue
            is_written = as_written(path, value) in step.written
            is_id = not is_written and bool(_ID_FIELD.search(path) or _ID_VALUE.fullmatch(str(value)))
            is_right = path in ours and (is_id or str(value) in ours[path])
            found.append((WRITTEN if is_written else ADDED, f"{step.route.id} {path}", is_right))
    for path in ours:
        is_sent = path in theirs or any(other.startswith(f"{path}.") for other in theirs)
        found.append((EXTRA, f"{step.route.id} {path}", not is_sent))
    return found


def _values(reply: Any) -> dict[str, dict[str, Any]]:
    values: dict[str, dict[str, Any]] = {}
    for path, value in leaves(reply):
        values.setdefault(path, {})[str(value)] = value
    return values


def _schema_at(schema: JsonSchema, path: str) -> JsonSchema:
    for field in path.split("."):
        schema = schema[field].items if schema[field].type == "array" else schema[field]
    return schema


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clone", type=Path)
    parser.add_argument("--objects", type=ObjectAge, choices=list(ObjectAge), default=ObjectAge.NEW)
    parser.add_argument("--with-mock", action="store_true", help="today's logs, whoever answered them")
    arguments = parser.parse_args()
    clone = Clone(arguments.clone)
    recordings = (clone.current if arguments.with_mock else clone.from_google)(for_learning=False)
    counts = Counter(
        (measure, counted)
        for recording in recordings
        for measure, _, counted in outcomes(recording.text, arguments.objects)
    )
    rows = []
    for measure, (least, most) in TARGETS.items():
        total = counts[measure, True] + counts[measure, False]
        share = counts[measure, True] / max(total, 1)
        rows.append((measure, f"{share:.1%}", total, "" if least <= share <= most else "missed"))
    print(f"{len(recordings)} logs at {clone.commit[:8]}\n{tabulate(rows, ('', 'share', 'of', ''))}")
    return int(any(row[-1] for row in rows))


if __name__ == "__main__":
    raise SystemExit(main())
