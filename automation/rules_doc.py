"""The docs' list of what the fake API refuses, from the code: `python -m automation.rules_doc`."""

import pkgutil
import re
from collections.abc import Iterator
from pathlib import Path

from tfmatrix.cloud import services
from tfmatrix.cloud.engine.derived_rules import DERIVED, constraints
from tfmatrix.cloud.engine.rules import Rule
from tfmatrix.cloud.engine.standard import TAKEN_SOURCE
from tfmatrix.report.formats.markdown import table

PAGE = Path(__file__).parents[1] / "docs" / "refusals.md"
_GENERATED = re.compile(r"(<!-- python -m automation.rules_doc -->\n).*?(<!-- end -->)", re.DOTALL)


def rules() -> Iterator[tuple[str, Rule]]:
    """Each with its service."""
    yield from (("any", rule) for rule in DERIVED.rules)
    for module in pkgutil.iter_modules(services.__path__):
        yield from ((module.name, rule) for rule in services.service_named(module.name).rules)


def renewed(text: str) -> str:
    rows = [["any", "A name that another object of the configuration has", TAKEN_SOURCE]]
    rows += ([service, rule.check.__doc__ or "", _linked(rule.source)] for service, rule in rules())
    fields = [
        [f"`{re.sub(r'[.](projects|locations|get)(?![A-Za-z])', '', method)}`", f"`{field}`", kind, release]
        for method, kinds in constraints().items()
        for kind, releases in kinds.items()
        for field, release in releases.items()
    ]
    tables = (
        table(["Service", "Refused", "Source"], rows),
        table(["Object", "Field", "Is", "Known to google"], fields),
    )
    return _GENERATED.sub(lambda old: "\n".join([old[1], "\n\n".join(tables), "", old[2]]), text)


def _linked(source: str) -> str:
    return re.sub(r"([\w-]+/[\w-]+)#(\d+)", r"[\g<0>](https://github.com/\1/issues/\2)", source)


if __name__ == "__main__":
    PAGE.write_text(renewed(PAGE.read_text("utf-8")), "utf-8")
