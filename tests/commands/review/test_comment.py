"""`report --comment`, against a stand-in for GitHub's and GitLab's comments."""

import json
import ssl
import textwrap
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest
import trustme

from tests.commands.helpers import TOPIC
from tests.e2e.helpers import write_files
from tests.nightly.test_action import action
from tests.prepare.helpers import commit

TOKEN = "test-token"
LIST = {"github": "/repos/acme/infra/issues/7/comments", "gitlab": "/projects/3/merge_requests/7/notes"}
EDIT = {"github": ("PATCH", "/repos/acme/infra/issues/comments"), "gitlab": ("PUT", LIST["gitlab"])}
ME = {"github": {"user": {"id": 1, "type": "Bot"}}, "gitlab": {"author": {"id": 1}}}
HEAD = "a1" * 20


def user(number):
    return {
        "github": {"user": {"id": number, "login": f"user{number}", "type": "User"}},
        "gitlab": {"author": {"id": number, "username": f"user{number}"}},
    }


STRANGER, READER, MAINTAINER = map(user, (2, 3, 4))
ACCESS = {
    "/repos/acme/infra/collaborators/user3/permission": {"permission": "read"},
    "/repos/acme/infra/collaborators/user4/permission": {"permission": "write"},
    "/projects/3/members/all/3": {"access_level": 20, "state": "active"},
    "/projects/3/members/all/4": {"access_level": 30, "state": "active"},
}


class Forge(HTTPServer):
    def __init__(self, kind):
        super().__init__(("127.0.0.1", 0), Handler)
        self.kind, self.comments, self.may_write = kind, [], True

    def add(self, author, body):
        self.comments.append({"id": len(self.comments), "body": body, **author[self.kind]})

    def answer(self, method, url, body):
        parent, _, last = url.path.rpartition("/")
        if url.path == "/user":
            return (403, {}) if self.kind == "github" else (200, {"id": 1})
        if (method, url.path) == ("GET", LIST[self.kind]):
            size, page = (int(parse_qs(url.query)[name][0]) for name in ("per_page", "page"))
            return 200, self.comments[(page - 1) * size : page * size]
        if method == "GET":
            return (200, ACCESS[url.path]) if url.path in ACCESS else (404, {})
        if not self.may_write:
            return 403, {}
        if (method, url.path) == ("POST", LIST[self.kind]):
            self.add(ME, body["body"])
            return 201, {}
        if (method, parent) == EDIT[self.kind]:
            self.comments[int(last)].update(body)
            return 200, {}
        return 404, {}


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        is_known = self.headers.get("Authorization") == f"Bearer {TOKEN}"
        status, reply = self.server.answer(self.command, urlsplit(self.path), body) if is_known else (401, {})
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    do_GET = do_POST = do_PATCH = do_PUT = answer

    def log_message(self, *_):
        pass


@pytest.fixture(params=["github", "gitlab"])
def forge(request, monkeypatch, tmp_path):
    event = write_files(tmp_path, {"event.json": json.dumps({"pull_request": {"head": {"sha": HEAD}}})})
    with Forge(request.param) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        job = {
            "GITHUB_API_URL": url,
            "GITHUB_REPOSITORY": "acme/infra",
            "GITHUB_REF": "refs/pull/7/merge",
            "GITHUB_EVENT_PATH": str(event / "event.json"),
            "CI_API_V4_URL": url,
            "CI_COMMIT_SHA": "b2" * 20,
            "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA": HEAD,
            "CI_MERGE_REQUEST_PROJECT_ID": "3",
            "CI_MERGE_REQUEST_IID": "7" if server.kind == "gitlab" else "",
            f"{server.kind.upper()}_TOKEN": TOKEN,
            "no_proxy": "127.0.0.1",
        }
        for name, value in job.items():
            monkeypatch.setenv(name, value)
        yield server
        server.shutdown()


@pytest.fixture
def push(command, tmp_path):
    top, out = (
        commit(tmp_path / "top", {"main.tf": TOPIC + 'output "a" { value = 1 }'}),
        str(tmp_path / "out"),
    )

    def review_and_comment(outputs):
        command(write_files(top, {"main.tf": TOPIC + outputs}), "review", "--base", "v1", "--out", out)
        return command(top, "report", out, "--out", out, "--comment")

    return review_and_comment


