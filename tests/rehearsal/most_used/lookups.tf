data "google_client_config" "this" {}
data "google_project" "this" {}
data "google_compute_zones" "here" {}
data "google_compute_default_service_account" "this" {}
data "google_storage_project_service_account" "this" {}
data "google_bigquery_default_service_account" "this" {}

data "google_container_engine_versions" "here" {
  location = "us-central1"
}

data "google_compute_image" "debian" {
  project = "debian-cloud"
  family  = "debian-12"
}

# Nothing here creates the objects below.

data "google_compute_network" "shared" {
  name = "shared"
}

data "google_compute_subnetwork" "shared" {
  name = "shared"
}

data "google_container_cluster" "shared" {
  name     = "shared"
  location = "us-central1"
}

data "google_service_account" "deployer" {
  account_id = "deployer"
}

data "google_sql_database_instance" "shared" {
  name = "shared"
}

output "found" {
  value = true

  precondition {
    condition = alltrue([for found in [
      data.google_client_config.this.project,
      data.google_project.this.number,
      data.google_compute_zones.here.names[2],
      data.google_compute_default_service_account.this.email,
      data.google_compute_image.debian.self_link,
      data.google_compute_network.shared.self_link,
      data.google_compute_subnetwork.shared.ip_cidr_range,
      data.google_container_cluster.shared.endpoint,
      data.google_container_cluster.shared.master_auth[0].cluster_ca_certificate,
      data.google_service_account.deployer.unique_id,
      data.google_sql_database_instance.shared.connection_name,
    ] : length(found) > 0])
    error_message = "A data source came back empty."
  }
}
