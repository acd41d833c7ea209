import os
import socket
from contextlib import ExitStack

import pytest
import trustme

from tests.downloads.helpers import Key, Recorder, Site
from tfmatrix.downloads import settings, web
from tfmatrix.downloads.binaries.store import Store
from tfmatrix.downloads.binaries.supply import Supply
from tfmatrix.downloads.settings import Publisher


@pytest.fixture(scope="session")
def key():
    return Key()


@pytest.fixture(scope="session")
def authority():
    return trustme.CA()


@pytest.fixture
def cleanup():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def new_site(key, cleanup):
    def start(**options):
        site = Site(key, **options)
        cleanup.callback(site.close)
        return site

    return start


@pytest.fixture
def site(new_site):
    return new_site()


@pytest.fixture
def trusted(authority, tmp_path, monkeypatch):
    """The authority, named by SSL_CERT_FILE."""
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    return authority


@pytest.fixture
def dead_url(cleanup):
    """A port that is ours, and refuses connections."""
    reserved = cleanup.enter_context(socket.socket())
    reserved.bind(("127.0.0.1", 0))
    return f"http://127.0.0.1:{reserved.getsockname()[1]}"


@pytest.fixture(autouse=True)
def surroundings(site, key, tmp_path, monkeypatch):
    """`site` stands for every official site, and its key is both the pinned one and the company's."""
    for variable in [name for name in os.environ if name.startswith("TF_TOKEN_")]:
        monkeypatch.delenv(variable)
    (tmp_path / "key.asc").write_text(key.armored)
    monkeypatch.setenv("TFMATRIX_SIGNING_KEY", str(tmp_path / "key.asc"))
    site.files["/key.asc"] = key.armored.encode()
    publisher = Publisher("Publisher", key.fingerprint, (f"{site.url}/key.asc", f"{site.url}/spare.asc"))
    sites = settings.OfficialSites(
        *[site.url] * 4, f"{site.url}/tofu", publisher, publisher, f"{site.url}/terragrunt", publisher
    )
    monkeypatch.setattr(settings, "OFFICIAL", sites)
    monkeypatch.setattr(web, "RETRY_PAUSES", (0, 0, 0))


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "store")


@pytest.fixture
def events():
    return Recorder()


@pytest.fixture
def new_run(store, events, monkeypatch, cleanup):
    """A supply from these sources, as a new run on the same store would have."""

    def start(*sources, offline=False):
        monkeypatch.setenv("TFMATRIX_SOURCES", ",".join(map(str, sources)))
        return cleanup.enter_context(Supply(store, events, offline=offline))

    return start
