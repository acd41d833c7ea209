"""Cloud KMS. Nothing is really encrypted."""

from collections.abc import Iterator

from tfmatrix.cloud.engine import names, standard
from tfmatrix.cloud.engine.call import ApiCall
from tfmatrix.cloud.engine.objects import Objects
from tfmatrix.cloud.engine.rules import Problem, Write
from tfmatrix.cloud.engine.service import Service
from tfmatrix.cloud.wire.fields import fill
from tfmatrix.cloud.wire.messages import Json

service = Service()

_TEMPLATE = {"algorithm": "GOOGLE_SYMMETRIC_ENCRYPTION", "protectionLevel": "SOFTWARE"}


@service.on("cryptoKeys.create")
def create_key(call: ApiCall) -> Json:
    name = standard.new_name(call, call.body)
    call.objects.save_note(name, "versions", {"none": call.query.get("skipInitialVersionCreation") == "true"})
    return standard.create(call)


@service.completes("cryptoKeys/{}")
def complete_key(objects: Objects, name: str, key: Json) -> None:
    fill(key, {"purpose": "ENCRYPT_DECRYPT", "versionTemplate": _TEMPLATE})
    first = f"{name}/cryptoKeyVersions/1"
    if not objects.exists(first) and not objects.note(name, "versions").get("none"):
        version = objects.save(first, key["versionTemplate"])
        if key["purpose"] == "ENCRYPT_DECRYPT":
            key["primary"] = version


@service.on("cryptoKeyVersions.create")
def create_version(call: ApiCall) -> Json:
    return standard.create(call, str(len(call.objects.names_in(call.name)) + 1))


@service.completes("cryptoKeyVersions/{}")
def complete_version(_: Objects, name: str, version: Json) -> None:
    fill(version, _TEMPLATE | {"state": "ENABLED"})


@service.completes("keyHandles/{}")
def complete_handle(_: Objects, name: str, handle: Json) -> None:
    fill(handle, {"kmsKey": f"{names.parent(name, 2)}/keyRings/autokey/cryptoKeys/{names.last(name)}"})


@service.on("cryptoKeys.encrypt")
def encrypt(call: ApiCall) -> Json:
    return {"name": call.name, "ciphertext": call.body.get("plaintext")}


@service.on("cryptoKeys.decrypt")
def decrypt(call: ApiCall) -> Json:
    return {"plaintext": call.body.get("ciphertext")}


@service.on("getPublicKey")
def get_public_key(call: ApiCall) -> Json:
    return {"pem": "no key", "algorithm": call.objects.get(call.subject)["algorithm"]}


@service.refuses("cryptoKeys/{}", "`cloudkms.CryptoKey.rotationPeriod`")
def rotating_key(write: Write) -> Iterator[Problem]:
    """A rotation period on a key that is not symmetric"""
    if write["rotationPeriod"] and write["purpose"] != "ENCRYPT_DECRYPT":
        yield Problem("rotationPeriod", "Only keys with the purpose ENCRYPT_DECRYPT can be rotated.")
