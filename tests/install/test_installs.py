"""tfmatrix as a user gets it: installed in a private home, away from the checkout, and never as root."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.e2e.helpers import GOOGLE, REPOSITORY, TERRAFORM, write_files
from tests.runners.helpers import ISOLATED

pytestmark = [pytest.mark.slow, pytest.mark.binaries]

UNUSED_ID = 64991
TOPIC = 'resource "google_pubsub_topic" "main" {\n  name = "%s"\n}\n'
VERSIONS = ["--terraform", TERRAFORM, "--google", GOOGLE]


class User:
    """The current user with a new home or, for root, an id without an account."""

    def __init__(self, home):
        self.home = home
        self._identity = {}
        if os.getuid() == 0:
            socket = Path(os.environ.get("DOCKER_HOST", "/var/run/docker.sock").removeprefix("unix://"))
            groups = [socket.stat().st_gid] if socket.exists() else []
            self._identity = {"user": UNUSED_ID, "group": UNUSED_ID, "extra_groups": groups}

    def take_over_home(self):
        if self._identity:
            subprocess.run(["chown", "-hR", f"{UNUSED_ID}:{UNUSED_ID}", self.home], check=True)

    def run(self, *command, code=0, input=""):
        dropped = ("XDG_", "PYTHON", "VIRTUAL_ENV", "TFMATRIX_CACHE_DIR")
        env = {name: value for name, value in os.environ.items() if not name.startswith(dropped)}
        done = subprocess.run(
            command,
            cwd=self.home,
            env=env | {"HOME": str(self.home), "PATH": os.defpath},
            input=input,
            capture_output=True,
            text=True,
            umask=0o077,
            **self._identity,
        )
        assert done.returncode == code, done.stdout + done.stderr
        return done.stdout

    def tfmatrix(self, *arguments, **options):
        return self.run(self.home / "venv/bin/tfmatrix", *arguments, **options)

    def cells(self, out):
        return json.loads((self.home / out / "results.json").read_text())["cells"]


def build_wheel(home):
    subprocess.run(
        [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", home, REPOSITORY], check=True
    )
    return next(home.glob("tfmatrix-*.whl"))


def clone(home):
    subprocess.run(["git", "clone", "-q", "--bare", "--no-local", REPOSITORY, home / "clone.git"], check=True)
    return f"git+file://{home}/clone.git"


def commit_then_rename_a_topic(user):
    write_files(user.home, {"my module/main.tf": TOPIC % "before"})
    user.take_over_home()
    git = ["git", "-C", "my module", "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Add a topic"]):
        user.run(*git, *arguments)
    write_files(user.home, {"my module/main.tf": TOPIC % "after"})


@pytest.fixture(
    scope="module",
    params=[(build_wheel, "python 3.11.*"), (clone, "python")],
    ids=["wheel-on-3.11", "git-on-newest"],
)
def user(request):
    package, python = request.param
    # Not under pytest's own folder, which another user cannot enter.
    with tempfile.TemporaryDirectory(prefix="tfmatrix-home-", dir="/tmp") as folder:
        user = User(Path(folder))
        installer = Path(__file__).with_name("conda_python.py")
        subprocess.run([sys.executable, installer, python, user.home / "python"], check=True)
        source = package(user.home)
        commit_then_rename_a_topic(user)
        user.run("python/bin/python", "-m", "venv", "venv")
        user.run("venv/bin/python", "-m", "pip", "install", source)
        # As pipx and uv leave it. An image for another Python needs wheels all the same.
        user.run("venv/bin/python", "-m", "pip", "uninstall", "--yes", "pip")
        yield user


@pytest.mark.parametrize("name", ISOLATED)
def test_check(user, name):
    user.tfmatrix("check", "my module", *VERSIONS, "--runner", name, "--out", f"check-{name}")
    assert {(cell["verdict"], cell["complete"]) for cell in user.cells(f"check-{name}")} == {("ok", True)}


@pytest.mark.parametrize("name", ISOLATED)
def test_upgrade_and_its_shell(user, name):
    out = f"upgrade-{name}"
    options = ["--from-ref", "HEAD", *VERSIONS, "--runner", name, "--no-cache", "--out", out]
    user.tfmatrix("upgrade", "my module", *options, code=1)
    [cell] = user.cells(out)
    assert [(finding["kind"], finding["name"]) for finding in cell["findings"]] == [("replace", "name")]
    script = 'TF_CLI_ARGS=-no-color sh "$TFMATRIX_REPRO/run.sh"\n'
    assert "must be replaced" in user.tfmatrix("repro", cell["id"], "--shell", "--runner", name, input=script)
