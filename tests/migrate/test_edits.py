"""What is written, before any proof."""

import json
import re
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.migrate.helpers import draft_of, migrated, thing
from tests.prepare.helpers import TERRAFORM
from tfmatrix.hcl.parse import parse
from tfmatrix.migrate.constraints import raised
from tfmatrix.migrate.patches import patch_of, write_all
from tfmatrix.migrate.rules import shipped_rules
from tfmatrix.model.errors import FatalError
from tfmatrix.model.releases import OPENTOFU, Release
from tfmatrix.model.versions import Version

EDITS = {
    "a rename keeps its column and comment": (
        ["name     = 1", "size     = 2 # two"],
        ["name     = 1", "capacity = 2 # two"],
    ),
    "it gives way to a successor that is set": (
        ["size     = var.a ? 1 : 2", "capacity = var.b"],
        ["capacity = var.b != null ? var.b : (var.a ? 1 : 2)"],
    ),
    "a pin stands where a line goes": (
        ["disk {", "  old_kind = null", "}"],
        ["disk {", '  kind = "HDD"', "}"],
    ),
    "a value of several lines is indented": (
        ["ranges = [", "  for r in var.r : r", "]"],
        [
            *('dynamic "ranges" {', "  for_each = [", "    for r in var.r : r", "  ]", "  content {"),
            *("    name = ranges.value.name", "    cidr = ranges.value.cidr", "  }", "}"),
        ],
    ),
    "a flag becomes a block": (["automatic = true"], ["auto {}"]),
    "a false flag goes": (["name = 1", "automatic = false"], ["name = 1"]),
    "a conditional flag becomes a dynamic block": (
        ["automatic = var.n == 0 ? true : null"],
        ['dynamic "auto" {', "  for_each = var.n == 0 ? [1] : []", "  content {}", "}"],
    ),
    "a namesake in a block is derived": (['network = "n"'], ["network_config {", '  network = "n"', "}"]),
    "it joins a block that is there": (
        ['network = "n"', "network_config {}"],
        ["network_config {", '  network = "n"', "}"],
    ),
    "a constant is mapped": (
        ["disk {", '  kind     = "x"', '  old_kind = "a"', "}"],
        ["disk {", '  kind     = "x"', '  new_kind = "A"', "}"],
    ),
    "a block of one line is opened for a pin": (
        ['disk { new_kind = "A" }'],
        ["disk {", '  new_kind = "A"', '  kind     = "HDD"', "}"],
    ),
    "a dynamic block stays one": (
        ['dynamic "disk" {', "  for_each = var.d", "  content {", "    old_kind = disk.value", "  }", "}"],
        [
            *('dynamic "disk" {', "  for_each = var.d", "  content {"),
            '    new_kind = disk.value == null ? null : (disk.value == "a" ? "A" : "B")',
            *('    kind     = "HDD"', "  }", "}"),
        ],
    ),
    "a written list becomes blocks": (
        ["ranges = [{", "  # pods", '  name = "p"', "  cidr = null", "}]"],
        ["# pods", "ranges {", '  name = "p"', "}"],
    ),
    "any other list becomes a dynamic block": (
        ["ranges = [for r in var.r : r]"],
        [
            *('dynamic "ranges" {', "  for_each = [for r in var.r : r]", "  content {"),
            *("    name = ranges.value.name", "    cidr = ranges.value.cidr", "  }", "}"),
        ],
    ),
    "a removed line leaves its comment": (["name = 1", "legacy = 1 # why"], ["name = 1", "# why"]),
    "an ignored name follows": (
        ["lifecycle {", "  ignore_changes = [size, name]", "}"],
        ["lifecycle {", "  ignore_changes = [capacity, name]", "}"],
    ),
    "a moved value has its references edited": (
        ['network = "${self.link}/x"'],
        ["network_config {", '  network = "${self.id}/x"', "}"],
    ),
}


@pytest.mark.parametrize("name", EDITS)
def test_an_edit_is_written_once(tmp_path, name):
    before, after = (thing(*lines) for lines in EDITS[name])
    assert migrated(tmp_path, before) == after
    assert migrated(tmp_path, after) == after


ENV = thing("env {", '  name = "B"', "}", "env {", '  name = "A"', "}")
READS = {
    "google_thing.a.link": "google_thing.a.id",
    "google_thing.a[*].link": "google_thing.a[*].id",
    "(google_thing.a.link)": "google_thing.a.id",
    'google_thing.a[var.k["x"]].size': 'google_thing.a[var.k["x"]].capacity',
    "one(values(google_thing.a)).link": "one(values(google_thing.a)).id",
    "{ for k, v in local.all : k => v.link }": "{ for k, v in local.all : k => v.id }",
    "[for v in var.other : v.link]": "[for v in var.other : v.link]",
    "google_thing.a.network": "google_thing.a.network_config[0].network",
    "google_thing.a.env.1.value": '[for item in google_thing.a.env : item.value if item.name == "A"][0]',
    "google_thing.a.env[i]": '[for item in google_thing.a.env : item if item.name == ["B", "A"][i]][0]',
}


@pytest.mark.parametrize("read", READS)
def test_a_reference_follows_its_attribute(tmp_path, read):
    text = ENV + 'locals {\n  all = google_thing.a\n}\noutput "o" {\n  value = %s\n}\n'
    assert migrated(tmp_path, text % read) == text % READS[read]


