# The entries of the upgrade guide for google 6. `automation/guide_table.py` explains the lines that begin with ##.

resource "google_compute_network" "net" {
  name                    = "net"
  auto_create_subnetworks = false
}

resource "google_container_cluster" "pools" {
  name               = "pools"
  location           = "us-central1-a"
  initial_node_count = 1
}

resource "google_compute_instance_template" "a" {
  name_prefix  = "template-"
  machine_type = "e2-small"
  disk {
    source_image = "projects/debian-cloud/global/images/family/debian-12"
  }
  network_interface {
    network = "default"
  }
}

resource "google_bigquery_dataset" "a" {
  dataset_id = "data"
}

## none | provider | new resources get a label; `name_prefix` may be longer
## none | Cloud Run, domains, folders, projects, Redis clusters | deletion is prevented by default
resource "google_folder" "a" {
  display_name = "folder"
  parent       = "organizations/123456789012"
}

## edit | `google_alloydb_cluster` | `network` is gone
resource "google_alloydb_cluster" "a" {
  cluster_id = "alloy"
  location   = "us-central1"
  network    = google_compute_network.net.id
}

## edit | `google_bigquery_reservation` | `multi_region_auxiliary` is gone
resource "google_bigquery_reservation" "a" {
  name                   = "slots"
  slot_capacity          = 100
  multi_region_auxiliary = false
}

## person | `google_bigquery_table` | a view's `schema` may have no required field
## edit | `google_bigquery_table` | `allow_resource_tags_on_deletion` is gone
resource "google_bigquery_table" "a" {
  dataset_id                      = google_bigquery_dataset.a.dataset_id
  table_id                        = "events"
  allow_resource_tags_on_deletion = true
}

## edit | `google_cloud_run_v2_job` | `env` is a set
resource "google_cloud_run_v2_job" "a" {
  name     = "job"
  location = "us-central1"
  template {
    template {
      containers {
        image = "job"
        dynamic "env" {
          for_each = [{ name = "Z", value = "first" }, { name = "A", value = "second" }]
          content {
            name  = env.value.name
            value = env.value.value
          }
        }
      }
    }
  }
}

output "job" {
  value = google_cloud_run_v2_job.a.template[0].template[0].containers[0].env[0].value
}

## none | `google_cloud_run_v2_service` | `liveness_probe` is tracked while it is not set
## edit | `google_cloud_run_v2_service` | `env` is a set
resource "google_cloud_run_v2_service" "a" {
  name     = "service"
  location = "us-central1"
  template {
    containers {
      image = "app"
      env {
        name  = "Z"
        value = "first"
      }
      env {
        name  = "A"
        value = "second"
      }
    }
  }
}

output "service" {
  value = google_cloud_run_v2_service.a.template[0].containers[0].env[*].name
}

## edit | `google_composer_environment` | `ip_allocation_policy = []` is refused
resource "google_composer_environment" "a" {
  name = "composer"
  config {
    node_config {
      network              = google_compute_network.net.id
      ip_allocation_policy = []
    }
  }
}

## edit | `google_compute_backend_service` | `iap.enabled` is required
resource "google_compute_backend_service" "iap" {
  name = "iap"
  iap {
    oauth2_client_id     = "client"
    oauth2_client_secret = "not-a-real-one"
  }
}

## edit | `google_compute_region_backend_service` | `iap.enabled` is required
resource "google_compute_region_backend_service" "iap" {
  name                            = "regional-iap"
  load_balancing_scheme           = "INTERNAL_MANAGED"
  protocol                        = "HTTP"
  connection_draining_timeout_sec = 10
  iap {
    oauth2_client_id     = "client"
    oauth2_client_secret = "not-a-real-one"
  }
}

## edit | `google_compute_backend_service` | `outlier_detection` has no defaults
resource "google_compute_backend_service" "outliers" {
  name                  = "outliers"
  load_balancing_scheme = "INTERNAL_SELF_MANAGED"
  outlier_detection {
    consecutive_errors = 2
  }
}

