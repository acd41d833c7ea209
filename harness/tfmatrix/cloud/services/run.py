"""Cloud Run. Version 1 has the shapes of Kubernetes, and version 2 those of other Google APIs."""

import re
from collections.abc import Iterator

from tfmatrix.cloud.engine import names, standard
from tfmatrix.cloud.engine.call import ApiCall
from tfmatrix.cloud.engine.objects import Objects
from tfmatrix.cloud.engine.rules import Problem, Write
from tfmatrix.cloud.engine.service import Service
from tfmatrix.cloud.wire.fields import fill, fill_each, lookup, messages_at
from tfmatrix.cloud.wire.messages import Json

service = Service(patch_replaces=True)

_CONTAINERS = [{"image": "us-docker.pkg.dev/cloudrun/container/hello"}]

_LIMITS = {"cpu": "1000m", "memory": "512Mi"}


def _url(name: str) -> str:
    return f"https://{names.last(name)}-{names.number(name, 10)}-uc.a.run.app"


@service.on("namespaces.\\w+.create")
def create_by_metadata(call: ApiCall) -> Json:
    return standard.create(call, call.body["metadata"]["name"])


@service.invents("^namespaces/{}/services/{}")
def invent_v1_service(_: Objects, name: str) -> Json:
    return {"spec": {"template": {"spec": {"containers": _CONTAINERS}}}}


@service.completes("^namespaces/{}/{}/{}")
def complete_v1(_: Objects, name: str, fields: Json) -> None:
    identity = {"name": names.last(name), "namespace": names.part(name, "namespaces"), "uid": names.uid(name)}
    fill(fields, {"metadata": identity | {"generation": 1, "resourceVersion": names.tag(name)}})
    status: Json = {"conditions": [{"type": "Ready", "status": "True"}]}
    status["observedGeneration"] = fields["metadata"]["generation"]
    if "/services/" in name:
        revision = f"{names.last(name)}-00001"
        status |= {
            "url": _url(name),
            "latestReadyRevisionName": revision,
            "latestCreatedRevisionName": revision,
        }
    fields["status"] = status


@service.fills_in("^namespaces/{}/services/{}")
def show_v1_service(objects: Objects, name: str, fields: Json) -> None:
    account = names.default_account(objects.store.project_number(names.part(name, "namespaces")))
    ingress = lookup(fields, "metadata.annotations") or {}
    annotations = {
        "run.googleapis.com/ingress": "all",
        "run.googleapis.com/ingress-status": ingress.get("run.googleapis.com/ingress", "all"),
        "run.googleapis.com/operation-id": names.uid(name),
        "serving.knative.dev/creator": account,
        "serving.knative.dev/lastModifier": account,
    }
    defaults: dict[str, Json] = {
        "metadata": {"annotations": annotations},
        "spec": {"traffic": [{"latestRevision": True, "percent": 100}]},
        "spec.template.spec": {
            "serviceAccountName": account,
            "containerConcurrency": 80,
            "timeoutSeconds": 300,
        },
        "spec.template.spec.containers": {"resources": {"limits": _LIMITS}},
    }
    fill_each(fields, defaults)
    _show_port(list(messages_at(fields, "spec.template.spec.containers")))


@service.fills_in("locations/{}/services/{}")
def show_v2_service(objects: Objects, name: str, fields: Json) -> None:
    containers = list(messages_at(fields, "template.containers"))
    for container in containers:
        container.setdefault("resources", {"cpuIdle": True})
    defaults: dict[str, Json] = {
        "": {
            "ingress": "INGRESS_TRAFFIC_ALL",
            "launchStage": "GA",
            "traffic": [{"type": "TRAFFIC_TARGET_ALLOCATION_TYPE_LATEST", "percent": 100}],
        },
        "template": {
            "serviceAccount": names.default_account(objects.project_number(name)),
            "maxInstanceRequestConcurrency": 80,
            "timeout": "300s",
        },
        "template.containers.resources": {"limits": _LIMITS},
    }
    fill_each(fields, defaults)
    for template in messages_at(fields, "template"):
        template.setdefault("scaling", {"maxInstanceCount": 100})
    _show_port(containers)


