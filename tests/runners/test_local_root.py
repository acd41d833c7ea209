from tfmatrix.runners.local import inside, view_of


def test_symlinks_on_the_way_are_kept_and_their_neighbours_are_not(tmp_path):
    (tmp_path / "real/bin").mkdir(parents=True)
    (tmp_path / "real/bin/python3.11").touch()
    (tmp_path / "current").symlink_to("real")
    (tmp_path / "venv").mkdir()
    (tmp_path / "venv/python").symlink_to("../current/bin/python3.11")
    view = view_of([tmp_path / "venv/python", tmp_path / "missing"])
    assert list(view.binds) == [inside(tmp_path / "real/bin/python3.11")]
    assert view.links == {
        inside(tmp_path / "venv/python"): "../current/bin/python3.11",
        inside(tmp_path / "current"): "real",
    }


def test_what_a_bound_folder_holds_is_not_made_again(tmp_path):
    (tmp_path / "lib/site").mkdir(parents=True)
    (tmp_path / "lib/link").symlink_to("site")
    view = view_of([tmp_path / "lib/link", tmp_path / "lib"])
    assert (list(view.binds), view.links) == ([inside(tmp_path / "lib")], {})
