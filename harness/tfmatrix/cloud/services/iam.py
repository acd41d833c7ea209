"""IAM: service accounts, their keys, and custom roles."""

import base64
import contextlib
import json
import re

from tfmatrix.cloud.engine import names, standard
from tfmatrix.cloud.engine.call import ApiCall
from tfmatrix.cloud.engine.objects import Objects
from tfmatrix.cloud.engine.service import Service
from tfmatrix.cloud.wire.fields import fill, lookup
from tfmatrix.cloud.wire.messages import Json


def _by_email(objects: Objects, name: str) -> str:
    """An account is also named by its unique id, and under the project `-`."""
    if not (match := re.fullmatch(r"projects/([^/]+)/serviceAccounts/([^/]+)(.*)", name)):
        return name
    project, account, rest = match.groups()
    for known in objects.names_in("projects/-/serviceAccounts"):
        if account in (names.last(known), names.number(names.last(known), 21)):
            return known + rest
    if owner := re.search(r"@([^.]+)\.iam\.|^(\d+)-compute@", account):
        project = objects.store.project_id(owner[1] or owner[2])
    return f"projects/{project}/serviceAccounts/{account}{rest}"


service = Service(
    always_there=r"projects/[^/]+/serviceAccounts/[^/]+@(developer|appspot)\.gserviceaccount\.com",
    rename=_by_email,
)


@service.on("serviceAccounts.create")
def create_account(call: ApiCall) -> Json:
    email = f"{call.body['accountId']}@{names.project_of(call.name)}.iam.gserviceaccount.com"
    return standard.create(call, email)


@service.completes("serviceAccounts/{}")
def complete_account(_: Objects, name: str, account: Json) -> None:
    email = names.last(name)
    account |= {"email": email, "projectId": names.project_of(name), "uniqueId": names.number(email, 21)}


@service.on("serviceAccounts.keys.(create|upload)")
def create_key(call: ApiCall) -> Json:
    name = standard.new_name(call, call.body)
    public = {"keyAlgorithm": call.body.get("keyAlgorithm"), "publicKeyData": names.tag(name)}
    key = call.save(name, public)
    file = {"type": "service_account", "client_email": names.part(name, "serviceAccounts"), "private_key": ""}
    return key | {"privateKeyData": base64.b64encode(json.dumps(file).encode()).decode()}


@service.completes("serviceAccounts/{}/keys/{}")
def complete_key(_: Objects, name: str, key: Json) -> None:
    fill(key, {"validAfterTime": names.CREATED, "validBeforeTime": names.FAR_FUTURE})


@service.completes("workforcePools/{}/providers/{}")
def hide_client_secrets(_: Objects, name: str, provider: Json) -> None:
    for client in provider.values():
        if (secret := lookup(client, "clientSecret.value")) and "plainText" in secret:
            secret["thumbprint"] = names.tag(secret.pop("plainText"))


@service.fills_in("work(force|loadIdentity)Pools/{}/providers/{}")
def reformat_keys(_: Objects, name: str, provider: Json) -> None:
    if keys := lookup(provider, "oidc.jwksJson"):
        with contextlib.suppress(ValueError):
            provider["oidc"]["jwksJson"] = json.dumps(json.loads(keys), indent=2)


@service.invents("^roles/{}")
def invent_role(_: Objects, name: str) -> Json:
    return {"title": names.last(name), "stage": "GA", "includedPermissions": ["resourcemanager.projects.get"]}
