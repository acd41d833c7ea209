# Each resource has a field that `immutable` changes and one that `mutable` changes.

variable "immutable" { default = false }
variable "mutable" { default = false }

locals {
  fixed   = var.immutable ? "second" : "first"
  text    = var.mutable ? "second" : "first"
  labels  = { edition = local.text }
  network = "projects/example-project/global/networks/shop"
}

resource "google_compute_network" "this" {
  name                    = "shop"
  auto_create_subnetworks = var.immutable
  routing_mode            = var.mutable ? "GLOBAL" : "REGIONAL"
}

resource "google_compute_subnetwork" "this" {
  name                     = "nodes"
  network                  = "${local.network}-${local.fixed}"
  ip_cidr_range            = var.mutable ? "10.0.0.0/20" : "10.0.0.0/24"
  private_ip_google_access = var.mutable
}

resource "google_compute_firewall" "this" {
  name          = "web"
  network       = local.network
  direction     = "INGRESS"
  source_ranges = ["192.0.2.0/24"]
  project       = var.immutable ? "other-project" : "example-project"

  allow {
    protocol = "tcp"
    ports    = var.mutable ? ["443"] : ["80", "443"]
  }
}

resource "google_compute_router" "this" {
  name        = "edge"
  network     = "${local.network}-${local.fixed}"
  description = local.text
}

resource "google_compute_address" "this" {
  name         = "web"
  network_tier = var.immutable ? "STANDARD" : "PREMIUM"
  labels       = local.labels
}

resource "google_compute_health_check" "this" {
  name               = "web-${local.fixed}"
  check_interval_sec = var.mutable ? 20 : 10

  tcp_health_check {
    port = 80
  }
}

resource "google_compute_disk" "this" {
  name = "data"
  type = var.immutable ? "pd-ssd" : "pd-standard"
  size = var.mutable ? 20 : 10
}

resource "google_compute_instance" "this" {
  name                      = "web"
  hostname                  = "${local.fixed}.example.com"
  machine_type              = var.mutable ? "e2-medium" : "e2-small"
  tags                      = [local.text]
  metadata                  = local.labels
  allow_stopping_for_update = true

  boot_disk {
    initialize_params {
      image = "debian-cloud/debian-12"
    }
  }

  network_interface {
    network = "default"
  }
}

resource "google_container_cluster" "this" {
  name                = "apps"
  description         = local.fixed
  initial_node_count  = 1
  deletion_protection = false
  resource_labels     = local.labels

  vertical_pod_autoscaling {
    enabled = var.mutable
  }
}

resource "google_container_node_pool" "this" {
  name       = "workers"
  cluster    = google_container_cluster.this.name
  node_count = var.mutable ? 3 : 1

  node_config {
    preemptible = var.immutable
    labels      = local.labels
  }
}

resource "google_storage_bucket" "this" {
  name     = "example-project-assets"
  location = var.immutable ? "EU" : "US"

  versioning {
    enabled = var.mutable
  }
}

resource "google_service_account" "this" {
  account_id   = "shop-${local.fixed}"
  display_name = local.text
}

resource "google_project_iam_custom_role" "this" {
  role_id     = "auditor_${local.fixed}"
  title       = local.text
  permissions = ["storage.buckets.list"]
}

resource "google_sql_database_instance" "this" {
  name                = "shop"
  region              = var.immutable ? "us-east1" : "us-central1"
  database_version    = "POSTGRES_15"
  deletion_protection = false

  settings {
    tier = var.mutable ? "db-g1-small" : "db-f1-micro"
  }
}

resource "google_pubsub_topic" "this" {
  name                       = "orders-${local.fixed}"
  message_retention_duration = var.mutable ? "7200s" : "3600s"
}

resource "google_pubsub_subscription" "this" {
  name                    = "billing"
  topic                   = "projects/example-project/topics/orders"
  enable_message_ordering = var.immutable
  ack_deadline_seconds    = var.mutable ? 30 : 20
}

resource "google_secret_manager_secret" "this" {
  secret_id = "note-${local.fixed}"
  labels    = local.labels

  replication {
    auto {}
  }
}

resource "google_kms_crypto_key" "this" {
  name                       = "data"
  key_ring                   = "projects/example-project/locations/us/keyRings/shop"
  destroy_scheduled_duration = var.immutable ? "172800s" : "86400s"
  labels                     = local.labels
}

resource "google_dns_managed_zone" "this" {
  name        = "shop"
  dns_name    = "${local.fixed}.example.com."
  description = local.text
}

resource "google_dns_record_set" "this" {
  managed_zone = "zone-${local.fixed}"
  name         = "www.example.com."
  type         = "A"
  ttl          = var.mutable ? 600 : 300
  rrdatas      = ["192.0.2.1"]
}

resource "google_bigquery_dataset" "this" {
  dataset_id  = "sales"
  location    = var.immutable ? "EU" : "US"
  description = local.text
}

resource "google_cloud_run_v2_service" "this" {
  name     = "api"
  location = var.immutable ? "us-east1" : "us-central1"

  template {
    containers {
      image = "example.com/api:${local.text}"
    }
  }
}

resource "google_logging_project_sink" "this" {
  name        = "errors-${local.fixed}"
  destination = "storage.googleapis.com/example-project-logs"
  filter      = var.mutable ? "severity>=ERROR" : "severity>=WARNING"
}

resource "google_artifact_registry_repository" "this" {
  repository_id = "images"
  format        = var.immutable ? "NPM" : "DOCKER"
  description   = local.text
}
