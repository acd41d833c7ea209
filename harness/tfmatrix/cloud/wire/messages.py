"""HTTP requests and replies, as the proxy and the engine pass them to each other."""

import json
from dataclasses import dataclass, field
from typing import Any

from tfmatrix.model.api import FAKE_API, Refusal, ReplyKind

Json = dict[str, Any]
GRPC = "GRPC"  # in place of an HTTP method


@dataclass(frozen=True, slots=True)
class HttpRequest:
    method: str
    host: str
    path: str  # still percent-encoded, since names may hold an encoded slash
    query: str = ""
    headers: dict[str, str] = field(default_factory=dict)  # names in lower case
    body: bytes = b""

    @property
    def url(self) -> str:
        return self.host + self.path


@dataclass(frozen=True, slots=True)
class HttpReply:
    status: int
    body: bytes
    headers: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, payload: Json, status: int = 200) -> "HttpReply":
        return cls(status, json.dumps(payload).encode(), {"Content-Type": "application/json"})


_STATUSES = {
    400: ("INVALID_ARGUMENT", "invalid"),
    401: ("UNAUTHENTICATED", "authError"),
    403: ("PERMISSION_DENIED", "forbidden"),
    404: ("NOT_FOUND", "notFound"),
    409: ("ALREADY_EXISTS", "alreadyExists"),
    412: ("FAILED_PRECONDITION", "conditionNotMet"),
}


class ApiError(Exception):
    """An error in Google's format. The fake's own gaps are a 400: clients retry a 5xx, and take a 404 or a
    403 to mean that the object has gone."""

    def __init__(
        self,
        status: int,
        message: str,
        answer: ReplyKind = ReplyKind.SERVED,
        *,
        reason: str = "",
        refusal: Refusal | None = None,
    ) -> None:
        super().__init__(message)
        self.status, self.answer, self.reason, self.refusal = status, answer, reason, refusal

    def reply(self) -> HttpReply:
        status, reason = _STATUSES[self.status]
        details = [{"message": str(self), "domain": "global", "reason": self.reason or reason}]
        error = {"code": self.status, "message": str(self), "status": status, "errors": details}
        return HttpReply.of({"error": error}, self.status)


class NotFound(ApiError):
    def __init__(self, name: str) -> None:
        super().__init__(404, f"The resource '{name}' was not found", ReplyKind.NOT_FOUND)
        self.name = name


class Unserved(ApiError):
    def __init__(self, request: HttpRequest, why: str = "has no route for") -> None:
        message = f"{FAKE_API} {why} {request.method} {request.url}"
        super().__init__(400, message, ReplyKind.UNKNOWN_ROUTE)
