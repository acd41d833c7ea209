"""Holding a write against the rules, once it is made. If Google would have refused it, it is undone."""

from collections.abc import Container, Iterator
from dataclasses import replace

from tfmatrix.cloud.engine.call import ApiCall
from tfmatrix.cloud.engine.derived_rules import DERIVED
from tfmatrix.cloud.engine.rules import Problem, Rule, Write
from tfmatrix.cloud.engine.service import Service
from tfmatrix.cloud.wire.messages import ApiError
from tfmatrix.model.api import EVERY_RULE, Refusal

# The waived rules that each object broke. It may go on breaking them, also when it is replaced.
_EXCUSED = "#excused"


def enforce(call: ApiCall, service: Service, waived: Container[str]) -> None:
    store = call.objects.store
    excused = store.get(_EXCUSED) or {}
    for write in list(_writes(call)):
        key = call.objects.key(write.name)
        rules = [] if "#" in key else service.rules.matching(write.name)
        rules += DERIVED.rules.matching(write.name) if write.name.partition("#")[0] == call.target else []
        for rule in rules:
            if rule.id in excused.get(key, ()) or not (found := _first_problem(rule, write)):
                continue
            if rule.id not in waived and EVERY_RULE not in waived:
                store.undo()
                raise found
            excused[key] = [*excused.get(key, ()), rule.id]
            store.put(_EXCUSED, excused)


def _writes(call: ApiCall) -> Iterator[Write]:
    objects = call.objects
    for key, old in objects.store.journal.items():
        service, _, name = key.partition("/")
        is_checked = "#" not in key.removesuffix("#policy") and not objects.is_made_up(name)
        if service == objects.service_name and is_checked:
            new = objects.store.get(key)
            # What goes along with a deleted object is no delete of its own.
            if new is not None or name == call.name or call.route.method != "DELETE":
                yield Write(call, name, old, new)


def _first_problem(rule: Rule, write: Write) -> ApiError | None:
    if rule.on_delete != (write.new is None):
        return None
    write = replace(write, fields_read=[])
    problems: list[Problem] = list(rule.check(write))
    if problems and write.old and write.new:  # what Google let stand does not keep it from other edits
        standing = list(rule.check(Write(write.call, write.name, write.old, write.old, is_request=False)))
        problems = [problem for problem in problems if problem not in standing]
    if not problems:
        return None
    first = problems[0]
    fields = tuple(dict.fromkeys(filter(None, [first.field, *write.fields_read])))
    refusal = Refusal(rule.id, first.message, rule.source, fields, write.read_others)
    return ApiError(first.status, first.message, reason=first.reason, refusal=refusal)
