"""Which of a plan's new resources look like ones that it destroys."""

import json
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from tfmatrix.model.addresses import type_in

_MOST_PAIRS = 250_000  # of one type


def likely_moves(resource_changes: Sequence[dict[str, Any]]) -> dict[str, str]:
    """From the destroyed address to the new one. The most alike are paired first."""
    sides: defaultdict[tuple[str, ...], list[tuple[str, set[str]]]] = defaultdict(list)
    for raw in resource_changes:
        change = raw["change"]
        if not raw.get("deposed"):
            values = _settings(change.get("after") or change.get("before") or {})
            kind = type_in(raw["address"])
            sides[kind, *change["actions"]].append((raw["address"], values))
    moves: dict[str, str] = {}
    for kind in sorted({key[0] for key in sides}):
        gone, new = sides[kind, "delete"], sides[kind, "create"]
        if len(gone) * len(new) > _MOST_PAIRS:
            continue
        pairs = [
            (len(now - was), old, address)
            for old, was in gone
            for address, now in new
            if now & was or not now
        ]
        taken = set()
        for _, old, address in sorted(pairs):
            if old not in moves and address not in taken:
                moves[old] = address
                taken.add(address)
    return moves


def _settings(values: dict[str, Any]) -> set[str]:
    return {json.dumps(entry, sort_keys=True) for entry in values.items() if entry[1]}
