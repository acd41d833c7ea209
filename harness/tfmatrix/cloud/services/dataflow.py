"""Dataflow. Clients read a job's template and parameters back from its pipeline options."""

import json

from tfmatrix.cloud.engine import names
from tfmatrix.cloud.engine.call import ApiCall
from tfmatrix.cloud.engine.service import Service
from tfmatrix.cloud.wire.messages import Json

service = Service()


@service.on("templates.create")
def launch_template(call: ApiCall) -> Json:
    return _launch(call, call.body, call.body["gcsPath"], "JOB_TYPE_BATCH")


@service.on("flexTemplates.launch")
def launch_flex_template(call: ApiCall) -> Json:
    launch = call.body["launchParameter"]
    return {"job": _launch(call, launch, launch["containerSpecGcsPath"], "JOB_TYPE_STREAMING")}


def _launch(call: ApiCall, launch: Json, template: str, kind: str) -> Json:
    name = f"{names.parent(call.name)}/jobs/{names.number(json.dumps(launch, sort_keys=True))}"
    environment = launch.get("environment", {})
    options = environment | launch.get("parameters", {}) | {"templateLocation": template}
    job = {
        "id": names.last(name),
        "name": launch["jobName"],
        "projectId": names.project_of(name),
        "type": kind,
        "currentState": "JOB_STATE_RUNNING",
        "labels": environment.get("additionalUserLabels"),
        "environment": {
            "serviceKmsKeyName": environment.get("kmsKeyName"),
            "sdkPipelineOptions": {"options": options},
            "workerPools": [{"autoscalingSettings": {}}],  # clients panic without one
        },
    }
    return call.save(name, job)


@service.on("jobs.update")
def request_state(call: ApiCall) -> Json:
    return call.change({"currentState": call.body["requestedState"]})
