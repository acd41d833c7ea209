"""AlloyDB."""

from collections.abc import Iterator

from tfmatrix.cloud.engine import names
from tfmatrix.cloud.engine.objects import Objects
from tfmatrix.cloud.engine.rules import Problem, Write
from tfmatrix.cloud.engine.service import Service
from tfmatrix.cloud.wire.fields import fill_each, lookup
from tfmatrix.cloud.wire.messages import Json

service = Service()


@service.completes("clusters/{}")
def show_network_twice(objects: Objects, name: str, cluster: Json) -> None:
    """`network` is the older place of `networkConfig.network`."""
    older, newer = cluster.get("network"), lookup(cluster, "networkConfig.network")
    if network := older if older and (not newer or older != objects.stored(name, "network")) else newer:
        # Google keeps the project's number, which the provider takes to be the same as its id.
        project = f"projects/{names.project_of(network)}/"
        network = network.replace(project, f"projects/{objects.project_number(network)}/")
        cluster |= {
            "network": network,
            "networkConfig": cluster.get("networkConfig", {}) | {"network": network},
        }


@service.fills_in("clusters/{}")
def show_backup_policy(_: Objects, name: str, cluster: Json) -> None:
    defaults = {"backupWindow": "3600s", "location": names.part(name, "locations")}
    fill_each(cluster, {"automatedBackupPolicy": defaults})


@service.refuses("clusters/{}", "the provider's acceptance test `standardClusterUpdateFailure`")
def back_to_trial(write: Write) -> Iterator[Problem]:
    """A standard cluster that becomes a trial"""
    if write.was(path := "subscriptionType") == "STANDARD" and write[path] == "TRIAL":
        yield Problem(path, "The request was invalid: invalid subscription_type update")


@service.refuses("instances/{}", "`alloydb.Instance.gceZone`")
def zone_of_regional(write: Write) -> Iterator[Problem]:
    """A new regional instance with a zone"""
    if write.old is None and write["availabilityType"] == "REGIONAL" and write["gceZone"]:
        yield Problem("gceZone", "The request was invalid: only a ZONAL instance can have a zone")