def _show_port(containers: list[Json]) -> None:
    """The container that takes requests gets a port, and a probe of it."""
    for container in [listening for listening in containers if "ports" in listening] or containers[:1]:
        container.setdefault("ports", [{}])
        fill_each(container, {"ports": {"name": "http1", "containerPort": 8080}})
        socket = {"port": container["ports"][0]["containerPort"]}
        probe = {"timeoutSeconds": 240, "periodSeconds": 240, "failureThreshold": 1, "tcpSocket": socket}
        container.setdefault("startupProbe", probe)


@service.invents("locations/{}/services/{}")
def invent_v2_service(_: Objects, name: str) -> Json:
    return {"template": {"containers": _CONTAINERS}}


@service.completes("locations/{}/(services|jobs|workerPools)/{}")
def complete_v2(_: Objects, name: str, fields: Json) -> None:
    ready = {"type": "Ready", "state": "CONDITION_SUCCEEDED"}
    fields |= {"terminalCondition": ready, "generation": "1", "observedGeneration": "1"}
    if "/services/" in name:
        revision = f"{name}/revisions/{names.last(name)}-00001"
        fields |= {"uri": _url(name), "urls": [_url(name)], "latestReadyRevision": revision}


_SERVICES = "(locations|^namespaces)/{}/services/{}"


def _containers(write: Write) -> tuple[str, list[Json]]:
    path = "spec.template.spec.containers" if write.name.startswith("namespaces/") else "template.containers"
    return path, list(messages_at(write.new, path))


@service.refuses(_SERVICES, "terraform-google-modules/terraform-docs-samples#171")
def service_name(write: Write) -> Iterator[Problem]:
    """A service's name with other characters than lowercase letters, digits and hyphens"""
    if not re.fullmatch("[a-z]([a-z0-9-]{0,61}[a-z0-9])?", names.last(write.name)):
        yield Problem("name", "Resource name must use only lowercase letters, numbers and '-'.")


@service.refuses(_SERVICES, "hashicorp/terraform-provider-google#26877")
def reserved_variable(write: Write) -> Iterator[Problem]:
    """A variable named `PORT` in a service's only container"""
    path, containers = _containers(write)
    if len(containers) == 1 and any(one.get("name") == "PORT" for one in write.each(f"{path}.env")):
        yield Problem(f"{path}.env", f"{path}[0].env: The following reserved env names were provided: PORT.")


@service.refuses(_SERVICES, "GoogleCloudPlatform/magic-modules#10173")
def several_ports(write: Write) -> Iterator[Problem]:
    """A container with more than one port"""
    path, containers = _containers(write)
    if any(len(container.get("ports", ())) > 1 for container in containers):
        yield Problem(f"{path}.ports", f"{path}.ports: ports should contain 0 or 1 port.")


@service.refuses(_SERVICES, "`run.GoogleCloudRunV2VolumeMount.name`")
def unknown_volume(write: Write) -> Iterator[Problem]:
    """A mount of a volume that the service lacks"""
    path, _ = _containers(write)
    known = [volume.get("name") for volume in write.each(path.replace("containers", "volumes"))]
    for mount in write.each(f"{path}.volumeMounts"):
        if mount.get("name") not in (*known, "cloudsql"):
            yield Problem(
                f"{path}.volumeMounts", f"{path}.volume_mounts: Volume {mount.get('name')} not found."
            )


@service.refuses("^namespaces/{}/services/{}", "hashicorp/terraform-provider-google#6491")
def revision_name(write: Write) -> Iterator[Problem]:
    """A revision whose name does not begin with its service's"""
    if (name := write["spec.template.metadata.name"]) and not name.startswith(f"{names.last(write.name)}-"):
        message = "The revision name must be prefixed by the name of the enclosing Service with a trailing -"
        yield Problem("spec.template.metadata.name", message)
