"""The options that commands share. `--help` and the reference are made from these lines."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from tfmatrix.model.events import Events
from tfmatrix.model.rehearsals import Ages


class RunnerName(StrEnum):
    AUTO = "auto"
    DOCKER = "docker"
    LOCAL = "local"
    UNSANDBOXED = "unsandboxed"


def _group(title: str) -> Callable[..., Any]:
    def option(usage: str, effect: str, **limits: Any) -> Any:
        flag, _, value = usage.partition(" ")
        return Option(flag, metavar=value or None, help=effect, rich_help_panel=title, **limits)

    return option


_versions, _inputs, _steps = _group("Versions"), _group("Inputs"), _group("Further rehearsals")
_cells, _verdict, _machine = _group("Which cells"), _group("Reports and exit code"), _group("How it runs")
_start = _group("Where the upgrade starts")
Repeated = list[str] | None


@dataclass(frozen=True)
class Flags:
    from_google: Annotated[str | None, _start("--from-google V", "On this provider release.")] = None
    from_ref: Annotated[str | None, _start("--from-ref GIT_REF", "From the module at this ref.")] = None
    state: Annotated[str | None, _start("--state FILE", "From this state file.")] = None
    assets: Annotated[
        str | None, _start("--assets FILE", "With --state: refresh against a Cloud Asset Inventory export.")
    ] = None

    terraform: Annotated[Repeated, _versions("--terraform V,V", "Terraform's, in place of both cores'.")] = (
        None
    )
    google: Annotated[Repeated, _versions("--google V,V", "Those of google and google-beta.")] = None
    ga_for_beta: Annotated[bool, _versions("--ga-for-beta", "Run google in place of google-beta.")] = False

    var_file: Annotated[Repeated, _inputs("--var-file FILE", "Variables; repeatable.")] = None
    explore: Annotated[
        bool | None,
        _inputs("--explore/--no-explore", "Search for inputs that reach a module's other blocks."),
    ] = None
    module: Annotated[
        Repeated, _inputs("--module ADDRESS=DIR", "Take a remote module from a folder or clone; repeatable.")
    ] = None
    out_of_scope: Annotated[
        Repeated, _inputs("--out-of-scope NAME,NAME", "Leave these providers' resources out too.")
    ] = None

    apply: Annotated[bool, _steps("--apply", "Apply against the fake API, and plan again.")] = False
    imports: Annotated[bool, _steps("--import", "Apply, import each resource, and plan.")] = False
    objects: Annotated[
        Ages | None, _steps("--objects old|new|both", "Which objects the fake API holds; default: both.")
    ] = None

    only: Annotated[Repeated, _cells("--only GLOB", "Keep those whose fixture or id matches.")] = None
    shard: Annotated[str | None, _cells("--shard I/N", "Run part I of N, counted from 1.")] = None
    list_only: Annotated[bool, _cells("--list", "Print their ids and run nothing.")] = False

    out: Annotated[Path | None, _verdict("--out DIR", "Where results.json and the reports go.")] = None
    baseline: Annotated[
        Path | None, _verdict("--baseline RESULTS", "Compare with an earlier run; only regressions fail.")
    ] = None
    fail_on: Annotated[
        Repeated, _verdict("--fail-on VERDICT,...", "Exit 1 on these too, unless a rule expects them.")
    ] = None
    min_coverage: Annotated[
        float | None, _verdict("--min-coverage PERCENT", "Exit 3 if a folder stays below it.", min=0, max=100)
    ] = None
    strict: Annotated[bool, _verdict("--strict", "Excuse no missing download or stale `latest`.")] = False

    runner: Annotated[
        RunnerName, _machine("--runner NAME", "The sandbox: auto, docker, local or unsandboxed.")
    ] = RunnerName.AUTO
    jobs: Annotated[
        int | None, _machine("--jobs N", "Cells at once; default: what fits.", min=1, max=256)
    ] = None
    scheduler: Annotated[str | None, _machine("--scheduler ADDRESS", "Run on this Dask cluster.")] = None
    offline: Annotated[bool, _machine("--offline", "Download nothing.")] = False
    no_cache: Annotated[bool, _machine("--no-cache", "Compute results again; binaries are kept.")] = False
    no_relay: Annotated[bool, _machine("--no-relay", "Let Terraform start its providers (slower).")] = False


@dataclass(frozen=True)
class Options(Flags):
    progress: Callable[[], Events] = Events


def items(given: Repeated) -> tuple[str, ...]:
    """`--google A,B --google C` as three."""
    return tuple(part.strip() for text in given or () for part in text.split(","))
