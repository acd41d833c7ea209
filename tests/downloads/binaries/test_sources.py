"""Each protocol, when all is well."""

import json

import pytest

from tests.downloads.helpers import Key, content, fetch, provider_zip, sha256, tarred, write, zipped
from tfmatrix.downloads.checksums import contents_hash
from tfmatrix.model.errors import ConfigError, FatalError, UnavailableError
from tfmatrix.model.releases import Binary, Listing, Release

NULL = "registry.terraform.io/hashicorp/null"
NULL_ZIP = provider_zip("null", "3.2.4", b"null")


def test_terraform_comes_from_hashicorp_for_the_workers_platform(site, store, new_run, events):
    for version in ("1.10.0", "1.9.8", "1.11.0-rc1", "1.9.8+ent"):
        site.hashicorp("terraform", version, zipped({"terraform": b"amd", "LICENSE.txt": b"a longer file"}))
    site.hashicorp("terraform", "1.9.8", zipped({"terraform": b"arm"}), "linux_arm64")
    supply = new_run("official")

    assert supply.listing("terraform") == Listing(("1.9.8", "1.10.0"), site.host, authoritative=True)
    assert fetch(supply, "terraform", "1.9.8") == Binary("terraform", "1.9.8", site.host, sha256(b"amd"))
    assert content(store, fetch(supply, "terraform", "1.9.8", platform="linux_arm64")) == b"arm"
    assert fetch(supply, "terraform", "1.11.0-rc1").version == "1.11.0-rc1"
    with pytest.raises(UnavailableError, match="no build for darwin_arm64"):
        fetch(supply, "terraform", "1.9.8", platform="darwin_arm64")
    assert site.hits("/key.asc") == 1
    assert events.progress[0][0] == "terraform 1.9.8"
    assert events.progress[0][1] == events.progress[0][2]
    assert events.progress[1] == ("terraform 1.9.8", "ended")


def test_an_old_release_is_checked_with_the_signature_named_after_the_pinned_key(site, key, new_run):
    published = site.hashicorp("terraform", "0.13.0", zipped({"terraform": b"old"}))
    named = f"{published.checksums}.{key.fingerprint[-8:]}.sig"
    site.files[named] = site.files[published.signature]
    site.files[published.signature] = Key().sign(site.files[published.checksums])
    site.files["/terraform/0.13.0/index.json"]["shasums_signatures"].append(named.rpartition("/")[2])

    assert fetch(new_run("official"), "terraform", "0.13.0").sha256 == sha256(b"old")


@pytest.mark.parametrize("source", ["official", "opentofu-releases={url}/"])
def test_opentofu(site, new_run, source):
    site.opentofu("1.9.1", tarred({"README.md": b"a longer file", "tofu": b"tofu"}))
    supply = new_run(source.format(url=site.url))

    assert supply.listing("opentofu").versions == ("1.9.1",)
    assert fetch(supply, "opentofu", "1.9.1").sha256 == sha256(b"tofu")


def test_each_core_gets_providers_from_its_own_registry(site, new_site, new_run):
    other = new_site()
    site.registry("hashicorp/null", "3.2.4", NULL_ZIP)
    other.registry("hashicorp/null", "3.2.4", provider_zip("null", "3.2.4", b"rebuilt"))
    site.files["/tofu/.well-known/terraform.json"] = {"providers.v1": f"{other.url}/v1/providers/"}
    supply = new_run("official")

    assert fetch(supply, "null", "3.2.4", "terraform").sha256 == sha256(b"null")
    assert fetch(supply, "null", "3.2.4", "opentofu").sha256 == sha256(b"rebuilt")
    assert supply.listing("no-such-provider") == Listing(())


def test_a_community_provider_is_signed_by_the_key_that_the_registry_names(site, new_run):
    site.key = Key()
    site.registry("acme/widget", "1.0.0", provider_zip("widget", "1.0.0", b"widget"))
    assert fetch(new_run("official"), "acme/widget", "1.0.0").sha256 == sha256(b"widget")


def test_only_opentofus_registry_may_leave_a_community_provider_unsigned(site, new_run):
    for provider in ("acme/null", "hashicorp/null"):
        site.registry(provider, "3.2.4", NULL_ZIP).details["signing_keys"] = {"gpg_public_keys": None}
    site.files["/tofu/.well-known/terraform.json"] = {"providers.v1": "/v1/providers/"}
    supply = new_run("official")

    assert fetch(supply, "acme/null", "3.2.4", "opentofu").sha256 == sha256(b"null")
    for name, core in [("acme/null", "terraform"), ("null", "opentofu")]:
        with pytest.raises(FatalError, match="no valid signature"):
            fetch(supply, name, "3.2.4", core)


