"""The shape of matrix.yaml and fixture.yaml. The JSON Schemas for editors come from these models."""

import re
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    GetJsonSchemaHandler,
    Tag,
    WithJsonSchema,
    model_validator,
)
from pydantic_core import CoreSchema, core_schema

from tfmatrix.matrix.document import Unquoted
from tfmatrix.matrix.selectors import PREVIOUS, Granularity, normalise
from tfmatrix.model.addresses import join_address, split_address
from tfmatrix.model.cells import WORKSPACE_NAME
from tfmatrix.model.rehearsals import Ages
from tfmatrix.model.results import Verdict
from tfmatrix.model.versions import Constraint

MAX_TIMEOUT = 86_400
MAX_NAME = 200


class _OneOrMany:
    """Marks a list that may be written as its only item."""

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> CoreSchema:
        return core_schema.no_info_before_validator_function(
            lambda value: value if isinstance(value, list) else [value], handler(source)
        )

    def __get_pydantic_json_schema__(self, schema: CoreSchema, handler: GetJsonSchemaHandler) -> Any:
        many = handler(schema)
        return {"anyOf": [many["items"], many]}


def _typed(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_typed(item) for item in value]
    return value.typed() if isinstance(value, Unquoted) else value


def _text(text: str) -> str:
    if not text.strip() or "\0" in text:
        raise ValueError("this is empty, or not text. Give it a value or remove it.")
    return text.strip()


def _name(text: str) -> str:
    if len(text) > MAX_NAME or re.search(r"[\x00-\x1f\x7f]", text):
        raise ValueError(f"a name is one line of at most {MAX_NAME} characters. Shorten it.")
    return text


def _workspace(name: str) -> str:
    if not WORKSPACE_NAME.fullmatch(name):
        raise ValueError(
            "a workspace's name has only letters, digits, `-`, `_` and `.`, and at most 90 of them."
        )
    return name


def _variant_name(text: str) -> str:
    if "/" in text:
        raise ValueError("a variant's name cannot hold `/`. Use `-`.")
    return text


def provider_source(text: str) -> str:
    if not re.fullmatch(r"(?:(?:[\w.:-]+/)?[\w-]+/)?[\w-]+", text, re.ASCII):
        raise ValueError(f"`{text}` is not a provider. Write its source, such as integrations/github.")
    return text


def _data_address(text: str) -> str:
    segments = split_address(text)
    if join_address(segments) != text or not segments or not segments[-1][0].startswith("data."):
        raise ValueError(f"`{text}` is no data source's address. Write one such as data.google_project.this.")
    if any(key is not None for _, key in segments[:-1]):
        raise ValueError("all instances of a module get the same values. Remove the module's key.")
    return text


def _constraint(text: str) -> str:
    try:
        Constraint.parse(text)
    except ValueError:
        raise ValueError(f'`{text}` is not a constraint. Write one such as ">= 5.0, < 7".') from None
    return text


def _start(text: str) -> str:
    return PREVIOUS if text.lower() == PREVIOUS else normalise(text)


def _skip(value: Any) -> Any:
    switch = str(value).lower() if isinstance(value, Unquoted) else None
    if switch in ("false", "no", "off"):
        return None
    return "no reason given" if switch in ("true", "yes", "on") else value


def _form(value: Any) -> str:
    return "<mapping>" if isinstance(value, dict) else "<text>"


_ONE_OR_MANY = _OneOrMany()
Text = Annotated[str, AfterValidator(_text), WithJsonSchema({"type": ["string", "number", "boolean"]})]
Texts = Annotated[list[Text], _ONE_OR_MANY]
NameText = Annotated[Text, AfterValidator(_name)]
VariantName = Annotated[NameText, AfterValidator(_variant_name)]
ProviderName = Annotated[str, AfterValidator(provider_source)]
DataAddress = Annotated[str, AfterValidator(_data_address)]
ConstraintText = Annotated[Text, AfterValidator(_constraint)]
StartVersion = Annotated[Text, AfterValidator(_start)]
Values = Annotated[dict[str, Any], BeforeValidator(_typed)]
Switch = Annotated[bool, WithJsonSchema({"type": ["boolean", "string", "integer"]})]
Seconds = Annotated[
    int,
    Field(ge=1, le=MAX_TIMEOUT),
    WithJsonSchema({"type": ["integer", "string"], "minimum": 1, "maximum": MAX_TIMEOUT}),
]


class Spec(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True, defer_build=True)


class RangeSpec(Spec):
    range: ConstraintText
    """A constraint in Terraform's syntax."""
    each: Granularity
    """Take the newest release of each major or minor version in the range, or every patch."""


AxisSpec = Annotated[
    list[
        Annotated[
            Annotated[Text, AfterValidator(normalise), Tag("<text>")]
            | Annotated[RangeSpec, Tag("<mapping>")],
            Discriminator(_form),
        ]
    ],
    _ONE_OR_MANY,
]


class AssertSpec(Spec):
    present: Texts | None = None
    """Address globs that must each match a planned resource."""
    absent: Texts | None = None
    """Address globs that must match no planned resource."""


