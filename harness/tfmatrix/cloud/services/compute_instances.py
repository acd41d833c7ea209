"""Compute Engine's instances, their disks, templates and managed groups."""

from tfmatrix.cloud.engine import names, standard
from tfmatrix.cloud.engine.call import ApiCall
from tfmatrix.cloud.engine.objects import Objects
from tfmatrix.cloud.engine.places import region_of, zones_of
from tfmatrix.cloud.engine.service import Service
from tfmatrix.cloud.services.compute_catalog import latest_image
from tfmatrix.cloud.services.compute_links import link, name_in
from tfmatrix.cloud.wire.fields import fill, merged
from tfmatrix.cloud.wire.messages import Json, NotFound

service = Service()

_DISK_FIELDS = {"diskSizeGb": "sizeGb", "diskType": "type", "diskName": "name"}


@service.invents("zones/{}/instances/{}")
def invent_instance(_: Objects, name: str) -> Json:
    return {
        "machineType": link(f"{names.parent(name, 2)}/machineTypes/e2-medium"),
        "disks": [{"boot": True}],
        "networkInterfaces": [{}],
    }


@service.completes("zones/{}/instances/{}")
def complete_instance(objects: Objects, name: str, instance: Json) -> None:
    fill(instance, {"cpuPlatform": "Intel Broadwell"})
    if "sourceMachineImage" in instance:
        fill(instance, {"disks": [{"boot": True, "autoDelete": True}], "networkInterfaces": [{}]})
    _complete_properties(name, instance)
    for index, disk in enumerate(instance.get("disks", [])):
        _complete_attachment(objects, name, index, disk)
    for index, interface in enumerate(instance.get("networkInterfaces", [])):
        _complete_interface(objects, name, index, interface)


def _complete_properties(name: str, properties: Json) -> None:
    fingerprint = {"fingerprint": names.tag(name)}
    fill(properties, {"metadata": fingerprint, "tags": fingerprint, "scheduling": {}})
    for account in properties.get("serviceAccounts", []):
        fill(account, {"email": "default"})


def _complete_attachment(objects: Objects, instance: str, index: int, disk: Json) -> None:
    fill(disk, {"type": "PERSISTENT", "mode": "READ_WRITE", "deviceName": f"persistent-disk-{index}"})
    disk["index"] = index
    wanted = disk.pop("initializeParams", {})
    if disk["type"] == "SCRATCH":
        fill(disk, {"diskSizeGb": wanted.get("diskSizeGb", "375")})
        return
    disks = f"{names.parent(instance, 2)}/disks"
    name = name_in(disk.get("source") or wanted.get("diskName") or names.last(instance), disks)
    if not objects.exists(name):
        fields = {_DISK_FIELDS.get(field, field): value for field, value in wanted.items()}
        objects.save(name, fields | {"diskEncryptionKey": disk.get("diskEncryptionKey")})
    disk["source"] = link(name)


def _complete_interface(objects: Objects, instance: str, index: int, interface: Json) -> None:
    project, region = names.parent(instance, 4), region_of(names.part(instance, "zones"))
    subnetworks = f"{project}/regions/{region}/subnetworks"
    subnetwork = name_in(
        interface.get("subnetwork") or names.last(interface.get("network") or "default"), subnetworks
    )
    network = (objects.find(subnetwork) or {}).get("network") or link(f"{project}/global/networks/default")
    address = names.ip_address(f"{instance}/{index}")
    fill(interface, {"name": f"nic{index}", "network": network, "subnetwork": link(subnetwork)})
    fill(interface, {"networkIP": address, "fingerprint": names.tag(instance)})
    for access in interface.get("accessConfigs", []):
        fill(access, {"name": "external-nat", "natIP": names.public_ip_address(f"{instance}/{index}")})


@service.on("instances.delete")
def delete_instance(call: ApiCall) -> Json:
    for disk in call.objects.get(call.name).get("disks", []):
        if disk.get("autoDelete") and "source" in disk:
            call.objects.remove(name_in(disk["source"], ""))
    return standard.delete(call)


@service.on("instances.(attach|detach)Disk")
def change_disks(call: ApiCall) -> Json:
    disks = call.objects.get_or_invent(call.subject).get("disks", [])
    disks = [disk for disk in disks if disk["deviceName"] != call.query.get("deviceName")]
    return call.change({"disks": [*disks, call.body] if call.body else disks})


