"""Pub/Sub. PUT creates, which the standard methods know from the method's name."""

import re
from collections.abc import Iterator

from tfmatrix.cloud.engine import names
from tfmatrix.cloud.engine.call import ApiCall
from tfmatrix.cloud.engine.objects import Objects
from tfmatrix.cloud.engine.rules import Problem, Write
from tfmatrix.cloud.engine.service import Service
from tfmatrix.cloud.wire.fields import fill_each, messages_at
from tfmatrix.cloud.wire.messages import Json

service = Service()

_LIMITS = {
    "ackDeadlineSeconds": (10, 600),
    "deadLetterPolicy.maxDeliveryAttempts": (5, 100),
    "messageRetentionDuration": (600, 31 * 86400),
    "retryPolicy.maximumBackoff": (0, 600),
    "retryPolicy.minimumBackoff": (0, 600),
}


@service.invents("subscriptions/{}")
def invent_subscription(_: Objects, name: str) -> Json:
    return {"topic": name.replace("/subscriptions/", "/topics/"), "ackDeadlineSeconds": 10}


@service.fills_in("subscriptions/{}")
def show_subscription(_: Objects, name: str, subscription: Json) -> None:
    deadline = 60 if subscription.get("enableExactlyOnceDelivery") else 10
    defaults: dict[str, Json] = {
        "": {"ackDeadlineSeconds": deadline, "messageRetentionDuration": "604800s", "pushConfig": {}},
        "retryPolicy": {"minimumBackoff": "10s", "maximumBackoff": "600s"},
        "cloudStorageConfig": {"maxDuration": "300s"},
    }
    fill_each(subscription, defaults)
    subscription.setdefault("expirationPolicy", {"ttl": "2678400s"})  # an empty one means never


@service.fills_in("topics/{}")
def sort_regions(_: Objects, name: str, topic: Json) -> None:
    for policy in messages_at(topic, "messageStoragePolicy"):
        policy.get("allowedPersistenceRegions", []).sort()


@service.completes("schemas/{}")
def complete_schema(_: Objects, name: str, schema: Json) -> None:
    schema["revisionId"] = names.number(schema.get("definition", ""), 8)


@service.on("schemas.commit")
def commit_schema(call: ApiCall) -> Json:
    return call.answer(call.name, call.objects.change(call.name, call.body["schema"]))


@service.refuses("(topics|subscriptions)/{}", "`pubsub.Topic.name`")
def resource_name(write: Write) -> Iterator[Problem]:
    """A topic's or subscription's name that has other characters than it may, or begins with `goog`"""
    if not re.fullmatch(r"(?!goog)[A-Za-z][\w.~+%-]{0,254}", names.last(write.name)):
        yield Problem("name", f"Invalid resource name given (name={write.name}).", "badRequest")


@service.refuses(
    "(topics|subscriptions)/{}", "`pubsub.Subscription.ackDeadlineSeconds`, and the other fields"
)
def limits(write: Write) -> Iterator[Problem]:
    """A deadline, retention, backoff or number of attempts outside its limits"""
    for path, (least, most) in _LIMITS.items():
        if (value := float(str(write[path] or 0).removesuffix("s"))) and not least <= value <= most:
            message = f"The value for {path} is out of bounds: it must be between {least} and {most}."
            yield Problem(path, message, "badRequest")
