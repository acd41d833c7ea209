"""What is particular to the google provider: its two builds, and what running them takes."""

import re
from typing import TypeGuard

from tfmatrix.model.api import DUMMY_TOKEN, PROJECT, REGION, ZONE
from tfmatrix.model.releases import GOOGLE, GOOGLE_BETA

GOOGLE_BUILDS = (GOOGLE, GOOGLE_BETA)  # they are released together

# In place of a login.
ENVIRONMENT = {
    "GOOGLE_OAUTH_ACCESS_TOKEN": DUMMY_TOKEN,
    "GOOGLE_PROJECT": PROJECT,
    "GOOGLE_REGION": REGION,
    "GOOGLE_ZONE": ZONE,
}
# The provider block's arguments that hold a login, each with a harmless value.
CREDENTIALS = {"credentials": '{"type": "service_account"}', "access_token": "dummy"}
# Its settings that would lead requests past the fake API.
REDIRECTIONS = re.compile(r"impersonate_\w+|external_credentials|universe_domain|\w+_custom_endpoint")
KEY_FILE = re.compile(rb'"type"\s*:\s*"(service_account|authorized_user|external_account)"')
OWN_LABELS = "terraform_labels"  # repeats a resource's labels, with those that the provider adds
# Data sources that would run a command or reach a backend, each with the results that stand in for it.
NEVER_READ: dict[str, dict[str, object]] = {
    "external": {"id": "-", "result": {}},
    "toolbox_external": {"id": "-", "result": {}},
    "shell_script": {"id": "-", "output": {}},
    "local_command": {"exit_code": 0, "stdout": "{}", "stderr": ""},
    "terraform_remote_state": {"outputs": {}},
}

SELF_CONTAINED = {"archive", "cloudinit", "local", "null", "template"}  # their data sources need no API
_COMPUTED_LOCALLY = {"google_iam_policy", "google_netblock_ip_ranges"}


def is_computed_locally(data_source: str, provider: str | None) -> bool:
    """Then a rehearsal gets its true answer."""
    return data_source in _COMPUTED_LOCALLY or (provider in SELF_CONTAINED and data_source not in NEVER_READ)


def in_step(name: str) -> tuple[str, ...]:
    """The providers that run at this one's version, itself among them."""
    return GOOGLE_BUILDS if name in GOOGLE_BUILDS else (name,)


def ga_build(name: str) -> str:
    return in_step(name)[0]


def beta_build(name: str) -> str:
    return in_step(name)[-1]


def is_beta(name: str) -> bool:
    return name != ga_build(name)


def pinned_by(column: str) -> tuple[str, ...]:
    """A beta column fixes the version of both builds."""
    return in_step(column) if is_beta(column) else (column,)


def has_fake_api(name: str | None) -> TypeGuard[str]:
    return name in GOOGLE_BUILDS
