# The entries of the upgrade guide for google 7. `automation/guide_table.py` explains the lines that begin with ##.

resource "google_compute_network" "net" {
  name                    = "net"
  auto_create_subnetworks = false
}

resource "google_bigtable_instance" "a" {
  name = "events"
  cluster {
    cluster_id = "events-b"
    zone       = "europe-west1-b"
    num_nodes  = 1
  }
}

resource "google_bigtable_table" "a" {
  for_each      = toset(["binding", "member", "policy"])
  name          = each.key
  instance_name = google_bigtable_instance.a.name
}

## none | provider | import ids are checked
## edit | `data.google_service_account_key` | `project` is gone
data "google_service_account_key" "a" {
  name    = "projects/acme/serviceAccounts/a@acme.iam.gserviceaccount.com/keys/1"
  project = "acme"
}

## none | `google_alloydb_cluster`, Secure Source Manager | deletion is prevented by default
resource "google_alloydb_cluster" "a" {
  cluster_id = "alloy"
  location   = "us-central1"
  network_config {
    network = google_compute_network.net.id
  }
}

## edit | `google_apigee_keystores_aliases_key_cert_file` | `certs_info` can only be read
## edit | `google_artifact_registry_repository` | `public_repository` has no defaults
resource "google_artifact_registry_repository" "a" {
  repository_id = "remote"
  location      = "us-central1"
  format        = "DOCKER"
  mode          = "REMOTE_REPOSITORY"
  remote_repository_config {
    docker_repository {}
  }
}

## person | `google_beyondcorp_application` | gone
## none | `google_bigquery_table` | `view.use_legacy_sql` has no default
resource "google_bigquery_dataset" "a" {
  dataset_id = "data"
}

resource "google_bigquery_table" "view" {
  dataset_id = google_bigquery_dataset.a.dataset_id
  table_id   = "view"
  view {
    query = "SELECT 1"
  }
}

## edit | `google_bigtable_table_iam_binding` | `instance` is gone
resource "google_bigtable_table_iam_binding" "a" {
  instance = google_bigtable_instance.a.name
  table    = google_bigtable_table.a["binding"].name
  role     = "roles/bigtable.reader"
  members  = ["group:a@example.com"]
}

## edit | `google_bigtable_table_iam_member` | `instance` is gone
resource "google_bigtable_table_iam_member" "a" {
  instance = google_bigtable_instance.a.name
  table    = google_bigtable_table.a["member"].name
  role     = "roles/bigtable.reader"
  member   = "group:a@example.com"
}

## edit | `google_bigtable_table_iam_policy` | `instance` is gone
resource "google_bigtable_table_iam_policy" "a" {
  instance    = google_bigtable_instance.a.name
  table       = google_bigtable_table.a["policy"].name
  policy_data = jsonencode({ bindings = [{ role = "roles/bigtable.reader", members = ["group:a@example.com"] }] })
}

## none | `google_billing_budget` | two filters are tracked while they are not set
## person | `google_cloudfunctions2_function` | `event_trigger.event_type` is required
## edit | `google_cloudfunctions2_function` | `service_config.service` can only be read
resource "google_cloudfunctions2_function" "a" {
  name     = "function"
  location = "us-central1"
  service_config {
    service            = "projects/example-project/locations/us-central1/services/function"
    max_instance_count = 1
  }
}

## none | `google_cloud_run_v2_worker_pool`, `google_colab_runtime_template` | two arguments are gone, but a later release of 7 has them again
## none | `google_compute_instance_template`, and the regional one | a disk's `type`, `mode` and `interface` have no defaults
resource "google_compute_instance_template" "a" {
  name         = "template"
  machine_type = "e2-small"
  disk {
    source_image = "projects/debian-cloud/global/images/family/debian-12"
  }
  network_interface {
    network = "default"
  }
}

## edit | `google_compute_packet_mirroring` | `subnetworks` is a set
resource "google_compute_packet_mirroring" "a" {
  name = "mirror"
  network {
    url = google_compute_network.net.id
  }
  collector_ilb {
    url = "projects/acme/regions/us-central1/forwardingRules/collector"
  }
  mirrored_resources {
    subnetworks {
      url = "projects/acme/regions/us-central1/subnetworks/z"
    }
    subnetworks {
      url = "projects/acme/regions/us-central1/subnetworks/a"
    }
    instances {
      url = "projects/acme/zones/us-central1-a/instances/z"
    }
    instances {
      url = "projects/acme/zones/us-central1-a/instances/a"
    }
  }
}

