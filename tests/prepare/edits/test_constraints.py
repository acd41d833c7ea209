import pytest

from tfmatrix.model.errors import ConfigError
from tfmatrix.selection.range_fixes import rewrite_constraint

TEXT = '\ufeff# é\r\na = ">= 4"\r\n/* ">= 4" */ version = "%s" # was ">= 4"\r\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_no_other_byte_changes(tmp_path, encoding):
    path = tmp_path / "versions.tf"
    path.write_bytes((TEXT % ">= 4").encode(encoding))
    path.chmod(0o640)
    (link := tmp_path / "link.tf").symlink_to(path)

    rewrite_constraint(link, 3, ">= 4", ">= 4.47.0")

    assert path.read_bytes() == (TEXT % ">= 4.47.0").encode(encoding)
    assert path.stat().st_mode & 0o777 == 0o640
    assert link.is_symlink()
    assert len(list(tmp_path.iterdir())) == 2


def test_json_escapes_are_understood(tmp_path):
    (path := tmp_path / "a.tf.json").write_text(r'{"version": "\u003e= 4"}')
    rewrite_constraint(path, 1, ">= 4", ">= 5")
    assert path.read_text() == '{"version": ">= 5"}'


@pytest.mark.parametrize("text", ['version = "{{ vars.v }}"', '{"a": ">= 4", "b": ">= 4"}', ""])
def test_a_line_that_does_not_hold_it_once_is_refused(tmp_path, text):
    (path := tmp_path / "a.tf").write_text(text)
    with pytest.raises(ConfigError, match=r"a\.tf:1: .* by hand"):
        rewrite_constraint(path, 1, ">= 4", ">= 5")
    assert path.read_text() == text
