"""Cloud Monitoring."""

from tfmatrix.cloud import standard
from tfmatrix.cloud.call import Call
from tfmatrix.cloud.fields import fill
from tfmatrix.cloud.messages import Json
from tfmatrix.cloud.objects import Objects
from tfmatrix.cloud.service import Service

service = Service()


@service.on("metricDescriptors.create")
def create_descriptor(call: Call) -> Json:
    return standard.create(call, call.body["type"])


@service.completes("uptimeCheckConfigs/{}")
def complete_check(_: Objects, name: str, check: Json) -> None:
    if "httpCheck" in check:
        fill(check["httpCheck"], {"path": "/"})
