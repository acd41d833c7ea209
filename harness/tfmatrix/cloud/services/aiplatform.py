"""Vertex AI."""

from tfmatrix.cloud import standard
from tfmatrix.cloud.call import Call
from tfmatrix.cloud.messages import Json
from tfmatrix.cloud.service import Service

service = Service()


@service.on("notebookRuntimes.assign")
def assign_runtime(call: Call) -> Json:
    template = {"notebookRuntimeTemplate": call.body["notebookRuntimeTemplate"]}
    fields = {"notebookRuntimeTemplateRef": template, "runtimeState": "RUNNING"}
    return standard.create(call, fields=call.body["notebookRuntime"] | fields)


@service.on("notebookRuntimes.(start|stop)")
def start_or_stop(call: Call) -> Json:
    state = "RUNNING" if call.route.action == "start" else "STOPPED"
    return call.answer(call.name, call.objects.change(call.name, {"runtimeState": state}))
