import pytest

from tfmatrix.index.names import Name
from tfmatrix.index.storage import shipped_index
from tfmatrix.index.usage import suggestions

AGENT = "google_container_cluster.addons_config.gke_backup_agent_config"


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("google_contaner_cluster", "google_container_cluster"),
        ("container_cluster", "google_container_cluster"),
        ("google_client_config", "data.google_client_config"),
        ("data.google_storage_buckt.name", "data.google_storage_bucket.name"),
        ("google_storage_buckt.versioning.enable", "google_storage_bucket.versioning.enabled"),
        (AGENT.replace("backup", "bakup"), AGENT),
        (AGENT.replace("addons", "addon"), AGENT),
        (AGENT.replace("addons_config.", ""), AGENT),
        (AGENT.replace("cluster.", "cluster.main."), AGENT),
        ("gke_backup_agent_config", AGENT),
    ],
)
def test_the_first_suggestion_is_what_was_meant(written, meant):
    assert str(suggestions(shipped_index(), Name.parse(written))[0]) == meant


def test_nonsense_gets_none():
    assert suggestions(shipped_index(), Name.parse("zzzz.qqqq")) == []
