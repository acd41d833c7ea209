import pytest

from tests.nightly.helpers import FakeGitHub


@pytest.fixture
def github(monkeypatch):
    """Points everything that would reach GitHub at a server on loopback."""
    with FakeGitHub() as server:
        for name in ("GITHUB_STEP_SUMMARY", "REPORT_URL"):
            monkeypatch.delenv(name, raising=False)
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setattr("automation.github_api.PAUSES", (0, 0))
        yield server
