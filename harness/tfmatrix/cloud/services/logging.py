"""Cloud Logging. Sinks, exclusions and metrics go by their short names."""

from collections.abc import Iterator

from tfmatrix.cloud.engine import names, standard
from tfmatrix.cloud.engine.call import ApiCall
from tfmatrix.cloud.engine.objects import Objects
from tfmatrix.cloud.engine.rules import Problem, Write
from tfmatrix.cloud.engine.service import Service
from tfmatrix.cloud.wire.fields import fill
from tfmatrix.cloud.wire.messages import Json

service = Service(always_there=".+/(buckets|sinks)/_(Default|Required)")

_SHARED_WRITER = "serviceAccount:cloud-logs@system.gserviceaccount.com"


def _service_account(name: str) -> str:
    return f"service-{names.number(name.split('/')[1])}@gcp-sa-logging.iam.gserviceaccount.com"


@service.completes("(sinks|exclusions|metrics)/{}")
def use_short_name(_: Objects, name: str, fields: Json) -> None:
    fields["name"] = names.last(name)


@service.on("sinks.(create|update|patch)")
def save_sink(call: ApiCall) -> Json:
    (standard.create if call.route.action == "create" else standard.update)(call)
    is_unique = call.query.get("uniqueWriterIdentity") == "true" or not call.name.startswith("projects/")
    writer = f"serviceAccount:{_service_account(call.name)}" if is_unique else _SHARED_WRITER
    patch = {"writerIdentity": call.query.get("customWriterIdentity") or writer}
    return call.answer(call.target, call.objects.change(call.target, patch))


@service.completes("sinks/{}")
def complete_sink(_: Objects, name: str, sink: Json) -> None:
    fill(sink, {"writerIdentity": _SHARED_WRITER})


@service.fills_in("sinks/{}")
def trim_filters(_: Objects, name: str, sink: Json) -> None:
    for filtered in (sink, *sink.get("exclusions", ())):
        if "filter" in filtered:
            filtered["filter"] = filtered["filter"].strip()


@service.fills_in("metrics/{}")
def describe_metric(_: Objects, name: str, metric: Json) -> None:
    kind = f"logging.googleapis.com/user/{names.last(name)}"
    identity = {"name": f"{names.parent(name, 2)}/metricDescriptors/{kind}", "type": kind}
    fill(metric, {"metricDescriptor": identity | {"metricKind": "DELTA", "valueType": "INT64", "unit": "1"}})


@service.completes("buckets/{}")
def complete_bucket(_: Objects, name: str, bucket: Json) -> None:
    fill(bucket, {"retentionDays": 30})


service.on("buckets.createAsync")(standard.create)
service.on("buckets.updateAsync")(standard.update)


@service.completes("settings|cmekSettings")
def complete_settings(_: Objects, name: str, settings: Json) -> None:
    field = "loggingServiceAccountId" if name.endswith("/settings") else "serviceAccountId"
    settings[field] = _service_account(name)


@service.refuses("buckets/{}", "`logging.LogBucket.locked`")
def locked_retention(write: Write) -> Iterator[Problem]:
    """Another retention for a bucket that is locked"""
    if write.was("locked") and write["retentionDays"] != write.was("retentionDays"):
        yield Problem("retentionDays", "The retention period of a locked bucket cannot be changed.")
