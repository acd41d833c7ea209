"""Kubernetes Engine: node pools, whose sizes clients read from Compute Engine's instance groups."""

from tfmatrix.cloud.engine import names, standard
from tfmatrix.cloud.engine.call import ApiCall
from tfmatrix.cloud.engine.objects import Objects
from tfmatrix.cloud.engine.places import zones_of
from tfmatrix.cloud.engine.service import Service
from tfmatrix.cloud.services.compute_links import link, name_in
from tfmatrix.cloud.wire.fields import fill, keep_in_step, lookup
from tfmatrix.cloud.wire.messages import Json

service = Service()

VERSIONS = [f"1.{minor}.5-gke.1000" for minor in range(35, 23, -1)]
DEFAULT_VERSION = VERSIONS[2]

_RENAMED = {
    "nodeVersion": "version",
    "nodeNetworkConfig": "networkConfig",
    "nodePoolAutoscaling": "autoscaling",
}
# An update wraps these, so that it can tell an empty value from none.
_WRAPPED = {"labels": "labels", "resourceLabels": "labels", "tags": "tags", "taints": "taints"}
_METADATA_MODES = [
    {"mode": "GKE_METADATA", "nodeMetadata": "GKE_METADATA_SERVER"},
    {"mode": "GCE_METADATA", "nodeMetadata": "EXPOSE"},
]


def self_link(name: str) -> str:
    return f"https://container.googleapis.com/v1/{name}"


def full_version(wanted: str | None) -> str:
    if wanted == "latest":
        return VERSIONS[0]
    if not wanted or wanted == "-":
        return DEFAULT_VERSION
    if "gke" in wanted:
        return wanted
    return f"{wanted}.5-gke.1000" if wanted.count(".") < 2 else f"{wanted}-gke.1000"


def position(objects: Objects, cluster: str, pool: str) -> int:
    """A cluster shows its pools in the order of their creation."""
    return int(objects.note(cluster, "pools").get(pool, 0))


def show_metadata_mode(objects: Objects, name: str, fields: Json, config: str) -> None:
    """`nodeMetadata` is the older name, which only the beta API has."""
    if metadata := lookup(fields, path := f"{config}.workloadMetadataConfig"):
        keep_in_step(metadata, objects.stored(name, path), _METADATA_MODES)


@service.completes("nodePools/{}")
def complete_pool(objects: Objects, name: str, pool: Json) -> None:
    cluster_name = names.parent(name, 2)
    cluster = objects.store.get(objects.key(cluster_name)) or {}
    order = objects.note(cluster_name, "pools")
    objects.save_note(cluster_name, "pools", {names.last(name): len(order)} | order)
    zones = cluster.get("locations") or zones_of(names.part(name, "locations"))[:3]
    fill(pool, {"status": "RUNNING", "locations": zones, "config": {}})
    show_metadata_mode(objects, name, pool, "config")
    pool.setdefault("management", {"autoRepair": True, "autoUpgrade": True})  # sent empty, it is all off
    version = full_version(pool.get("version") or cluster.get("currentMasterVersion"))
    pool |= {"name": names.last(name), "selfLink": self_link(name), "version": version}
    group = f"gke-{names.last(cluster_name)}-{names.last(name)}-{names.number(name, 8)}-grp"
    zonal = f"projects/{names.project_of(name)}/zones"
    managers = [f"{zonal}/{zone}/instanceGroupManagers/{group}" for zone in pool["locations"]]
    size = objects.note(name, "size").get("nodeCount", pool.get("initialNodeCount", 0))
    for manager in managers:
        objects.of("compute").save(manager, {"targetSize": size})
    pool["instanceGroupUrls"] = [link(manager) for manager in managers]


@service.on("nodePools.update")
def update_pool(call: ApiCall) -> Json:
    return update_through_cluster(call, call.name, call.body)


def update_through_cluster(call: ApiCall, name: str, update: Json) -> Json:
    pool, schema = call.objects.get(name), call.objects.schema(name)
    for sent, value in update.items():
        field = _RENAMED.get(sent, sent)
        if field in _WRAPPED:
            pool["config"][field] = value.get(_WRAPPED[field])
        elif field == "networkConfig":
            pool[field] = pool.get(field, {}) | value
        elif field in schema["config"]:
            pool["config"][field] = value
        elif field in schema:
            pool[field] = value
    return call.answer(name, call.objects.save(name, pool))


@service.on("nodePools.setSize")
def set_size(call: ApiCall) -> Json:
    pool = call.objects.get(call.name)
    call.objects.save_note(call.name, "size", {"nodeCount": call.body.get("nodeCount", 0)})
    return call.answer(call.name, call.objects.save(call.name, pool))


@service.on("nodePools.delete")
def delete_pool(call: ApiCall) -> Json:
    remove_groups(call.objects, call.name)
    return standard.delete(call)


def remove_groups(objects: Objects, pool: str) -> None:
    for url in objects.get(pool)["instanceGroupUrls"]:
        objects.of("compute").remove(name_in(url, ""))
