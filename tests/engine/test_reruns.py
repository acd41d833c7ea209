from dataclasses import replace

from tests.report.helpers import cell, finding
from tfmatrix.engine.engine import around_doubts, past_errors
from tfmatrix.model.cells import Baseline, Cell, Configuration
from tfmatrix.model.rehearsals import Rehearsals
from tfmatrix.model.releases import Release
from tfmatrix.model.results import LeftOut

CORE = Release("terraform", "1.9.8")
CELL = Cell("f", "default", CORE, None, Configuration("/"), Baseline(Configuration("/"), CORE, {}))
A, B = LeftOut("x.a", "size"), LeftOut("x.b")


def driven(runs, answer):
    """The cells that it asks for, and its result."""
    asked = [next(runs)]
    try:
        while True:
            asked.append(runs.send(answer(asked[-1])))
    except StopIteration as end:
        return asked, end.value


def test_a_cell_runs_again_until_nothing_more_is_in_the_way():
    def answer(one):
        return cell(left_out=(A, B)[: len(one.configuration.left_out) + 1])

    asked, result = driven(around_doubts(CELL), answer)
    assert [one.baseline.configuration.left_out for one in asked] == [(), (A,), (A, B)]
    assert result.left_out == (A, B)
    asked, result = driven(around_doubts(replace(CELL, may_leave_out=False)), answer)
    assert (len(asked), result.left_out) == (1, ())


def test_errors_behind_errors_are_found_by_first_plans_and_the_rest_is_rehearsed_once():
    def answer(one):
        gone = one.configuration.left_out
        if B not in gone:
            return cell(verdict="crash", left_out=gone, refused=(B,))
        if one.baseline:
            return cell(verdict="replace", left_out=gone, rehearsed=("x.c",))
        return cell(left_out=gone, resources=("x.c",), findings=(finding("invalid", "size"),))

    first = cell(verdict="unsupported", refused=(A,))
    asked, result = driven(past_errors(replace(CELL, rehearsals=Rehearsals(destroy=True)), first), answer)
    assert [(bool(one.baseline), one.rehearsals.destroy) for one in asked] == [(False, False)] * 2 + [
        (True, False)
    ]
    # The error about `size` comes only of leaving that out.
    assert [one.kind for one in result.findings] == ["crash", "unsupported", "replace"]
    assert (result.verdict, result.rehearsed, result.left_out) == ("crash", ("x.c",), ())