output "subnetwork" {
  value = google_compute_packet_mirroring.a.mirrored_resources[0].subnetworks[0].url
}

## edit | `google_compute_packet_mirroring` | `instances` is a set
output "instance" {
  value = google_compute_packet_mirroring.a.mirrored_resources[0].instances[1].url
}

## edit | `google_compute_router` | `advertised_ip_ranges` is a set
resource "google_compute_router" "a" {
  name    = "router"
  network = google_compute_network.net.id
  bgp {
    asn            = 64514
    advertise_mode = "CUSTOM"
    advertised_ip_ranges {
      range = "10.9.0.0/16"
    }
    advertised_ip_ranges {
      range = "10.1.0.0/16"
    }
  }
}

output "range" {
  value = google_compute_router.a.bgp[0].advertised_ip_ranges[0].range
}

## edit | `google_compute_subnetwork` | `enable_flow_logs` is gone
resource "google_compute_subnetwork" "a" {
  name             = "logged"
  network          = google_compute_network.net.id
  ip_cidr_range    = "10.0.0.0/24"
  enable_flow_logs = true
  log_config {
    flow_sampling = 0.5
  }
}

## edit | `google_gke_hub_feature_membership` | `configmanagement.binauthz` is gone
resource "google_gke_hub_feature" "a" {
  name     = "configmanagement"
  location = "global"
}

resource "google_gke_hub_membership" "a" {
  membership_id = "member"
}

resource "google_gke_hub_feature_membership" "a" {
  location   = "global"
  feature    = google_gke_hub_feature.a.name
  membership = google_gke_hub_membership.a.membership_id
  configmanagement {
    version = "1.19.0"
    binauthz {
      enabled = false
    }
  }
}

## edit | `google_gke_hub_membership` | `description` is gone; only google-beta had it
## edit | `google_memorystore_instance` | `allow_fewer_zones_deployment` is gone
resource "google_memorystore_instance" "a" {
  instance_id                  = "memory"
  location                     = "us-central1"
  shard_count                  = 1
  allow_fewer_zones_deployment = false
}

## none | `google_network_services_lb_traffic_extension`, `google_vertex_ai_index` | what Google always needed is required
## person | `google_notebooks_location` | gone
## none | `google_project_service` | `disable_on_destroy` is no longer true by default
resource "google_project_service" "a" {
  service = "pubsub.googleapis.com"
}

## edit | `google_redis_cluster` | `allow_fewer_zones_deployment` is gone
resource "google_redis_cluster" "a" {
  name                         = "redis"
  shard_count                  = 1
  allow_fewer_zones_deployment = false
}

## edit | `google_sql_user` | `password_wo` needs `password_wo_version`
resource "google_sql_database_instance" "a" {
  name             = "database"
  database_version = "POSTGRES_15"
  settings {
    tier = "db-f1-micro"
  }
}

resource "google_sql_user" "a" {
  name        = "app"
  instance    = google_sql_database_instance.a.name
  password_wo = "not-a-real-one"
}

## edit | `google_storage_transfer_job` | a `path` may not begin with a slash
resource "google_storage_transfer_job" "a" {
  description = "copy"
  transfer_spec {
    gcs_data_source {
      bucket_name = "acme-source"
      path        = "/in/"
    }
    gcs_data_sink {
      bucket_name = "acme-sink"
    }
  }
}

## edit | `google_storage_bucket` | `retention_period` is a string
resource "google_storage_bucket" "a" {
  name     = "acme-kept"
  location = "EU"
  retention_policy {
    retention_period = 60
  }
}

output "seconds" {
  value = google_storage_bucket.a.retention_policy[0].retention_period
}

## edit | `google_storage_notification` | `topic` has no host
resource "google_storage_notification" "a" {
  bucket         = google_storage_bucket.a.name
  payload_format = "NONE"
  topic          = "//pubsub.googleapis.com/projects/acme/topics/uploads"
}

## person | `google_tpu_node` | gone
## person | `google_vertex_ai_endpoint` | `enable_secure_private_service_connect` is only in google-beta
