"""Bigtable's admin API. Most of its calls arrive as gRPC."""

from collections.abc import Iterator

from tfmatrix.cloud.engine import names, standard
from tfmatrix.cloud.engine.call import ApiCall
from tfmatrix.cloud.engine.objects import Objects
from tfmatrix.cloud.engine.rules import Problem, Write
from tfmatrix.cloud.engine.service import Service
from tfmatrix.cloud.wire.fields import fill, lookup, masked
from tfmatrix.cloud.wire.messages import ApiError, Json

service = Service()


@service.on("instances.create")
def create_instance(call: ApiCall) -> Json:
    operation = standard.create(call)
    for identifier, cluster in call.body.get("clusters", {}).items():
        call.objects.save(f"{call.target}/clusters/{identifier}", cluster)
    return operation


@service.on("(instances|clusters).update")
def update_some_fields(call: ApiCall) -> Json:
    """Although it is a PUT, clients send only what changes."""
    return call.answer(call.name, call.objects.save(call.name, call.objects.get(call.name) | call.body))


@service.completes("instances/{}")
def complete_instance(_: Objects, name: str, instance: Json) -> None:
    fill(instance, {"type": "PRODUCTION"})


@service.completes("clusters/{}")
def complete_cluster(_: Objects, name: str, cluster: Json) -> None:
    fewest = lookup(cluster, "clusterConfig.clusterAutoscalingConfig.autoscalingLimits.minServeNodes")
    fill(cluster, {"serveNodes": fewest or 1, "defaultStorageType": "SSD"})


@service.fills_in("clusters/{}")
def show_scaling_factor(_: Objects, name: str, cluster: Json) -> None:
    fill(cluster, {"nodeScalingFactor": "NODE_SCALING_FACTOR_1X"})


@service.on("tables.modifyColumnFamilies")
def modify_families(call: ApiCall) -> Json:
    table = call.objects.get(call.name)
    families = table.setdefault("columnFamilies", {})
    for change in call.body["modifications"]:
        family = change["id"]
        if ("create" in change) == (family in families):
            status, problem = (409, "already has") if family in families else (404, "has no")
            raise ApiError(status, f"'{call.name}' {problem} column family '{family}'")
        if "create" in change:
            families[family] = change["create"]
        elif "update" in change:
            mask = change.get("updateMask") or "gcRule"
            families[family] = masked(families[family], change["update"], mask.split(","))
        else:
            del families[family]
    return call.answer(call.name, call.objects.save(call.name, table))


@service.on("tables.generateConsistencyToken")
def generate_token(call: ApiCall) -> Json:
    return {"consistencyToken": names.tag(call.name)}


@service.on("tables.checkConsistency")
def check_consistency(_: ApiCall) -> Json:
    return {"consistent": True}


@service.refuses("tables/{}", "`bigtableadmin.Table.deletionProtection`")
def protected_families(write: Write) -> Iterator[Problem]:
    """Deleting a column family of a table that is protected"""
    gone = (write.was("columnFamilies") or {}).keys() - (write["columnFamilies"] or {}).keys()
    if gone and write["deletionProtection"]:
        yield Problem("deletionProtection", "Unable to delete: the deletion protection field is set to true.")


@service.refuses(
    "(tables|authorizedViews|logicalViews|materializedViews)/{}",
    "`bigtableadmin.Table.deletionProtection`",
    on_delete=True,
)
def protected_table(write: Write) -> Iterator[Problem]:
    """Deleting a table or a view that is protected"""
    if write.was("deletionProtection"):
        yield Problem("deletionProtection", "Unable to delete: the deletion protection field is set to true.")


@service.refuses("tables/{}", "the provider's acceptance test `change_stream_enable`", on_delete=True)
def streaming_table(write: Write) -> Iterator[Problem]:
    """Deleting a table that has a change stream"""
    if write.was("changeStreamConfig.retentionPeriod"):
        yield Problem(
            "changeStreamConfig", "Unable to delete the table, because the change stream is enabled."
        )


@service.refuses("tables/{}", "`bigtableadmin.ColumnFamily.valueType`")
def aggregate_type(write: Write) -> Iterator[Problem]:
    """Another aggregate type for a column family"""
    for name, family in (write["columnFamilies"] or {}).items():
        old = lookup((write.was("columnFamilies") or {}).get(name), "valueType.aggregateType")
        if old and (new := lookup(family, "valueType.aggregateType")) and new.keys() != old.keys():
            yield Problem("columnFamilies", "Immutable fields 'value_type.aggregate_type' cannot be updated.")
