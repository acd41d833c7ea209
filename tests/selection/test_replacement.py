import pytest

from tfmatrix.model.releases import Release
from tfmatrix.model.results import CellResult, Finding, Stage, Verdict
from tfmatrix.report import searches
from tfmatrix.selection.bisection import first_replacement

RELEASES = [f"6.{minor}.0" for minor in range(64)]


def bisect(start, target, replacing, undecided=()):
    tried = []

    def run_on(version):
        tried.append(version)
        identity = version, "m", "default", Release("terraform", "1.9.8"), Release("google", version)
        minor = RELEASES.index(version)
        if minor in undecided:
            return CellResult(*identity, Verdict.INCONCLUSIVE, complete=False, not_rehearsed=("db.a",))
        found = [Finding(Verdict.REPLACE, Stage.UPGRADE, "x", "db.a", None, None, "")] * (minor in replacing)
        return CellResult(
            *identity, Verdict.REPLACE if found else Verdict.OK, findings=(*found,), rehearsed=("db.a",)
        )

    answer = first_replacement("google", start, RELEASES, {target: run_on(target)}, run_on)
    assert len(tried) <= 12
    return searches.first_replacement(answer)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (
            ("6.0.0", "6.63.0", range(21, 64)),
            "6.21.0 is the first release tried that replaces db.a; 6.20.0 does not",
        ),
        (("6.0.0", "6.63.0", range(1, 64)), "6.1.0 is the first"),
        (
            ("6.63.0", "6.0.0", range(10)),
            "6.9.0 is the first release tried that replaces db.a; 6.10.0 does not",
        ),
        (("6.0.0", "6.63.0", range(21, 64), [31]), "6.21.0 is the first"),
        (("6.0.0", "6.63.0", range(21, 64), [20]), "6.20.0 stayed undecided"),
        (("6.5.0", "6.63.0", range(64)), "6.5.0, where the search starts"),
        (("6.0.0", "6.63.0", []), "Nothing to bisect: no target replaces"),
        (("6.0.0", "6.63.0", range(21, 64), [63]), "google 6.63.0 stayed undecided"),
    ],
)
def test_the_first_release_that_replaces(arguments, words):
    assert words in bisect(*arguments)