def test_json_keeps_its_layout(tmp_path):
    def text(body):
        return json.dumps({"resource": {"google_thing": {"a": body}}}, indent=4) + "\n"

    before = {"legacy": 1, "size": "${self.link}", "automatic": "${var.on}", "disk": [{"old_kind": "a"}]}
    repeated = {"auto": {"for_each": "${coalesce(var.on, false) ? [1] : []}", "content": {}}}
    after = {"capacity": "${self.id}", "dynamic": repeated, "disk": [{"kind": "HDD", "new_kind": "A"}]}
    assert migrated(tmp_path, text(before), "main.tf.json") == text(after)


def test_a_template_is_left_for_a_person(tmp_path):
    draft = draft_of(tmp_path, {"main.tf.j2": thing("size = 1")})
    assert draft.files() == {} and "edits no template" in draft.sites[0].problem


def test_a_file_that_only_opentofu_reads_is_edited_too(tmp_path):
    files = {"main.tf": thing("size = 1"), "main.tofu": thing("size = 2"), "more.tf": ""}
    draft = draft_of(tmp_path, files, cores=(TERRAFORM, Release(OPENTOFU, "1.9.0")))
    assert {name: new.decode() for name, (_, new) in draft.files().items()} == {
        "main.tf": thing("capacity = 1"),
        "main.tofu": thing("capacity = 2"),
    }


@pytest.mark.parametrize(
    ("value", "flag"),
    [("[]", "true"), ("var.r", "var.r != null"), ("null", None), ('[{ name = "a" }]', None)],
)
def test_a_list_that_may_be_null_does_not_come_to_mean_none(tmp_path, value, flag):
    rules = [{"name": "ranges", "adds": {"colour": "old != null"}}]
    [(_, new)] = draft_of(tmp_path, {"main.tf": thing(f"ranges = {value}")}, rules=rules).files().values()
    assert re.findall("colour = (.*)", new.decode()) == ([flag] if flag else [])


UNTOUCHED = [
    *(b"", b"\t", b"# size = 1", b"// caf\xe9", b"/* legacy = { */", b'colour   =   "size = \\"}"  # x'),
    *(b"env { name = 1 }", b"name = <<-X\n  size = 1\n  X", 'id = "Zoë ${1}"'.encode()),
]
TOUCHED = [b"size = 1", b"legacy=2", b"automatic = var.a", b"network = var.n", b"ranges = var.r"]


@settings(max_examples=60)
@given(
    st.lists(st.sampled_from(UNTOUCHED + TOUCHED), unique=True),
    st.sampled_from([b"\n", b"\r\n"]),
    st.booleans(),
)
def test_untouched_text_survives(tmp_path_factory, lines, end, is_ended):
    def joined(parts):
        return b"\n".join(parts).replace(b"\n", end)

    head = b'\xef\xbb\xbfresource "google_thing" "a" {'
    before = joined([head, *(b"  " + line for line in lines), b"}", *[b""] * is_ended])
    after = migrated(tmp_path_factory.mktemp("module"), before)
    rest = iter(after.split(end))
    kept = joined([head, *(b"  " + line for line in lines if line.strip() and line in UNTOUCHED), b"}"])
    assert all(line in rest for line in kept.split(end))
    [resource] = parse("main.tf", after).body.members
    assert not {"size", "legacy", "automatic", "network"} & {member.name for member in resource.members}
    assert after.count(b"\n") == after.count(end) and after.endswith(end) == is_ended


@pytest.mark.parametrize(
    ("old", "floor", "new"),
    [
        ("~> 4.84", "0", "~> 5.42"),
        ("~>4.84.0", "0", "~>5.42.0"),
        ("4.84.0", "0", "5.42.0"),
        (">= 3.53, < 5.0", "0", ">= 3.53, < 6.0"),
        (">= 3.53, != 4.1.0, < 5", "4.83.0", ">= 4.83, != 4.1.0, < 6"),
        ("> 3, <= 4.9", "5.0.0", ">= 5, <= 5.42.0"),
        (">= 4.0", "0", ">= 4.0"),
    ],
)
def test_a_constraint_keeps_its_form(old, floor, new):
    assert raised(old, Version(5, 42), Version.parse(floor)) == new


def test_git_takes_a_patch_of_odd_files(tmp_path):
    files = {"é a.tf": (b"a\r\nb\r\n", b"a\r\nc\r\n"), "b.tf": (b"a\x0c\nb", b"c\x0c\nb")}
    for name, (old, _) in files.items():
        (tmp_path / name).write_bytes(old)
    subprocess.run(["git", "apply"], cwd=tmp_path, input=patch_of(files), check=True)
    assert {name: (tmp_path / name).read_bytes() for name in files} == {
        n: new for n, (_, new) in files.items()
    }


def test_nothing_is_written_if_one_file_has_changed(tmp_path):
    (tmp_path / "a.tf").write_bytes(b"a")
    (tmp_path / "b.tf").write_bytes(b"saved since")
    with pytest.raises(FatalError, match=r"b\.tf"):
        write_all(tmp_path, {"a.tf": (b"a", b"A"), "b.tf": (b"b", b"B")})
    assert (tmp_path / "a.tf").read_bytes() == b"a"


def test_every_shipped_expression_parses():
    texts = [text for r in shipped_rules() for text in (r.value, r.read, *r.adds.values()) if text]
    assert [text for text in texts if parse("x.tf", f"x = {text}\n".encode()).error_line] == []
