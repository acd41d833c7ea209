import base64
import subprocess
from pathlib import Path

import pytest

from tests.downloads.helpers import answer, sha256, stall, tarred, write, zipped
from tfmatrix.downloads import settings
from tfmatrix.downloads.modules import fetch as modules
from tfmatrix.downloads.modules import git as git_module
from tfmatrix.downloads.tokens import token_variable
from tfmatrix.model.errors import FatalError, UnavailableError

MODULE = "acme/net/google"


@pytest.fixture(autouse=True)
def own_settings(tmp_path, monkeypatch):
    monkeypatch.setenv("TFMATRIX_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("TFMATRIX_SOURCES", "official")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(write(tmp_path / "gitconfig", b"")))
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")


def fetch(source, version=None, *, core="terraform", offline=False, same_run=False):
    if not same_run:
        modules._Fetcher.cache_clear()
    return modules.fetch_module(source, version, core=core, offline=offline)


def main_tf(module):
    return (module.directory / module.subdirectory / "main.tf").read_text()


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.test"]
    return subprocess.check_output(["git", "-C", folder, *identity, *arguments], text=True).strip()


class Repository:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        git(folder, "init", "--quiet", "--initial-branch=main")

    def commit(self, text):
        write(self.folder / "vpc/main.tf", text.encode())
        git(self.folder, "add", ".")
        git(self.folder, "commit", "--quiet", "--message", text)
        return git(self.folder, "rev-parse", "HEAD")


@pytest.fixture
def repository(tmp_path, site):
    """Reached at `.url` through the user's insteadOf rule."""
    made = Repository(tmp_path / "net.git")
    made.url = f"{site.url}/git/net.git"
    git(tmp_path, "config", "--global", f"url.{tmp_path}/.insteadOf", f"{site.url}/git/")
    return made


@pytest.fixture
def registry(site):
    for version in ("1.0.0", "1.10.0", "v1.9.0", "2.0.0", "3.0.0-rc1"):
        site.files[f"/{version}.tar.gz"] = tarred({"wrapper/vpc/main.tf": version.encode()})
        site.module(MODULE, version, f"/{version}.tar.gz//*")
    return site


@pytest.mark.parametrize(
    ("constraint", "version"),
    [
        (None, "2.0.0"),
        ("~> 1.0", "1.10.0"),
        ("1.9.0", "v1.9.0"),
        ("3.0.0-rc1", "3.0.0-rc1"),
        ("~> 1", "2.0.0"),
    ],
)
def test_a_registry_gives_the_newest_version_that_fits(registry, constraint, version):
    module = fetch(f"{MODULE}//vpc", constraint)
    assert (module.version, module.subdirectory, main_tf(module)) == (version, "wrapper/vpc", version)


@pytest.mark.parametrize(
    ("source", "constraint", "reason"),
    [(MODULE, "> 9", "no version"), (MODULE, "newest", "not a version"), ("a/b/c", None, "does not exist")],
)
def test_what_a_registry_does_not_have(registry, source, constraint, reason):
    with pytest.raises(UnavailableError, match=reason) as raised:
        fetch(source, constraint)
    assert raised.value.name == source


@pytest.mark.parametrize("offline", [False, True])
def test_a_second_run_asks_nobody(registry, offline):
    first = fetch(MODULE, "~> 1.0")
    registry.requests.clear()

    assert fetch(MODULE, "~> 1.0", offline=offline) == first
    with pytest.raises(UnavailableError, match="offline"):
        fetch(MODULE, "2.0.0", offline=True)
    assert registry.requests == []


def test_opentofus_registry_answers_with_json_and_points_at_git(site, repository):
    commit = repository.commit("first")
    site.module(MODULE, "1.0.0", "")
    site.files["/tofu/.well-known/terraform.json"] = {"modules.v1": "/v1/modules/"}
    site.files[f"/v1/modules/{MODULE}/1.0.0/download"] = {"location": f"git::{repository.url}?ref={commit}"}

    assert main_tf(fetch(f"{MODULE}//vpc", core="opentofu")) == "first"
    assert site.hits("/tofu/.well-known/terraform.json") == 1


def test_a_private_registry_gets_its_token_and_its_storage_does_not(new_site, trusted, monkeypatch):
    private, storage = new_site(authority=trusted), new_site(authority=trusted)
    private.authorization = "Bearer token"
    monkeypatch.setenv(token_variable(private.host), "token")
    private.module(MODULE, "1.0.0", f"{storage.url}/object")
    storage.files["/object?terraform-get=1"] = answer(204, {"X-Terraform-Get": "./object?archive=tgz"})
    storage.files["/object"] = tarred({"./main.tf": b"private"})

    assert main_tf(fetch(f"{private.host}/{MODULE}")) == "private"
    assert {authorization for _, authorization in storage.requests} == {None}


@pytest.mark.parametrize(("asked", "sent"), [(True, "Bearer token"), (False, None)])
def test_a_registry_can_ask_for_its_token_with_an_archive(site, new_site, monkeypatch, asked, sent):
    storage = new_site()
    monkeypatch.setenv(token_variable(site.host), "token")
    monkeypatch.setenv("TFMATRIX_SOURCES", f"registry={site.url}")
    site.module(MODULE, "1.0.0", "")
    site.files[f"/v1/modules/{MODULE}/1.0.0/download"] = {
        "location": "/blob",
        "use_registry_credentials": asked,
    }
    site.files["/blob"] = answer(302, {"Location": f"{storage.url}/blob"})
    storage.files["/blob"] = zipped({"main.tf": b"direct"})

    assert main_tf(fetch(MODULE)) == "direct"
    assert (site.requests[-1], storage.requests) == (("/blob", sent), [("/blob", None)])


@pytest.mark.parametrize("path", ["net.zip", "page"])
def test_a_login_in_netrc_goes_to_its_own_host_alone(site, new_site, tmp_path, path):
    storage = new_site()
    site.authorization = "Basic " + base64.b64encode(b"me@a.test:s3cret/:@").decode()
    site.files["/page?terraform-get=1"] = answer(204, {"X-Terraform-Get": f"{site.url}/net.zip"})
    site.files["/net.zip"] = answer(302, {"Location": f"{storage.url}/net.zip"})
    storage.files["/net.zip"] = zipped({"main.tf": b"private"})
    with pytest.raises(UnavailableError, match=r"HTTP 401.*\.netrc"):
        fetch(f"{site.url}/{path}")

    login = "login me@a.test password s3cret/:@"
    (tmp_path / "netrc").write_text(f"machine {site.host} {login}\r\ndefault {login}\r\n")
    assert main_tf(fetch(f"{site.url}/{path}")) == main_tf(fetch(f"{storage.url}/net.zip")) == "private"
    assert {authorization for _, authorization in storage.requests} == {None}
    with pytest.raises(UnavailableError, match="does not exist") as raised:
        fetch(f"{site.url}/gone-{path}")
    assert "s3cret" not in str(raised.value.args)


def test_without_official_only_what_was_set_up_is_contacted(registry, repository, monkeypatch):
    monkeypatch.setattr(settings, "is_loopback", lambda url: False)
    monkeypatch.setenv("TFMATRIX_SOURCES", "conda-forge")
    host = registry.host
    for source in (
        MODULE,
        f"{host}/{MODULE}",
        f"git::http://{host}/other.git",
        f"http://{host}/1.0.0.tar.gz",
    ):
        with pytest.raises(UnavailableError, match=r"TFMATRIX_SOURCES .*`official`"):
            fetch(source)
    assert registry.requests == []

    repository.commit("first")
    assert main_tf(fetch(f"git::{repository.url}//vpc")) == "first"
    monkeypatch.setenv("TFMATRIX_SOURCES", f"registry={registry.url}")
    assert fetch(MODULE).version == "2.0.0"


def test_git_refs(repository):
    first = repository.commit("first")
    git(repository.folder, "tag", "--annotate", "--message=release", "v1.0.0")
    repository.commit("second")
    refs = {"v1.0.0": "first", first: "first", first[:8]: "first", "main": "second"}
    git(repository.folder, "branch", "old", first)
    refs |= {"origin/old": "first", "refs/remotes/origin/old": "first", "origin/HEAD": "second"}

    assert {ref: main_tf(fetch(f"git::{repository.url}//vpc?ref={ref}")) for ref in refs} == refs
    with pytest.raises(UnavailableError, match="no branch or tag v9"):
        fetch(f"git::{repository.url}?ref=v9")


@pytest.fixture
def ssh_calls(repository, tmp_path, monkeypatch):
    """A stand-in for ssh notes its arguments, copies any key, and runs git's command on this machine."""
    script = f"""
        echo "$@" >> {tmp_path}/calls
        [ "$1" = -i ] && cp -p "$2" {tmp_path}/key
        for command; do :; done
        exec sh -c "$command"
    """
    monkeypatch.setenv("GIT_SSH_COMMAND", f"sh {write(tmp_path / 'ssh', script.encode())}")
    monkeypatch.setenv("GIT_SSH_VARIANT", "ssh")
    repository.commit("first")
    return tmp_path / "calls"


@pytest.mark.parametrize(
    ("start", "arguments"),
    [
        ("git::ssh://me@example.test@source.test:2022", "-p 2022 me@example.test@source.test "),
        ("git@github_work:", " git@github_work "),
    ],
)
def test_ssh_gets_the_user_and_host_that_terraform_would_give_it(repository, ssh_calls, start, arguments):
    assert main_tf(fetch(f"{start}{repository.folder}//vpc")) == "first"
    assert arguments in ssh_calls.read_text()


def test_a_key_in_the_address_is_used_and_not_kept(repository, ssh_calls, tmp_path):
    source = f"git@source.test:{repository.folder}//vpc?sshkey={base64.b64encode(b'a dummy key!').decode()}"
    assert main_tf(fetch(source)) == "first"
    key = tmp_path / "key"
    assert (key.read_bytes(), key.stat().st_mode & 0o777) == (b"a dummy key!", 0o600)
    assert not Path(ssh_calls.read_text().split()[1]).exists()


def test_a_branch_moves_between_runs_but_not_within_one(repository):
    source = f"git::{repository.url}//vpc"
    repository.commit("first")
    first = fetch(source)
    repository.commit("second")

    assert fetch(source, same_run=True) == first
    assert fetch(source, offline=True) == first
    assert main_tf(fetch(source)) == "second"
    assert main_tf(first) == "first"


def test_a_release_tag_is_fetched_once(repository, tmp_path):
    repository.commit("first")
    git(repository.folder, "tag", "v1.0.0")
    first = fetch(f"git::{repository.url}?ref=v1.0.0")
    repository.folder.rename(tmp_path / "gone")
    assert fetch(f"git::{repository.url}?ref=v1.0.0") == first


def test_a_repositorys_attributes_run_nothing_and_hide_nothing(repository, tmp_path, monkeypatch):
    write(repository.folder / ".gitattributes", b"*.tf filter=marker export-ignore\n")
    repository.commit("first")
    git(tmp_path, "config", "--global", "filter.marker.smudge", f"touch '{tmp_path}/ran'")
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "the-users-repository"))

    assert main_tf(fetch(f"git::{repository.url}//vpc")) == "first"
    assert not (tmp_path / "ran").exists()
    assert not (tmp_path / "the-users-repository").exists()


