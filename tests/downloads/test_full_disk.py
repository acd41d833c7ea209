"""A disk that really fills while another program writes to the cache."""

import os
import subprocess
import sys

import pytest

from tests.e2e.helpers import TERRAFORM, TFMATRIX, write_files
from tests.prepare.helpers import commit
from tfmatrix.support.paths import raise_if_disk_full


def run_with_cache_of(size, folder, *command, **variables):
    (cache := folder / "small").mkdir()
    mount = f'mount -t tmpfs -o size={size} tmpfs "$TFMATRIX_CACHE_DIR" && exec "$@"'
    return subprocess.run(
        ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, "sh", *command],
        cwd=folder,
        env=os.environ | variables | {"TFMATRIX_CACHE_DIR": str(cache)},
        capture_output=True,
        text=True,
    )


@pytest.mark.binaries
def test_conda_forge_is_not_blamed(tmp_path):
    write_files(tmp_path, {"main.tf": ""})
    command = [*TFMATRIX, "check", "--terraform", TERRAFORM]
    done = run_with_cache_of("4k", tmp_path, *command, TFMATRIX_SOURCES="conda-forge")
    assert (done.returncode, "is full. Free some space" in done.stderr) == (4, True), done.stderr


@pytest.mark.parametrize("size", ["4k", "100k", "300k"], ids=["init", "fetch", "archive"])
def test_a_git_repository_is_not_blamed(tmp_path, size):
    repository = commit(tmp_path / "repository", {"main.tf": f"# {os.urandom(150_000).hex()}"})
    write_files(tmp_path, {"gitconfig": '[protocol "file"]\nallow = always'})
    code = "from tfmatrix.downloads.modules.fetch import fetch_module as fetch\n"
    code += f"fetch('git::{repository.as_uri()}', None, core='terraform', offline=False)"
    done = run_with_cache_of(
        size, tmp_path, sys.executable, "-c", code, GIT_CONFIG_GLOBAL=tmp_path / "gitconfig"
    )
    assert "FatalError: The disk that holds" in done.stderr


def test_a_servers_full_disk_is_not_ours():
    said = "fatal: write error: No space left on device"
    raise_if_disk_full(f"remote: {said}")
    with pytest.raises(OSError, match="No space"):
        raise_if_disk_full(f"remote: Counting objects\n{said}")
