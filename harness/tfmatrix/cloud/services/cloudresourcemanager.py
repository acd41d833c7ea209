"""Resource Manager: projects, folders, tags and the older organization policies."""

from tfmatrix.cloud.engine import custom_methods, names, standard
from tfmatrix.cloud.engine.call import ApiCall
from tfmatrix.cloud.engine.objects import Objects
from tfmatrix.cloud.engine.service import Service
from tfmatrix.cloud.wire.fields import fill
from tfmatrix.cloud.wire.messages import Json, NotFound

service = Service(always_there="(projects|folders|organizations)/[^/]+")

_ORGANIZATION = "123456789012"
_CREATOR = "user:creator@example.com"


@service.on("projects.create")
def create_project(call: ApiCall) -> Json:
    name = f"projects/{call.body['projectId']}"
    call.objects.save_note(name, "title", {"name": call.body.get("name")})
    return call.save(name, call.body)


@service.on("projects.update")
def update_project(call: ApiCall) -> Json:
    call.objects.save_note(call.name, "title", {"name": call.body.get("name")})
    return standard.update(call)


@service.invents("^projects/{}")
def invent_project(_: Objects, name: str) -> Json:
    return {"parent": {"type": "organization", "id": _ORGANIZATION}}


@service.completes("^projects/{}")
def complete_project(objects: Objects, name: str, project: Json) -> None:
    """Kept in the form of v1, where `name` is a title."""
    project |= {"projectId": names.last(name), "projectNumber": objects.project_number(name)}
    project["name"] = objects.note(name, "title").get("name", names.last(name))
    fill(project, {"lifecycleState": "ACTIVE"})


@service.on("projects.get")
def get_project(call: ApiCall) -> Json:
    project = standard.get(call)
    if call.objects.version == "v1":
        return project
    parent = "{type}s/{id}".format(**project["parent"]) if "parent" in project else None
    name = f"projects/{project['projectNumber']}"
    return project | {"name": name, "displayName": project["name"], "parent": parent, "state": "ACTIVE"}


@service.on("(projects|organizations).[gs]etIamPolicy")
def iam_policy(call: ApiCall) -> Json:
    """Whoever made a project owns it, and Google's own agent edits it. An organization has an admin."""
    if not call.objects.note(call.subject, "policy"):
        grants = {"roles/resourcemanager.organizationAdmin": _CREATOR}
        if call.subject.startswith("projects/"):
            agent = f"{call.objects.project_number(call.subject)}@cloudservices.gserviceaccount.com"
            grants = {"roles/editor": f"serviceAccount:{agent}", "roles/owner": _CREATOR}
        bindings = [{"role": role, "members": [member]} for role, member in grants.items()]
        call.objects.save_note(call.subject, "policy", {"bindings": bindings})
    return (custom_methods.get_policy if call.route.action.startswith("get") else custom_methods.set_policy)(
        call
    )


@service.on("projects.getAncestry")
def get_ancestry(call: ApiCall) -> Json:
    ancestors = [{"type": "project", "id": names.last(call.name)}]
    parent = call.objects.get(call.name).get("parent")
    while parent and parent not in ancestors:
        ancestors.append(parent)
        above = call.objects.get(f"{parent['type']}s/{parent['id']}").get("parent", "")
        parent = above and {"type": names.parent(above).removesuffix("s"), "id": names.last(above)}
    return {"ancestor": [{"resourceId": ancestor} for ancestor in ancestors]}


@service.invents("^folders/{}")
def invent_folder(_: Objects, name: str) -> Json:
    return {"displayName": f"folder-{names.last(name)}", "parent": f"organizations/{_ORGANIZATION}"}


@service.invents("^organizations/{}")
def invent_organization(_: Objects, name: str) -> Json:
    owner = {"directoryCustomerId": "C0example"}
    return {
        "displayName": "example.com",
        "creationTime": names.CREATED,
        "lifecycleState": "ACTIVE",
        "owner": owner,
    }


service.on("(organizations|folders|projects).search")(standard.list_collection)


@service.on("folders.create")
def create_folder(call: ApiCall) -> Json:
    return standard.create(call, fields={"parent": call.query.get("parent")} | call.body)


@service.on("folders.move")
def move_folder(call: ApiCall) -> Json:
    return call.change({"parent": call.body["destinationParent"]})


@service.on("(set|clear|get|getEffective)OrgPolicy")
def organization_policy(call: ApiCall) -> Json:
    policy = call.body.get("policy", {})
    constraint = "constraints/" + names.last(policy.get("constraint") or call.body["constraint"])
    if not call.route.action.startswith("get"):
        call.objects.save_note(call.name, constraint, policy)
    return call.answer(call.name, call.objects.note(call.name, constraint) | {"constraint": constraint})


@service.completes("^tag(Keys|Values)/{}")
def complete_tag(objects: Objects, name: str, tag: Json) -> None:
    parent = tag.get("parent", "")
    key = objects.find(parent) if parent.startswith("tagKeys/") else None
    fill(
        tag,
        {"namespacedName": f"{key['namespacedName'] if key else names.last(parent)}/{tag.get('shortName')}"},
    )


@service.on("getNamespaced")
def get_namespaced(call: ApiCall) -> Json:
    collection, wanted = names.parent(call.name), call.query["name"]
    for tag in call.objects.all_in(collection):
        if tag["namespacedName"] == wanted:
            return call.answer(tag["name"], tag)
    name = f"{collection}/{names.number(wanted)}"
    call.lacking[name] = {"namespacedName": wanted, "shortName": wanted.rpartition("/")[2]}
    raise NotFound(name)


@service.on("tagBindings.create")
def create_binding(call: ApiCall) -> Json:
    binding = dict(call.body)
    value = binding.get("tagValue") or binding["tagValueNamespacedName"]
    if not value.startswith("tagValues/"):
        known = (tag["name"] for tag in call.objects.all_in("tagValues") if tag["namespacedName"] == value)
        binding |= {
            "tagValueNamespacedName": value,
            "tagValue": next(known, f"tagValues/{names.number(value)}"),
        }
    binding["name"] = f"tagBindings/{names.escape(binding['parent'])}/{binding['tagValue']}"
    name = f"tagBindings/{names.escape(binding['parent'] + '/' + binding['tagValue'])}"
    return call.save(name, binding)


@service.on("tagBindings.list")
def list_bindings(call: ApiCall) -> Json:
    bindings = call.objects.all_in("tagBindings")
    return call.answer_list(
        [binding for binding in bindings if binding["parent"] == call.query.get("parent")]
    )
