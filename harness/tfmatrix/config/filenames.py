"""What Terraform makes of a file's name."""

import re
from collections.abc import Iterable

TEMPLATE_SUFFIX = ".j2"
OWN_FOLDER = ".tfmatrix"  # in the root module of a tree: fetched modules and variable files
INVENTED_VALUES = "invented"  # the variable file there that holds them, less its ending
# For a variable that names a file which the module's caller brings. Each is text, JSON and YAML.
EMPTY_MAP_FILE = f"{OWN_FOLDER}/empty-map.json"
MADE_UP_FILES = {f"{OWN_FOLDER}/empty-list.json": "[]", EMPTY_MAP_FILE: "{}"}

_CONFIGURATION = re.compile(r"[^.].*\.(tf|tofu)(\.json)?(\.j2)?", re.DOTALL)
_OVERRIDE = re.compile(r"(.*_)?override\.(tf|tofu)(\.json)?", re.DOTALL)
_AUTOMATIC_VARIABLES = re.compile(r"(terraform|.*\.auto)\.tfvars(\.json)?(\.j2)?", re.DOTALL)
_SAMPLE_VARIABLES = re.compile(r"(^|[/._-])(example|sample)\.tfvars(\.json)?(\.j2)?$")
_FOR_TESTS = re.compile(r"[^.].*\.(tftest|tofutest|tfmock)\.(hcl|json)", re.DOTALL)
# Terraform acts on these when it finds them. `init` and `validate` also load test files.
_NEVER_COPIED = re.compile(
    r"\.git|\.terraform|\.tfmatrix|\.terraform\.lock\.hcl|terraform\.d|terraform\.tfstate\.d"
    r"|.*\.tfstate(\..*)?|.*\.(tftest|tofutest|tfmock|tfquery)\.(hcl|json)",
    re.DOTALL,
)


def is_configuration(name: str) -> bool:
    return bool(_CONFIGURATION.fullmatch(name))


def is_for_tests(name: str) -> bool:
    return bool(_FOR_TESTS.fullmatch(name))


def is_override(name: str) -> bool:
    return bool(_OVERRIDE.fullmatch(name))


def is_automatic_variables(name: str) -> bool:
    return bool(_AUTOMATIC_VARIABLES.fullmatch(name))


def is_sample_variables(path: str) -> bool:
    return bool(_SAMPLE_VARIABLES.search(path))


def is_never_copied(name: str) -> bool:
    return bool(_NEVER_COPIED.fullmatch(name))


def loaded_files(names: Iterable[str], *, reads_tofu: bool) -> list[str]:
    """The configuration files that a core loads, in its order, with templates under their own names."""
    stems = {name: name.removesuffix(TEMPLATE_SUFFIX) for name in names if is_configuration(name)}
    tofu = {stem for stem in stems.values() if stem.endswith((".tofu", ".tofu.json"))}
    ignored = {".tf".join(stem.rsplit(".tofu", 1)) for stem in tofu} if reads_tofu else tofu
    loaded = [name for name, stem in stems.items() if stem not in ignored]
    return sorted(loaded, key=lambda name: (is_override(stems[name]), stems[name]))