def test_one_comment_follows_the_change_and_a_strangers_copy_is_left_alone(forge, push):
    assert (push('output "a" { value = 1 }').code, forge.comments) == (0, [])
    assert push("").code == 1
    [first] = forge.comments
    assert "`output.a` is removed" in first["body"]

    forge.comments.clear()
    for _ in range(120):
        forge.add(STRANGER, first["body"])
    forge.add(ME, first["body"])
    push('output "a" { value = 1 }')
    assert [comment["body"] for comment in forge.comments[:-1]] == [first["body"]] * 120
    assert "touches no Terraform configuration" in forge.comments[-1]["body"]


def test_a_maintainers_comment_accepts_what_it_names_for_one_commit(forge, push):
    assert push("").code == 1
    offered = textwrap.dedent(forge.comments[0]["body"].split("```text\n")[1].partition("```")[0]).strip()
    assert offered == f"tfmatrix accept {HEAD}\noutput.a"

    for author, body in [
        (STRANGER, offered),
        (READER, offered),
        (MAINTAINER, offered.replace(HEAD, "c3" * 20)),
        (MAINTAINER, offered.replace(HEAD, HEAD[:12])),
        (MAINTAINER, f"The description says:\n{offered}"),
        (MAINTAINER, f"tfmatrix accept {HEAD}\noutput.b\n\noutput.a"),
        ({kind: author | {"system": True} for kind, author in MAINTAINER.items()}, offered),
    ]:
        forge.add(author, body)
    assert push("").code == 1

    forge.add(MAINTAINER, offered.replace("\n", "\r\n$(touch x) --out=y\r\n"))
    assert push("").code == 0
    assert all(words in forge.comments[0]["body"] for words in ("**Accepted:**", "by `user4`", "`output.a`"))


@pytest.mark.parametrize("forge", ["github"], indirect=True)
def test_the_action_passes_once_a_break_is_accepted_even_without_a_token_that_can_write(forge, tmp_path):
    top = commit(tmp_path / "top", {"modules/a/main.tf": 'output "a" { value = 1 }'})
    (top / "modules/a/main.tf").unlink()
    forge.may_write = False
    assert action(top, base="v1").returncode == 1
    assert f"tfmatrix accept {HEAD}" in (tmp_path / "GITHUB_STEP_SUMMARY").read_text()
    forge.add(MAINTAINER, f"tfmatrix accept {HEAD}\noutput.*")
    assert action(top, base="v1").returncode == 0


def test_a_job_that_may_not_write_says_so_and_keeps_the_exit_code(forge, push, monkeypatch):
    forge.may_write = False
    refused = push("")
    assert (refused.code, "No comment was posted: the API answered 403" in refused.said) == (1, True)
    monkeypatch.delenv(variable := f"{forge.kind.upper()}_TOKEN")
    assert f"the job has no {variable}" in push("").said


def test_a_companys_network_is_met_as_downloads_meet_it(forge, push, monkeypatch, tmp_path):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    accept = forge.get_request
    forge.get_request = lambda: (context.wrap_socket(accept()[0], server_side=True), ("", 0))
    for name in ("GITHUB_API_URL", "CI_API_V4_URL"):
        monkeypatch.setenv(name, f"https://127.0.0.1:{forge.server_port}/")
    monkeypatch.setenv("no_proxy", "[::1],fd00::/8")
    assert "name its authority in SSL_CERT_FILE" in push("").said

    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "company.pem"))
    refused = push("")
    assert (refused.code, "No comment was posted: SSL_CERT_FILE" in refused.said) == (1, True)
    authority.cert_pem.write_to_path(tmp_path / "company.pem")
    assert "Posted the comment" in push("").said


def test_other_results_are_refused(command, tmp_path):
    command(write_files(tmp_path, {"main.tf": TOPIC}), "check", "--out", "out")
    refused = command(tmp_path, "report", "out", "--comment")
    assert (refused.code, "holds no review" in refused.said) == (2, True)
