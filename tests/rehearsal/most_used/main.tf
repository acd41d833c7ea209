# The resources and data sources that public modules use most.

variable "phase" {
  description = "Unused: a different value makes a cell apply this configuration first."
  default     = "before"
}

resource "google_service_account" "app" {
  account_id   = "shop-app"
  display_name = "Shop"
}

resource "google_project_service" "run" {
  service = "run.googleapis.com"
}

resource "google_project_iam_member" "viewer" {
  project = "example-project"
  role    = "roles/viewer"
  member  = "group:auditors@example.com"
}

resource "google_organization_iam_member" "browser" {
  org_id = "123456789012"
  role   = "roles/browser"
  member = "group:auditors@example.com"
}

resource "google_tags_tag_key" "stage" {
  parent     = "organizations/123456789012"
  short_name = "stage"
}

resource "google_tags_tag_value" "live" {
  parent     = google_tags_tag_key.stage.id
  short_name = "live"
}

resource "google_tags_tag_binding" "project" {
  parent    = "//cloudresourcemanager.googleapis.com/projects/${data.google_project.this.number}"
  tag_value = google_tags_tag_value.live.id
}

resource "google_tags_location_tag_binding" "bucket" {
  parent    = "//storage.googleapis.com/projects/_/buckets/${google_storage_bucket.assets.name}"
  tag_value = google_tags_tag_value.live.id
  location  = "us"
}

resource "google_container_cluster" "apps" {
  name                     = "apps"
  location                 = "us-central1"
  network                  = google_compute_network.shop.id
  subnetwork               = google_compute_subnetwork.nodes.id
  min_master_version       = data.google_container_engine_versions.here.latest_master_version
  initial_node_count       = 1
  remove_default_node_pool = true
  deletion_protection      = false

  ip_allocation_policy {
    cluster_secondary_range_name = "pods"
  }

  private_cluster_config {
    enable_private_nodes   = true
    master_ipv4_cidr_block = "172.16.0.0/28"
  }

  master_authorized_networks_config {
    cidr_blocks {
      cidr_block = "192.0.2.0/24"
    }
  }
}

resource "google_container_node_pool" "workers" {
  name       = "workers"
  cluster    = google_container_cluster.apps.id
  node_count = 2

  node_config {
    machine_type = "e2-standard-4"
    labels       = { role = "worker" }
  }
}
