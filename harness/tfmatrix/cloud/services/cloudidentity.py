"""Cloud Identity, where a group is looked up by its email address."""

from tfmatrix.cloud.engine import names, standard
from tfmatrix.cloud.engine.call import ApiCall
from tfmatrix.cloud.engine.service import Service
from tfmatrix.cloud.wire.fields import lookup
from tfmatrix.cloud.wire.messages import Json, NotFound

service = Service()


@service.on("(groups|memberships).create")
def create(call: ApiCall) -> Json:
    """These operations have no name. Clients would take one for the name of the object."""
    return {"done": True, "response": standard.create(call)["response"]}


@service.on("groups.lookup")
def look_up_group(call: ApiCall) -> Json:
    email = call.query["groupKey.id"]
    for group in call.objects.all_in("groups"):
        if lookup(group, "groupKey.id") == email:
            return call.answer(group["name"], {"name": group["name"]})
    name = f"groups/{names.number(email)}"
    call.lacking[name] = {"groupKey": {"id": email}}
    raise NotFound(name)


@service.on("memberships.modifyMembershipRoles")
def modify_roles(call: ApiCall) -> Json:
    changed = [
        *call.body.get("addRoles", []),
        *(p["membershipRole"] for p in call.body.get("updateRolesParams", [])),
    ]
    dropped = {*call.body.get("removeRoles", []), *(role["name"] for role in changed)}
    kept = [role for role in call.objects.get(call.name).get("roles", []) if role["name"] not in dropped]
    return {"membership": call.change({"roles": kept + changed})}
