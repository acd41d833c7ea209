"""The commands' arguments. Each imports its work only when it runs, so that `--help` is quick."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Context, Option

from tfmatrix.cli.options import STARTS, taking, taking_all

_PLAIN: dict[str, Any] = {"rich_markup_mode": None, "pretty_exceptions_enable": False}
app = typer.Typer(no_args_is_help=True, context_settings={"help_option_names": ["-h", "--help"]}, **_PLAIN)
cache_app = typer.Typer(**_PLAIN)

MatrixArgument = Annotated[Path, Argument(metavar="MATRIX", show_default=False, help="Default: matrix.yaml.")]
FolderArgument = Annotated[Path, Argument(metavar="DIR", show_default=False, help="Default: this directory.")]


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("tfmatrix", version("tfmatrix"))
        raise typer.Exit


@app.callback()
def _tfmatrix(
    version: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Find the Terraform and Google provider versions that a configuration works on, and what an upgrade
    would replace, with real binaries and no cloud account."""


@app.command("check", cls=taking_all(example="check --terraform 1.9 --google 5,latest"))
def _check(
    context: Context,
    directory: FolderArgument = Path(),
    write_matrix: Annotated[bool, Option("--write-matrix", help="Save the choice as matrix.yaml.")] = False,
) -> int:
    """Test a module, its submodules and examples, with no set-up."""
    from tfmatrix.commands.presets import check

    return check(context.obj, directory, write_matrix=write_matrix)


_FOR_PLANS = ("explore", "out_of_scope", "apply", "imports", "objects", "min_coverage")


@app.command("test", cls=taking_all(but=_FOR_PLANS, example="test --terraform 1.9,latest --google 6,7"))
def _test(context: Context, directory: FolderArgument = Path()) -> int:
    """Run a module's own *.tftest.hcl files on many versions, against the fake API."""
    from tfmatrix.commands.presets import run_tests

    return run_tests(context.obj, directory)


@app.command("range", cls=taking_all(but=("only", "list_only", "shard", "baseline"), example="range --fix"))
def _range(
    context: Context,
    directory: FolderArgument = Path(),
    fix: Annotated[bool, Option("--fix", help="Rewrite a declared range that is too wide.")] = False,
    every: Annotated[bool, Option("--every", help="Try every release instead of bisecting.")] = False,
) -> int:
    """Find the versions that work, and compare them with the declared ones."""
    from tfmatrix.commands.presets import find_range

    return find_range(context.obj, directory, fix=fix, every=every)


@app.command("upgrade", cls=taking_all(*STARTS, example="upgrade --from-google 5.42.0 --google 6"))
def _upgrade(
    context: Context,
    directory: FolderArgument = Path(),
    bisect: Annotated[bool, Option("--bisect", help="Name the first release that replaces.")] = False,
    stepwise: Annotated[bool, Option("--stepwise", help="Go one major release at a time.")] = False,
) -> int:
    """Rehearse one upgrade, and show what it would replace."""
    from tfmatrix.commands.presets import upgrade

    return upgrade(context.obj, directory, bisect=bisect, stepwise=stepwise)


@app.command(
    "migrate",
    cls=taking_all(*STARTS, but=("shard", "baseline"), example="migrate --from-google 4.84.0 --google 7"),
)
def _migrate(
    context: Context,
    directory: FolderArgument = Path(),
    write: Annotated[bool, Option("--write", help="Edit the files, and not only write a patch.")] = False,
) -> int:
    """Make the edits for a provider upgrade, and prove that they change nothing."""
    from tfmatrix.commands.migrate import migrate

    return migrate(context.obj, directory, write=write)


_OF_MODULES = ("var_file", "module", *_FOR_PLANS)
_NOT_FOR_RADAR = (*_OF_MODULES, "ga_for_beta", "scheduler", "no_relay")


@app.command(
    "radar", cls=taking_all("from_google", but=_NOT_FOR_RADAR, example="radar --only 'google_storage_*'")
)
def _radar(context: Context) -> int:
    """Rehearse a provider release on every resource type, by default from the release before it."""
    from tfmatrix.commands.radar import radar

    return radar(context.obj)


@app.command("review", cls=taking_all(but=("baseline",), example="review --base origin/main"))
def _review(
    context: Context,
    base: Annotated[str, Option(metavar="REF", show_default=False, help="Where the change starts.")],
    directory: FolderArgument = Path(),
    accept: Annotated[
        list[str] | None,
        Option(
            metavar="GLOB", help="Let through the findings and interface changes with this address or name."
        ),
    ] = None,
) -> int:
    """Say what a pull request or a release does to those who run it."""
    from tfmatrix.commands.review.command import review

    return review(context.obj, directory, base=base, accept=accept or ())


