"""What depends on a value that is not the user's own, by the graph of references."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Set
from dataclasses import replace

from tfmatrix.config.evaluator import Scope
from tfmatrix.config.graph import Graph, graph_of
from tfmatrix.config.modules import Definition, Module, referred
from tfmatrix.config.runs import RunScope
from tfmatrix.config.secrets import secrets_read
from tfmatrix.model.cells import WORKSPACE
from tfmatrix.model.families import has_fake_api, is_computed_locally
from tfmatrix.model.workspace import Cause, Influence, digest
from tfmatrix.prepare.edits.disarm import Disarmed, needs_cluster
from tfmatrix.prepare.edits.out_of_scope import OutOfScope
from tfmatrix.prepare.edits.stand_ins import Questions, digest_of_reads


def find_influences(
    root: Scope,
    invented: dict[str, object],
    explored: Collection[str],
    disarmed: dict[Module, Disarmed],
    left_out: dict[str, str],
    out_of_scope: OutOfScope,
    digests: Questions,
    made_up: Set[str],
) -> Iterator[Influence]:
    graph = graph_of(root.module)
    yield from graph.secrets(root, made_up)
    resources = {
        scope.prefix + definition.address: (scope, definition)
        for scope in root.walk()
        for definition in scope.module.of_kind("resource")
    }
    if (workspace := graph.influence(Cause.DEFAULT, WORKSPACE)).members:
        yield workspace
    for name, value in invented.items():
        yield replace(graph.influence(Cause.INVENTED, f"var.{name}"), inputs=digest(ascii(value).encode()))
    if explored:
        yield graph.influence(Cause.EXPLORED, "explored inputs", [f"var.{name}" for name in explored])
    if (computed := graph.influence_of_computed()).members:
        yield computed
    for local, subject in left_out.items():
        yield graph.influence(Cause.LEFT_OUT, subject, [local])
    for local, subject in out_of_scope.replaced.values.items():
        found = replace(graph.influence(Cause.LEFT_OUT, subject, [local]), cause=Cause.DISARMED)
        inputs = out_of_scope.inputs[subject] if found.members.keys() & resources.keys() else ""
        found = replace(found, inputs=inputs, reads=out_of_scope.reads[subject])
        yield replace(found, decides_count_of=tuple(_counted_by(found, resources)))
    without_cluster, served = defaultdict(list), defaultdict(list)
    for scope in root.walk():
        prefix, module = scope.prefix, scope.module
        for address in disarmed[module].values:
            found, source = graph.influence(Cause.DISARMED, prefix + address), module.definitions[address]
            decides_count_of = () if scope.is_off(source) else tuple(_counted_by(found, resources))
            found = replace(
                found, inputs=digests.of_block(scope, source), reads=digest_of_reads(module, source)
            )
            yield replace(found, decides_count_of=decides_count_of)
        for address, doubtful in disarmed[module].answered.items():
            if doubtful:
                yield graph.influence_of_outputs(prefix + address, doubtful)
        for address in disarmed[module].recorded:
            inputs = digests.of_block(scope, module.definitions[address])
            yield replace(_of_recording(graph, prefix + address, resources.keys()), inputs=inputs)
        for definition in module.of_kind("resource", "data", "ephemeral", "provider"):
            provider = module.provider_of(definition)
            if provider and needs_cluster(provider):
                without_cluster[provider].append(prefix + definition.address)
            if has_fake_api(provider):
                served[provider].append(prefix + definition.address)
            is_read = definition.kind in ("data", "ephemeral") and has_fake_api(provider)
            is_read &= definition.address not in (*disarmed[module].values, *disarmed[module].answered)
            if is_read and not is_computed_locally(definition.labels[0], provider):
                inputs = "" if scope.is_off(definition) else digests.of_block(scope, definition)
                yield replace(graph.influence(Cause.DATA, prefix + definition.address), inputs=inputs)
    for provider, blocks in served.items():
        yield graph.influence(Cause.PROVIDER, provider, blocks)
    for provider, blocks in without_cluster.items():
        yield graph.influence(Cause.DISARMED, f"a cluster for {provider}", blocks)


def _of_recording(graph: Graph, address: str, resources: Set[str]) -> Influence:
    """Terraform waits for what a data source names itself, and for all behind a `depends_on` or condition."""
    around = [address, *(prefix[:-1] for prefix in graph.modules if prefix and address.startswith(prefix))]
    ordered = tuple(f"{unit}." for one in around for unit, name in graph.reads[one] if name == "depends_on")
    awaited = (
        graph.upstream(unit for unit in graph.blocks if f"{unit}.".startswith(ordered)) if ordered else set()
    )
    behind = graph.upstream([address])
    awaited |= (
        behind if "lifecycle" in graph.blocks[address][1].members else {u for u, _ in graph.reads[address]}
    )
    waits_for, rests_on = (tuple(sorted(units & resources)) for units in (awaited, behind))
    return replace(graph.influence(Cause.RECORDED, address), waits_for=waits_for, rests_on=rests_on)


def secrets_in_runs(scopes: Mapping[str, RunScope]) -> Iterator[Influence]:
    """All that a test needs: what else its failures rest on is traced from each of them."""
    for name, scope in scopes.items():
        found = list(graph_of(scope.module).secrets(scope, set()))
        yield from found
        values = list(scope.evaluator.run.block.expressions())
        read = {referred(one.path)[0] for value in values for one in value.references()}
        read = {"locals" if address.startswith("local.") else address for address in read}
        is_reached = any(read & influence.members.keys() for influence in found)
        earlier = (scopes[other] for other in scopes if f"run.{other}" in read)
        is_reached |= any(any(graph_of(other.module).secrets(other, set())) for other in earlier)
        if is_reached or any(any(secrets_read(scope.module, value)) for value in values):
            yield Influence(Cause.SECRET, Cause.SECRET.value, {f"run.{name}": ("",)})


def _counted_by(influence: Influence, resources: dict[str, tuple[Scope, Definition]]) -> Iterator[str]:
    """Only `count` and `for_each` carry an influence to the whole of a resource."""
    for address, members in influence.members.items():
        if members == ("",) and address in resources:
            scope, definition = resources[address]
            if not scope.is_off(definition):
                yield address
