"""The session that lints the workflows, the action and the examples."""

from pathlib import Path

import nox

from automation.environment import install


@nox.session
def workflows(session: nox.Session) -> None:
    """Check the GitHub workflows and the action with actionlint and zizmor."""
    install(session, "workflows")
    tools = session.cache_dir / "actionlint"
    session.run("python", "-m", "automation.conda_tools", str(tools), "actionlint", "shellcheck")
    files = sorted(
        map(str, [*Path(".github/workflows").glob("*.yml"), *Path("examples").glob("github-*.yml")])
    )
    programs = tools.resolve() / "bin"
    session.run(
        str(programs / "actionlint"), "-shellcheck", str(programs / "shellcheck"), *files, external=True
    )
    session.run("zizmor", "--offline", "--persona=pedantic", "--strict-collection", "action.yml", *files)
