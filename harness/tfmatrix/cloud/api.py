"""The fake Google API, as the rest of tfmatrix uses it."""

import threading
import time
from dataclasses import replace
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

from tfmatrix.cloud.engine.call import ApiCall
from tfmatrix.cloud.engine.dispatch import is_write, route_request, serve
from tfmatrix.cloud.engine.facts import FactTable, shipped_facts
from tfmatrix.cloud.engine.objects import Objects
from tfmatrix.cloud.engine.polling import Patience, PollWatch
from tfmatrix.cloud.engine.refusing import enforce
from tfmatrix.cloud.engine.store import ObjectStore
from tfmatrix.cloud.inventory import load_inventory
from tfmatrix.cloud.routing.discovery import DOMAIN, is_no_path
from tfmatrix.cloud.services import service_named
from tfmatrix.cloud.wire.fields import field_paths
from tfmatrix.cloud.wire.messages import GRPC, ApiError, HttpReply, HttpRequest, Json, NotFound, Unserved
from tfmatrix.cloud.wire.proxy import Proxy
from tfmatrix.model.api import (
    DUMMY_TOKEN,
    FAKE_API,
    NO_SUCH_PATH,
    PROJECT,
    STAND_IN_URL,
    ApiRequest,
    ApiSeed,
    Inventory,
    ObjectAge,
    Refusal,
    ReplyKind,
)

_STAND_IN_HOST = urlsplit(STAND_IN_URL).hostname
_USER = {"email": f"tfmatrix@{PROJECT}.iam.gserviceaccount.com", "email_verified": True}


