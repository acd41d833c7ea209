import pytest

from tests.prepare.helpers import prepare
from tfmatrix.model.errors import ConfigError

MAIN = {"main.tf": 'variable "a" {}\nvariable "b" {}\nvariable "c" {}\n'}


def test_declared_vars_come_after_the_files(tmp_path):
    files = MAIN | {"in.JSON": '{"a": 1}'}
    prepared = prepare(tmp_path, files, vars={"a": "${x}", "typo": 2}, var_files=(str(tmp_path / "in.JSON"),))

    assert prepared.passed_values == [{"a": 1}, {"a": "${x}"}]
    assert prepared.workspace.origins[next(iter(prepared.workspace.tree.var_files))].file == "in.JSON"
    assert [entry.what for entry in prepared.workspace.untested] == ["var.typo"]


def test_other_inputs_share_the_tree_and_never_replace_the_users(tmp_path):
    plain = prepare(tmp_path, MAIN, vars={"a": 1}, invent_vars=True)
    explored = prepare(tmp_path, MAIN, vars={"a": 1}, invent_vars=True, explored={"a": 2, "b": 3, "gone": 4})

    assert explored.workspace.tree.files == plain.workspace.tree.files
    assert explored.passed_values == [{"b": 3, "c": "example-c"}, {"a": 1}]
    assert [influence.subject for influence in explored.workspace.influences] == ["var.c", "explored inputs"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_files_as_people_save_them(tmp_path, encoding, newline):
    saved = f'a = "é"{newline}'.encode(encoding)
    files = MAIN | {"terraform.tfvars": saved, "my vars é.tfvars": saved}
    prepared = prepare(tmp_path, files, var_files=(str(tmp_path / "my vars é.tfvars"),))

    assert prepared.files["terraform.tfvars"] == prepared.files[".tfmatrix/1.tfvars"] == 'a = "é"\n'


def test_variable_files_are_rendered_and_count_as_given(tmp_path):
    files = MAIN | {"x.auto.tfvars.j2": 'a = "{{ core.name }}"', "in.tfvars.j2": "b = {{ vars.n }}"}
    settings = {"vars": {"n": 2}, "var_files": (str(tmp_path / "in.tfvars"),), "invent_vars": True}
    prepared = prepare(tmp_path, files, **settings)

    assert prepared.files["x.auto.tfvars"] == 'a = "terraform"'
    assert prepared.files[".tfmatrix/1.tfvars"] == "b = 2"
    assert prepared.workspace.notes == ("Invented values for: c.",)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("other", "", r"in\.tfvars: cannot be read"),
        ("in.tfvars", "a = 1\nb: 2\n", r"in\.tfvars:2: a variable file needs"),
        ("in.tfvars", 'a = 1\nvariable "b" {}\n', r"in\.tfvars:2: a variable file needs"),
        ("in.tfvars", b'a = "\xe9"', r"in\.tfvars:1: this is not UTF-8"),
    ],
)
def test_a_bad_variable_file(tmp_path, name, content, message):
    with pytest.raises(ConfigError, match=message):
        prepare(tmp_path, MAIN | {name: content}, var_files=(str(tmp_path / "in.tfvars"),))