def test_a_local_repository_needs_gits_own_permission(repository, tmp_path):
    repository.commit("first")
    source = f"git::{repository.folder.as_uri()}//vpc"
    with pytest.raises(UnavailableError, match="'file' not allowed"):
        fetch(source)

    git(tmp_path, "config", "--global", "protocol.file.allow", "always")
    assert main_tf(fetch(source)) == "first"


def test_a_git_host_that_refuses_is_reported_without_the_password(dead_url):
    with pytest.raises(UnavailableError, match="cannot be reached") as raised:
        fetch(f"git::{dead_url.replace('//', '//me:s3cret@')}/net.git")
    assert "s3cret" not in str(raised.value.args)


def test_a_silent_git_host_is_given_up_once(site, monkeypatch):
    monkeypatch.setattr(git_module, "CONTACT_SECONDS", 1)
    site.files["/a.git/info/refs?service=git-upload-pack"] = stall
    for name in ("a", "b"):
        with pytest.raises(UnavailableError, match="timed out"):
            fetch(f"git::{site.url}/{name}.git", same_run=True)
    assert [path for path, _ in site.requests if path.startswith("/b.git")] == []


def test_an_archive_is_checked_against_its_checksum(site):
    site.files["/net.zip"] = archive = zipped({"main.tf": b"zipped"})
    assert main_tf(fetch(f"{site.url}/net.zip?checksum=sha256:{sha256(archive)}")) == "zipped"
    with pytest.raises(FatalError, match="checksum"):
        fetch(f"{site.url}/net.zip?checksum=sha256:{'0' * 64}")


