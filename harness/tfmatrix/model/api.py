"""What goes into the fake Google API, and what it reports back."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

PROJECT = "example-project"
REGION = "us-central1"
ZONE = "us-central1-a"
DUMMY_TOKEN = "tfmatrix-dummy-token"
FAKE_API = "tfmatrix's fake Google API"  # begins each error that Google would not have given
EVERY_RULE = "*"
NAME_TAKEN, NO_SUCH_PATH = "name-taken", "no-such-path"  # rules of the fake's engine
# Disarmed `http` data sources are sent here. The proxy answers it with an empty JSON object.
STAND_IN_URL = "http://stand-in.tfmatrix.invalid/"


class ObjectAge(StrEnum):
    OLD = "old"  # holds what was written and little else, like an object made before a field existed
    NEW = "new"  # also holds what Google fills in today


@dataclass(frozen=True, slots=True)
class ApiSeed:
    """A fixture's additions to the fake API. Keys read `<service>/<resource name>`, such as
    `compute/projects/example-project/global/networks/shared`."""

    objects: dict[str, dict[str, Any]] = field(default_factory=dict)  # exist before anything is applied
    fields: dict[str, dict[str, Any]] = field(default_factory=dict)  # merged into objects matching the glob
    age: ObjectAge = ObjectAge.OLD
    waived: tuple[str, ...] = ()  # rules by which nothing is refused, or `EVERY_RULE`


@dataclass(frozen=True, slots=True)
class Asset:
    name: str  # in full, as in `//pubsub.googleapis.com/projects/p/topics/t`
    data: dict[str, Any]  # the object as its API returns it; empty if only its policy was exported
    policy: dict[str, Any] | None = None


@dataclass(frozen=True, slots=True)
class Inventory:
    """A user's real objects, from Cloud Asset Inventory. As private as their state."""

    assets: tuple[Asset, ...]
    projects: dict[str, str]  # number -> id


class ReplyKind(StrEnum):
    SERVED = "served"  # includes errors that the real API would give too, such as 409
    NOT_FOUND = "not-found"
    UNKNOWN_ROUTE = "unknown-route"  # a gap in the fake
    NO_SUCH_PATH = "no-such-path"  # Google's 404 for a URL that the API does not have
    REFUSED_HOST = "refused-host"
    POLLED_IN_VAIN = "polled-in-vain"  # the same read kept getting the same reply, so the fake failed it


@dataclass(frozen=True, slots=True)
class LearnedField:
    """A field in which a new object differs from an old one."""

    path: str  # dotted, without list indexes
    value: str | None  # as JSON; None where the new object leaves out what was written; empty if withheld
    is_token: bool = False  # an etag, an id or a time, which real objects have at any age


@dataclass(frozen=True, slots=True)
class Refusal:
    """An error that a real run is known to meet too."""

    rule: str
    message: str
    source: str
    fields: tuple[str, ...] = ()  # dotted paths that the rule read; the first is at fault
    involves_others: bool = False  # it rests on another object too, and so maybe on the order of requests

    @property
    def can_be_waived(self) -> bool:
        return self.rule not in (NAME_TAKEN, NO_SUCH_PATH, BY_THE_PROVIDER.rule)


BY_THE_PROVIDER = Refusal("provider", "", "")


@dataclass(frozen=True, slots=True)
class ApiRequest:
    method: str
    url: str  # host and path, without scheme or query
    status: int
    answer: ReplyKind
    write: bool = False  # asked for a change; `:getIamPolicy` is a POST but no write
    target: str = ""  # the object addressed or created, as an `ApiSeed` key
    returned: tuple[str, ...] = ()  # dotted field paths of the object in the reply, without list indexes
    learned: tuple[LearnedField, ...] = ()  # what the reply would not have said of an old object
    refusal: Refusal | None = None
    # These may hold secrets, and never leave the worker.
    query: str = field(default="", compare=False, repr=False)
    sent: bytes = field(default=b"", compare=False, repr=False)
    reply: bytes = field(default=b"", compare=False, repr=False)

    def __str__(self) -> str:
        return f"{self.method} {self.url}"