def test_another_base_url_serves_providers_too_and_trusts_the_companys_key(site, new_run, tmp_path):
    site.key = Key()
    (tmp_path / "key.asc").write_text(site.key.armored, encoding="utf-16")
    site.hashicorp("terraform-provider-null", "3.2.4", NULL_ZIP)

    assert fetch(new_run(f"releases={site.url}"), "null", "3.2.4").sha256 == sha256(b"null")
    assert site.hits("/key.asc") == 0


def test_another_base_url_trusts_the_publisher_unless_a_key_is_set(site, new_site, new_run, monkeypatch):
    monkeypatch.delenv("TFMATRIX_SIGNING_KEY")
    copy = new_site()
    copy.hashicorp("terraform", "1.9.8", zipped({"terraform": b"core"}))
    site.files["/spare.asc"], site.files["/key.asc"] = site.files["/key.asc"], b"<html>Are you a robot?"

    assert fetch(new_run(f"releases={copy.url}"), "terraform", "1.9.8").source == copy.host


@pytest.mark.parametrize(("text", "problem"), [(None, "No such file"), ("hello", "no OpenPGP public key")])
def test_a_bad_key_file_is_a_configuration_error(site, new_run, tmp_path, text, problem):
    site.hashicorp("terraform", "1.9.8", zipped({"terraform": b"core"}))
    (tmp_path / "key.asc").write_text(text) if text else (tmp_path / "key.asc").unlink()
    with pytest.raises(ConfigError, match=f"TFMATRIX_SIGNING_KEY.*{problem}"):
        fetch(new_run(f"releases={site.url}"), "terraform", "1.9.8")


def test_the_h1_hash_is_the_one_that_terraform_locks(tmp_path):
    recorded = "h1:99cwby2PcIX6omqsfX7f9jVwgf4fEB09R1yRRf9CMQY="  # by `terraform providers lock`, 1.9.8
    archive = zipped({"terraform-provider-null_v3.2.4_x5": b"null", "LICENSE.txt": b"licence"})
    assert contents_hash(write(tmp_path / "provider.zip", archive)) == recorded


@pytest.mark.parametrize("scheme", ["zh", "h1", "none"])
def test_network_mirror(site, new_run, tmp_path, scheme):
    details = site.mirror(NULL, "3.2.4", NULL_ZIP).details
    if scheme != "zh":
        details["hashes"] = [contents_hash(write(tmp_path / "p.zip", NULL_ZIP))] if scheme == "h1" else None
    supply = new_run(f"{site.url}/")

    assert supply.listing("null") == Listing(("3.2.4",), f"mirror {site.host}")
    assert supply.listing("null", "opentofu") == Listing(())
    assert fetch(supply, "null", "3.2.4").sha256 == sha256(b"null")


def test_filesystem_mirror_packed_and_unpacked_even_offline(tmp_path, new_run):
    mirror = tmp_path / "mirror é"
    write(mirror / NULL / "terraform-provider-null_3.2.4_linux_amd64.zip", NULL_ZIP)
    write(mirror / NULL / "3.1.0/linux_amd64/terraform-provider-null_v3.1.0_x5", b"unpacked")
    write(mirror / NULL / "3.1.0/linux_amd64/LICENSE.txt", b"licence")
    write(mirror / "terraform_1.9.8_linux_amd64.zip", zipped({"terraform": b"core"}))
    write(mirror / "tofu_1.9.1_linux_amd64.tar.gz", tarred({"tofu": b"tofu"}))
    supply = new_run(mirror, offline=True)

    assert supply.listing("null") == Listing(("3.1.0", "3.2.4"), f"mirror {mirror}")
    assert fetch(supply, "null", "3.2.4").sha256 == sha256(b"null")
    assert fetch(supply, "null", "3.1.0").sha256 == sha256(b"unpacked")
    assert fetch(supply, "terraform", "1.9.8").sha256 == sha256(b"core")
    assert fetch(supply, "opentofu", "1.9.1").sha256 == sha256(b"tofu")
    with pytest.raises(UnavailableError, match="no build for linux_arm64"):
        fetch(supply, "null", "3.2.4", platform="linux_arm64")


def test_a_build_replaced_in_a_filesystem_mirror_is_taken_up(tmp_path, new_run):
    executable = write(tmp_path / "mirror" / NULL / "9.0.0/linux_amd64/terraform-provider-null", b"first")
    fetch(new_run(tmp_path / "mirror"), "null", "9.0.0")
    executable.write_bytes(b"the second")
    supply = new_run(tmp_path / "mirror")

    assert supply.known(Release("null", "9.0.0"), "terraform", "linux_amd64") is None
    assert fetch(supply, "null", "9.0.0").sha256 == sha256(b"the second")


