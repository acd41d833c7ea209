"""Diagnostics, addresses and panics from a core's output, whether that is JSON or text."""

import json
import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from typing import Any

from tfmatrix.model.results import RunStatus
from tfmatrix.scenario.transcript import Diagnostic

_TEXT_LIMIT = 4000
_TRACE_LINES = 40
_HEADLINE = re.compile(r"^(Error|Warning): ", re.MULTILINE)
_PLACE = re.compile(r"^  on (.+?) line (\d+)(?:, in (.+))?:$", re.MULTILINE)
_SUBJECT = re.compile(r"^  with (.+),$", re.MULTILINE)
_SOURCE_OR_VALUE = re.compile(r"^( *\d+:|    [|│├]).*$", re.MULTILINE)
_PANIC = re.compile(r"^(?:.*[\]:] )?((?:panic|fatal error): .*)$", re.MULTILINE)
_GOROUTINE = re.compile(r"goroutine \d+ .*\[")
_CORE_CRASH = re.compile(r"!+ (?:TERRAFORM|OPENTOFU) CRASH !+\s+(.*)", re.DOTALL)
_LOG_PREFIX = re.compile(r"^\d{4}-\S+ \[\w+\] +(?:plugin|provider)\S* ?", re.MULTILINE)
_PLANNED = re.compile(r"^  # (.+) (?:will be [a-z -]+|must be replaced)$", re.MULTILINE)
_REFRESHED = re.compile(r"^(\S.*?): Refreshing state", re.MULTILINE)
_INTERRUPTED = re.compile(
    r"""(^|"@message":")(\\n)?(Interrupt received\.|Error: (execution halted|[Oo]peration cancell?ed))"""
    r"|was canceled by an interrupt signal",
    re.MULTILINE,
)
_DATA_ADDRESS = re.compile(r'(module\.[\w-]+(\[("(\\.|[^"\\])*"|\d+)\])?\.)*data\.')
_RUN_STATUSES = {"pass": RunStatus.PASSED, "fail": RunStatus.FAILED, "error": RunStatus.ERROR}


def was_interrupted(text: str) -> bool:
    """On SIGTERM or SIGINT a core winds down by itself, with errors that read like any other."""
    return bool(_INTERRUPTED.search(text))


def is_data_source(address: str) -> bool:
    return bool(_DATA_ADDRESS.match(address))


def is_in_data_source(diagnostic: Diagnostic) -> bool:
    return is_data_source(diagnostic.address or "") or diagnostic.context.startswith("data ")


def json_messages(stream: str) -> Iterator[dict[str, Any]]:
    for line in stream.split("\n"):
        if line.startswith("{"):
            try:
                yield json.loads(line)
            except ValueError:
                continue  # cut off by a kill


def json_diagnostic(raw: dict[str, Any], root: str) -> Diagnostic:
    place = raw.get("range") or {}
    snippet = raw.get("snippet") or {}
    empty = (one["traversal"] for one in snippet.get("values") or () if one["statement"] == "is empty tuple")
    return Diagnostic(
        is_error=raw["severity"] == "error",
        summary=_tidy(raw.get("summary") or ""),
        detail=_tidy(raw.get("detail") or ""),
        address=raw.get("address"),
        file=_in_tree(root, place.get("filename")),
        line=place.get("start", {}).get("line"),
        context=snippet.get("context") or "",
        uncounted=tuple(name for name in empty if re.fullmatch(r"data\.[\w-]+\.[\w-]+", name)),
    )


def read_runs(messages: Iterable[dict[str, Any]], root: str) -> tuple[dict[str, RunStatus], list[Diagnostic]]:
    """Of one test file. OpenTofu does not announce its teardown, only what that left behind."""
    runs, diagnostics, in_teardown = {}, [], False
    for message in messages:
        match message:
            case {"test_run": {"run": name, "status": status}}:
                runs[name] = _RUN_STATUSES.get(status, RunStatus.NOT_REACHED)
            case {"test_cleanup": _} | {"test_file": {"progress": "teardown"}}:
                in_teardown = True
            case {"test_file": _}:
                in_teardown = False
            case {"diagnostic": raw}:
                shown = (raw.get("snippet") or {}).get("values") or ()
                values = tuple(_tidy(f"{one['traversal']} {one['statement']}") for one in shown)
                run = None if in_teardown else message.get("@testrun")
                found = json_diagnostic(raw, root)
                diagnostics.append(replace(found, run=run, in_teardown=in_teardown, values=values))
    return runs, diagnostics


