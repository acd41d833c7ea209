"""matrix.yaml and its folders' fixture.yaml files, read into a `Matrix`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from tfmatrix.matrix import folders, schema
from tfmatrix.matrix.document import Place
from tfmatrix.matrix.expectations import ExpectRule
from tfmatrix.matrix.fixtures import Axes, Fixture, InputSource, Matrix, Upgrade, Variant
from tfmatrix.matrix.module_folders import read_folders
from tfmatrix.matrix.selectors import Selector
from tfmatrix.matrix.validation import keys_of, read_spec, validated
from tfmatrix.model.api import ApiSeed
from tfmatrix.model.cells import DEFAULT_TIMEOUT, Assertions, Configuration
from tfmatrix.model.errors import ConfigError
from tfmatrix.model.families import GOOGLE_BUILDS
from tfmatrix.model.rehearsals import Rehearsals
from tfmatrix.model.releases import CORES, provider_name
from tfmatrix.scenario.starts import START_FILES
from tfmatrix.support.hints import nearest


@dataclass(frozen=True, slots=True)
class _Layers:
    """The places that can set a key. The first that does wins."""

    layers: Sequence[tuple[schema.Spec, Place]]

    def setting(self, *keys: str) -> tuple[Any, Place]:
        return next((layer for layer in self.layers if layer[0].model_fields_set & set(keys)), self.layers[0])

    def get(self, key: str) -> tuple[Any, Place]:
        spec, place = self.setting(key)
        return getattr(spec, key), place.at(key)

    def value(self, key: str) -> Any:
        return self.get(key)[0]


def load_matrix(path: Path) -> Matrix:
    if path.is_dir():
        raise Place(str(path)).error(
            "is a folder. Name a matrix file, or test a module with `tfmatrix check`."
        )
    return _matrix(*read_spec(path, schema.MatrixSpec))


def matrix_from(data: dict[str, Any], path: Path) -> Matrix:
    """What `load_matrix` would give if the file at `path` held `data`."""
    top = Place(str(path))
    return _matrix(validated(data, top, schema.MatrixSpec), top)


def _matrix(spec: schema.MatrixSpec, top: Place) -> Matrix:
    fixtures: dict[str, Fixture] = {}
    for fixture in _fixtures(spec, top):
        if other := fixtures.get(fixture.name):
            raise fixture.place.error(
                f"two fixtures are named `{fixture.name}`; the other comes from {other.place}. "
                "Give one of them another `name`."
            )
        fixtures[fixture.name] = fixture
    errors = [fixture.error for fixture in fixtures.values()]
    if all(errors):
        raise ConfigError(errors[0])
    paths = (item if isinstance(item, str) else item.path for item in spec.fixtures)
    untested = tuple(unit for path in paths for unit in folders.unread_units(path, top))
    modules = read_folders((spec.modules or {}).items(), top.at("modules"))
    return Matrix(
        tuple(fixtures.values()), tuple(spec.allow_unavailable or ()), modules=modules, untested=untested
    )


def _fixtures(matrix: schema.MatrixSpec, top: Place) -> Iterator[Fixture]:
    for index, item in enumerate(matrix.fixtures):
        entry = schema.EntrySpec(path=item) if isinstance(item, str) else item
        place = top.at("fixtures", index)
        for folder in folders.find_folders(entry.path, place.at("path")):
            has_own_file = bool(folders.fixture_file(folder))
            try:
                fixture = _in_folder(folder, (entry, place), (matrix, top))
            except ConfigError as error:
                if not has_own_file:
                    raise
                variant = Variant(Configuration(str(folder)), skip=entry.skip)
                fixture = Fixture(entry.name or folder.name, place, {}, {}, (variant,), error=str(error))
            yield replace(fixture, fails_alone=has_own_file)


def _in_folder(folder: Path, entry: tuple[schema.Spec, Place], matrix: tuple[schema.Spec, Place]) -> Fixture:
    layers, root, place = [entry], folder, entry[1]
    if file := folders.fixture_file(folder):
        own, own_place = read_spec(file, schema.FixtureSpec)
        layers.append((own, own_place))
        if own.path:
            root = folders.module_folder(own.path, own_place.at("path"))
    folders.require_configuration(root, place.at("path"))
    settings = _Layers([*layers, matrix])
    fixture = _fixture(folder.name, root, settings, place)

    def with_source(variant: Variant) -> Variant:
        spec = (settings.value("variants") or {}).get(variant.name)
        values = settings.value("vars") or {}, (spec and spec.vars) or {}
        keys, files = frozenset(entry[0].model_fields_set), len(variant.configuration.var_files)
        return replace(variant, source=InputSource(str(folder), keys, *values, files))

    return replace(fixture, variants=tuple(map(with_source, fixture.variants)))


def _fixture(default_name: str, root: Path, layers: _Layers, place: Place) -> Fixture:
    name = layers.value("name") or default_name
    spec, cores_place = layers.setting(*CORES)
    cores = {core: _axis(axis, cores_place.at(core)) for core in CORES if (axis := getattr(spec, core))}
    if not cores:
        raise cores_place.error(f"`{name}` has no core to run on. Add one, such as `terraform: [latest]`.")
    providers = _providers(*layers.get("providers"))
    rules, rules_place = layers.get("expect")
    api = layers.value("api") or schema.ApiSpec()
    return Fixture(
        name=name,
        place=place,
        cores=cores,
        providers=providers,
        variants=_variants(root, layers, providers),
        rules=tuple(_rule(rule, rules_place.at(index), providers) for index, rule in enumerate(rules or ())),
        api=ApiSeed(api.objects or {}, api.fields or {}),
        timeout=layers.value("timeout") or DEFAULT_TIMEOUT,
        description=" ".join((layers.value("description") or "").split()),
    )


def _axis(items: Sequence[str | schema.RangeSpec], place: Place) -> tuple[Selector, ...]:
    return tuple(
        Selector(item, place.at(index))
        if isinstance(item, str)
        else Selector(item.range, place.at(index), item.each)
        for index, item in enumerate(items)
    )


def _providers(written: dict[str, Any] | None, place: Place) -> Axes:
    axes: Axes = {}
    for source, items in (written or {}).items():
        name = provider_name(source)
        if name in CORES:
            raise place.at(source).error(f"`{name}` is a core. Move it out of `providers`.")
        axes[name] = axes.get(name, ()) + _axis(items, place.at(source))
    return axes


def _variants(root: Path, layers: _Layers, providers: Axes) -> tuple[Variant, ...]:
    configuration = Configuration(
        path=str(root),
        var_files=_var_files(layers),
        invent_vars=bool(layers.value("invent_vars")),
        redirect_to_self=bool(layers.value("redirect_to_self")),
    )
    base = _variant(Variant(configuration), layers, providers)
    specs, place = layers.get("variants")
    variants = []
    for name, written in (specs or {}).items():
        spec = written or schema.VariantSpec()
        own = _Layers([(spec, place.at(name)), *layers.layers])
        files = configuration.var_files + (_var_files(own) if spec.var_files else ())
        start = replace(base, name=name, configuration=replace(base.configuration, var_files=files))
        variant = _variant(start, own, providers)
        variants.append(replace(variant, skip=base.skip or variant.skip))
    return tuple(variants) or (base,)


def _var_files(layers: _Layers) -> tuple[str, ...]:
    files, place = layers.get("var_files")
    return tuple(str(folders.existing_file(file, place.at(index))) for index, file in enumerate(files or ()))


def _variant(base: Variant, layers: _Layers, providers: Axes) -> Variant:
    """Variables, overrides and assertions add to those of `base`; the other keys replace its."""
    asserted = layers.value("assertions") or schema.AssertSpec()
    asked = {field.name: layers.value(field.name) for field in fields(Rehearsals)}
    upgrade, upgrade_place = layers.get("upgrade_from")
    state, state_place = layers.get("state")
    return Variant(
        configuration=replace(
            base.configuration,
            vars=base.configuration.vars | (layers.value("vars") or {}),
            override_data=base.configuration.override_data | (layers.value("override_data") or {}),
            workspace=layers.value("workspace"),
            out_of_scope=tuple(layers.value("out_of_scope") or ()),
        ),
        name=base.name,
        assertions=Assertions(
            present=tuple(dict.fromkeys([*base.assertions.present, *(asserted.present or ())])),
            absent=tuple(dict.fromkeys([*base.assertions.absent, *(asserted.absent or ())])),
        ),
        upgrade=_upgrade(upgrade, upgrade_place, providers) if upgrade else None,
        rehearsals=Rehearsals(**{key: value for key, value in asked.items() if value}),
        skip=layers.value("skip"),
        explore=layers.value("explore"),
        state=state and str(folders.beside(state, state_place)),
    )


def _upgrade(spec: schema.UpgradeSpec, place: Place, providers: Axes) -> Upgrade:
    return Upgrade(
        place=place,
        cores={core: Selector(text, place.at(core)) for core in CORES if (text := getattr(spec, core))},
        providers={
            name: Selector(text, text_place)
            for name, text, text_place in _provider_keys(spec, place, providers)
        },
        vars=spec.vars or {},
        path=str(folders.module_folder(spec.path, place.at("path"))) if spec.path else None,
        ref=spec.ref,
        files={
            key: str(folders.existing_file(name, place.at(key)))
            for key in START_FILES
            if (name := getattr(spec, key))
        },
    )


def _rule(spec: schema.RuleSpec, place: Place, providers: Axes) -> ExpectRule:
    return ExpectRule(
        verdicts=tuple(spec.verdict),
        variants=tuple(spec.variant or ()),
        cores={core: text for core in CORES if (text := getattr(spec, core))},
        providers={name: text for name, text, _ in _provider_keys(spec, place, providers)},
        addresses=tuple(spec.address or ()),
        names=tuple(spec.name or ()),
        place=place,
    )


def _provider_keys(spec: schema.Spec, place: Place, axes: Axes) -> Iterator[tuple[str, str, Place]]:
    """A key that the model does not know is a provider if it is on the axis, and else a mistake."""
    known = [*GOOGLE_BUILDS, *axes]
    for key, text in (spec.model_extra or {}).items():
        if provider_name(key) not in known:
            close = nearest(key, [*known, *keys_of(type(spec))])
            fix = f"Did you mean `{close}`?" if close else "If it is a provider, list it under `providers`."
            raise place.at(key).error(f"unknown key `{key}`. {fix}")
        yield provider_name(key), text, place.at(key)
