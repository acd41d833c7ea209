"""The repository's fixtures give their measured answers, on the oldest and newest kind of core."""

import pytest

from tests.e2e.helpers import REPOSITORY, tfmatrix

pytestmark = pytest.mark.binaries

POOL = "google_container_node_pool.pool"
# cell: verdict, and its first finding's name, address, file and line
ANSWERS = {
    **{
        f"gke-backup-agent/default/{core}/google-4.46.0": (
            "unsupported",
            ("gke_backup_agent_config", "google_container_cluster.main", "main.tf", 7),
        )
        for core in ("terraform-0.13.7", "terraform-1.15.5", "opentofu-1.11.5")
    },
    "gke-backup-agent/default/terraform-1.9.8/google-4.47.0": ("ok", None),
    "gke-backup-agent/default/terraform-1.9.8/google-beta-4.19.0": ("unavailable", None),
    **{
        f"gke-filestore-autopilot/autopilot/{core}/google-6.4.0": (
            "conflict",
            (
                "addons_config.0.gcp_filestore_csi_driver_config",
                "google_container_cluster.main",
                "main.tf",
                14,
            ),
        )
        for core in ("terraform-0.13.7", "terraform-1.9.8")
    },
    **{
        f"gke-autopilot-disk-driver/without/{core}/google-5.42.0": (
            "invalid",
            (
                "addons_config.gce_persistent_disk_csi_driver_config",
                "google_container_cluster.main",
                "main.tf",
                11,
            ),
        )
        for core in ("terraform-0.13.7", "terraform-1.9.8")
    },
    "gke-autopilot-disk-driver/with/terraform-1.9.8/google-5.42.0": ("ok", None),
    "gke-filestore-autopilot/autopilot/terraform-1.9.8/google-6.5.0": ("ok", None),
    "gke-filestore-autopilot/standard/terraform-1.9.8/google-6.4.0": ("ok", None),
    **{
        f"node-pool-gcfs/default/{core}/google-5.42.0": (
            "replace",
            ("node_config.0.gcfs_config.0.enabled", POOL, "main.tf", 25),
        )
        for core in ("terraform-0.13.7", "terraform-1.15.5")
    },
    "node-pool-gcfs/default/terraform-1.15.5/google-6.2.0": (
        "permadiff",
        ("node_config.0.gcfs_config", POOL, "main.tf", 21),
    ),
    "node-pool-gcfs/default/terraform-1.15.5/google-6.4.0": (
        "update",
        ("node_config.0.gcfs_config", POOL, "main.tf", 21),
    ),
    "node-pool-list-for-bool/set/terraform-1.3.9/google-5.42.0": (
        "invalid",
        (
            "node_config.gcfs_config.enabled",
            "module.pool.google_container_node_pool.this",
            "pool/main.tf",
            15,
        ),
    ),
    "node-pool-list-for-bool/unset/terraform-1.3.9/google-5.42.0": ("ok", None),
    **{
        f"provider-in-module/default/{core}/google-5.42.0": (
            "orphaned-provider",
            (None, "module.queue.google_pubsub_topic.jobs", "before/queue/main.tf", 5),
        )
        for core in ("terraform-0.13.7", "opentofu-1.11.5")
    },
    "provider-in-root/default/terraform-1.9.8/google-5.42.0": (
        "destroy",
        (None, "module.queue.google_pubsub_topic.jobs", "before/queue/main.tf", 1),
    ),
    "skip-provisioners/skipped/terraform-0.13.7": ("ok", None),
    "skip-provisioners/kept/terraform-1.9.8": ("ok", None),
    "skip-provisioners-inverted/skipped/terraform-0.13.7": (
        "assertion",
        ("null_resource.*", "null_resource.wait_for_cluster[0]", "main.tf", 5),
    ),
    "control-network/upgraded/terraform-1.15.5/google-7.33.0": ("ok", None),
    "destroy-order/default/terraform-0.13.7/google-5.42.0": (
        "unconfigured-call",
        ("UpgradeResourceState", None, None, None),
    ),
    "destroy-order/default/terraform-1.3.9/google-5.42.0": ("ok", None),
    "subscription-retry-policy/default/terraform-0.13.7/google-6.4.0": (
        "permadiff",
        ("retry_policy", "google_pubsub_subscription.archive", "main.tf", 10),
    ),
    "sql-user-import/default/terraform-0.13.7/google-5.42.0": (
        "invalid",
        (None, "google_sql_user.office", "main.tf", 11),
    ),
    **{
        f"service-default/default/{core}/google-7.0.0": (
            "assertion",
            ("destroy_turns_the_api_off", None, "tests/service.tftest.hcl", 13),
        )
        for core in ("terraform-1.9.8", "opentofu-1.11.5")
    },
    "service-default/default/terraform-1.9.8/google-6.49.2": ("ok", None),
    "service-default/default/terraform-1.5.7/google-6.49.2": ("skipped", None),
    "secret-version/default/terraform-1.9.8/google-6.49.0": (
        "replace",
        ("secret_data_wo_version", "google_secret_manager_secret_version.greeting", "main.tf", 9),
    ),
    **{
        f"bucket-retention/default/{core}/google-7.0.0": (
            "crash",
            (None, "google_storage_bucket.audit", "main.tf", 1),
        )
        for core in ("terraform-0.13.7", "terraform-1.9.8", "opentofu-1.11.5")
    },
}


@pytest.fixture(scope="module")
def outcome(tmp_path_factory):
    out = tmp_path_factory.mktemp("reports")
    chosen = [argument for cell in ANSWERS for argument in ("--only", cell)]
    return tfmatrix(REPOSITORY, "run", "--out", out, "--no-cache", "--runner", "local", *chosen)


@pytest.mark.parametrize("id", ANSWERS)
def test_answer(outcome, id):
    verdict, place = ANSWERS[id]
    cell = outcome.cells[id]
    places = [(found["name"], found["address"], found["file"], found["line"]) for found in cell["findings"]]
    assert (cell["verdict"], places[:1]) == (verdict, [place] if place else [])
    assert cell["complete"] == (verdict != "unavailable")


def test_every_answer_is_the_expected_one(outcome):
    assert outcome.code == 0, outcome.stdout


def test_a_result_records_what_ran(outcome):
    cell = outcome.cells["control-network/upgraded/terraform-1.15.5/google-7.33.0"]
    assert cell["stages"] == ["init", "validate", "plan", "apply", "control", "upgrade"]
    assert cell["resources"] == ["google_compute_network.main", "google_compute_subnetwork.services"]
    assert cell["rehearsed"] == cell["resources"]
    assert cell["baseline"]["provider"] == {"name": "google", "version": "4.84.0"}
    assert {(binary["name"], binary["version"], binary["source"]) for binary in cell["binaries"]} == {
        ("terraform", "1.15.5", "conda-forge"),
        ("google", "7.33.0", "conda-forge"),
        ("google", "4.84.0", "conda-forge"),
    }


def test_a_permadiff_comes_with_its_evidence(outcome):
    finding = outcome.cells["node-pool-gcfs/default/terraform-1.15.5/google-6.2.0"]["findings"][0]
    assert finding["notes"][:2] == ["The update sent no write request.", "Rehearsed against a simulated API."]
    assert "did not return node_config.0.gcfs_config" in finding["notes"][2]
