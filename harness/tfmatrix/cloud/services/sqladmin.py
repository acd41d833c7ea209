"""Cloud SQL."""

from tfmatrix.cloud.engine import names, standard
from tfmatrix.cloud.engine.call import ApiCall
from tfmatrix.cloud.engine.objects import Objects
from tfmatrix.cloud.engine.places import zones_of
from tfmatrix.cloud.engine.service import Service
from tfmatrix.cloud.services import sqladmin_rules
from tfmatrix.cloud.wire.fields import fill, fill_each, keep_in_step, lookup, merged, messages_at
from tfmatrix.cloud.wire.messages import Json
from tfmatrix.model.api import REGION

service = Service(named_by_body=True)
service.include(sqladmin_rules.service)

_LEFT_OUT_WHEN_OFF = {
    "dataCacheConfig": "dataCacheEnabled",
    "connectionPoolConfig": "connectionPoolingEnabled",
}
_CHARSETS = {
    "POSTGRES": ("UTF8", "en_US.UTF8"),
    "MYSQL_5": ("utf8", "utf8_general_ci"),
    "MYSQL_8": ("utf8mb4", "utf8mb4_0900_ai_ci"),
}


@service.completes("instances/{}(/databases/{})?")
def complete_link(_: Objects, name: str, fields: Json) -> None:
    fields["project"] = names.project_of(name)
    fields["selfLink"] = f"https://sqladmin.googleapis.com/sql/v1beta4/{name}"


@service.invents("instances/{}")
def invent_instance(_: Objects, name: str) -> Json:
    return {"databaseVersion": "POSTGRES_15", "settings": {"tier": "db-f1-micro"}}


@service.completes("instances/{}")
def complete_instance(objects: Objects, name: str, instance: Json) -> None:
    instance.pop("rootPassword", None)
    account = (
        f"p{objects.project_number(name)}-{names.number(name, 6)}@gcp-sa-cloud-sql.iam.gserviceaccount.com"
    )
    defaults = {
        "state": "RUNNABLE",
        "region": REGION,
        "instanceType": "READ_REPLICA_INSTANCE"
        if instance.get("masterInstanceName")
        else "CLOUD_SQL_INSTANCE",
        "serviceAccountEmailAddress": account,
        "serverCaCert": {
            "cert": "no certificate",
            "createTime": names.CREATED,
            "expirationTime": names.FAR_FUTURE,
        },
        "settings": {"settingsVersion": "1", "activationPolicy": "ALWAYS"},
    }
    fill(instance, defaults)
    for addressing in messages_at(instance, "settings.ipConfiguration"):
        pairs = _ssl_pairs(instance)
        keep_in_step(addressing, objects.stored(name, "settings.ipConfiguration"), pairs)
        fill(addressing, pairs[0])
    instance["connectionName"] = f"{instance['project']}:{instance['region']}:{names.last(name)}"
    instance["ipAddresses"] = []
    if lookup(instance, "settings.ipConfiguration.ipv4Enabled") is not False:
        instance["ipAddresses"].append({"type": "PRIMARY", "ipAddress": names.public_ip_address(name)})
    if lookup(instance, "settings.ipConfiguration.privateNetwork"):
        instance["ipAddresses"].append({"type": "PRIVATE", "ipAddress": names.ip_address(name)})


def _ssl_pairs(instance: Json) -> list[Json]:
    """From the description of `IpConfiguration.sslMode`. The first is the default."""
    modes = {"ALLOW_UNENCRYPTED_AND_ENCRYPTED": False, "ENCRYPTED_ONLY": True}
    if not instance.get("databaseVersion", "").startswith("SQLSERVER"):
        modes |= {"ENCRYPTED_ONLY": False, "TRUSTED_CLIENT_CERTIFICATE_REQUIRED": True}
    return [{"sslMode": mode, "requireSsl": is_required} for mode, is_required in modes.items()]


@service.fills_in("instances/{}")
def show_settings(_: Objects, name: str, instance: Json) -> None:
    settings = instance["settings"]
    for block, switch in _LEFT_OUT_WHEN_OFF.items():
        if not lookup(settings, f"{block}.{switch}"):
            settings.pop(block, None)
    defaults = {
        "availabilityType": "ZONAL",
        "connectorEnforcement": "NOT_REQUIRED",
        "dataDiskType": "PD_SSD",
        "pricingPlan": "PER_USE",
        "ipConfiguration": {"ipv4Enabled": True, "sslMode": "ALLOW_UNENCRYPTED_AND_ENCRYPTED"},
        "locationPreference": {"zone": zones_of(instance["region"])[0]},
    }
    fill(settings, defaults)
    fill_each(settings, {"insightsConfig": {"queryPlansPerMinute": 5, "queryStringLength": 1024}})
    instance["gceZone"] = settings["locationPreference"]["zone"]
    if ":" not in instance.get("masterInstanceName", ":"):
        instance["masterInstanceName"] = f"{instance['project']}:{instance['masterInstanceName']}"


@service.fills_in("instances/{}/databases/{}")
def show_charset(objects: Objects, name: str, database: Json) -> None:
    version = (objects.find(names.parent(name, 2)) or {}).get("databaseVersion", "")
    for prefix, (charset, collation) in _CHARSETS.items():
        if version.startswith(prefix) and "charset" not in database:
            fill(database, {"charset": charset, "collation": collation})


@service.on("instances.update")
def update_instance(call: ApiCall) -> Json:
    """Clients send the settings alone."""
    return call.answer(call.name, call.objects.save(call.name, call.objects.get(call.name) | call.body))


@service.on("instances.listServerCas")
def list_authorities(call: ApiCall) -> Json:
    return {"certs": [call.objects.get(call.subject)["serverCaCert"]]}


@service.on("users.(insert|update)")
def save_user(call: ApiCall) -> Json:
    name = _user_name(call)
    owner = {"instance": names.part(name, "instances"), "project": names.project_of(name), "password": None}
    named = {"name": call.query.get("name"), "host": call.query.get("host")}
    user = merged(call.objects.get(name) if call.objects.exists(name) else named, call.body | owner)
    return call.answer(name, call.objects.save(name, user))


@service.on("users.delete")
def delete_user(call: ApiCall) -> Json:
    call.name = _user_name(call)
    return standard.delete(call)


def _user_name(call: ApiCall) -> str:
    user, host = (call.query.get(field) or call.body.get(field) for field in ("name", "host"))
    return f"{call.name}/{names.escape(f'{user}@{host}' if host else str(user))}"


@service.on("sslCerts.insert")
def create_certificate(call: ApiCall) -> Json:
    name = standard.new_name(call, call.body)
    fields = {"sha1Fingerprint": names.last(name), "instance": names.part(name, "instances")}
    certificate = call.objects.save(name, call.body | fields | {"cert": "no certificate"})
    client = {"certInfo": call.answer(name, certificate), "certPrivateKey": "no key"}
    return {
        "clientCert": client,
        "serverCaCert": certificate,
        "operation": {"name": "created", "status": "DONE"},
    }
