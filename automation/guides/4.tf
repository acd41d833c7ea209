# The entries of the upgrade guide for google 4. `automation/guide_table.py` explains the lines that begin with ##.

provider "google" {
  project = "acme"
}

resource "google_container_cluster" "pools" {
  name               = "pools"
  location           = "us-central1-a"
  initial_node_count = 1

  enable_shielded_nodes = true
  workload_identity_config {
    workload_pool = "acme.svc.id.goog"
  }
}

## none | provider | the order of `credentials` and `access_token`; fewer default scopes
## person | `google_runtimeconfig_*` | only in google-beta
resource "google_runtimeconfig_config" "a" {
  name = "settings"
}

## edit | `google_compute_instance`, templates | the scope `trace-append`
resource "google_compute_instance_template" "traced" {
  name         = "traced"
  machine_type = "e2-small"
  disk {
    source_image = "projects/debian-cloud/global/images/family/debian-12"
  }
  network_interface {
    network = "default"
  }
  service_account {
    scopes = ["trace-append", "logging-write"]
  }
}

## person | `google_compute_instance`, templates | the scope `trace-ro`
## person | `data.google_kms_key_ring` | the form of `id`
## person | `google_app_engine_standard_app_version` | `entrypoint` is required
## none | `google_bigquery_job`, `google_cloudbuild_trigger`, autoscalers, `google_compute_url_map`, DLP triggers, patch deployments | 22 checks of "one of" move to the plan
## edit | `google_compute_firewall` | an ingress rule needs a source
resource "google_compute_firewall" "open" {
  name    = "open"
  network = "default"
  allow {
    protocol = "icmp"
  }
}

## none | `google_compute_firewall` | `source_ranges` is tracked while it is not set
resource "google_compute_firewall" "tagged" {
  name        = "tagged"
  network     = "default"
  source_tags = ["web"]
  allow {
    protocol = "icmp"
  }
}

## none | `google_compute_instance` | an import no longer sets `metadata_startup_script`
## person | `google_compute_instance_group_manager`, and the regional one | `min_ready_sec` is only in google-beta
## person | `google_compute_instance_template` | `enable_display` is only in google-beta
## none | `google_compute_instance_template` | `advanced_machine_features` is tracked while it is not set
## edit | `google_container_cluster` | `enable_shielded_nodes` is true by default
resource "google_container_cluster" "plain" {
  name               = "plain"
  location           = "us-central1-a"
  initial_node_count = 1
}

## edit | `google_container_cluster` | `instance_group_urls` is gone
output "groups" {
  value = google_container_cluster.pools.instance_group_urls
}

## edit | `google_container_cluster` | an empty `master_auth.username` and `password` are gone
resource "google_container_cluster" "no_basic" {
  name                  = "no-basic"
  location              = "us-central1-a"
  initial_node_count    = 1
  enable_shielded_nodes = true

  master_auth {
    username = ""
    password = ""

    client_certificate_config {
      issue_client_certificate = false
    }
  }
}

## edit | `google_container_cluster` | `master_auth.client_certificate_config` is required
resource "google_container_cluster" "no_certificate" {
  name                  = "no-certificate"
  location              = "us-central1-a"
  initial_node_count    = 1
  enable_shielded_nodes = true

  master_auth {
    username = ""
  }
}

## edit | `google_container_cluster` | `node_metadata` is gone
resource "google_container_cluster" "metadata" {
  name                  = "metadata"
  location              = "us-central1-a"
  initial_node_count    = 1
  enable_shielded_nodes = true

  node_config {
    workload_metadata_config {
      node_metadata = "EXPOSE"
    }
  }
}

## edit | `google_container_node_pool` | `node_metadata` is gone
resource "google_container_node_pool" "metadata" {
  name       = "metadata"
  cluster    = google_container_cluster.pools.id
  node_count = 1

  node_config {
    workload_metadata_config {
      node_metadata = "GKE_METADATA_SERVER"
    }
  }
}

## edit | `google_container_cluster` | `identity_namespace` is gone
resource "google_container_cluster" "identity" {
  name                  = "identity"
  location              = "us-central1-a"
  initial_node_count    = 1
  enable_shielded_nodes = true

  workload_identity_config {
    identity_namespace = "acme.svc.id.goog"
  }
}

