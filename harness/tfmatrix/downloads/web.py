"""HTTP with retries, limits and cancelling. A host that does not answer is given up for good."""

import io
import json
import os
import re
import socket
import threading
import time
import weakref
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, wait
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any
from urllib.parse import urljoin, urlsplit

from tfmatrix.downloads.source import MissingError, UnreachableError
from tfmatrix.downloads.tokens import token_variable
from tfmatrix.downloads.urls import host_of, is_secure, proxy_for, redact, same_origin
from tfmatrix.model.errors import CancelledError, ConfigError
from tfmatrix.model.events import Events
from tfmatrix.support.locks import KeyedLocks

if TYPE_CHECKING:
    import httpx

CONNECT_SECONDS = 4.0
FIRST_CONTACT_SECONDS = 6.0
READ_SECONDS = 10.0
RETRY_PAUSES = (0.5, 2.0, 4.0)
LONGEST_PAUSE = 20.0
MAX_REDIRECTS = 10
MAX_DOCUMENT = 64 * 2**20
MAX_DOWNLOAD = 2**30
_PASSING_STATUSES = (408, 429, 500, 502, 503, 504)


@dataclass(frozen=True, slots=True)
class Reply:
    url: str  # after redirects: relative links start from here
    headers: Mapping[str, str]
    content: bytes = b""

    @contextmanager
    def json(self) -> Iterator[Any]:
        """Pick the fields inside the block: a missing or mistyped one is the source's failure."""
        try:
            yield json.loads(self.content)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise UnreachableError(f"{redact(self.url)} did not answer with the expected JSON") from None


class _PassingFaultError(Exception):
    def __init__(self, problem: str, pause: float = 0) -> None:
        super().__init__(problem)
        self.pause = pause


class Web:
    def __init__(self, events: Events) -> None:
        self.cancelled = threading.Event()
        self._events = events
        self._clients: dict[str | None, httpx.Client] = {}  # by proxy
        self._guard = threading.Lock()
        self._sockets: weakref.WeakSet[socket.socket] = weakref.WeakSet()
        self._answered: set[str] = set()
        self._given_up: dict[str, str] = {}
        self._names: dict[str, str] = {}
        self._first_contact = KeyedLocks()

    def get(self, url: str, token: str | None = None) -> Reply:
        """`token` goes to the origin of `url` and nowhere else."""
        body = io.BytesIO()
        reply = self._request("GET", url, token, lambda response: self._read(response, body, MAX_DOCUMENT))
        return Reply(reply.url, reply.headers, body.getvalue())

    def download(self, url: str, target: Path, label: str, token: str | None = None) -> None:
        try:
            with target.open("wb") as file:
                self._request("GET", url, token, lambda got: self._read(got, file, MAX_DOWNLOAD, label))
        finally:
            self._events.download_ended(label)

    def check_reachable(self, url: str, name: str) -> None:
        """For clients whose own patience is too long. Messages call the host by `name`."""
        self._names[host_of(url)] = name
        with suppress(MissingError):
            self._request("HEAD", url, None, lambda response: None)

    def check_cancelled(self) -> None:
        if self.cancelled.is_set():
            raise CancelledError

    def cancel(self) -> None:
        self.cancelled.set()
        with self._guard:
            for connection in self._sockets:
                with suppress(OSError):  # unlike close, this wakes a thread that is blocked in a read
                    socket.socket.shutdown(connection, socket.SHUT_RDWR)

    def close(self) -> None:
        with self._guard:
            while self._clients:
                self._clients.popitem()[1].close()

    def _request(
        self, method: str, url: str, token: str | None, consume: Callable[["httpx.Response"], None]
    ) -> Reply:
        import httpx

        pauses = iter(RETRY_PAUSES)
        while True:
            current = url
            try:
                for _ in range(MAX_REDIRECTS):
                    if not is_secure(current):
                        raise UnreachableError(f"{redact(current)} is not an HTTPS URL")
                    offered = token if same_origin(url, current) else None
                    with closing(self._send(method, current, offered)) as response:
                        if not response.has_redirect_location:
                            _check_status(response, current)
                            consume(response)
                            return Reply(current, response.headers)
                        current = _redirected(current, response.headers["location"])
                raise UnreachableError(f"{redact(url)} redirects in circles")
            except (httpx.InvalidURL, httpx.UnsupportedProtocol, httpx.LocalProtocolError, ValueError):
                # Their messages quote the URL or the header, and so perhaps a token.
                raise UnreachableError(f"the URL or the token for {redact(current)} is malformed") from None
            except (httpx.RequestError, _PassingFaultError) as fault:
                self.check_cancelled()
                pause = next(pauses, None)
                if pause is None:
                    raise self._give_up(
                        current, f"{describe_fault(fault)}, {len(RETRY_PAUSES) + 1} times"
                    ) from None
                asked = fault.pause if isinstance(fault, _PassingFaultError) else 0
                self.cancelled.wait(min(max(pause, asked), LONGEST_PAUSE))

    def _send(self, method: str, url: str, token: str | None) -> "httpx.Response":
        import httpx

        proxy = proxy_for(url)
        client = self._open_client(proxy)
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        request = client.build_request(method, url, headers=headers, extensions={"trace": self._trace})
        host = host_of(url)
        # One thread finds out whether a host is there, and the others take its word.
        with self._first_contact[host]:
            self.check_cancelled()
            if host in self._given_up:
                raise UnreachableError(self._given_up[host])
            if host not in self._answered:
                try:
                    response = self._send_first(client, request)
                except (httpx.ConnectError, httpx.ProxyError, httpx.TimeoutException) as fault:
                    self.check_cancelled()
                    through = f", through the proxy {host_of(proxy)}" if proxy else ""
                    raise self._give_up(url, describe_fault(fault) + through) from None
                self._answered.add(host)
                return response
        return client.send(request, stream=True)

    def _send_first(self, client: "httpx.Client", request: "httpx.Request") -> "httpx.Response":
        """In a thread that can be left behind: no time-out covers a name lookup and all its addresses."""
        import httpx

        outcome: Future[httpx.Response] = Future()
        connected = threading.Event()

        def trace(event: str, details: Mapping[str, Any]) -> None:
            if not event.endswith(("connect_tcp.started", "connect_tcp.failed")):
                connected.set()
            self._trace(event, details)

        def send() -> None:
            try:
                outcome.set_result(client.send(request, stream=True))
            except Exception as error:
                is_socks = type(error).__module__.startswith("socksio")  # httpx lets these through
                outcome.set_exception(httpx.ProxyError("something that is not SOCKS5") if is_socks else error)

        request.extensions["trace"] = trace
        deadline = time.monotonic() + FIRST_CONTACT_SECONDS
        threading.Thread(target=send, daemon=True).start()
        while not wait([outcome], timeout=0.1).done:
            self.check_cancelled()
            if time.monotonic() > deadline and not connected.is_set():
                raise httpx.ConnectTimeout("no connection")
        return outcome.result()

    def _read(self, response: "httpx.Response", target: IO[bytes], limit: int, label: str = "") -> None:
        target.seek(0)
        target.truncate()
        length = response.headers.get("content-length", "")
        total = int(length) if length.isdecimal() else None
        for chunk in response.iter_bytes():
            self.check_cancelled()
            target.write(chunk)
            if max(target.tell(), total or 0) > limit:
                raise UnreachableError(f"{redact(str(response.url))} is larger than {limit // 2**20} MiB")
            if label:
                self._events.download(label, response.num_bytes_downloaded, total)
        self.check_cancelled()  # a socket that was shut down reads like the end of the reply

    def _give_up(self, url: str, problem: str) -> UnreachableError:
        host = host_of(url)
        name = self._names.get(host, host)
        return UnreachableError(self._given_up.setdefault(host, f"{name} cannot be reached ({problem})"))

    def _trace(self, event: str, details: Mapping[str, Any]) -> None:
        if event.endswith(("connect_tcp.complete", "start_tls.complete")):
            with self._guard:
                self._sockets.add(details["return_value"].get_extra_info("socket"))
            self.check_cancelled()

    def _open_client(self, proxy: str | None) -> "httpx.Client":
        with self._guard:
            if proxy not in self._clients:
                self._clients[proxy] = new_client(proxy, READ_SECONDS, CONNECT_SECONDS)
            return self._clients[proxy]


