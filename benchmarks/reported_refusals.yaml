# Each configuration was written from a public report, as the smallest that has the reported cause.
# The patterns for the errors are model-labelled.

machine-as-template:
  source: https://github.com/hashicorp/terraform-provider-google/issues/5252
  error: Unexpected resource collection
  after: |
    resource "google_compute_instance_group_manager" "redis" {
      name               = "redis"
      base_instance_name = "redis"
      version { instance_template = "projects/example-project/zones/us-central1-a/instances/redis" }
    }

backend-without-group:
  source: https://github.com/GoogleCloudPlatform/terraform-google-managed-instance-group/issues/15
  error: backends.*group
  after: |
    resource "google_compute_health_check" "web" {
      name = "web"
      tcp_health_check { port = 80 }
    }
    resource "google_compute_backend_service" "web" {
      name          = "web"
      health_checks = [google_compute_health_check.web.id]
      backend { group = "" }
    }

regional-address-on-global-rule:
  source: https://github.com/hashicorp/terraform/issues/19231
  error: IPAddress
  after: |
    resource "google_compute_backend_service" "web" { name = "web" }
    resource "google_compute_url_map" "web" {
      name            = "web"
      default_service = google_compute_backend_service.web.id
    }
    resource "google_compute_target_http_proxy" "web" {
      name    = "web"
      url_map = google_compute_url_map.web.id
    }
    resource "google_compute_address" "web" { name = "web" }
    resource "google_compute_global_forwarding_rule" "web" {
      name       = "web"
      target     = google_compute_target_http_proxy.web.id
      ip_address = google_compute_address.web.address
      port_range = "80"
    }

standard-tier-across-regions:
  source: https://github.com/terraform-google-modules/terraform-docs-samples/issues/170
  error: same region
  after: |
    resource "google_compute_health_check" "web" {
      name = "web"
      tcp_health_check { port = 80 }
    }
    resource "google_compute_instance_group" "web" {
      name = "web"
      zone = "europe-west1-b"
    }
    resource "google_compute_backend_service" "web" {
      name          = "web"
      health_checks = [google_compute_health_check.web.id]
      backend { group = google_compute_instance_group.web.id }
    }
    resource "google_compute_url_map" "web" {
      name            = "web"
      default_service = google_compute_backend_service.web.id
    }
    resource "google_compute_target_http_proxy" "web" {
      name    = "web"
      url_map = google_compute_url_map.web.id
    }
    resource "google_compute_forwarding_rule" "web" {
      name         = "web"
      region       = "us-west1"
      network_tier = "STANDARD"
      target       = google_compute_target_http_proxy.web.id
      port_range   = "80"
    }

regex-in-classic-balancer:
  source: https://github.com/hashicorp/terraform-provider-google/issues/14093
  error: regex
  after: |
    resource "google_compute_backend_service" "web" { name = "web" }
    resource "google_compute_url_map" "web" {
      name            = "web"
      default_service = google_compute_backend_service.web.id
      host_rule {
        hosts        = ["*"]
        path_matcher = "all"
      }
      path_matcher {
        name            = "all"
        default_service = google_compute_backend_service.web.id
        route_rules {
          priority = 1
          service  = google_compute_backend_service.web.id
          match_rules {
            prefix_match = "/"
            header_matches {
              header_name = "user-agent"
              regex_match = ".*bot.*"
            }
          }
        }
      }
    }
    resource "google_compute_target_http_proxy" "web" {
      name    = "web"
      url_map = google_compute_url_map.web.id
    }

second-nat:
  source: https://github.com/google/osv.dev/pull/5629
  error: ALL_SUBNETWORKS_ALL_IP_RANGES
  before: |
    resource "google_compute_router" "main" {
      name    = "main"
      network = "default"
    }
    resource "google_compute_router_nat" "all" {
      name                               = "all"
      router                             = google_compute_router.main.name
      nat_ip_allocate_option             = "AUTO_ONLY"
      source_subnetwork_ip_ranges_to_nat = "ALL_SUBNETWORKS_ALL_IP_RANGES"
    }
  after: |
    resource "google_compute_router" "main" {
      name    = "main"
      network = "default"
    }
    resource "google_compute_router_nat" "all" {
      name                               = "all"
      router                             = google_compute_router.main.name
      nat_ip_allocate_option             = "AUTO_ONLY"
      source_subnetwork_ip_ranges_to_nat = "ALL_SUBNETWORKS_ALL_IP_RANGES"
    }
    resource "google_compute_router_nat" "some" {
      name                               = "some"
      router                             = google_compute_router.main.name
      nat_ip_allocate_option             = "AUTO_ONLY"
      source_subnetwork_ip_ranges_to_nat = "LIST_OF_SUBNETWORKS"
      subnetwork {
        name                    = "default"
        source_ip_ranges_to_nat = ["ALL_IP_RANGES"]
      }
    }

