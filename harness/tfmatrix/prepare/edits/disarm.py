"""Edits that keep a plan or an apply from running a command, waiting or reaching out."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, field

from tfmatrix.config.modules import Definition, File, Module
from tfmatrix.hcl.evaluate import constant
from tfmatrix.hcl.syntax import Mapping, Member, string
from tfmatrix.model.addresses import Key
from tfmatrix.model.api import STAND_IN_URL
from tfmatrix.model.families import CREDENTIALS, REDIRECTIONS, has_fake_api
from tfmatrix.prepare.edits import stand_ins
from tfmatrix.prepare.edits.answers import Answer, Answers
from tfmatrix.support.text import listed

_CLUSTER_PROVIDERS = {"kubernetes", "kubernetes-alpha", "helm", "kubectl", "kustomization", "flux"}
_CLUSTER_SETTINGS = re.compile(r"exec|(kube)?config_(paths?|raw|context\w*)")
# Managed resources whose whole job is to run a command. No edit leaves anything of them to plan.
_COMMAND_RESOURCES = {"shell_script", "toolbox_external", "ssh_resource", "ssh_sensitive_resource"}
_COMMAND_RESOURCES |= {"ansible_playbook", "external"}
_NO_PROGRAM = '"tfmatrix-runs-no-program"'
_RUNS_NOTHING = {
    "program": f"[{_NO_PROGRAM}]",
    "command": _NO_PROGRAM,
    "read": _NO_PROGRAM,
    "backend": '"local"',
}
DURATIONS = ("create_duration", "destroy_duration")  # of a `time_sleep`


@dataclass(slots=True)
class Disarmed:
    """What disarming did to one module."""

    notes: list[str] = field(default_factory=list)
    unsafe: list[str] = field(default_factory=list)
    values: list[str] = field(default_factory=list)  # addresses that now give made-up values
    # Data sources that give what they were told, each with the outputs in it that rest on the fake API.
    answered: dict[str, set[str]] = field(default_factory=dict)
    recorded: list[str] = field(default_factory=list)  # those to which a user's state gives any value
    locals: list[str] = field(default_factory=list)  # lines for a new `locals` block

    def note(self, file: File, member: Member, what: str) -> None:
        self.notes.append(f"{file.place_of(member)}: {what}.")

    def remove(self, file: File, member: Member, what: str) -> None:
        file.editor.remove(member)
        self.note(file, member, what)


def needs_cluster(provider: str) -> bool:
    return provider.rpartition("/")[2] in _CLUSTER_PROVIDERS


def disarm(
    module: Module, answers: Answers, overridden: Container[Definition] = (), *, applies: bool = True
) -> Disarmed:
    """`overridden` are the data sources that a test answers. They stay, with nothing left to run."""
    done = Disarmed()
    for definition in module.of_kind("resource") if applies else ():
        for file, duration in definition.named(*DURATIONS) if definition.labels[0] == "time_sleep" else ():
            if duration.value:
                file.editor.set_string(duration.value, "0s")
    for definition in module.of_kind("resource", "removed"):
        _disarm_resource(definition, done)
    for definition in module.of_kind("action"):
        for file, block in definition.parts:
            done.remove(file, block, "the action block is left out of the plan")
    for definition in module.of_kind("provider"):
        _disarm_provider(definition, module.provider_of(definition) or "", done)
    sources = module.of_kind("data", "ephemeral")
    answers = {
        definition: given
        for definition, given in answers.items()
        if definition not in overridden
        and (
            stand_ins.is_needed(definition)
            or not _is_sample(given)
            or stand_ins.is_answered(module, definition, given)
        )
    }
    replaced = []
    for definition in sources:
        if definition in overridden and stand_ins.is_needed(definition):
            _empty_source(definition)
        elif stand_ins.is_needed(definition) or definition in answers:
            replaced.append(definition)
        elif definition.labels[0] == "http":
            _disarm_http(definition, done, is_overridden=definition in overridden)
    done.locals += stand_ins.replace(module, replaced, answers=answers)
    for definition in replaced:
        given = answers.get(definition, {})
        is_answered = stand_ins.is_answered(module, definition, given)
        if is_answered and not _is_sample(given):
            done.answered[definition.address] = {name for one in given.values() for name in one.doubtful}
        elif not is_answered or stand_ins.is_needed(definition) or definition.labels[0] == "http":
            done.values.append(definition.address)
        if any(one.is_recorded for one in given.values()):
            done.recorded.append(definition.address)
        origins = {one.origin for one in given.values() if one.attributes or one.is_recorded}
        gives = listed([*sorted(origins), *([] if is_answered else ["made-up values"])])
        done.note(*definition.parts[0], f"{definition.address} is not read, and gives {gives}")
    return done


def _is_sample(given: dict[Key, Answer]) -> bool:
    return any(answer.test_file for answer in given.values())


def _empty_source(definition: Definition) -> None:
    for file, block in definition.parts:
        for member in block.descendants():
            if member.value and member.name in _RUNS_NOTHING:
                file.editor.replace(member.value, _RUNS_NOTHING[member.name])
            elif member.name in ("config", "interpreter"):
                file.editor.remove(member)


def leave_imports_out(module: Module, kept: Container[Member], done: Disarmed) -> None:
    for file, block in (part for definition in module.of_kind("import") for part in definition.parts):
        if block not in kept:
            done.remove(file, block, "the import block is left out of the first plan")


def _disarm_resource(definition: Definition, done: Disarmed) -> None:
    for file, provisioner in definition.named("provisioner"):
        done.remove(file, provisioner, f"the {' '.join(provisioner.labels)} provisioner is not run")
    for file, lifecycle in definition.named("lifecycle"):
        for trigger in lifecycle.named("action_trigger"):
            file.editor.remove(trigger)
        if (guard := lifecycle.argument("prevent_destroy")) and constant(guard) is not False:
            file.editor.replace(guard, "false")
    resource_type = definition.labels[0] if definition.labels else ""
    if resource_type == "helm_release":
        for file, renderer in definition.named("postrender"):
            done.remove(file, renderer, "the post-renderer is not run")
    elif resource_type in _COMMAND_RESOURCES:
        file, block = definition.parts[0]
        place = file.place_of(block)
        done.unsafe.append(f"{place}: {definition.address} runs commands, and cannot be disarmed")


def _disarm_http(definition: Definition, done: Disarmed, *, is_overridden: bool) -> None:
    for file, url in definition.named("url"):
        if url.value:
            file.editor.set_string(url.value, STAND_IN_URL)
    for file, member in definition.named("request_headers", "request_body", "retry"):
        file.editor.remove(member)
    if not is_overridden:
        done.values.append(definition.address)
        done.note(*definition.parts[0], f"{definition.address} is answered with an empty JSON object")


def _disarm_provider(definition: Definition, provider: str, done: Disarmed) -> None:
    for file, block in definition.parts:
        unused = _cluster_settings(block, provider)
        if has_fake_api(provider):
            unused = (member for member in block.members if REDIRECTIONS.fullmatch(member.effective_name))
            for member in block.named(*CREDENTIALS):
                file.editor.remove(member)
        for member in unused:
            done.remove(file, member, f"{member.effective_name} is not used")


def _cluster_settings(block: Member, provider: str) -> Iterator[Member]:
    """Many providers embed the Kubernetes client, so `exec` goes from all of them."""
    for member in block.descendants():
        name = member.effective_name
        if name == "exec" or (needs_cluster(provider) and _CLUSTER_SETTINGS.fullmatch(name)):
            yield member
        elif name == "kubernetes" and member.value:  # helm 3 takes an object, which may be computed
            keys = member.value.parts[::2] if isinstance(member.value, Mapping) else None
            if keys is None or any(_CLUSTER_SETTINGS.fullmatch(string(key) or "exec") for key in keys):
                yield member