## edit | `google_compute_region_backend_service` | `outlier_detection` has no defaults
resource "google_compute_region_backend_service" "outliers" {
  name                            = "regional-outliers"
  load_balancing_scheme           = "INTERNAL_MANAGED"
  protocol                        = "HTTP"
  connection_draining_timeout_sec = 10
  outlier_detection {
    consecutive_errors = 2
  }
}

## edit | `google_compute_region_backend_service` | `connection_draining_timeout_sec` is 300 by default
resource "google_compute_region_backend_service" "draining" {
  name = "draining"
}

## edit | `google_compute_region_backend_service` | `balancing_mode` is `UTILIZATION` by default
resource "google_compute_health_check" "a" {
  name = "check"
  tcp_health_check {
    port = 80
  }
}

resource "google_compute_region_backend_service" "balancing" {
  name                            = "balancing"
  health_checks                   = [google_compute_health_check.a.id]
  connection_draining_timeout_sec = 10
  backend {
    group = "https://www.googleapis.com/compute/v1/projects/acme/zones/us-central1-a/instanceGroups/a"
  }
}

## edit | `google_compute_instance` | `guest_accelerator` is written as blocks
resource "google_compute_instance" "a" {
  name              = "machine"
  machine_type      = "n1-standard-1"
  guest_accelerator = []
  boot_disk {
    initialize_params {
      image = "projects/debian-cloud/global/images/family/debian-12"
    }
  }
  network_interface {
    network = "default"
  }
}

## edit | `google_container_cluster` | `guest_accelerator` is written as blocks
resource "google_container_cluster" "gpu" {
  name               = "gpu"
  location           = "us-central1-a"
  initial_node_count = 1
  node_config {
    guest_accelerator = []
  }
}

## edit | `google_container_node_pool` | `guest_accelerator` is written as blocks
resource "google_container_node_pool" "gpu" {
  name       = "gpu"
  cluster    = google_container_cluster.pools.id
  node_count = 1
  node_config {
    guest_accelerator = [{
      type                           = "nvidia-tesla-t4"
      count                          = 1
      gpu_partition_size             = null
      gpu_driver_installation_config = [{ gpu_driver_version = "DEFAULT" }]
      gpu_sharing_config             = []
    }]
  }
}

## edit | `google_container_node_pool` | `gpu_driver_installation_config = []` is refused
resource "google_container_node_pool" "driver" {
  name       = "driver"
  cluster    = google_container_cluster.pools.id
  node_count = 1
  node_config {
    guest_accelerator {
      type  = "nvidia-tesla-t4"
      count = 1

      gpu_driver_installation_config = []
    }
  }
}

## edit | `google_container_node_pool` | `gpu_sharing_config = []` is refused
resource "google_container_node_pool" "sharing" {
  name       = "sharing"
  cluster    = google_container_cluster.pools.id
  node_count = 1
  node_config {
    guest_accelerator {
      type  = "nvidia-tesla-t4"
      count = 1

      gpu_sharing_config = []
    }
  }
}

## edit | `google_compute_instance_from_template` | `attached_disk = []` is refused
resource "google_compute_instance_from_template" "attached_disk" {
  name                     = "attached-disk"
  source_instance_template = google_compute_instance_template.a.id
  attached_disk            = []
}

## edit | `google_compute_instance_from_template` | `guest_accelerator = []` is refused
resource "google_compute_instance_from_template" "guest_accelerator" {
  name                     = "guest-accelerator"
  source_instance_template = google_compute_instance_template.a.id
  guest_accelerator        = []
}

## edit | `google_compute_instance_from_template` | `service_account = []` is refused
resource "google_compute_instance_from_template" "service_account" {
  name                     = "service-account"
  source_instance_template = google_compute_instance_template.a.id
  service_account          = []
}

## edit | `google_compute_instance_from_template` | `scratch_disk = []` is refused
resource "google_compute_instance_from_template" "scratch_disk" {
  name                     = "scratch-disk"
  source_instance_template = google_compute_instance_template.a.id
  scratch_disk             = []
}

## edit | `google_compute_instance_from_template` | `network_interface.access_config = []` is refused
resource "google_compute_instance_from_template" "access_config" {
  name                     = "access-config"
  source_instance_template = google_compute_instance_template.a.id
  network_interface {
    network = "default"

    access_config = []
  }
}