## person | `google_container_cluster` | `pod_security_policy_config` is only in google-beta
## edit | `google_compute_snapshot` | `source_disk_link` is gone
resource "google_compute_disk" "data" {
  name = "data"
  zone = "us-central1-a"
}

resource "google_compute_snapshot" "data" {
  name        = "data"
  source_disk = google_compute_disk.data.name
  zone        = "us-central1-a"
}

output "disk" {
  value = google_compute_snapshot.data.source_disk_link
}

## edit | `google_kms_key_ring` | `self_link` is gone
resource "google_kms_key_ring" "ring" {
  name     = "ring"
  location = "europe"
}

resource "google_kms_crypto_key" "key" {
  name     = "key"
  key_ring = google_kms_key_ring.ring.self_link
}

## edit | `google_kms_crypto_key` | `self_link` is gone
output "key" {
  value = google_kms_crypto_key.key.self_link
}

## none | `google_project` | `org_id` and `folder_id` conflict in the plan, and are unset when they are removed
## edit | `google_project_iam_member` | `project` is required
resource "google_project_iam_member" "a" {
  role   = "roles/viewer"
  member = "group:a@example.com"
}

## edit | `google_project_iam_binding` | `project` is required
resource "google_project_iam_binding" "a" {
  role    = "roles/browser"
  members = ["group:a@example.com"]
}

## edit | `google_project_iam_audit_config` | `project` is required
resource "google_project_iam_audit_config" "a" {
  service = "allServices"
  audit_log_config {
    log_type = "ADMIN_READ"
  }
}

## none | `google_project_service` | `bigquery-json.googleapis.com` is refused, as it was in 3.90.0
## edit | `google_pubsub_subscription` | `path` is gone
resource "google_pubsub_topic" "jobs" {
  name = "jobs"
}

resource "google_pubsub_subscription" "jobs" {
  name  = "jobs"
  topic = google_pubsub_topic.jobs.id
}

output "subscription" {
  value = google_pubsub_subscription.jobs.path
}

## edit | `google_spanner_instance` | a size is required
resource "google_spanner_instance" "a" {
  name         = "spanner"
  display_name = "spanner"
  config       = "regional-europe-west1"
}

## edit | `google_sql_database_instance` | `authorized_gae_applications` is gone
resource "google_sql_database_instance" "gae" {
  name             = "gae"
  database_version = "MYSQL_5_7"
  settings {
    tier                        = "db-f1-micro"
    disk_type                   = "PD_SSD"
    authorized_gae_applications = []
  }
}

## edit | `google_sql_database_instance` | `crash_safe_replication` is gone
resource "google_sql_database_instance" "crash" {
  name             = "crash"
  database_version = "MYSQL_5_7"
  settings {
    tier                   = "db-f1-micro"
    disk_type              = "PD_SSD"
    crash_safe_replication = true
  }
}

## edit | `google_sql_database_instance` | `replication_type` is gone
resource "google_sql_database_instance" "replication" {
  name             = "replication"
  database_version = "MYSQL_5_7"
  settings {
    tier             = "db-f1-micro"
    disk_type        = "PD_SSD"
    replication_type = "SYNCHRONOUS"
  }
}

## edit | `google_sql_database_instance` | `database_version` is required
resource "google_sql_database_instance" "version" {
  name = "version"
  settings {
    tier      = "db-f1-micro"
    disk_type = "PD_SSD"
  }
}

## none | `google_sql_database_instance` | four settings get defaults, and are tracked
resource "google_sql_database_instance" "defaults" {
  name             = "defaults"
  database_version = "POSTGRES_13"
  settings {
    tier = "db-f1-micro"
  }
}

## edit | `google_storage_bucket` | `bucket_policy_only` is gone
resource "google_storage_bucket" "uniform" {
  name               = "acme-uniform"
  location           = "EU"
  bucket_policy_only = true
}

## edit | `google_storage_bucket` | `location` is required
resource "google_storage_bucket" "nowhere" {
  name = "acme-nowhere"
}