def test_a_page_can_point_at_the_module(site):
    site.files["/net?terraform-get=1"] = b"<html><meta content='/net.zip//vpc' name='terraform-get'></html>"
    site.files["/net.zip"] = zipped({"vpc/main.tf": b"pointed at"})
    site.files["/loop?terraform-get=1"] = answer(204, {"X-Terraform-Get": "/loop"})

    assert main_tf(fetch(f"{site.url}/net")) == "pointed at"
    with pytest.raises(UnavailableError, match="no package"):
        fetch(f"{site.url}/loop")


def test_only_links_that_stay_inside_are_kept(site, tmp_path):
    outside = write(tmp_path / "outside", b"private")
    links = {"main.tf": "real.tf", "a": str(outside), "b": "..", "c": "b/unpacked/b", "loop": "loop"}
    site.files["/net.tgz"] = tarred({"real.tf": b"real", **links})
    module = fetch(f"{site.url}/net.tgz")

    assert sorted(path.name for path in module.directory.iterdir()) == ["main.tf", "real.tf"]
    assert main_tf(module) == "real"


@pytest.mark.parametrize(
    "files",
    [{"../escaped": b"x"}, {"up": "..", "up/escaped": b"x"}, {"a": b"x", "a/b": b"x"}, {"a" * 300: b"x"}],
)
def test_an_archive_cannot_write_outside_its_folder(site, tmp_path, files):
    site.files["/net.tgz"] = tarred(files)
    with pytest.raises(UnavailableError, match="its archive holds"):
        fetch(f"{site.url}/net.tgz")
    assert list(tmp_path.rglob("escaped")) == []
    assert list((tmp_path / "cache/modules").glob("[!.]*")) == []