@app.command("run", cls=taking_all(example="run --baseline last/results.json"))
def _run(context: Context, matrix: MatrixArgument = Path("matrix.yaml")) -> int:
    """Run a matrix."""
    from tfmatrix.commands.presets import run

    return run(context.obj, matrix)


@app.command("since", cls=taking("runner", "offline", example="since google_storage_bucket.autoclass"))
def _since(
    context: Context,
    name: Annotated[str, Argument(metavar="NAME", help="TYPE or data.TYPE, then any .BLOCK and .ATTRIBUTE.")],
    as_json: Annotated[bool, Option("--json", help="Print the answer as JSON.")] = False,
    bisect: Annotated[
        bool, Option("--bisect", help="Download google-beta, and releases that the index lacks, to ask them.")
    ] = False,
) -> int:
    """Say which google releases have a resource type, data source, block or attribute."""
    from tfmatrix.commands.since.command import since

    return since(context.obj, name, as_json=as_json, bisect=bisect)


@app.command(
    "report",
    cls=taking(
        "out", "baseline", "strict", "fail_on", "min_coverage", example="report shard-1 shard-2 --out reports"
    ),
)
def _report(
    context: Context,
    results: Annotated[list[Path], Argument(metavar="RESULTS...", help="Result files, or their folders.")],
    readme: Annotated[Path | None, Option(metavar="FILE", help="Refresh the table in this file.")] = None,
    github: Annotated[bool, Option("--github", help="Write a job summary and annotations.")] = False,
    comment: Annotated[
        bool,
        Option("--comment", help="Post a review on this job's pull request, and take acceptances from it."),
    ] = False,
) -> int:
    """Merge result files and render them again."""
    from tfmatrix.commands.report import report

    return report(context.obj, results, readme=readme, github=github, comment=comment)


@app.command(
    "repro",
    cls=taking(
        "out", "module", "runner", "offline", example="repro vpc/default/terraform-1.9.8/google-6.2.0"
    ),
)
def _repro(
    context: Context,
    cell: Annotated[str, Argument(metavar="CELL", help="A cell's id, as the report shows it.")],
    results: Annotated[Path | None, Option(metavar="FILE", help="Default: the last run's.")] = None,
    shell: Annotated[bool, Option("--shell", help="Open a shell in the cell's sandbox.")] = False,
) -> int:
    """Leave one cell's directory and commands behind, to run by hand."""
    from tfmatrix.commands.repro import repro

    return repro(context.obj, cell, results, shell=shell)


app.add_typer(cache_app, name="cache", help="Show, fill and prune the cache.")


@cache_app.callback(invoke_without_command=True)
def _cache(context: Context) -> None:
    if context.invoked_subcommand is None:
        from tfmatrix.commands.cache import show

        show()


@cache_app.command("show", cls=taking(example="cache show"))
def _show() -> int:
    """List what the cache holds."""
    from tfmatrix.commands.cache import show

    return show()


_CHOOSING_CELLS = ("terraform", "google", "ga_for_beta", "module", "out_of_scope", "only", "shard")


@cache_app.command("fill", cls=taking(*_CHOOSING_CELLS, "strict", "runner", example="cache fill"))
def _fill(context: Context, matrix: MatrixArgument = Path("matrix.yaml")) -> int:
    """Download all that a matrix needs, for a CI cache or an air gap."""
    from tfmatrix.commands.cache import fill

    return fill(context.obj, matrix)


@cache_app.command("prune", cls=taking(example="cache prune --all"))
def _prune(
    everything: Annotated[bool, Option("--all", help="Remove all that is not in use.")] = False,
) -> int:
    """Shrink the cache to its size limit, and drop old results."""
    from tfmatrix.commands.cache import prune

    return prune(everything=everything)


@app.command("doctor", cls=taking("offline", example="doctor"))
def _doctor(context: Context) -> int:
    """Say which runners and sources this machine has, and how to get the rest."""
    from tfmatrix.commands.doctor import doctor

    return doctor(context.obj)


class SchemaName(StrEnum):
    MATRIX = "matrix"
    FIXTURE = "fixture"
    RESULTS = "results"


@app.command("schema", cls=taking(example="schema matrix > matrix.schema.json"))
def _schema(name: Annotated[SchemaName, Argument(metavar="NAME", help="matrix, fixture or results.")]) -> int:
    """Print the JSON Schema of matrix.yaml, fixture.yaml or results.json."""
    from tfmatrix.matrix.schema import json_schemas
    from tfmatrix.results.storage import results_schema

    print(json.dumps((json_schemas() | {"results": results_schema()})[name], indent=2))
    return 0