subnetwork-in-two-nats:
  source: https://github.com/forseti-security/terraform-google-forseti/pull/198
  error: already configured
  after: |
    resource "google_compute_router" "main" {
      name    = "main"
      network = "default"
    }
    resource "google_compute_router_nat" "first" {
      name                               = "first"
      router                             = google_compute_router.main.name
      nat_ip_allocate_option             = "AUTO_ONLY"
      source_subnetwork_ip_ranges_to_nat = "LIST_OF_SUBNETWORKS"
      subnetwork {
        name                    = "default"
        source_ip_ranges_to_nat = ["ALL_IP_RANGES"]
      }
    }
    resource "google_compute_router_nat" "second" {
      name                               = "second"
      router                             = google_compute_router.main.name
      nat_ip_allocate_option             = "AUTO_ONLY"
      source_subnetwork_ip_ranges_to_nat = "LIST_OF_SUBNETWORKS"
      subnetwork {
        name                    = "default"
        source_ip_ranges_to_nat = ["ALL_IP_RANGES"]
      }
    }

update-without-version:
  source: https://github.com/hashicorp/terraform-provider-google/issues/17819
  error: ML integration
  google: 5.25.0
  before: |
    resource "google_sql_database_instance" "main" {
      name             = "main"
      database_version = "POSTGRES_15"
      settings {
        tier = "db-custom-2-7680"
        enable_google_ml_integration = true
      }
    }
  after: |
    resource "google_sql_database_instance" "main" {
      name             = "main"
      database_version = "POSTGRES_15"
      settings {
        tier = "db-custom-2-7680"
        enable_google_ml_integration = true
        user_labels                  = { team = "data" }
      }
    }

update-under-backup-plan:
  source: https://github.com/hashicorp/terraform-provider-google/issues/24932
  error: BackupDR
  google: 7.10.0
  before: |
    resource "google_sql_database_instance" "main" {
      name             = "main"
      database_version = "POSTGRES_15"
      settings {
        tier = "db-custom-2-7680"
      }
    }
    resource "google_backup_dr_backup_plan_association" "main" {
      location                   = "us-central1"
      backup_plan_association_id = "main"
      resource_type              = "sqladmin.googleapis.com/Instance"
      resource                   = "projects/example-project/instances/${google_sql_database_instance.main.name}"
      backup_plan                = "projects/example-project/locations/us-central1/backupPlans/daily"
    }
  after: |
    resource "google_sql_database_instance" "main" {
      name             = "main"
      database_version = "POSTGRES_15"
      settings {
        tier = "db-custom-2-7680"
        database_flags {
          name  = "max_connections"
          value = "200"
        }
      }
    }
    resource "google_backup_dr_backup_plan_association" "main" {
      location                   = "us-central1"
      backup_plan_association_id = "main"
      resource_type              = "sqladmin.googleapis.com/Instance"
      resource                   = "projects/example-project/instances/${google_sql_database_instance.main.name}"
      backup_plan                = "projects/example-project/locations/us-central1/backupPlans/daily"
    }

require-ssl-edit:
  source: https://github.com/hashicorp/terraform-provider-google/issues/14427
  error: sslMode
  google: 4.63.0
  before: |
    resource "google_sql_database_instance" "main" {
      name             = "main"
      database_version = "POSTGRES_14"
      settings {
        tier = "db-custom-2-7680"
        ip_configuration { require_ssl = false }
      }
    }
  after: |
    resource "google_sql_database_instance" "main" {
      name             = "main"
      database_version = "POSTGRES_14"
      settings {
        tier = "db-custom-2-7680"
        ip_configuration { require_ssl = true }
      }
    }