def new_client(proxy: str | None, read_seconds: float, connect_seconds: float) -> "httpx.Client":
    """It trusts the system's authorities, where a company installs its own, and those in SSL_CERT_FILE."""
    import ssl

    import httpx
    import truststore

    # Python's default context would not do: from 3.13 it refuses many a company's authority as malformed.
    trust = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    trust.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN  # as in Go, the trusted one need not be a root
    try:
        if authorities := os.environ.get("SSL_CERT_FILE"):
            trust.load_verify_locations(authorities)
    except OSError as error:
        raise ConfigError(f"SSL_CERT_FILE: {error.strerror}. Name a file of PEM certificates.") from None
    return httpx.Client(
        verify=trust,
        timeout=httpx.Timeout(read_seconds, connect=connect_seconds, pool=None),
        headers={"User-Agent": "tfmatrix"},
        proxy=proxy and httpx.Proxy(proxy, ssl_context=trust if proxy.startswith("https:") else None),
        trust_env=False,
    )


def _redirected(url: str, location: str) -> str:
    target = urljoin(url, location)
    if urlsplit(url).scheme == "https" and urlsplit(target).scheme != "https":
        raise UnreachableError(f"{redact(url)} redirects to {redact(target)}, which is not HTTPS")
    return target


def _check_status(response: "httpx.Response", url: str) -> None:
    status = response.status_code
    if response.is_success:
        return
    if status in _PASSING_STATUSES:
        asked = response.headers.get("retry-after", "")
        raise _PassingFaultError(f"HTTP {status}", float(asked) if asked.isdecimal() else 0)
    if status in (404, 410) or response.request.method == "HEAD":
        raise MissingError(f"{redact(url)} does not exist")
    fix = f"set {token_variable(host_of(url))} or run `terraform login`; a module's archive takes ~/.netrc"
    hint = f"; for a registry or mirror, {fix}" if status in (401, 403) else ""
    raise UnreachableError(f"{host_of(url)} refused the request (HTTP {status}{hint})")


def describe_fault(fault: Exception) -> str:
    import httpx

    if isinstance(fault, httpx.TimeoutException):
        return "timed out"
    if isinstance(fault, httpx.RemoteProtocolError):
        return "the reply was cut off"
    if isinstance(fault, httpx.ProxyError):
        return f"the proxy said {redact(str(fault))}"
    reason = re.sub(r"^.*\] | \(_ssl.*", "", redact(str(fault))) or type(fault).__name__
    return f"{reason}; name its authority in SSL_CERT_FILE" if "certificate" in reason.lower() else reason
