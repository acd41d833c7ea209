"""Certificate Manager."""

from tfmatrix.cloud import names
from tfmatrix.cloud.messages import Json
from tfmatrix.cloud.objects import Objects
from tfmatrix.cloud.service import Service

service = Service()


@service.completes("dnsAuthorizations/{}")
def complete_authorization(_: Objects, name: str, authorization: Json) -> None:
    record = {"name": f"_acme-challenge.{authorization.get('domain')}.", "type": "CNAME"}
    authorization["dnsResourceRecord"] = record | {"data": f"{names.uid(name)}.authorize.example.com."}