class UpgradeSpec(Spec):
    """Where the upgrade starts. Any other key is a provider, with a version or `previous`."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, StartVersion] = Field(init=False)

    terraform: StartVersion | None = None
    opentofu: StartVersion | None = None
    vars: Values | None = None
    """Laid over the cell's variables."""
    path: Text | None = None
    """Another folder, which holds the earlier configuration."""
    ref: Text | None = None
    """A git tag, branch or commit of the same module."""
    state: Text | None = None
    """A state file to plan against, without refresh unless `assets` is set."""
    assets: Text | None = None
    """With `state`: an export of its real objects from Cloud Asset Inventory, to refresh against."""

    @model_validator(mode="after")
    def _names_a_start(self) -> Self:
        if not self.model_extra and all(getattr(self, key) is None for key in self.model_fields_set):
            raise ValueError("this names no starting point. Add one, such as {google: previous}.")
        if self.assets and not self.state:
            raise ValueError("`assets` holds the objects of a state. Add `state` too.")
        return self


class RuleSpec(Spec):
    """What some cells should give. Any other key is a provider, with a constraint."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, ConstraintText] = Field(init=False)

    verdict: Annotated[list[Verdict], Field(min_length=1), _ONE_OR_MANY]
    variant: Texts | None = None
    terraform: ConstraintText | None = None
    opentofu: ConstraintText | None = None
    address: Texts | None = None
    """Every finding's resource must match one of these globs."""
    name: Texts | None = None
    """Every finding's block, argument or attribute path must match one of these globs."""


class ApiSpec(Spec):
    objects: dict[str, Values] | None = None
    """Objects that exist in the fake API from the start, by `<service>/<resource name>`."""
    fields: dict[str, Values] | None = None
    """Fields that the fake API adds to the objects that match each glob."""


class VariantSpec(Spec):
    vars: Values | None = None
    """Values for the root module's variables."""
    var_files: Texts | None = None
    """Variable files, relative to this file. A variant's lie over the fixture's, and `vars` over all."""
    workspace: Annotated[Text, AfterValidator(_workspace)] | None = None
    """What `terraform.workspace` is."""
    state: Text | None = None
    """A state file of this environment, relative to this file. `review` and upgrades start from it."""
    override_data: dict[DataAddress, Values] | None = None
    """What data sources return, by address. They are then not read."""
    out_of_scope: Annotated[list[ProviderName], _ONE_OR_MANY] | None = None
    """Providers whose resources are left out and listed, such as kubernetes."""
    assertions: AssertSpec | None = Field(default=None, alias="assert")
    upgrade_from: UpgradeSpec | None = None
    destroy: Switch | None = None
    """Also rehearse a destroy."""
    explore: Switch | None = None
    """Search for inputs that reach the other blocks and branches."""
    apply: Switch | None = None
    """Also apply with the cell's own versions, and plan again."""
    imports: Switch | None = Field(default=None, alias="import")
    """Also apply, import each resource into an empty state, and plan."""
    tests: Switch | None = None
    """Run the module's own test files. There is then a first plan only if another key needs one."""
    objects: Ages | None = None
    """Which objects the fake API holds. New ones also have what Google fills in. The default is both."""
    skip: Annotated[Text | None, BeforeValidator(_skip)] = None
    """Why this does not run. It stays in the report."""


class AxesSpec(Spec):
    terraform: AxisSpec | None = None
    """Terraform releases: 1.9.8, 1.9 for the newest 1.9.x, latest, or a range."""
    opentofu: AxisSpec | None = None
    """OpenTofu releases."""
    providers: dict[ProviderName, Annotated[AxisSpec, Field(min_length=1)]] | None = None
    """Releases by provider. Each adds one column."""


class FixtureSpec(VariantSpec, AxesSpec):
    """A configuration to test."""

    path: Text | None = None
    """The root module's folder, relative to this file."""
    name: NameText | None = None
    """The default is the folder's name."""
    description: Text | None = None
    """One line for the report."""
    variants: dict[VariantName, VariantSpec | None] | None = None
    expect: Annotated[list[RuleSpec], _ONE_OR_MANY] | None = None
    """The first rule that matches a cell applies. The default is ok."""
    api: ApiSpec | None = None
    timeout: Seconds | None = None
    """Seconds for each cell."""
    invent_vars: Switch | None = None
    """Make up values for required variables. A plan without resources is then inconclusive."""
    redirect_to_self: Switch | None = None
    """Point registry calls to this repository at the working tree."""


class EntrySpec(FixtureSpec):
    path: Text
    """A folder or a glob, relative to this file."""


class MatrixSpec(AxesSpec):
    """Which configurations tfmatrix tests, on which releases."""

    allow_unavailable: Texts | None = None
    """Downloads whose absence is shown, but is no reason to fail."""
    modules: dict[str, Text] | None = None
    """Folders or git clones to take remote modules from, by address, relative to this file."""
    fixtures: Annotated[
        list[
            Annotated[
                Annotated[Text, Tag("<text>")] | Annotated[EntrySpec, Tag("<mapping>")], Discriminator(_form)
            ]
        ],
        Field(min_length=1),
        _ONE_OR_MANY,
    ]


def json_schemas() -> dict[str, dict[str, Any]]:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return {
        "matrix": dialect | MatrixSpec.model_json_schema() | {"title": "matrix.yaml"},
        "fixture": dialect | FixtureSpec.model_json_schema() | {"title": "fixture.yaml"},
    }
