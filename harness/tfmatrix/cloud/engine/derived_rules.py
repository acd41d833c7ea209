"""The rules that hold for any service, from its Discovery document and from `constraints.json`.

`python -m automation.constraints` writes that file. By the method that reads an object, it has the `required`
and the `immutable` fields, each with the release of the provider that first knew.
"""

import json
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from tfmatrix.cloud.engine import names
from tfmatrix.cloud.engine.rules import Problem, Write
from tfmatrix.cloud.engine.service import Service
from tfmatrix.cloud.routing.schemas import JsonSchema
from tfmatrix.cloud.wire.messages import Json

DERIVED = Service()
CONSTRAINTS_FILE = Path(__file__).with_name("constraints.json")

# Where each service that shares Google's rules for labels keeps them.
_LABELS = {
    "container": "resourceLabels",
    "sqladmin": "settings.userLabels",
    **dict.fromkeys(
        ("artifactregistry", "bigquery", "bigtableadmin", "cloudfunctions", "cloudkms"), "labels"
    ),
    **dict.fromkeys(("cloudresourcemanager", "compute", "pubsub", "redis"), "labels"),
    **dict.fromkeys(("secretmanager", "spanner", "storage"), "labels"),
}
_OBJECTS = "[^#]+"  # and not their policies
_LABEL = re.compile(r"[a-z0-9_\-\x80-\U0010ffff]{0,63}")
_ONE_WAY = re.compile(
    r"(?i)once enabled,[^.]* cannot be disabled|can't be disabled once|cannot be decreased|only be increased"
)
_NEEDS_FORCE = re.compile(
    r"only (works?|succeed) if|works only if|request (will fail|fails)|block deletion|only be deleted once"
    r"|cascade delete child"
)


@cache
def constraints() -> Json:
    table: Json = json.loads(CONSTRAINTS_FILE.read_bytes())
    return table


def _constrained(write: Write, constraint: str) -> list[str]:
    getter = write.objects.route("GET", write.name)
    return list(constraints().get(getter.id if getter else "", {}).get(constraint, ()))


@DERIVED.refuses(
    _OBJECTS, "the API's annotation, where a release of the provider came to require the argument"
)
def required_field(write: Write) -> Iterator[Problem]:
    """A new object without a required field"""
    for path in _constrained(write, "required") if write.old is None else ():
        around, _, field = path.rpartition(".")
        if any(field not in message for message in write.each(around)):
            yield Problem(path, f"Required field '{path}' is not set.", "required")


@DERIVED.refuses(_OBJECTS, "a later release of the provider, which replaces the resource for this edit")
def immutable_field(write: Write) -> Iterator[Problem]:
    """An edit in place of a field that cannot change"""
    for path in _constrained(write, "immutable") if write.old else ():
        old, new = (names.last(str(value or "")).lower() for value in (write.was(path), write[path]))
        # A value that was never written may be the server's default, which no link to an object is.
        is_known = old or write[path] is True or ("/" in str(write[path]) and new != "default")
        if new and new != old and is_known:
            yield write.invalid(path, "The field is immutable, and cannot be changed after creation.")


@DERIVED.refuses(_OBJECTS, "the field's annotation in the Discovery document")
def annotated_immutable(write: Write) -> Iterator[Problem]:
    """Another value for a field that is annotated as immutable"""
    for path, text, schema in _written(write):
        old = write.was(path) if path != "name" and "Immutable." in schema.description[:30] else None
        if old and isinstance(old, str) and names.last(old).lower() != names.last(text).lower():
            yield write.invalid(path, "The field is immutable, and cannot be changed after creation.")


@DERIVED.refuses(_OBJECTS, "the field's description in the Discovery document")
def one_way(write: Write) -> Iterator[Problem]:
    """Turning off what cannot be disabled, or lowering what can only grow"""
    schema = write.objects.schema(write.name)
    for field in (field for field in write.old or () if _ONE_WAY.search(schema[field].description)):
        if schema[field].type == "boolean":
            if write.was(field) and not write[field]:
                yield write.invalid(field, "It cannot be disabled once it is enabled.", False)
        elif write[field] and int(write[field]) < int(write.was(field)):
            yield write.invalid(field, "It can only be increased.")