@service.on("instances.setDiskAutoDelete")
def set_auto_delete(call: ApiCall) -> Json:
    disks = call.objects.get(call.subject)["disks"]
    for disk in disks:
        if disk["deviceName"] == call.query["deviceName"]:
            disk["autoDelete"] = call.query["autoDelete"] == "true"
    return call.change({"disks": disks})


@service.on("instances.(updateNetworkInterface|(add|update|delete)AccessConfig)")
def change_interface(call: ApiCall) -> Json:
    patch = call.body
    if "AccessConfig" in call.route.action:
        patch = {"accessConfigs": [call.body] if call.body else None}
    interfaces = [
        merged(interface, patch) if interface["name"] == call.query.get("networkInterface") else interface
        for interface in call.objects.get(call.subject)["networkInterfaces"]
    ]
    return call.change({"networkInterfaces": interfaces})


@service.on("instances.setServiceAccount")
def set_service_account(call: ApiCall) -> Json:
    return call.change({"serviceAccounts": [call.body] if call.body.get("email") else None})


@service.on("(regionI|i)nstanceGroupManagers.resize")
def resize_group(call: ApiCall) -> Json:
    return call.change({"targetSize": int(call.query["size"])})


@service.on("reservations.resize")
def resize_reservation(call: ApiCall) -> Json:
    return call.change({"specificReservation": {"count": call.body["specificSkuCount"]}})


@service.completes("disks/{}")
def complete_disk(objects: Objects, name: str, disk: Json) -> None:
    fill(disk, {"sizeGb": "10", "type": link(f"{names.parent(name, 2)}/diskTypes/pd-standard")})
    if image := disk.get("sourceImage"):
        image = name_in(image, f"projects/{names.project_of(name)}/global/images")
        try:
            disk["sourceImage"] = link(latest_image(objects, image)[0] if "/family/" in image else image)
        except NotFound:
            disk["sourceImage"] = link(image)


@service.on("createSnapshot")
def create_snapshot(call: ApiCall) -> Json:
    name = f"projects/{names.project_of(call.name)}/global/snapshots/{call.body['name']}"
    return call.save(name, call.body | {"sourceDisk": link(call.subject)})


@service.invents("instanceTemplates/{}")
def invent_template(_: Objects, name: str) -> Json:
    network = link(f"projects/{names.project_of(name)}/global/networks/default")
    disk = {
        "boot": True,
        "initializeParams": {"sourceImage": "projects/debian-cloud/global/images/family/debian-12"},
    }
    return {
        "properties": {
            "machineType": "e2-medium",
            "disks": [disk],
            "networkInterfaces": [{"network": network}],
        }
    }


@service.completes("instanceTemplates/{}")
def complete_template(_: Objects, name: str, template: Json) -> None:
    properties = template.setdefault("properties", {})
    _complete_properties(name, properties)
    for index, disk in enumerate(properties.get("disks", [])):
        fill(disk, {"type": "PERSISTENT", "mode": "READ_WRITE", "deviceName": f"persistent-disk-{index}"})


@service.completes("instanceGroupManagers/{}")
def complete_manager(objects: Objects, name: str, manager: Json) -> None:
    group = name.replace("/instanceGroupManagers/", "/instanceGroups/")
    if not any(manager.get("resourcePolicies", {}).values()):
        manager.pop("resourcePolicies", None)
    status = {
        "isStable": True,
        "versionTarget": {"isReached": True},
        "allInstancesConfig": {"effective": True},
    }
    status["stateful"] = {"hasStatefulConfig": False, "perInstanceConfigs": {"allEffective": True}}
    fill(manager, {"instanceGroup": link(group), "targetSize": 0, "status": status})
    if region := names.part(name, "regions"):
        zones = [{"zone": link(f"{names.parent(name, 4)}/zones/{zone}")} for zone in zones_of(region)]
        fill(manager, {"distributionPolicy": {"zones": zones}})
    ports = manager.get("namedPorts") or (objects.find(group) or {}).get("namedPorts")
    objects.save(group, {"size": manager["targetSize"], "namedPorts": ports})


@service.on("setNamedPorts")
def set_named_ports(call: ApiCall) -> Json:
    """A managed group's ports are set on its instance group, and read from its manager."""
    patch = {"namedPorts": call.body.get("namedPorts")}
    reply = call.change(patch)
    if call.objects.exists(manager := call.subject.replace("/instanceGroups/", "/instanceGroupManagers/")):
        call.objects.change(manager, patch)
    return reply
