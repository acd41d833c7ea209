from tests.cloud.helpers import LOCATION, shown


def test_a_new_backup_policy_has_a_window_and_the_clusters_location():
    cluster = shown(f"alloydb/v1/{LOCATION}/clusters/a", {"automatedBackupPolicy": {"enabled": True}})

    assert {"backupWindow": "3600s", "location": "us-east1"}.items() <= cluster[
        "automatedBackupPolicy"
    ].items()


def test_a_network_is_kept_with_its_projects_number():
    cluster = shown(f"alloydb/v1/{LOCATION}/clusters/a", {"network": "projects/host/global/networks/n"})
    assert cluster["network"].split("/")[1].isdigit()