def text_diagnostics(text: str, root: str) -> list[Diagnostic]:
    pieces = _HEADLINE.split(text)[1:]
    diagnostics = []
    for severity, body in zip(pieces[::2], pieces[1::2], strict=True):
        summary, _, rest = body.partition("\n\n")
        place, subject = _PLACE.search(rest), _SUBJECT.search(rest)
        for pattern in (_PLACE, _SUBJECT, _SOURCE_OR_VALUE):
            rest = pattern.sub("", rest)
        diagnostics.append(
            Diagnostic(
                is_error=severity == "Error",
                summary=_tidy(summary),
                detail=_tidy(rest),
                address=subject[1] if subject else None,
                file=_in_tree(root, place[1]) if place else None,
                line=int(place[2]) if place else None,
                context=(place[3] or "") if place else "",
            )
        )
    return diagnostics


def json_addresses(messages: list[dict[str, Any]]) -> set[str]:
    """Resources that a plan changes, and data sources that it reads."""
    subjects = (message.get("change") or message.get("hook") or {} for message in messages)
    return {subject["resource"]["addr"] for subject in subjects if "resource" in subject}


def failed_addresses(messages: Iterable[dict[str, Any]]) -> tuple[str, ...]:
    return tuple(
        sorted({m["hook"]["resource"]["addr"] for m in messages if m.get("type") == "apply_errored"})
    )


def apply_times(messages: Iterable[dict[str, Any]]) -> dict[str, tuple[float, float]]:
    """When each change that went through began and ended, in seconds since the epoch."""
    times: dict[str, dict[str, float]] = {"apply_start": {}, "apply_complete": {}}
    for message in messages:
        if message.get("type") in times:
            moment = datetime.fromisoformat(message["@timestamp"]).timestamp()
            times[message["type"]][message["hook"]["resource"]["addr"]] = moment
    return {address: (times["apply_start"][address], end) for address, end in times["apply_complete"].items()}


def plans_nothing(stream: str) -> bool:
    """False for a core that prints no JSON."""
    kinds = {message.get("type") for message in json_messages(stream)}
    return "change_summary" in kinds and "planned_change" not in kinds


def text_addresses(plan: str) -> set[str]:
    return {*_PLANNED.findall(plan), *filter(is_data_source, _REFRESHED.findall(plan))}


def panic_trace(log: str) -> str | None:
    """A Go panic and its stack. A killed provider gives the same diagnostics, but not this."""
    if not _GOROUTINE.search(log):
        return None
    log = _LOG_PREFIX.sub("", log)
    if panic := _PANIC.search(log):
        # Running out of memory or threads is this machine's fault, and no crash of the program.
        exhausted = re.search(r"out of memory|cannot allocate|newosproc|create new OS thread", panic[1])
        return None if exhausted else "\n".join(log[panic.start(1) :].splitlines()[:_TRACE_LINES])
    if crash := _CORE_CRASH.search(log):
        return "panic: " + (_CORE_CRASH.search(crash[1]) or crash)[1][:_TEXT_LIMIT]
    return None


def _tidy(text: str) -> str:
    """Keeps both ends: a provider quotes the value first, and says what is wrong with it last."""
    half = _TEXT_LIMIT // 2
    text = " ".join((text if len(text) <= half * 8 else text[: half * 4] + text[-half * 4 :]).split())
    return text if len(text) <= _TEXT_LIMIT else f"{text[: half - 5]} ... {text[-half:]}"


def _in_tree(root: str, filename: str | None) -> str | None:
    return posixpath.normpath(posixpath.join(root, filename)) if filename else None