revision-name:
  source: https://github.com/hashicorp/terraform-provider-google/pull/6491
  error: revision name
  after: |
    resource "google_cloud_run_service" "web" {
      name     = "web"
      location = "us-central1"
      template {
        metadata { name = "green" }
        spec {
          containers { image = "us-docker.pkg.dev/cloudrun/container/hello" }
        }
      }
    }

permission-as-role:
  source: https://github.com/hashicorp/terraform-provider-google/issues/19803
  error: is not supported for this resource
  after: |
    resource "google_project_iam_member" "main" {
      project = "acme-prod"
      role    = "roles/iap.tunnelInstances.accessViaIAP"
      member  = "user:ann@example.com"
    }

custom-role-without-project:
  source: https://github.com/hashicorp/terraform-provider-google/issues/5107
  error: is not supported for this resource
  after: |
    resource "google_project_iam_custom_role" "main" {
      project     = "acme-prod"
      role_id     = "myCustomRole"
      title       = "Custom"
      permissions = ["cloudsql.instances.get"]
    }
    resource "google_project_iam_member" "main" {
      project = "acme-prod"
      role    = "roles/${google_project_iam_custom_role.main.role_id}"
      member  = "user:ann@example.com"
    }

role-with-capital:
  source: https://github.com/hashicorp/terraform-provider-google/issues/7281
  error: is not supported for this resource
  after: |
    resource "google_project_iam_member" "main" {
      project = "acme-prod"
      role    = "roles/iam.ServiceAccountTokenCreator"
      member  = "user:ann@example.com"
    }

member-without-type:
  source: https://github.com/GoogleCloudPlatform/cloud-foundation-fabric/issues/174
  error: members must be of the form
  google: 4.17.0
  after: |
    resource "google_project_iam_member" "main" {
      project = "acme-prod"
      role    = "roles/viewer"
      member  = "admins@example.com"
    }

retired-master-version:
  source: https://github.com/cloudogu/gitops-playground/pull/28
  error: is unsupported
  after: |
    resource "google_container_cluster" "main" {
      name               = "main"
      initial_node_count = 1
      min_master_version = "1.17.13-gke.2600"
    }

retired-node-version:
  source: https://github.com/jetstack/terraform-google-gke-cluster/issues/28
  error: is unsupported
  after: |
    resource "google_container_cluster" "main" {
      name               = "main"
      initial_node_count = 1
    }
    resource "google_container_node_pool" "main" {
      name    = "main"
      cluster = google_container_cluster.main.id
      version = "1.13.6-gke.5"
    }

channel-without-upgrades:
  source: https://github.com/kaiwaehner/hivemq-mqtt-tensorflow-kafka-realtime-iot-machine-learning-training-inference/issues/47
  error: auto_upgrade
  after: |
    resource "google_container_cluster" "main" {
      name               = "main"
      initial_node_count = 1
      release_channel { channel = "REGULAR" }
    }
    resource "google_container_node_pool" "main" {
      name    = "main"
      cluster = google_container_cluster.main.id
      management {
        auto_repair  = false
        auto_upgrade = false
      }
    }

public-pool-in-private-cluster:
  source: https://github.com/GoogleCloudPlatform/cloud-foundation-fabric/issues/1807
  error: EnablePrivateNodes
  google: 5.0.0
  after: |
    resource "google_container_cluster" "main" {
      name               = "main"
      initial_node_count = 1
      ip_allocation_policy {}
      private_cluster_config {
        enable_private_nodes   = true
        master_ipv4_cidr_block = "172.16.0.0/28"
      }
    }
    resource "google_container_node_pool" "main" {
      name    = "main"
      cluster = google_container_cluster.main.id
      network_config { pod_range = "pods" }
    }

connections-without-limit:
  source: https://github.com/hashicorp/terraform/issues/11630
  error: maxConnections
  after: |
    resource "google_compute_health_check" "web" {
      name = "web"
      tcp_health_check { port = 80 }
    }
    resource "google_compute_instance_group" "web" {
      name = "web"
      zone = "europe-west1-b"
    }
    resource "google_compute_backend_service" "web" {
      name          = "web"
      health_checks = [google_compute_health_check.web.id]
      protocol      = "TCP"
      backend {
        group          = google_compute_instance_group.web.id
        balancing_mode = "CONNECTION"
      }
    }
