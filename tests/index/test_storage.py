from hypothesis import given
from hypothesis import strategies as st

from tests.index.helpers import index_of
from tfmatrix.index.names import Name
from tfmatrix.index.storage import SHIPPED, Index, shipped_index
from tfmatrix.index.timeline import NameState

RELEASES = ["4.9.0", "4.10.0", "4.10.1", "5.0.0", "5.3.0"]
SPELT = {NameState.PRESENT: ["t a"], NameState.DEPRECATED: ["~t a"], NameState.ABSENT: []}


@given(st.lists(st.sampled_from(NameState), min_size=5, max_size=5), st.permutations(RELEASES))
def test_releases_can_be_added_in_any_order(states, order):
    truth = dict(zip(RELEASES, states, strict=True))
    index = Index.from_bytes(index_of({release: SPELT[truth[release]] for release in order}).to_bytes())
    assert list(index.states(Name("t", "a")).items()) == list(truth.items())
    assert index.to_bytes() == index_of({release: SPELT[truth[release]] for release in RELEASES}).to_bytes()


def test_a_release_that_is_read_again_replaces_what_was_known():
    index = index_of({"1.0.0": ["t a"], "1.1.0": ["t b"]}).with_release(
        "1.0.0", {"t": {"": NameState.PRESENT}}
    )
    assert index.owners == {"t": {"": "+1.0.0", "b": "+1.1.0"}}


def test_the_shipped_index_is_small_and_holds_every_kind_of_name():
    assert SHIPPED.stat().st_size <= 2 * 10**6
    for text in (
        "google_compute_instance.network_interface[0].access_config.0.nat_ip",
        "data.google_container_cluster.node_config.machine_type",
        "ephemeral.google_service_account_access_token.scopes",
        "provider.default_labels",
        "provider::google::region_from_zone",
    ):
        assert Name.parse(text) in shipped_index()
