"""Getting one commit's files with the user's own git, which holds their credentials and proxy settings.

Nothing is checked out, so no hook, filter or submodule of the repository gets to run.
"""

import os
import re
import shlex
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tfmatrix.downloads.source import MissingError, UnreachableError
from tfmatrix.downloads.urls import host_of, redact
from tfmatrix.support.locks import KeyedLocks
from tfmatrix.support.paths import raise_if_disk_full

CONTACT_SECONDS = 10
FETCH_SECONDS = 600
_NETWORK_FAULT = re.compile(
    r"could not resolve|failed to connect|couldn't connect|unable to connect|unable to look up|timed out"
    r"|connection refused|network is unreachable|no route to host|connect tunnel failed|from proxy",
    re.I,
)
_OPTIONS = ("core.hooksPath=/dev/null", "protocol.ext.allow=never", "gc.auto=0", "maintenance.auto=false")
# Set when tfmatrix runs from a git hook, and then they point at the user's repository.
_REPOSITORY_VARIABLES = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_COMMON_DIR",
)


class Git:
    def __init__(self, directory: Path, **environment: str) -> None:
        self._directory = directory
        self._environment = environment
        self._given_up: dict[str, str] = {}
        self._contacting = KeyedLocks()

    @contextmanager
    def using(self, ssh_key: bytes) -> Iterator["Git"]:
        if not ssh_key:
            yield self
            return
        with tempfile.NamedTemporaryFile(buffering=0) as file:
            file.write(ssh_key)
            ssh = os.environ.get("GIT_SSH_COMMAND") or "ssh"
            yield Git(self._directory, GIT_SSH_COMMAND=f"{ssh} -i {shlex.quote(file.name)}")

    def real_url(self, url: str) -> str:
        """After the user's `url.<base>.insteadOf` rules. Uses no network."""
        return self._run("ls-remote", "--get-url", "--", url).strip()

    def resolve(self, url: str, ref: str) -> str:
        """The object that a branch or tag names. A commit's hash comes back as it is."""
        host = host_of(url)
        branch = re.sub(r"^(refs/)?(remotes/)?origin/", "", ref)  # Terraform looks in a clone
        with self._contacting[host]:
            if host in self._given_up:
                raise UnreachableError(self._given_up[host])
            try:
                listed = self._run("ls-remote", "--", url, ref, branch, url=url, seconds=CONTACT_SECONDS)
            except UnreachableError as error:
                self._given_up[host] = f"{host} cannot be reached ({error})"
                raise UnreachableError(self._given_up[host]) from None
        objects = {name: found for found, name in re.findall(r"^(\w+)\t(.+)$", listed, re.M)}
        names = (ref, f"refs/tags/{ref}", f"refs/heads/{ref}", f"refs/{ref}", f"refs/heads/{branch}", branch)
        for name in names:
            if name in objects:
                return str(objects[name])
        if not re.fullmatch(r"[0-9a-f]{7,64}", ref):
            raise MissingError(f"the repository has no branch or tag {ref}")
        return ref

    def export(self, url: str, commit: str, scratch: Path) -> Path:
        """A tar file of the commit."""
        repository, archive = scratch / "repository", scratch / "files.tar"
        self._run("init", "--quiet", "--bare", "--template=", str(repository))
        (repository / "info").mkdir(exist_ok=True)
        (repository / "info/attributes").write_text("* -filter -export-ignore -export-subst -ident -text\n")
        inside = f"--git-dir={repository}"
        fetch = (inside, "fetch", "--quiet", "--no-tags", "--no-recurse-submodules")
        try:
            self._run(*fetch, "--depth=1", "--", url, commit, url=url)
        except MissingError:  # a shortened hash, or a server that hands out only whole branches
            everything = ("+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")
            self._run(*fetch, "--", url, *everything, url=url)
        self._run(inside, "archive", "--format=tar", f"--output={archive}", commit)
        return archive

    def tags(self, url: str) -> list[str]:
        listed = self._run("ls-remote", "--tags", "--refs", "--", url, url=url, seconds=CONTACT_SECONDS)
        return re.findall(r"\trefs/tags/(.+)", listed)

    def local_tags(self) -> list[str]:
        """Those of the clone in this directory."""
        return self._run("for-each-ref", "--format=%(refname:strip=2)", "refs/tags").splitlines()

    def local_commit(self, ref: str) -> str:
        """What a ref names in the clone in this directory, where most branches are only origin's."""
        self._run("rev-parse", "--git-dir")  # so that a clone that git refuses is not said to lack the ref
        for name in (ref, f"origin/{ref}"):
            with suppress(MissingError):
                return self._run("rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}").strip()
        raise MissingError(f"it has no tag, branch or commit {ref}; run `git fetch --tags` there")

    def holds(self, commit: str, path: str) -> bool:
        return not path or bool(self._run("ls-tree", commit, "--", path))

    def _run(self, *arguments: str, url: str | None = None, seconds: float = FETCH_SECONDS) -> str:
        environment = {name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES}
        environment |= self._environment | {
            "GIT_TERMINAL_PROMPT": "0",
            "GIT_CEILING_DIRECTORIES": str(self._directory.parent),
            "LC_ALL": "C",
            "GIT_NO_LAZY_FETCH": "1",
            # A configuration may not name a local repository, unless the user's own rule leads there.
            "GIT_PROTOCOL_FROM_USER": "1" if url and self.real_url(url) != url else "0",
        }
        try:
            process = subprocess.Popen(
                ["git", *(part for option in _OPTIONS for part in ("-c", option)), *arguments],
                cwd=self._directory,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                text=True,
                errors="replace",
            )
        except FileNotFoundError:
            raise MissingError("git is not installed") from None
        with process:
            try:
                output, errors = process.communicate(timeout=seconds)
            except subprocess.TimeoutExpired:
                raise UnreachableError("git timed out") from None
            finally:
                if process.poll() is None:
                    _kill_tree(process.pid)
        if process.returncode == 0:
            return output
        raise_if_disk_full(errors)
        problem = redact(errors.strip().partition("\n")[0].removeprefix("fatal: "))[:300]
        raise (
            UnreachableError(problem)
            if _NETWORK_FAULT.search(errors)
            else MissingError(f"git said: {problem}")
        )


def _kill_tree(pid: int) -> None:
    import psutil

    with suppress(psutil.Error):
        parent = psutil.Process(pid)
        for process in [parent, *parent.children(recursive=True)]:
            with suppress(psutil.Error):
                process.kill()
