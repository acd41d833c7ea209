"""From evidence to facts. A wrong fact can cause a false finding, so doubt means no fact."""

import json
import posixpath
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from automation.facts.evidence import KEPT, Evidence, Message
from automation.facts.templates import UNEXPLAINED
from tfmatrix.cloud.engine.facts import holds
from tfmatrix.cloud.wire.messages import Json

LEAST_LOGS = 2
# The share of logs that must have a field for it to be added without a condition.
_USUAL = 0.75
_MOST_CONDITIONS = 3
_LEAST_DATES = 3
_LEAST_FOR_A_PART = 5  # logs, for a trait that brings a field which some objects have without it


def learn(evidence: dict[str, Evidence]) -> dict[str, Json]:
    kinds = {}
    for kind, seen in sorted(evidence.items()):
        facts = {"adds": _additions(seen), "changes": _changes(seen), "zeros": sorted(seen.zeros)}
        if any(facts.values()):
            kinds[kind] = {name: part for name, part in facts.items() if part}
    return kinds


def _changes(evidence: Evidence) -> Json:
    """Only what every log agrees on."""
    changes: Json = defaultdict(dict)
    for (path, form), fates in sorted(evidence.fates.items()):
        agreed = [template for template in fates[0][1] if all(template in others for _, others in fates)]
        logs = len({log for log, _ in fates})
        if logs >= LEAST_LOGS and agreed and agreed[0] not in (KEPT, UNEXPLAINED):
            changes[path][form] = [json.loads(agreed[0]), logs]
    return changes


def _additions(evidence: Evidence) -> Json:
    adds: Json = {}
    for prefix, messages in sorted(evidence.messages.items(), reverse=True):  # a message after those in it
        for field in sorted({field for message in messages for field in message.added}):
            inside = f"{prefix}{field}>"
            is_hollow = inside not in adds and all(seen.added for seen in evidence.messages.get(inside, ()))
            if inside in evidence.messages and is_hollow:
                continue  # Google never sends it empty, and nothing is known of what it holds
            if entries := _entries(field, [message for message in messages if field not in message.had]):
                adds.setdefault(prefix, {})[field] = entries
    return {prefix: adds[prefix] for prefix in sorted(adds) if _is_reached(prefix, adds)}


def _is_reached(prefix: str, adds: Json) -> bool:
    if not prefix.endswith(">"):
        return True
    cut = max(prefix.rfind(".", 0, -1), prefix.rfind(">", 0, -1)) + 1
    return prefix[cut:-1] in adds.get(prefix[:cut], {}) and _is_reached(prefix[:cut], adds)


def _entries(field: str, messages: list[Message]) -> list[list[Any]]:
    """First the values that some traits bring, and then the usual one."""
    messages = [message for message in messages if field in message.schema or message.schema.is_map]
    having = [message for message in messages if field in message.added]
    is_output = having[0].schema[field].is_output_only
    when = _presence(having, [message for message in messages if field not in message.added])
    # A test often has two logs. What a user can write is too easily that test's own.
    groups = [found for found in _by_template(field, having) if is_output or _tests(found[1]) >= LEAST_LOGS]
    entries = []
    for template, group in groups if when is None else groups[1:]:
        others = [message for message in messages if template not in message.added.get(field, ())]
        if conditions := _separating(group, others):
            entries.append([json.loads(template), conditions, _logs(group)])
    if when is not None and groups and _logs(groups[0][1]) >= _logs(having) / (4 if is_output else 2):
        entries.append([json.loads(groups[0][0]), when, _logs(groups[0][1])])
    return entries


def _presence(having: list[Message], lacking: list[Message]) -> list[str] | None:
    """The traits that an object needs to get the field. None if nothing says when it does."""
    dates = sorted({message.log.date for message in having})
    if len(dates) >= _LEAST_DATES:  # the logs before these may be older than the field
        lacking = [message for message in lacking if message.log.date >= dates[0]]
    if _logs(lacking) >= LEAST_LOGS and (conditions := _separating(having, lacking)):
        return conditions
    if _logs(having) / (_logs(having) + _logs(lacking)) >= _USUAL:
        return []
    unseen = {trait for message in having for trait in message.traits}.difference(
        *(m.traits for m in lacking)
    )
    support = {trait: _logs(message for message in having if trait in message.traits) for trait in unseen}
    best = max(sorted(support), key=support.__getitem__, default=None)
    return [best] if best and support[best] >= max(_LEAST_FOR_A_PART, _logs(having) / 2) else None


def _by_template(field: str, messages: list[Message]) -> list[tuple[str, list[Message]]]:
    """The templates that enough logs show, the commonest first, each with the messages that it explains."""
    groups: dict[str, list[Message]] = defaultdict(list)
    for message in messages:
        for template in message.added[field]:
            groups[template].append(message)
    groups.pop(UNEXPLAINED, None)
    best = max(groups, key=lambda template: _logs(groups[template]), default=None)
    if best is None or _logs(groups[best]) < LEAST_LOGS:
        return []
    rest = [message for message in messages if best not in message.added[field]]
    return [(best, groups[best]), *_by_template(field, rest)]


def _separating(wanted: list[Message], others: list[Message]) -> list[str] | None:
    """Traits of which each alone tells all of the wanted messages from all others."""
    candidates = set(frozenset.intersection(*(message.traits for message in wanted)))
    if others and _logs(wanted) > _logs(others):
        candidates |= {f"!{trait}" for trait in frozenset.intersection(*(other.traits for other in others))}
    found = [
        trait
        for trait in candidates
        if all(holds([trait], message.traits) for message in wanted)
        and not any(holds([trait], message.traits) for message in others)
    ]
    # Several may fit by chance. Asking for more than one errs on the side of adding nothing.
    return (
        sorted(found, key=lambda trait: (trait.count("."), "=" not in trait, trait))[:_MOST_CONDITIONS]
        or None
    )


def _tests(messages: Iterable[Message]) -> int:
    return len({posixpath.dirname(message.log.path) for message in messages})


def _logs(messages: Iterable[Message]) -> int:
    return len({message.log.path for message in messages})
