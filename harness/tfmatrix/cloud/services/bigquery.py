"""BigQuery. Objects carry their id in a reference, such as `datasetReference.datasetId`."""

import re
from collections.abc import Iterator

from tfmatrix.cloud.engine import names, standard
from tfmatrix.cloud.engine.call import ApiCall
from tfmatrix.cloud.engine.objects import Objects
from tfmatrix.cloud.engine.rules import Problem, Write
from tfmatrix.cloud.engine.service import Service
from tfmatrix.cloud.wire.fields import fill, fill_each, lookup, messages_at
from tfmatrix.cloud.wire.messages import Json

service = Service()

_KINDS = {
    "datasets": "dataset",
    "tables": "table",
    "routines": "routine",
    "jobs": "job",
    "rowAccessPolicies": "policy",
}
_ANY_KIND = "|".join(_KINDS)
_LEGACY_ROLES = {
    "roles/bigquery.dataOwner": "OWNER",
    "roles/bigquery.dataEditor": "WRITER",
    "roles/bigquery.dataViewer": "READER",
}
_TABLE_TYPES = {
    "view": "VIEW",
    "materializedView": "MATERIALIZED_VIEW",
    "externalDataConfiguration": "EXTERNAL",
}
_LEGACY_TYPES = {"INT64": "INTEGER", "FLOAT64": "FLOAT", "BOOL": "BOOLEAN", "STRUCT": "RECORD"}
_CONNECTION = re.compile(r"projects/([^/]+)/locations/([^/]+)/connections/([^/]+)")
_CREATED_MS = "1704067200000"


def _reference(kind: str) -> str:
    return "rowAccessPolicyReference" if kind == "policy" else f"{kind}Reference"


@service.on(f"({_ANY_KIND}).insert")
def create(call: ApiCall) -> Json:
    kind = _KINDS[names.last(call.name)]
    return standard.create(call, lookup(call.body, f"{_reference(kind)}.{kind}Id"))


@service.completes(f"({_ANY_KIND})/{{}}")
def complete_reference(_: Objects, name: str, fields: Json) -> None:
    ids = {
        f"{kind}Id": found for collection, kind in _KINDS.items() if (found := names.part(name, collection))
    }
    fill(fields, {_reference(_KINDS[name.split("/")[-2]]): {"projectId": names.project_of(name), **ids}})
    fields["id"] = f"{names.project_of(name)}:{'.'.join(ids.values())}"
    fields["selfLink"] = f"https://bigquery.googleapis.com/bigquery/v2/{name}"
    if "policyId" not in ids:
        fill(fields, {"creationTime": _CREATED_MS, "lastModifiedTime": _CREATED_MS})


@service.completes("datasets/{}")
def complete_dataset(_: Objects, name: str, dataset: Json) -> None:
    fill(dataset, {"location": "US", "access": [{"role": "OWNER", "specialGroup": "projectOwners"}]})
    for entry in dataset["access"]:
        if entry.get("role") in _LEGACY_ROLES:
            entry["role"] = _LEGACY_ROLES[entry["role"]]


@service.completes("tables/{}")
def complete_table(_: Objects, name: str, table: Json) -> None:
    table["type"] = next((kind for field, kind in _TABLE_TYPES.items() if field in table), "TABLE")


@service.fills_in("datasets/{}")
def lower_emails(_: Objects, name: str, dataset: Json) -> None:
    for entry in dataset.get("access", []):
        entry |= {field: entry[field].lower() for field in ("userByEmail", "groupByEmail") if field in entry}


@service.fills_in("tables/{}")
def show_table(objects: Objects, name: str, table: Json) -> None:
    """A table takes on the defaults of its dataset."""
    dataset = objects.find(names.parent(name, 2)) or {}
    table["location"] = dataset.get("location", "US")
    if table["type"] == "TABLE":
        if key := lookup(dataset, "defaultEncryptionConfiguration.kmsKeyName"):
            fill(table, {"encryptionConfiguration": {"kmsKeyName": key}})
        if lifetime := dataset.get("defaultPartitionExpirationMs"):
            fill_each(table, {"timePartitioning": {"expirationMs": lifetime}})
    collation = dataset.get("defaultCollation") if table["type"] == "TABLE" else None
    _respell_columns(table.get("schema", {}), collation)
    for external in messages_at(table, "externalDataConfiguration"):
        if found := _CONNECTION.fullmatch(external.get("connectionId", "")):
            external["connectionId"] = ".".join(found.groups())


def _respell_columns(record: Json, collation: str | None) -> None:
    for column in messages_at(record, "fields"):
        column |= {field: column[field].upper() for field in ("type", "mode") if field in column}
        if column.get("type") in _LEGACY_TYPES:
            column["type"] = _LEGACY_TYPES[column["type"]]
        if collation and column.get("type") == "STRING":
            column.setdefault("collation", collation)
        _respell_columns(column, collation)


@service.completes("jobs/{}")
def complete_job(_: Objects, name: str, job: Json) -> None:
    job["status"] = {"state": "DONE"}


@service.invents("serviceAccount")
def invent_service_account(objects: Objects, name: str) -> Json:
    return {"email": f"bq-{objects.project_number(name)}@bigquery-encryption.iam.gserviceaccount.com"}


def _columns(record: Json | None) -> dict[str, Json]:
    return {str(column.get("name")).lower(): column for column in messages_at(record, "schema.fields")}


@service.refuses("tables/{}", "memiiso/debezium-server-bigquery#291")
def unknown_column(write: Write) -> Iterator[Problem]:
    """Partitioning or clustering by a column that the table lacks"""
    columns = _columns({"schema": write["schema"]}) if write["type"] == "TABLE" else {}
    uses = {"partitioning": [write["timePartitioning.field"], write["rangePartitioning.field"]]}
    for use, wanted in (uses | {"clustering": write["clustering.fields"] or []}).items():
        if columns and any(one and one[0] != "_" and one.lower() not in columns for one in wanted):
            yield Problem(use, f"The field specified for {use} cannot be found in the schema.")


@service.refuses("tables/{}", "https://cloud.google.com/bigquery/docs/managing-table-schemas")
def new_required_column(write: Write) -> Iterator[Problem]:
    """A required column that is added to a table"""
    old = _columns(write.old) if write["type"] == "TABLE" else {}
    for name, column in _columns({"schema": write["schema"]}).items():
        if old and name not in old and str(column.get("mode")).upper() == "REQUIRED":
            message = f"Provided Schema does not match Table {write['id']}. Cannot add required fields"
            yield Problem("schema", f"{message} to an existing schema. (field: {name})")


@service.refuses("datasets/{}", "the parameter `deleteContents` of `datasets.delete`", on_delete=True)
def dataset_with_tables(write: Write) -> Iterator[Problem]:
    """Deleting a dataset that still has tables"""
    if write.call.query.get("deleteContents") != "true" and any("/tables/" in one for one in write.held()):
        yield Problem("", f"Dataset {write.was('id')} is still in use", "resourceInUse")