class FakeCloud:
    """Serves from threads of this process while it is entered."""

    def __init__(self, directory: Path, facts: FactTable | None = None) -> None:
        self._facts = facts
        self._authority_file = directory / "fake-cloud-ca.pem"
        self._lock = threading.RLock()
        self.served = 0  # requests, whatever was reset in between
        self.knows_all_paths = False  # a read at a path that the API cannot have is no gap, but a 404
        self.reset(ApiSeed())

    def __enter__(self) -> Self:
        self._authority_file.parent.mkdir(parents=True, exist_ok=True)
        self._proxy = Proxy(self._authority_file, self.respond)
        return self

    def __exit__(self, *_: object) -> None:
        self._proxy.close()

    @property
    def environment(self) -> dict[str, str]:
        """What sends a client here, and makes it trust the answers."""
        return {
            "HTTPS_PROXY": self._proxy.url,
            "HTTP_PROXY": self._proxy.url,
            "SSL_CERT_FILE": str(self._authority_file),
            # Or Go would parse all of the system's certificates in every process.
            "SSL_CERT_DIR": str(self._authority_file.with_name("no-certificates")),
        }

    def reset(self, seed: ApiSeed, snapshot: str | None = None) -> None:
        """Forget everything, load the snapshot, and add those of the seed's objects that it lacks."""
        with self._lock:
            facts = (self._facts or shipped_facts()) if seed.age is ObjectAge.NEW else None
            self._store = ObjectStore(seed.fields, snapshot, facts)
            self._waived = seed.waived
            self._log: list[ApiRequest] = []
            self.write_times: list[float] = []  # since the epoch
            self._lacking: dict[ApiRequest, tuple[Objects, dict[str, Json]]] = {}
            self._seed, self._invented = seed, list[tuple[str, str, Json]]()
            self._polls = PollWatch()
            self.stalled: ApiRequest | None = None
            for key, fields in sorted(seed.objects.items(), key=lambda entry: entry[0].count("/")):
                self._add_seeded(key, fields)

    def start_over(self) -> None:
        """Forget all but the seed's objects and the invented ones."""
        with self._lock:
            invented = self._invented
            self.reset(self._seed)
            self._invented = invented
            for service, name, fields in invented:
                Objects(self._store, service_named, service).invent(name, fields)

    def _add_seeded(self, key: str, fields: Json) -> None:
        service, _, path = key.partition("/")
        objects = Objects(self._store, service_named, service)
        if objects.exists(name := objects.resolve(path)):
            return
        try:
            objects.invent(name, fields)
        except (AttributeError, LookupError, TypeError, ValueError):
            # Not in the shape that Google gives it. The client that reads it will say what is wrong.
            self._store.put(objects.key(name), fields)

    def load(self, inventory: Inventory) -> None:
        with self._lock:
            load_inventory(self._store, inventory)

    def snapshot(self) -> str:
        with self._lock:
            return self._store.snapshot()

    def take_requests(self) -> list[ApiRequest]:
        """The log since the last call, which also ends every wait that was being watched."""
        with self._lock:
            log, self._log, self._polls, self.stalled = self._log, [], PollWatch(), None
            return log

    def invent(self, request: ApiRequest) -> bool:
        """Make up what a logged request did not find. False if that would not change its answer."""
        with self._lock:
            if request not in self._lacking:
                return False
            objects, wanted = self._lacking.pop(request)
            missing = [name for name in wanted if not objects.exists(name)]
            for name in missing:
                objects.invent(name, wanted[name])
                self._invented.append((objects.service_name, name, wanted[name]))
            return bool(missing)

    def is_made_up(self, key: str) -> bool:
        service, _, name = key.partition("/")
        with self._lock:
            return Objects(self._store, service_named, service).is_made_up(name)

    def respond(self, request: HttpRequest) -> HttpReply:
        if request.method == GRPC:
            from tfmatrix.cloud.transcoding import answer_call  # few workers ever need it

            return answer_call(request, self._respond)
        return self._respond(request)

    def _respond(self, request: HttpRequest) -> HttpReply:
        with self._lock:
            if request.host == _STAND_IN_HOST:
                return HttpReply.of({})
            if not request.host.endswith(DOMAIN):
                return self._refuse(request, 403, f"{FAKE_API} lets nothing reach {request.host}")
            if request.method == "CONNECT":
                return HttpReply(200, b"")
            if request.headers.get("authorization", f"Bearer {DUMMY_TOKEN}") != f"Bearer {DUMMY_TOKEN}":
                return self._refuse(request, 401, f"{FAKE_API} takes only its own dummy token")
            if request.path.endswith(
                "/userinfo"
            ):  # a provider has just been configured, as for each run of a test
                self._polls.new_client()
                return HttpReply.of(_USER)
            self.served += 1
            reply, entry = self._serve(request)
            self._log.append(replace(entry, query=request.query, sent=request.body, reply=reply.body))
            self.write_times += [time.time()] if entry.write else []
            return reply

    def _refuse(self, request: HttpRequest, status: int, message: str) -> HttpReply:
        self._log.append(ApiRequest(request.method, request.url, status, ReplyKind.REFUSED_HOST))
        return ApiError(status, message).reply()

    def _serve(self, request: HttpRequest) -> tuple[HttpReply, ApiRequest]:
        if self.knows_all_paths and request.method == "GET" and is_no_path(request):
            message = f"The requested URL {request.path} was not found on this server."
            missing = Refusal(NO_SUCH_PATH, message, "the API's Discovery document, which has no such path")
            entry = ApiRequest(request.method, request.url, 404, ReplyKind.NO_SUCH_PATH, refusal=missing)
            return ApiError(404, message).reply(), entry
        call: ApiCall | None = None
        refusal = None
        self._store.journal.clear()
        try:
            call = route_request(self._store, service_named, request)
            reply = serve(call, service := service_named(call.objects.service_name))
            if is_write(call.route):
                enforce(call, service, self._waived)
            answer = ReplyKind.NOT_FOUND if call.lacking else ReplyKind.SERVED
        except ApiError as error:
            reply, answer, refusal = error.reply(), error.answer, error.refusal
            if call and isinstance(error, NotFound) and not call.lacking:
                call.lacking[error.name] = {}
        except Exception as error:
            reply, answer = self._crashed(request, error), ReplyKind.UNKNOWN_ROUTE
        entry = ApiRequest(
            request.method, request.url, reply.status, answer, request.method != "GET", refusal=refusal
        )
        if call:
            target, returned = call.objects.key(call.target), field_paths(call.shown)
            learned = tuple(dict.fromkeys(call.learned))
            entry = replace(
                entry, write=is_write(call.route), target=target, returned=returned, learned=learned
            )
            if call.lacking:
                self._lacking.setdefault(entry, (call.objects, {}))[1].update(call.lacking)
            return self._watch(call, reply, entry)
        return reply, entry

    def _crashed(self, request: HttpRequest, error: Exception) -> HttpReply:
        """To a user it is a gap like any other. A dropped connection would only be retried."""
        return Unserved(request, f"failed with {error!r} on").reply()

    def _watch(self, call: ApiCall, reply: HttpReply, entry: ApiRequest) -> tuple[HttpReply, ApiRequest]:
        patience = self._polls.patience(call, reply, wrote=entry.write and reply.status < 400)
        if patience is not Patience.ANSWER:
            entry = replace(entry, status=400, answer=ReplyKind.POLLED_IN_VAIN)
            reply = ApiError(400, f"{FAKE_API} will never answer {entry} differently").reply()
            if patience is Patience.STALLED:
                self.stalled = entry
        return reply, entry
