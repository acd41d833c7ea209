import os

from tfmatrix.worker.execute import Scratch


def test_the_next_task_gets_the_same_working_folder_and_nothing_in_it(tmp_path):
    scratch = Scratch(tmp_path)
    first, second = scratch.task_folder / "one", scratch.task_folder / "deep" / "two"
    (first / "below").mkdir(parents=True)
    (first / "below" / "left-over").write_text("x")
    (first / "link").symlink_to(tmp_path)
    held = os.open(first, os.O_RDONLY)  # as by a provider that is still running
    scratch.restore(first)
    scratch.place_working_folder(second)
    is_same = os.path.samestat(os.fstat(held), second.stat())
    os.close(held)
    assert is_same
    assert (list(second.iterdir()), first.exists()) == ([], False)
