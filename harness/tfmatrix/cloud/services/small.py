"""The services that need only a hook or two. One that needs more gets a module of its own."""

from collections import defaultdict
from datetime import date

from tfmatrix.cloud.engine import names, standard
from tfmatrix.cloud.engine.call import ApiCall
from tfmatrix.cloud.engine.objects import Objects
from tfmatrix.cloud.engine.service import Service
from tfmatrix.cloud.services.container_pools import VERSIONS
from tfmatrix.cloud.wire.fields import camel_case, fill, fill_each, lookup, merged, messages_at
from tfmatrix.cloud.wire.messages import Json

SERVICES: defaultdict[str, Service] = defaultdict(
    Service,
    cloudbilling=Service(always_there="billingAccounts/[^/]+"),
    cloudbuild=Service(patch_replaces=True),
    dialogflow=Service(
        always_there=".+/(flows|intents|playbooks)/0{8}-0{4}-0{4}-0{4}-0{11}[01]", patch_replaces=True
    ),
)

_MBPS_PER_INSTANCE = 100


@SERVICES["accesscontextmanager"].on("replaceAll")
def replace_all(call: ApiCall) -> Json:
    """All levels or perimeters of a policy can be written at once."""
    for name in call.objects.names_in(call.name):
        call.objects.remove(name)
    for member in call.body.get(names.last(call.name)) or []:
        call.objects.save(f"{call.name}/{names.last(member['name'])}", member)
    return call.answer(call.name, {})


@SERVICES["accesscontextmanager"].completes("servicePerimeters/{}")
def complete_perimeter(_: Objects, name: str, perimeter: Json) -> None:
    perimeter["etag"] = names.tag(name)  # without one, clients skip their write


@SERVICES["analyticshub"].on("dataExchanges.subscribe")
def subscribe(call: ApiCall) -> Json:
    """It creates a subscription in the subscriber's project."""
    name = call.objects.resolve(f"{call.body['destination']}/subscriptions/{call.body['subscription']}")
    fields = {key: call.body.get(key) for key in ("subscriberContact", "destinationDataset")}
    return call.save(name, fields | {"dataExchange": call.name})


@SERVICES["analyticshub"].on("listings.subscribe")
def subscribe_to_listing(call: ApiCall) -> Json:
    project = lookup(call.body, "destinationDataset.datasetReference.projectId") or names.project_of(
        call.name
    )
    place = f"projects/{project}/locations/{names.part(call.name, 'locations')}"
    name = call.objects.resolve(f"{place}/subscriptions/sub_{names.number(call.name + str(call.body))}")
    return {"subscription": call.save(name, call.body | {"listing": call.name})}


@SERVICES["biglake"].on("namespaces.create")
def create_namespace(call: ApiCall) -> Json:
    """Iceberg names one by its levels."""
    return standard.create(call, "\x1f".join(call.body["namespace"]))


@SERVICES["biglake"].on("namespaces.properties.create")
def update_properties(call: ApiCall) -> Json:
    changes = dict.fromkeys(call.body.get("removals", ())) | call.body.get("updates", {})
    return call.change({"properties": changes})


@SERVICES["certificatemanager"].completes("dnsAuthorizations/{}")
def complete_authorization(_: Objects, name: str, authorization: Json) -> None:
    record = {"name": f"_acme-challenge.{authorization.get('domain')}.", "type": "CNAME"}
    authorization["dnsResourceRecord"] = record | {"data": f"{names.uid(name)}.authorize.example.com."}


@SERVICES["cloudbilling"].completes("billingInfo")
def complete_billing_info(_: Objects, name: str, info: Json) -> None:
    info |= {"projectId": names.project_of(name), "billingEnabled": bool(info.get("billingAccountName"))}


@SERVICES["cloudbilling"].fills_in("billingInfo")
def show_no_account(_: Objects, name: str, info: Json) -> None:
    info.setdefault("billingAccountName", "")  # clients panic without it


@SERVICES["cloudbilling"].invents("billingAccounts/{}")
def invent_account(_: Objects, name: str) -> Json:
    return {"displayName": names.last(name), "open": True}


@SERVICES["cloudbuild"].completes("triggers/{}")
def complete_trigger(_: Objects, name: str, trigger: Json) -> None:
    """A trigger goes by its short name."""
    trigger |= {"name": names.last(name), "id": names.last(name), "resourceName": name}


@SERVICES["cloudscheduler"].completes("jobs/{}")
def complete_job(_: Objects, name: str, job: Json) -> None:
    for target in ("httpTarget", "appEngineHttpTarget"):
        if target in job:
            fill(job[target], {"headers": {}})  # the server always adds some, and clients count on the map


