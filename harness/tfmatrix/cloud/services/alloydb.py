"""AlloyDB."""

from tfmatrix.cloud.engine import names
from tfmatrix.cloud.engine.objects import Objects
from tfmatrix.cloud.engine.service import Service
from tfmatrix.cloud.wire.fields import fill_each, lookup
from tfmatrix.cloud.wire.messages import Json

service = Service()


@service.completes("clusters/{}")
def show_network_twice(objects: Objects, name: str, cluster: Json) -> None:
    """`network` is the older place of `networkConfig.network`."""
    older, newer = cluster.get("network"), lookup(cluster, "networkConfig.network")
    if network := older if older and (not newer or older != objects.stored(name, "network")) else newer:
        cluster |= {
            "network": network,
            "networkConfig": cluster.get("networkConfig", {}) | {"network": network},
        }


@service.fills_in("clusters/{}")
def show_backup_policy(_: Objects, name: str, cluster: Json) -> None:
    defaults = {"backupWindow": "3600s", "location": names.part(name, "locations")}
    fill_each(cluster, {"automatedBackupPolicy": defaults})
