"""Pulls and builds, through the real SDK, against a stand-in engine."""

import base64
import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest

from tests.runners.helpers import Notices
from tfmatrix.model.errors import UnavailableError
from tfmatrix.runners.base import MachineSize
from tfmatrix.runners.choose import choose_runner, diagnose
from tfmatrix.runners.docker.container import DockerEngine
from tfmatrix.runners.docker.image import ImageBuilder

ABOUT = {"ApiVersion": "1.44", "Version": "29", "Os": "linux", "Arch": "arm64", "NCPU": 3, "MemTotal": 2**31}
HELPERS = {
    "stale": "echo 'Reauthentication failed.'; exit 1",
    "fresh": """echo '{"Username": "me", "Secret": "fake"}'""",
}


class StandInEngine(BaseHTTPRequestHandler):
    """It has the layer of libraries, lacks the worker image, and has the base image after a pull."""

    protocol_version = "HTTP/1.1"

    def do_GET(self):
        lacks_base = "registry.example" in self.path and "create" not in self.server.posts
        if lacks_base or "tfmatrix-worker" in self.path:
            self.answer(404, {"message": "No such image"})
        else:
            self.answer(200, ABOUT | {"Id": "an-id"})

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        call = urlsplit(self.path).path.rpartition("/")[2]
        self.server.posts[call] = self.headers
        self.answer(*self.server.answers.get(call, (200, {"stream": "done"})))

    def answer(self, status, message):
        body = json.dumps(message).encode() + b"\r\n"
        self.send_response(status)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        self.wfile.write(b"%x\r\n%s\r\n0\r\n\r\n" % (len(body), body))


@pytest.fixture
def engine(monkeypatch, tmp_path):
    for name, script in HELPERS.items():
        helper = tmp_path / f"docker-credential-{name}"
        helper.write_text(f'#!/bin/sh\ncat >/dev/null; touch "$0.ran"\n{script}\n')
        helper.chmod(0o755)
    (tmp_path / "config.json").write_text("{}")
    with ThreadingHTTPServer(("127.0.0.1", 0), StandInEngine) as server:
        server.posts, server.answers = {}, {}
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        for name in ("DOCKER_CONTEXT", "DOCKER_TLS_VERIFY", "DOCKER_CERT_PATH"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("DOCKER_HOST", f"tcp://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path))
        monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
        monkeypatch.setenv("TFMATRIX_BASE_IMAGE", "registry.example:5000/python:3")
        yield server
        server.shutdown()


def build():
    notices = []
    ImageBuilder(DockerEngine.connect(), notices.append, lambda: None).worker_image()
    return notices


def login_of_pull(engine):
    return json.loads(base64.urlsafe_b64decode(engine.posts["create"]["X-Registry-Auth"]))


def test_only_the_base_images_registry_is_asked_for_a_login(engine, tmp_path):
    helpers = {"registry.example:5000": "fresh", "other.example": "stale"}
    (tmp_path / "config.json").write_text(json.dumps({"credHelpers": helpers}))
    build()
    assert [path.name for path in tmp_path.glob("*.ran")] == ["docker-credential-fresh.ran"]
    assert login_of_pull(engine)["Password"] == "fake"
    assert "X-Registry-Config" not in engine.posts["build"]


@pytest.mark.filterwarnings("ignore:docker-credential-missing")
@pytest.mark.parametrize("helper", ["stale", "missing"])
def test_a_helper_that_fails_leaves_a_pull_without_a_login(engine, tmp_path, helper):
    (tmp_path / "config.json").write_text(json.dumps({"credsStore": helper}))
    assert "helper for registry.example:5000 failed" in build()[-1]
    assert (login_of_pull(engine), "build" in engine.posts) == ({}, True)


@pytest.mark.parametrize("call", ["create", "build"])
@pytest.mark.parametrize(
    "answer",
    [
        (200, {"errorDetail": {"message": "the cause"}}),
        (200, {"error": "the cause"}),
        (500, {"message": "the cause"}),
    ],
)
def test_the_engines_reason_reaches_the_user(engine, call, answer):
    engine.answers[call] = answer
    with pytest.raises(UnavailableError, match=r"python:3: the cause\. Set TFMATRIX_BASE_IMAGE"):
        build()


@pytest.mark.parametrize("name", ["docker", "auto"])
def test_the_runner_knows_the_size_of_the_engines_machine(engine, store, name):
    assert choose_runner(name, store, Notices()).machine == MachineSize(3, 2**31)


@pytest.mark.parametrize(("caps", "said"), [(True, "memory and threads"), (False, "none")])
def test_doctor_says_what_the_engines_kernel_caps(engine, monkeypatch, caps, said):
    for key in ("MemoryLimit", "PidsLimit"):
        monkeypatch.setitem(ABOUT, key, caps)
    assert diagnose()[0][2].endswith(f"own caps: {said}")