## edit | `google_compute_instance_from_template` | `network_interface.alias_ip_range = []` is refused
resource "google_compute_instance_from_template" "alias_ip_range" {
  name                     = "alias-ip-range"
  source_instance_template = google_compute_instance_template.a.id
  network_interface {
    network = "default"

    alias_ip_range = []
  }
}

## edit | `google_compute_subnetwork` | `secondary_ip_range = []` is refused
resource "google_compute_subnetwork" "empty" {
  name               = "empty"
  network            = google_compute_network.net.id
  ip_cidr_range      = "10.0.0.0/24"
  secondary_ip_range = []
}

## edit | `google_compute_subnetwork` | `secondary_ip_range` is written as blocks
locals {
  ranges = [{ range_name = "pods", ip_cidr_range = "10.2.0.0/16" }]
}

resource "google_compute_subnetwork" "ranges" {
  name               = "ranges"
  network            = google_compute_network.net.id
  ip_cidr_range      = "10.1.0.0/24"
  secondary_ip_range = local.ranges
}

## edit | `google_container_cluster` | `relay_mode` is gone
resource "google_container_cluster" "relay" {
  name               = "relay"
  location           = "us-central1-a"
  initial_node_count = 1
  monitoring_config {
    advanced_datapath_observability_config {
      enable_metrics = true
      relay_mode     = "DISABLED"
    }
  }
}

## person | `google_container_cluster` | GKE makes no load balancer for the other values of `relay_mode`
## edit | `google_container_cluster` | `enable_relay` is required
resource "google_container_cluster" "no_relay" {
  name               = "no-relay"
  location           = "us-central1-a"
  initial_node_count = 1
  monitoring_config {
    advanced_datapath_observability_config {
      enable_metrics = true
    }
  }
}

## none | `google_container_cluster`, edge networks | labels are reworked
## person | `google_datastore_index` | gone
## person | `google_identity_platform_project_default_config` | gone
## edit | `google_integrations_client` | `create_sample_workflows` is gone
resource "google_integrations_client" "samples" {
  location                = "us-central1"
  create_sample_workflows = true
}

## edit | `google_integrations_client` | `provision_gmek` is gone
resource "google_integrations_client" "key" {
  location       = "europe-west1"
  provision_gmek = true
}

## edit | `google_project` | `skip_delete` is gone
resource "google_project" "a" {
  name        = "Kept"
  project_id  = "acme-kept"
  skip_delete = true
}

## none | `google_pubsub_topic` | `schema_settings` is tracked while it is not set
resource "google_pubsub_topic" "a" {
  name = "topic"
}

## edit | `google_sql_database_instance` | `require_ssl` is gone
resource "google_sql_database_instance" "a" {
  name             = "database"
  database_version = "SQLSERVER_2019_STANDARD"
  root_password    = "not-a-real-one"
  settings {
    tier = "db-custom-2-7680"
    ip_configuration {
      require_ssl = true
    }
  }
}

## edit | `google_storage_bucket` | `no_age` is gone
resource "google_storage_bucket" "no_age" {
  name     = "acme-no-age"
  location = "EU"
  lifecycle_rule {
    action {
      type = "Delete"
    }
    condition {
      num_newer_versions = 3
      no_age             = true
    }
  }
}

## edit | `google_storage_bucket` | an age of 0 is sent only on request
resource "google_storage_bucket" "zero" {
  name     = "acme-zero"
  location = "EU"
  lifecycle_rule {
    action {
      type = "Delete"
    }
    condition {
      age = 0
    }
  }
}

## edit | `google_vpc_access_connector` | throughput has no defaults
resource "google_vpc_access_connector" "defaults" {
  name          = "defaults"
  network       = "default"
  ip_cidr_range = "10.8.0.0/28"
}

## edit | `google_vpc_access_connector` | throughput conflicts with instances
resource "google_vpc_access_connector" "both" {
  name           = "both"
  network        = "default"
  ip_cidr_range  = "10.9.0.0/28"
  min_instances  = 2
  max_instances  = 3
  min_throughput = 200
  max_throughput = 300
}

## edit | `google_workstations_workstation_config` | `disable_ssh` is true by default; only google-beta had it
