# ruff: noqa: E501
"""The evaluator against `terraform console`, on seeded random expressions."""

import json
import random
import re

import pytest

from tests.e2e.helpers import TERRAFORM, run_project, tfmatrix
from tests.prepare.helpers import GOOGLE, Registry
from tfmatrix.config.evaluator import Evaluator
from tfmatrix.model.cells import Configuration
from tfmatrix.model.releases import Release
from tfmatrix.prepare.builder import Builder

# S is text, N a number, B a flag, L a list of texts and M a map of them. The first two of each hold no other.
GRAMMAR = {
    "S": [
        ['""', '"a"', '"Prod-1"', '" x y "', '"a,b"', '"10"', '"é/b.c"', "var.text", "var.object.name"],
        ['file("data.txt")', 'yamldecode(file("data.yaml")).name', "module.inner.text", "terraform.workspace"],
        '"${S}-${N}"', '"${B}${S}"', '"%{ if B }x${S}%{ else }y%{ endif }"', '"a %{~ for v in L ~} ${v} %{ endfor }"',
        "(<<-E\n    a ${S}\n      %{ for v in L ~}\n    b ${v}\n\n    %{ endfor ~}\n  E\n)",
        'templatefile("page.tftpl", { items = L, on = B })', "(B ? S : S)", "lower(S)", "upper(S)", "title(S)",
        "trimspace(S)", "trim(S, S)", "trimprefix(S, S)", "substr(S, N, N)", "replace(S, S, S)",
        'replace(S, "/(.)a/", "$1")', "join(S, L)", "lookup(M, S, S)", "element(L, N)", "L[N]", "M[S]",
        "coalesce(S, S)", "try(M[S], S)", 'format("%s:%03d:%q", S, N, S)', "jsonencode(M)", "jsonencode(L)",
        "tostring(N)", "base64encode(S)", "md5(S)", "basename(S)", "dirname(S)", "chomp(S)",
        'cidrsubnet("10.0.0.0/16", 4, N)', 'cidrhost("10.0.0.0/24", N)', 'regex("[a-z]+", S)',
    ],
    "N": [
        ["0", "1", "2", "3", "-1", "1.5"],
        ["var.object.size", 'yamldecode(file("data.yaml")).all.size', "length(module.many)"],
        "(N + N)", "(N - N * N)", "(N % N)", "length(L)", "length(S)", "length(M)", "max(N, N)", "floor(N)",
        "abs(N)", "index(L, S)", "(B ? N : N)", "tonumber(S)",
    ],
    "B": [
        ["true", "false"],
        ["var.object.on", 'fileexists("none")', 'yamldecode(file("data.yaml")).all.up'],
        "(S == S)", "(N < N)", "(N == S)", "(B && B)", "(B || B && B)", "(!B)", "contains(L, S)", "can(M[S])",
        "startswith(S, S)", "alltrue([for v in L : v != S])", 'can(regex("^a", S))',
    ],
    "L": [
        ["[]", '["a"]', '["b", "a", "b"]', '["10", "9", ""]'],
        ["var.list", "module.many[*].text", 'tolist(fileset(".", "data.*"))'],
        "[S, S]", "concat(L, L)", "distinct(L)", "compact(L)", "sort(L)", "reverse(L)", "keys(M)", "values(M)",
        "split(S, S)", "flatten([L, [L]])", "slice(L, N, N)", "[for v in L : upper(v) if v != S]",
        '[for k, v in M : "${k}${v}"]', "tolist(toset(L))", "tolist(setunion(L, L))", "tolist(setsubtract(L, L))",
        'formatlist("%s.", L)', "(B ? L : L)", "coalescelist(L, L)", "[for n in range(N) : tostring(n)]",
    ],
    "M": [
        ["{}", '{ a = "x" }', '{ b = "1", "Prod-1" = "" }'],
        ["var.map"],
        "{ (S) = S, a = S }", "merge(M, M)", "zipmap(L, L)", "{ for v in L : v => S }", "tomap(M)",
        '{ for k, v in { for w in L : w => w... } : k => join("", v) }',
    ],
}  # fmt: skip
FILES = {
    "data.txt": "line\n",
    "data.yaml": "name: 2024-01-02\nbase: &b {size: 010, up: y}\nall: {<<: *b}\n",
    "page.tftpl": "%{ for item in items ~}\n  - ${item}\n%{ endfor ~}\n%{ if on }on%{ endif }\n",
    "inner/main.tf": 'variable "n" { type = string }\noutput "text" { value = "${path.module}:${var.n}" }\n',
    "main.tf": """
        variable "text" { default = "given" }
        variable "list" {
          type    = list(string)
          default = [1, true]
        }
        variable "map" {
          type    = map(string)
          default = { a = 1 }
        }
        variable "object" {
          type    = object({ name = optional(string, "n"), size = number, on = optional(bool, true) })
          default = { size = "2" }
        }
        module "inner" {
          source = "./inner"
          n      = 1
        }
        module "many" {
          source = "./inner"
          count  = 2
          n      = count.index
        }
    """,
    "matrix.yaml": {"terraform": [TERRAFORM], "fixtures": [{"path": ".", "name": "f", "apply": True}]},
}
FAILS = "it fails"


def expression(chance, kind, depth):
    options = GRAMMAR[kind][: 2 if depth == 0 else None]
    chosen = chance.choice(options)
    if isinstance(chosen, list):
        return chance.choice(chosen)
    return re.sub(r"\b[SNBLM]\b", lambda inner: expression(chance, inner[0], chance.randrange(depth)), chosen)


@pytest.mark.binaries
def test_what_the_evaluator_knows_is_what_terraform_says(tmp_path, tmp_path_factory):
    chance = random.Random(22)
    texts = [expression(chance, chance.choice("SSNBLM"), 3) for _ in range(500)]
    lines = (f'  e{at} = try({text}, "{FAILS}")\n' for at, text in enumerate(texts))
    everything = ", ".join(f"local.e{at}" for at in range(len(texts)))
    run_project(
        tmp_path, FILES | {"locals.tf": f"locals {{\n{''.join(lines)}  all = [{everything}]\n}}\n".encode()}
    )
    script = "terraform init >&2; terraform apply -auto-approve >&2; echo 'jsonencode(local.all)' | terraform console"
    options = ["--shell", "--runner", "local", "--out", tmp_path_factory.mktemp("repro")]
    shell = tfmatrix(
        tmp_path,
        "repro",
        f"f/default/terraform-{TERRAFORM}",
        *options,
        env={"PYTHONUNBUFFERED": ""},
        input=script,
    )
    assert shell.code == 0, shell.stderr[-2000:]
    theirs = json.loads(json.loads(shell.stdout.splitlines()[-1]))

    root = (
        Builder(Registry())
        .assembly(Configuration(str(tmp_path)), Release("terraform", TERRAFORM), GOOGLE)
        .root
    )
    scope = Evaluator(root, {}, short_circuits=False).scope()
    ours = [scope.constant(root.locals[f"e{at}"]) for at in range(len(texts))]

    wrong = [row for row in zip(texts, ours, theirs, strict=True) if row[1] is not None and row[1] != row[2]]
    assert not wrong, "\n".join(map(repr, sorted(wrong, key=lambda row: len(row[0]))[:40]))
    assert sum(value not in (None, FAILS) for value in ours) > 0.7 * len(texts)