@SERVICES["cloudscheduler"].fills_in("jobs/{}")
def show_job(_: Objects, name: str, job: Json) -> None:
    for target in messages_at(job, "httpTarget"):
        headers = {"User-Agent": "Google-Cloud-Scheduler"}
        if "body" in target:
            headers["Content-Type"] = "application/octet-stream"
        defaults: dict[str, Json] = {
            "": {"httpMethod": "POST", "headers": headers},
            "oidcToken": {"audience": target.get("uri")},
            "oauthToken": {"scope": "https://www.googleapis.com/auth/cloud-platform"},
        }
        fill_each(target, defaults)
        if target.get("uri", "").count("/") == 2 and "?" not in target["uri"]:
            target["uri"] += "/"
        fill(job, {"attemptDeadline": "180s"})
    retries = {"minBackoffDuration": "5s", "maxBackoffDuration": "3600s", "maxDoublings": 5}
    fill_each(job, {"": {"timeZone": "Etc/UTC"}, "retryConfig": {"maxRetryDuration": "0s", **retries}})


@SERVICES["cloudtasks"].fills_in("queues/{}")
def show_queue(_: Objects, name: str, queue: Json) -> None:
    limits = {"maxBurstSize": 100, "maxConcurrentDispatches": 1000, "maxDispatchesPerSecond": 500}
    retries = {"maxAttempts": 100, "maxBackoff": "3600s", "maxDoublings": 16, "minBackoff": "0.100s"}
    fill(queue, {"rateLimits": limits, "retryConfig": retries})


@SERVICES["composer"].completes("environments/{}")
def complete_environment(_: Objects, name: str, environment: Json) -> None:
    config = {
        "softwareConfig": {"imageVersion": "composer-2.9.7-airflow-2.9.3"},
        "dagGcsPrefix": f"gs://composer-{names.number(name)}/dags",
        "airflowUri": f"https://x{names.number(name)}.example.com",
    }
    fill(environment, {"config": config})


@SERVICES["connectors"].completes("connections/{}")
def complete_connection(_: Objects, name: str, connection: Json) -> None:
    fill(connection, {"status": {"state": "ACTIVE"}})


@SERVICES["contactcenterinsights"].completes("qaScorecards/{}")
def add_first_revision(objects: Objects, name: str, _: Json) -> None:
    if not objects.names_in(f"{name}/revisions"):
        objects.save(f"{name}/revisions/{names.number(name)}", {})


@SERVICES["datafusion"].on("instances.patch")
def patch_instance(call: ApiCall) -> Json:
    """Labels change without being in the mask, where the provider never names them."""
    standard.update(call)
    labels = {"labels": call.body["labels"]} if "labels" in call.body else {}
    return call.save(call.name, call.objects.get(call.name) | labels)


@SERVICES["dataplex"].fills_in("(zones|assets)/{}")
def show_discovery(_: Objects, name: str, fields: Json) -> None:
    """The provider has both as computed, and takes discovery that is off for none without them."""
    fill_each(fields, {"discoverySpec": {"csvOptions": {}, "jsonOptions": {}}})


@SERVICES["dialogflow"].completes("locations/{}/agents/{}")
def complete_agent(_: Objects, name: str, agent: Json) -> None:
    """An agent comes with a flow."""
    if "startPlaybook" not in agent:
        fill(agent, {"startFlow": f"{name}/flows/00000000-0000-0000-0000-000000000000"})


@SERVICES["dlp"].completes("storedInfoTypes/{}")
def complete_info_type(_: Objects, name: str, info_type: Json) -> None:
    if "config" in info_type:
        info_type["currentVersion"] = {"config": info_type.pop("config"), "state": "READY"}


@SERVICES["domains"].on("registrations.register")
def register(call: ApiCall) -> Json:
    return standard.create(call, call.body["registration"]["domainName"])


@SERVICES["eventarc"].fills_in("triggers/{}")
def show_trigger(_: Objects, name: str, trigger: Json) -> None:
    """Events travel by Pub/Sub, on a topic of the server's unless the trigger names one."""
    kinds = [
        found.get("value", "")
        for found in trigger.get("eventFilters", ())
        if found.get("attribute") == "type"
    ]
    if not any(".pubsub." in kind for kind in kinds):
        fill(trigger, {"eventDataContentType": "application/json"})
    project, own = names.parent(name, 4), f"eventarc-{names.part(name, 'locations')}-{names.last(name)}"
    pubsub = {"topic": f"{project}/topics/{own}", "subscription": f"{project}/subscriptions/{own}-sub"}
    fill(trigger, {"transport": {"pubsub": pubsub}})


@SERVICES["firebasevertexai"].on("templates.modifyLock")
def modify_lock(call: ApiCall) -> Json:
    return call.change({"locked": call.query.get("locked") == "true"})


@SERVICES["gkehub"].on("fleets.create")
def create_fleet(call: ApiCall) -> Json:
    """A project has one."""
    return standard.create(call, "default")


@SERVICES["gkemulticloud"].invents("\\w+ServerConfig")
def invent_server_config(_: Objects, name: str) -> Json:
    return {"validVersions": [{"version": version, "enabled": True} for version in VERSIONS]}


@SERVICES["gkemulticloud"].completes("attachedClusters/{}")
def complete_attached_cluster(_: Objects, name: str, cluster: Json) -> None:
    """No document says how to spell the fields, and the provider sends these with underscores."""
    if admins := cluster.get("authorization"):
        cluster["authorization"] = {camel_case(field): listed for field, listed in admins.items()}
    fill(cluster, {"monitoringConfig": {"managedPrometheusConfig": {}}})


