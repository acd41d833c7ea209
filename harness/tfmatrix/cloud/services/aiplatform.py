"""Vertex AI."""

from tfmatrix.cloud.engine import standard
from tfmatrix.cloud.engine.call import ApiCall
from tfmatrix.cloud.engine.service import Service
from tfmatrix.cloud.wire.messages import Json

service = Service()


@service.on("notebookRuntimes.assign")
def assign_runtime(call: ApiCall) -> Json:
    template = {"notebookRuntimeTemplate": call.body["notebookRuntimeTemplate"]}
    fields = {"notebookRuntimeTemplateRef": template, "runtimeState": "RUNNING"}
    return standard.create(call, fields=call.body["notebookRuntime"] | fields)


@service.on("notebookRuntimes.(start|stop)")
def start_or_stop(call: ApiCall) -> Json:
    state = "RUNNING" if call.route.action == "start" else "STOPPED"
    return call.change({"runtimeState": state})


@service.on("indexEndpoints.(deploy|undeploy|mutateDeployed)Index")
def change_deployed_indexes(call: ApiCall) -> Json:
    sent = call.body.get("deployedIndex") or (call.body if "id" in call.body else None)
    identifier = sent["id"] if sent else call.body["deployedIndexId"]
    deployed = {index["id"]: index for index in call.objects.get(call.name).get("deployedIndexes", [])}
    old = deployed.pop(identifier, {})
    indexes = [*deployed.values(), *([old | sent] if sent else [])]
    return call.change({"deployedIndexes": indexes})
