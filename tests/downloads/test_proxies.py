import os
import socketserver
import threading

import pytest

from tfmatrix.downloads import web
from tfmatrix.downloads.source import UnreachableError
from tfmatrix.downloads.urls import proxy_for
from tfmatrix.model.errors import ConfigError


@pytest.fixture(autouse=True)
def no_proxies(monkeypatch):
    for variable in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(variable)


@pytest.mark.parametrize(
    ("entry", "direct", "proxied"),
    [
        ("fd00::/8", "[fd12::1]", "[2001:db8::1]"),
        ("[2001:db8::1]", "[2001:db8::1]", "a.test"),
        ("2001:db8::1", "[2001:db8::1]", "[2001:db8::2]"),
        ("[2001:db8::1]:8443", "[2001:db8::1]:8443", "[2001:db8::1]"),
        ("192.0.2.0/24", "192.0.2.7", "198.51.100.7"),
        ("b.test, A.test", "x.a.test", "xa.test"),
        ("*.a.test", "x.a.test", "a.test"),
        (".a.test:443", "x.a.test", "x.a.test:444"),
        ("", "localhost:1", "a.test"),
    ],
)
def test_no_proxy(monkeypatch, entry, direct, proxied):
    monkeypatch.setenv("HTTPS_PROXY", "proxy.test:3128")
    monkeypatch.setenv("NO_PROXY", entry)
    assert [proxy_for(f"https://{host}/") for host in (direct, proxied)] == [None, "http://proxy.test:3128"]


@pytest.mark.parametrize(
    ("variable", "value"), [("https_proxy", "ftp://"), ("ALL_PROXY", "socks4://p.test"), ("all_proxy", "p:x")]
)
def test_a_bad_proxy_is_named(monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)
    with pytest.raises(ConfigError, match=f"^{variable.upper()} "):
        proxy_for("https://a.test")


@pytest.fixture
def through_socks(site, events, cleanup, monkeypatch):
    """Asks the site through a proxy that gives this greeting, and then answers in the site's place."""

    def get(greeting):
        class Handler(socketserver.BaseRequestHandler):
            def handle(self):
                connected = b"\5\0\0\1" + bytes(6)
                for reply in (greeting, connected, b"HTTP/1.0 200 OK\r\n\r\nproxied"):
                    if self.request.recv(4096):
                        self.request.sendall(reply)

        server = cleanup.enter_context(socketserver.TCPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=server.handle_request, daemon=True).start()
        monkeypatch.setenv("ALL_PROXY", f"socks://127.0.0.1:{server.server_address[1]}")
        monkeypatch.setattr("tfmatrix.downloads.urls._DIRECT", "")
        client = web.Web(events)
        cleanup.callback(client.close)
        return client.get(site.url).content

    return get


def test_a_socks_proxy_is_used(through_socks):
    assert through_socks(b"\5\0") == b"proxied"


def test_a_proxy_that_does_not_speak_socks_is_named(through_socks):
    with pytest.raises(UnreachableError, match="not SOCKS5, through the proxy"):
        through_socks(b"HTTP/1.1 400 Bad Request")
