"""Cloud Storage: buckets and their access lists. Bucket names are global, so keys read `storage/b/<name>`."""

from collections.abc import Iterator

from tfmatrix.cloud.engine import names, standard
from tfmatrix.cloud.engine.call import ApiCall
from tfmatrix.cloud.engine.objects import Objects
from tfmatrix.cloud.engine.rules import Problem, Write
from tfmatrix.cloud.engine.service import Service
from tfmatrix.cloud.services import storage_objects
from tfmatrix.cloud.wire.fields import fill, fill_each, lookup, messages_at
from tfmatrix.cloud.wire.messages import Json
from tfmatrix.model.api import PROJECT

service = Service(awaited="b/[^/]+", named_by_body=True)
service.include(storage_objects.service)


@service.on("buckets.insert")
def create_bucket(call: ApiCall) -> Json:
    number = call.objects.store.project_number(call.query.get("project", PROJECT))
    retention = {"mode": "Enabled"} if call.query.get("enableObjectRetention") == "true" else None
    return standard.create(call, fields=call.body | {"projectNumber": number, "objectRetention": retention})


@service.completes("^b/{}")
def complete_bucket(objects: Objects, name: str, bucket: Json) -> None:
    defaults = {"location": "US", "storageClass": "STANDARD", "projectNumber": objects.project_number(name)}
    fill(bucket, defaults)
    access, before = bucket.get("iamConfiguration", {}), objects.stored(name, "iamConfiguration") or {}
    # The second is the old name of the first. Old clients panic without it.
    fields = [field for field in ("uniformBucketLevelAccess", "bucketPolicyOnly") if field in access]
    for field in sorted(fields, key=lambda field: access[field] == before.get(field))[:1]:
        access |= dict.fromkeys(("uniformBucketLevelAccess", "bucketPolicyOnly"), access[field])
    bucket |= {"id": names.last(name), "location": bucket["location"].upper()}


@service.fills_in("^b/{}")
def show_bucket(_: Objects, name: str, bucket: Json) -> None:
    for feature in ("autoclass", "hierarchicalNamespace"):
        if not lookup(bucket, f"{feature}.enabled"):
            bucket.pop(feature, None)  # a bucket that is created with it off has no such field
    for placement in messages_at(bucket, "customPlacementConfig"):
        placement["dataLocations"] = sorted(place.upper() for place in placement.get("dataLocations", ()))
    if lookup(bucket, "logging.logBucket"):
        fill(bucket["logging"], {"logObjectPrefix": names.last(name)})
    bucket["storageClass"] = bucket["storageClass"].upper()
    if "-" in bucket["location"]:
        bucket["locationType"] = "region"
    else:
        is_dual = "customPlacementConfig" in bucket or bucket["location"][-1].isdigit()
        fill(bucket, {"locationType": "dual-region" if is_dual else "multi-region", "rpo": "DEFAULT"})
    access = {"enabled": False}
    defaults: dict[str, Json] = {
        "": {"iamConfiguration": {"bucketPolicyOnly": access, "uniformBucketLevelAccess": access}},
        "autoclass": {"terminalStorageClass": "NEARLINE", "toggleTime": names.CREATED},
        "retentionPolicy": {"effectiveTime": names.CREATED},
    }
    fill_each(bucket, defaults)


@service.on("buckets.lockRetentionPolicy")
def lock_retention(call: ApiCall) -> Json:
    return call.answer(
        call.subject, call.objects.change(call.subject, {"retentionPolicy": {"isLocked": True}})
    )


@service.invents("serviceAccount")
def invent_service_account(objects: Objects, name: str) -> Json:
    return {
        "email_address": f"service-{objects.project_number(name)}@gs-project-accounts.iam.gserviceaccount.com"
    }


@service.on("\\w+AccessControls.insert")
def create_access_control(call: ApiCall) -> Json:
    name = f"{call.name}/{names.escape(call.body['entity'])}"
    return call.answer(name, call.objects.save(name, call.body))


@service.completes("notificationConfigs/{}")
def complete_notification(_: Objects, name: str, notification: Json) -> None:
    notification["id"] = names.last(name)
    if notification.get("topic", "").startswith("projects/"):  # the Discovery document has only this form
        notification["topic"] = f"//pubsub.googleapis.com/{notification['topic']}"


@service.on("anywhereCaches.insert")
def create_cache(call: ApiCall) -> Json:
    zone = call.body["zone"]
    return standard.create(call, zone, call.body | {"anywhereCacheId": zone, "state": "running"})


@service.on("hmacKeys.create")
def create_hmac_key(call: ApiCall) -> Json:
    fields = {
        "serviceAccountEmail": call.query["serviceAccountEmail"],
        "projectId": names.project_of(call.name),
    }
    identifier = names.last(standard.new_name(call, fields))
    key = standard.create(call, identifier, fields | {"accessId": identifier, "state": "ACTIVE"})
    return {"metadata": key, "secret": names.tag(identifier)}


@service.on("hmacKeys.update")
def update_hmac_key(call: ApiCall) -> Json:
    return call.answer(call.name, call.objects.change(call.name, {"state": call.body["state"]}))


@service.refuses("^b/{}", "the docs of `google_storage_bucket.hierarchical_namespace`")
def folders_without_uniform_access(write: Write) -> Iterator[Problem]:
    """A hierarchical namespace without uniform access"""
    path = "iamConfiguration.uniformBucketLevelAccess.enabled"
    if write["hierarchicalNamespace.enabled"] and not write[path]:
        yield Problem(path, "Hierarchical namespace buckets must use uniform bucket-level access.")


@service.refuses("^b/{}", "`storage.Bucket.retentionPolicy`")
def locked_retention(write: Write) -> Iterator[Problem]:
    """Shortening or removing a retention policy that is locked"""
    path = "retentionPolicy.retentionPeriod"
    if write.was("retentionPolicy.isLocked") and int(write[path] or 0) < int(write.was(path) or 0):
        yield Problem(
            path, "Cannot reduce the retention duration of a locked Retention Policy.", "forbidden", 403
        )


@service.refuses("^b/{}/(acl|defaultObjectAcl)/{}", "`storage.Bucket.iamConfiguration`")
def access_list_with_uniform_access(write: Write) -> Iterator[Problem]:
    """An access list in a bucket with uniform access"""
    bucket = write.other(names.parent(write.name, 2))
    if lookup(bucket, "iamConfiguration.uniformBucketLevelAccess.enabled"):
        yield Problem(
            "uniformBucketLevelAccess", "Cannot use the ACL API when uniform bucket-level access is enabled."
        )


@service.refuses(
    "^b/{}/(managedFolders|folders)/{}",
    "the parameter `allowNonEmpty` of `managedFolders.delete`, and the provider's argument `force_destroy`",
    on_delete=True,
)
def folder_with_contents(write: Write) -> Iterator[Problem]:
    """Deleting a folder that is not empty"""
    inside = [*write.others(names.parent(write.name)), *write.others(f"{names.parent(write.name, 2)}/o")]
    prefix = names.last(write.name).rstrip("/") + "/"
    is_forced = write.call.query.get("allowNonEmpty") == "true"
    if not is_forced and any(names.last(name).startswith(prefix) for name, _ in inside):
        kind = "managed folder" if "/managedFolders/" in write.name else "folder"
        yield Problem("", f"The {kind} you tried to delete is not empty.", "conflict", 409)
