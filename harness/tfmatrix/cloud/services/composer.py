"""Cloud Composer."""

from tfmatrix.cloud import names
from tfmatrix.cloud.fields import fill
from tfmatrix.cloud.messages import Json
from tfmatrix.cloud.objects import Objects
from tfmatrix.cloud.service import Service

service = Service()


@service.completes("environments/{}")
def complete_environment(_: Objects, name: str, environment: Json) -> None:
    config = {
        "softwareConfig": {"imageVersion": "composer-2.9.7-airflow-2.9.3"},
        "dagGcsPrefix": f"gs://composer-{names.number(name)}/dags",
        "airflowUri": f"https://x{names.number(name)}.example.com",
    }
    fill(environment, {"config": config})