@SERVICES["iamcredentials"].on("generateAccessToken|generateIdToken")
def generate_token(call: ApiCall) -> Json:
    """Impersonation returns the caller's token, the only one that works here."""
    token = call.request.headers.get("authorization", "").removeprefix("Bearer ")
    return {"accessToken": token, "token": token, "expireTime": names.FAR_FUTURE}


@SERVICES["iamcredentials"].on("signJwt|signBlob")
def sign(_: ApiCall) -> Json:
    return {"keyId": "none", "signedJwt": "unsigned", "signedBlob": names.tag("unsigned")}


@SERVICES["looker"].completes("instances/{}")
def add_attachment(_: Objects, name: str, instance: Json) -> None:
    if instance.get("pscEnabled"):
        region = f"projects/service-producer/regions/{names.part(name, 'locations')}"
        attachment = f"{region}/serviceAttachments/looker-{names.number(name)}"
        fill(instance, {"pscConfig": {"lookerServiceAttachmentUri": attachment}})


@SERVICES["netapp"].completes("replications/{}")
def complete_replication(_: Objects, name: str, replication: Json) -> None:
    fill(replication, {"mirrorState": "MIRRORED"})  # clients wait for the first transfer


@SERVICES["servicemanagement"].on("services.create")
def create_managed_service(call: ApiCall) -> Json:
    return standard.create(call, call.body["serviceName"])


@SERVICES["servicemanagement"].on("configs.submit")
def submit_config(call: ApiCall) -> Json:
    """The provider foretells the id in its plan: today's date, and a count within that day."""
    managed, today = names.parent(call.name), f"{date.today()}r"
    last = call.objects.note(managed, "config").get("id", "")
    count = int(last.removeprefix(today)) + 1 if last.startswith(today) else 0
    config = call.objects.save_note(managed, "config", {"id": f"{today}{count}", "name": names.last(managed)})
    return call.answer(call.name, {"serviceConfig": config})


@SERVICES["servicemanagement"].on("services.getConfig")
def get_config(call: ApiCall) -> Json:
    return call.answer(call.subject, call.objects.note(call.subject, "config"))


@SERVICES["siteVerification"].on("webResource.getToken")
def get_token(call: ApiCall) -> Json:
    return {"method": call.body["verificationMethod"], "token": f"google{names.number(str(call.body))}"}


@SERVICES["siteVerification"].completes("webResource/{}")
def complete_site(_: Objects, name: str, site: Json) -> None:
    fill(site, {"id": names.last(name), "owners": ["owner@example.com"]})


@SERVICES["storageinsights"].on("(un)?linkDataset")
def link_dataset(call: ApiCall) -> Json:
    return call.change({"link": {"linked": call.route.action == "linkDataset"}})


@SERVICES["vmwareengine"].completes("privateClouds/{}")
def complete_private_cloud(objects: Objects, name: str, cloud: Json) -> None:
    """It comes with its management cluster."""
    if cluster := cloud.get("managementCluster"):
        cluster_name = f"{name}/clusters/{cluster['clusterId']}"
        if not objects.exists(cluster_name):
            objects.save(cluster_name, merged(cluster, {"management": True, "clusterId": None}))


@SERVICES["vmwareengine"].on("privateClouds.clusters.list")
def list_clusters(call: ApiCall) -> Json:
    """Clients filter for `management=true`, which the other clusters leave out."""
    clusters = call.objects.all_in(call.name)
    return standard.search(call, call.name, [{"management": False} | cluster for cluster in clusters])


@SERVICES["vpcaccess"].fills_in("connectors/{}")
def show_connector(objects: Objects, name: str, connector: Json) -> None:
    """Its size is shown in both units, and its network also when it was given a subnetwork."""
    for bound, usual in (("min", 2), ("max", 10)):
        count = (
            connector.get(f"{bound}Instances")
            or connector.get(f"{bound}Throughput", 0) // _MBPS_PER_INSTANCE
            or usual
        )
        connector |= {f"{bound}Instances": count, f"{bound}Throughput": count * _MBPS_PER_INSTANCE}
    fill(connector, {"machineType": "e2-micro"})
    for subnet in messages_at(connector, "subnet"):
        fill(subnet, {"projectId": names.project_of(name)})
        region = f"projects/{subnet['projectId']}/regions/{names.part(name, 'locations')}"
        subnetwork = objects.of("compute").find(f"{region}/subnetworks/{subnet.get('name')}") or {}
        fill(connector, {"network": names.last(subnetwork.get("network", "default"))})


@SERVICES["workloadidentity"].on("generateServiceAgents")
def generate_agents(call: ApiCall) -> Json:
    """Those of other services."""
    producer, number = names.last(call.name), call.objects.project_number(call.name)
    email = f"service-{number}@gcp-sa-{producer.partition('.')[0]}.iam.gserviceaccount.com"
    agent = {
        "name": f"{call.name}/serviceAgents/{email}",
        "principal": f"serviceAccount:{email}",
        "container": f"projects/{number}",
        "serviceProducer": producer,
        "state": "ACTIVE",
    }
    return call.answer(call.name, {"serviceAgents": [agent]})
