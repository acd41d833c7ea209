"""Cloud Domains. A registration is named after its domain."""

from tfmatrix.cloud import standard
from tfmatrix.cloud.call import Call
from tfmatrix.cloud.messages import Json
from tfmatrix.cloud.service import Service

service = Service()


@service.on("registrations.register")
def register(call: Call) -> Json:
    return standard.create(call, call.body["registration"]["domainName"])