def test_the_hashes_beside_a_packed_provider_are_checked(tmp_path, new_run):
    folder = tmp_path / "mirror" / NULL
    archive = write(folder / "terraform-provider-null_3.2.4_linux_amd64.zip", NULL_ZIP)
    listed = {"archives": {"linux_amd64": {"url": archive.name, "hashes": [contents_hash(archive)]}}}
    write(folder / "3.2.4.json", json.dumps(listed).encode())
    assert fetch(new_run(tmp_path / "mirror"), "null", "3.2.4").sha256 == sha256(b"null")

    archive.write_bytes(provider_zip("null", "3.2.4", b"changed"))
    with pytest.raises(FatalError, match="checksum"):
        fetch(new_run(tmp_path / "mirror"), "null", "3.2.4")


@pytest.mark.parametrize("name", ["../../outside", "a/b/c/d", "null?x=1", "", "a b"])
def test_a_name_that_is_no_address_reaches_no_source(site, new_run, tmp_path, name):
    supply = new_run("official", site.url, tmp_path)

    assert supply.listing(name) == Listing(())
    with pytest.raises(UnavailableError, match="no source"):
        fetch(supply, name, "1.0.0")
    assert site.requests == []


def test_an_opentofu_release_that_exists_only_as_zip(site, new_run):
    site.opentofu("1.6.2", zipped({"tofu": b"tofu"}), suffix="zip")
    assert fetch(new_run("official"), "opentofu", "1.6.2").sha256 == sha256(b"tofu")


@pytest.mark.parametrize(
    ("name", "owner", "core", "is_accepted"),
    [
        ("github", "integrations", "opentofu", True),
        ("github", "integrations", "terraform", False),
        ("null", "opentofu", "opentofu", False),
        ("google", "someone", "opentofu", False),
    ],
)
def test_only_an_alias_in_opentofus_registry_may_have_its_authors_key(
    site, new_run, name, owner, core, is_accepted
):
    site.key = Key()
    site.files["/tofu/.well-known/terraform.json"] = {"providers.v1": "/v1/providers/"}
    published = site.registry(f"hashicorp/{name}", "1.0.0", provider_zip(name, "1.0.0", b"binary"))
    url = published.details["download_url"] = f"/{owner}/terraform-provider-{name}/releases/download/v1/a.zip"
    site.files[url] = site.files[published.archive]
    if is_accepted:
        assert fetch(new_run("official"), name, "1.0.0", core).sha256 == sha256(b"binary")
    else:
        with pytest.raises(FatalError, match="no valid signature"):
            fetch(new_run("official"), name, "1.0.0", core)


def test_a_listing_knows_which_releases_have_no_build_for_this_machine(site, new_run, monkeypatch):
    monkeypatch.setattr("platform.machine", lambda: "arm64")
    for version, platform in [("0.13.0", "linux_amd64"), ("0.13.5", "linux_arm64")]:
        site.hashicorp("terraform", version, zipped({"terraform": b"core"}), platform)
    for offline in (False, True):
        assert new_run("official", offline=offline).listing("terraform").unbuilt == {"0.13.0"}


def test_terragrunt_is_checked_against_its_signature_from_the_first_release_that_has_one(site, key, new_run):
    tags = ("v0.97.2", "v1.0.0", "v1.0.0^{}", "v1.0.1", "v1.0.2", "v1.1.0-rc1")
    refs = "".join(f"003f{'a' * 40} refs/tags/{tag}\n" for tag in tags)
    site.files["/terragrunt.git/info/refs?service=git-upload-pack"] = refs.encode()
    for version in ("0.97.2", "1.0.0", "1.0.1", "1.0.2"):
        folder, sums = (
            f"/terragrunt/releases/download/v{version}",
            f"{sha256(b'tg')}  terragrunt_linux_amd64\n",
        )
        site.files[f"{folder}/SHA256SUMS"] = sums.encode()
        site.files[f"{folder}/terragrunt_linux_amd64"] = b"other" if version == "1.0.2" else b"tg"
        if version in ("1.0.0", "1.0.2"):
            site.files[f"{folder}/SHA256SUMS.gpgsig"] = key.sign(sums.encode())
    supply = new_run("official")

    assert supply.listing("terragrunt").versions == ("0.97.2", "1.0.0", "1.0.1", "1.0.2")
    assert {fetch(supply, "terragrunt", one).sha256 for one in ("0.97.2", "1.0.0")} == {sha256(b"tg")}
    for version, problem in (("1.0.1", "signature SHA256SUMS.gpgsig is missing"), ("1.0.2", "SHA-256")):
        with pytest.raises(FatalError, match=problem):
            fetch(supply, "terragrunt", version)
