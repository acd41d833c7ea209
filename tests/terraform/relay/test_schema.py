import pytest
from google.protobuf.internal.encoder import _VarintBytes
from hypothesis import given
from hypothesis import strategies as st

from tfmatrix.terraform.relay.schema import CUT_SCHEMA, RawSchema

NAMES = st.text("abc_", min_size=1, max_size=4)
TYPES = st.dictionaries(NAMES, st.binary(min_size=3, max_size=300), max_size=6)


def field(number, payload):
    return _VarintBytes(number << 3 | 2) + _VarintBytes(len(payload)) + payload


def reply(resources, data_sources, other):
    maps = [(2, resources), (3, data_sources)]
    entries = [field(n, field(1, k.encode()) + field(2, v)) for n, types in maps for k, v in types.items()]
    return field(1, other) + b"".join(entries) + field(17, other)


@given(TYPES, TYPES, st.binary(max_size=200), st.sets(NAMES))
def test_cutting_takes_the_other_types_away_and_touches_nothing_else(resources, data_sources, other, keep):
    schema = RawSchema.from_bytes(RawSchema(5, reply(resources, data_sources, other)).to_bytes())
    names, kinds = {*resources, *data_sources}, (resources, data_sources)
    kept = [{k: v for k, v in types.items() if k in keep} for types in kinds]
    assert schema.cut(keep & names).reply == reply(*kept, other)
    assert schema.cut(keep).emptied == names - keep
    marked = [{k: v if k in keep else CUT_SCHEMA for k, v in types.items()} for types in kinds]
    assert schema.cut(keep | {"u005fescaped"}).reply == reply(*marked, other)


def test_a_word_that_may_be_a_misspelt_type_keeps_the_others_listed():
    schema = RawSchema(5, reply({"cloud_topic": b"one"}, {}, b""))
    assert schema.cut({"cloud_topik"}).reply == reply({"cloud_topic": CUT_SCHEMA}, {}, b"")
    assert schema.cut({"topik"}).reply == reply({}, {}, b"")


@pytest.mark.parametrize(
    ("message", "answer"),
    [(b"", False), (field(6, b"\x08\x01"), True), (field(6, b"\x08\x01\x10\x01"), False)],
)
def test_which_providers_need_the_schema_call(message, answer):
    assert RawSchema(5, message).cut(set()).must_be_requested is answer


@pytest.mark.parametrize("identities", [None, b""])
def test_no_identities_differ_from_no_such_call(identities):
    stored = RawSchema(6, b"", identities).to_bytes()
    assert RawSchema.from_bytes(stored).cut(set()).identities == identities


def test_identities_of_other_types_are_dropped():
    one, other = (field(1, field(1, name) + field(2, b"identity")) for name in (b"one", b"other"))
    assert RawSchema(5, b"", one + other).cut({"one"}).identities == one


@pytest.mark.parametrize("damage", [lambda stored: b"", lambda stored: stored[:-1], bytes.swapcase])
def test_a_damaged_stored_schema_is_not_used(damage):
    assert RawSchema.from_bytes(damage(RawSchema(5, reply({"a": b"abc"}, {}, b"")).to_bytes())) is None