@DERIVED.refuses(_OBJECTS, "the parameter `force` of the method in the Discovery document", on_delete=True)
def children(write: Write) -> Iterator[Problem]:
    """Deleting an object that has others below it, without force"""
    said = write.call.route.parameters.get("force", {}).get("description", "").lower()
    is_forced = write.call.query.get("force") == "true" or write.call.body.get("force")
    if write.call.route.id.endswith("qaScorecards.delete"):
        return  # the provider's tests delete one with its revisions, whatever the document says
    for child in write.held() if _NEEDS_FORCE.search(said) and not is_forced else ():
        # Where the description names the kinds that are in the way, others may not be.
        kinds = f"child resources|children|nested resources|{child.split('/')[-2].lower()}"
        if re.search(kinds, said) and write.objects.route("DELETE", child):
            advice = "If the API supports cascading delete, set 'force' to true."
            yield Problem("", f"Resource '{write.name}' has nested resources. {advice}", "failedPrecondition")


@DERIVED.refuses(_OBJECTS, "the `pattern` of the field in the Discovery document")
def pattern(write: Write) -> Iterator[Problem]:
    """A name that does not match its pattern"""
    for path, text, schema in _written(write):
        if (wanted := schema.declared.get("pattern")) and not re.fullmatch(wanted, text):
            yield write.invalid(path, f"Must be a match of regex '{wanted}'", text)


@DERIVED.refuses(_OBJECTS, "the `enum` of the field in the Discovery document")
def enum(write: Write) -> Iterator[Problem]:
    """A value that no enum can have, or one without the prefix that all of its enum's values share"""
    # Any other that the document lacks may be a retired value, or a newer one.
    for path, text, schema in _written(write):
        choices, value = schema.choices, text.upper().replace("-", "_")
        if not choices or value in choices or not all(re.fullmatch(r"[A-Z0-9_]+", one) for one in choices):
            continue
        prefix = choices[0].removesuffix("UNSPECIFIED")
        is_prefixed = len(choices) > 2 and all(one.startswith(prefix) for one in choices)
        if not re.fullmatch(r"\w+", value) or (is_prefixed and prefix + value in choices):
            message = f"Invalid value at '{path}' (TYPE_ENUM), \"{text}\"."
            yield Problem(path, f"{message} It must be one of [{' '.join(choices)}]")


@DERIVED.refuses(_OBJECTS, "https://cloud.google.com/kms/docs/labeling-keys, and `bigquery.Table.labels`")
def labels(write: Write) -> Iterator[Problem]:
    """A label with a capital, a space or punctuation, or of more than 63 characters"""
    path = _LABELS.get(write.objects.service_name)
    found = write[path] if path else None
    for key, value in found.items() if isinstance(found, dict) else ():
        for text in (text for text in (key, str(value)) if not _LABEL.fullmatch(text)):
            why = "A label takes at most 63 lowercase letters, digits, underscores and dashes."
            yield write.invalid(path or "", why, text)


@DERIVED.refuses(".+#policy", "hashicorp/terraform-provider-google#5107")
def role(write: Write) -> Iterator[Problem]:
    """A custom role that is granted as if it were one of Google's"""
    for binding in write.each("bindings"):
        if re.fullmatch(
            r"roles/(?!(owner|editor|viewer|browser|admin|writer|reader)$)\w+", name := binding["role"]
        ):
            yield Problem("role", f"Role {name} is not supported for this resource.", "badRequest")


@DERIVED.refuses(".+#policy", "GoogleCloudPlatform/cloud-foundation-fabric#174")
def member(write: Write) -> Iterator[Problem]:
    """An e-mail address that is granted a role without its type, such as `user:`"""
    for name in (name for binding in write.each("bindings") for name in binding["members"]):
        if "@" in name and ":" not in name:
            yield Problem(
                "member", f'Policy members must be of the form "<type>:<value>": {name}', "badRequest"
            )


def _written(write: Write) -> Iterator[tuple[str, str, JsonSchema]]:
    """The texts of the object that the request holds too. The others are the fake's own."""
    sent = write.call.request.body.decode(errors="replace")
    texts = _texts(write.new, write.objects.schema(write.name))
    return (entry for entry in texts if json.dumps(entry[1], ensure_ascii=False) in sent)


def _texts(value: Any, schema: JsonSchema, path: str = "") -> Iterator[tuple[str, str, JsonSchema]]:
    if isinstance(value, dict):
        for field, item in value.items():
            if field in schema and not schema[field].is_output_only:
                yield from _texts(item, schema[field], f"{path}.{field}".lstrip("."))
    elif isinstance(value, list):
        for item in value:
            yield from _texts(item, schema.items, path)
    elif isinstance(value, str) and value:
        yield path, value, schema
