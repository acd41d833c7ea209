from pathlib import Path

import pytest

from tfmatrix.terraform import output
from tfmatrix.terraform.calls import unconfigured_calls

RECORDED = Path(__file__).with_name("recorded")


def recorded(name):
    return (RECORDED / name).read_text(encoding="utf-8")


def test_text_and_json_give_the_same_diagnostic():
    [old] = output.text_diagnostics(recorded("terraform-0.13.7.errors.txt"), "examples/a")
    messages = output.json_messages(recorded("terraform-1.9.8.errors.txt") + '{"cut off')
    new, enum = (output.json_diagnostic(m["diagnostic"], "examples/a") for m in messages if "diagnostic" in m)
    assert old == new
    assert (old.summary, old.file, old.line, old.context) == (
        "Invalid index",
        "examples/a/main.tf",
        7,
        'output "zone"',
    )
    assert (enum.address, enum.line) == ("google_compute_network.main", 3)


def test_addresses_in_a_text_plan():
    assert output.text_addresses(recorded("terraform-0.13.7.plan.txt")) == {
        "google_secret_manager_secret.placed",
        "google_secret_manager_secret_version.key",
        "google_storage_bucket.logs",
    }


def test_a_key_may_hold_terraforms_own_words():
    assert output.text_addresses('  # a.b["it will be ok"] will be created\n') == {'a.b["it will be ok"]'}


@pytest.mark.parametrize("core", ["terraform-0.13.7", "terraform-1.9.8", "opentofu-1.11.5"])
def test_a_panic_reads_alike_on_every_core(core):
    first, blank, goroutine, frame, *_ = output.panic_trace(recorded(f"{core}.panic.txt")).splitlines()
    assert (first, blank) == ("panic: interface conversion: interface {} is json.Number, not int", "")
    assert goroutine.startswith("goroutine ")
    assert frame.startswith("github.com/hashicorp/terraform-provider-google/")


@pytest.mark.parametrize(
    "log",
    [
        "Error: Plugin did not respond",
        "Error: Invalid value for variable\n\npanic: the user's own words",
        "fatal error: runtime: out of memory\n\ngoroutine 1 [running]:",
    ],
)
def test_what_is_no_panic(log):
    assert output.panic_trace(log) is None


@pytest.mark.parametrize(
    ("address", "answer"),
    [
        ("data.a.b", True),
        ('module.m["x.y"].data.a.b', True),
        ("module.data.a.b", False),
        ('a.b["data.x"]', False),
    ],
)
def test_data_source_addresses(address, answer):
    assert output.is_data_source(address) is answer


@pytest.mark.parametrize(("version", "calls"), [("0.13.7", ("UpgradeResourceState",)), ("1.9.8", ())])
def test_calls_before_configure(version, calls):
    assert unconfigured_calls(recorded(f"terraform-{version}.destroy.log")) == calls
