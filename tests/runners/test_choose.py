import contextlib
import subprocess
import sys

import pytest

from tests.runners import plugin
from tests.runners.helpers import Notices
from tfmatrix.model.errors import UnavailableError
from tfmatrix.model.results import Verdict
from tfmatrix.runners import choose
from tfmatrix.runners.choose import choose_runner, diagnose
from tfmatrix.scenario.transcript import Diagnostic
from tfmatrix.terraform.diagnostics import kind_of


@pytest.fixture
def no_engine(monkeypatch, tmp_path):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/none")


def test_auto_is_local_when_no_engine_answers(no_engine, store):
    runner = choose_runner("auto", store, Notices())
    assert (runner.name, runner.isolated, runner.platform[:6]) == ("local", True, "linux_")


@pytest.mark.docker
def test_auto_is_docker_when_an_engine_answers(store):
    notices = Notices()
    with contextlib.closing(choose_runner("auto", store, notices)) as runner:
        assert (runner.name, runner.isolated, runner.platform[:6]) == ("docker", True, "linux_")
    assert notices.seen == []


def test_asking_for_docker_never_gives_another_runner(no_engine, store):
    with pytest.raises(
        UnavailableError, match=r"answers \(No such file or directory\).*--runner unsandboxed"
    ) as error:
        choose_runner("docker", store, Notices())
    assert error.value.name == "isolation"


def test_unsandboxed_says_that_it_is_not_isolated(store):
    assert choose_runner("unsandboxed", store, Notices()).isolated is False


@pytest.mark.parametrize(("system", "said"), [("darwin", [choose.UNTRUSTED_ON_MACOS]), ("linux", [])])
def test_unsandboxed_warns_where_providers_distrust_the_fake_api(monkeypatch, store, system, said):
    monkeypatch.setattr(sys, "platform", system)
    choose_runner("unsandboxed", store, notices := Notices())
    assert notices.seen == said


def test_a_certificate_that_macos_distrusts_is_not_the_modules_fault():
    summary = "tls: failed to verify certificate: x509: “compute.googleapis.com” certificate is not trusted"
    assert kind_of(Diagnostic(True, summary)).verdict is Verdict.INCONCLUSIVE


def test_without_namespaces_auto_names_the_cause_and_every_way_out(no_engine):
    forbid = 'echo 0 > /proc/sys/user/max_user_namespaces && exec "$@"'
    code = "from tfmatrix.runners.choose import *; choose_runner('auto', Path(), Events())"
    command = ["unshare", "--map-root-user", "sh", "-c", forbid, "sh", sys.executable, "-c", code]
    message = subprocess.run(command, capture_output=True, text=True).stderr.splitlines()[-1]
    for part in (
        "UnavailableError",
        "DOCKER_HOST",
        "sysctl -w user.max_user_namespaces",
        "--runner unsandboxed",
    ):
        assert part in message


def test_the_sdk_is_not_imported_without_a_sign_of_an_engine(tmp_path):
    code = f"""
import sys
from tfmatrix.runners import choose
choose.DEFAULT_SOCKET = choose.Path({str(tmp_path)!r}, "none")
print(choose.choose_runner("auto", choose.Path(), choose.Events()).name, "docker" in sys.modules)
"""
    output = subprocess.check_output([sys.executable, "-c", code], env={"HOME": str(tmp_path)}, text=True)
    assert output == "local False\n"


def test_diagnose_lists_every_runner(no_engine):
    report = diagnose()
    assert [row[:2] for row in report] == [("docker", False), ("local", True), ("unsandboxed", True)]
    assert "check DOCKER_HOST" in report[0][2]
    assert "stopped past 6 GiB or 4,096 threads" in report[1][2]


def test_other_systems_are_told_that_local_needs_linux(monkeypatch, store):
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(UnavailableError, match=r"only on Linux\. Try --runner docker"):
        choose.choose_runner("local", store, Notices())


@pytest.mark.parametrize(("required", "outcome"), [("", pytest.skip), ("1", pytest.fail)])
def test_docker_tests_fail_instead_of_skipping_when_an_engine_was_promised(
    no_engine, monkeypatch, request, required, outcome
):
    monkeypatch.setenv("TFMATRIX_TEST_REQUIRE_DOCKER", required)
    monkeypatch.setattr(plugin, "engine_answers", plugin.engine_answers.__wrapped__)
    request.node.add_marker("docker")
    with pytest.raises((pytest.skip.Exception, pytest.fail.Exception)) as raised:
        plugin.pytest_runtest_setup(request.node)
    assert raised.type is outcome.Exception and request.config.pluginmanager.is_registered(plugin)
