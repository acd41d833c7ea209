# The entries of the upgrade guide for google 5. `automation/guide_table.py` explains the lines that begin with ##.

resource "google_access_context_manager_service_perimeter" "a" {
  parent                    = "accessPolicies/1"
  name                      = "accessPolicies/1/servicePerimeters/a"
  title                     = "a"
  use_explicit_dry_run_spec = true
  spec {
    access_levels       = ["accessPolicies/1/accessLevels/z", "accessPolicies/1/accessLevels/a"]
    resources           = ["projects/9", "projects/1"]
    restricted_services = ["storage.googleapis.com", "bigquery.googleapis.com"]
    vpc_accessible_services {
      enable_restriction = true
      allowed_services   = ["storage.googleapis.com", "bigquery.googleapis.com"]
    }
    egress_policies {
      egress_from {
        identities = ["user:z@example.com", "user:a@example.com"]
      }
      egress_to {
        external_resources = ["s3://z", "s3://a"]
        resources          = ["projects/8", "projects/2"]
      }
    }
    ingress_policies {
      ingress_from {
        identities = ["user:y@example.com", "user:b@example.com"]
      }
      ingress_to {
        resources = ["projects/7", "projects/3"]
      }
    }
  }
  status {
    access_levels       = ["accessPolicies/1/accessLevels/z", "accessPolicies/1/accessLevels/a"]
    resources           = ["projects/9", "projects/1"]
    restricted_services = ["storage.googleapis.com", "bigquery.googleapis.com"]
    vpc_accessible_services {
      enable_restriction = true
      allowed_services   = ["storage.googleapis.com", "bigquery.googleapis.com"]
    }
    egress_policies {
      egress_from {
        identities = ["user:z@example.com", "user:a@example.com"]
      }
      egress_to {
        external_resources = ["s3://z", "s3://a"]
        resources          = ["projects/8", "projects/2"]
      }
    }
    ingress_policies {
      ingress_from {
        identities = ["user:y@example.com", "user:b@example.com"]
      }
      ingress_to {
        resources = ["projects/7", "projects/3"]
      }
    }
  }
}

resource "google_compute_network" "net" {
  name                    = "net"
  auto_create_subnetworks = false
}

resource "google_container_cluster" "pools" {
  name               = "pools"
  location           = "us-central1-a"
  initial_node_count = 1
  ip_allocation_policy {}
}

## none | provider | labels and annotations are reworked
resource "google_pubsub_topic" "labelled" {
  name   = "labelled"
  labels = { team = "a" }
}

## edit | provider | an empty string is no longer ignored
provider "google" {
  billing_project = ""
}

## person | provider | `location` prefers the provider's region to its zone
## none | provider | defaults show in the plan; import ids are checked; data sources fail on a 404
## person | `google_game_services_*`, `google_cloudiot_*` | gone
resource "google_cloudiot_registry" "a" {
  name = "meters"
}

## edit | service perimeters | `spec.access_levels` is a set
output "spec_access_levels" {
  value = google_access_context_manager_service_perimeter.a.spec[0].access_levels[0]
}

## edit | service perimeters | `spec.resources` is a set
output "spec_resources" {
  value = google_access_context_manager_service_perimeter.a.spec[0].resources[0]
}

## edit | service perimeters | `spec.restricted_services` is a set
output "spec_restricted_services" {
  value = google_access_context_manager_service_perimeter.a.spec[0].restricted_services[0]
}

## edit | service perimeters | `spec.vpc_accessible_services.allowed_services` is a set
output "spec_vpc_accessible_services_allowed_services" {
  value = google_access_context_manager_service_perimeter.a.spec[0].vpc_accessible_services[0].allowed_services[0]
}

## edit | service perimeters | `spec.egress_policies.egress_from.identities` is a set
output "spec_egress_policies_egress_from_identities" {
  value = google_access_context_manager_service_perimeter.a.spec[0].egress_policies[0].egress_from[0].identities[0]
}

## edit | service perimeters | `spec.egress_policies.egress_to.external_resources` is a set
output "spec_egress_policies_egress_to_external_resources" {
  value = google_access_context_manager_service_perimeter.a.spec[0].egress_policies[0].egress_to[0].external_resources[0]
}

## edit | service perimeters | `spec.egress_policies.egress_to.resources` is a set
output "spec_egress_policies_egress_to_resources" {
  value = google_access_context_manager_service_perimeter.a.spec[0].egress_policies[0].egress_to[0].resources[0]
}

## edit | service perimeters | `spec.ingress_policies.ingress_from.identities` is a set
output "spec_ingress_policies_ingress_from_identities" {
  value = google_access_context_manager_service_perimeter.a.spec[0].ingress_policies[0].ingress_from[0].identities[0]
}

## edit | service perimeters | `spec.ingress_policies.ingress_to.resources` is a set
output "spec_ingress_policies_ingress_to_resources" {
  value = google_access_context_manager_service_perimeter.a.spec[0].ingress_policies[0].ingress_to[0].resources[0]
}

## edit | service perimeters | `status.access_levels` is a set
output "status_access_levels" {
  value = google_access_context_manager_service_perimeter.a.status[0].access_levels[0]
}

## edit | service perimeters | `status.resources` is a set
output "status_resources" {
  value = google_access_context_manager_service_perimeter.a.status[0].resources[0]
}

## edit | service perimeters | `status.egress_policies.egress_from.identities` is a set
output "status_egress_policies_egress_from_identities" {
  value = google_access_context_manager_service_perimeter.a.status[0].egress_policies[0].egress_from[0].identities[0]
}

## edit | service perimeters | `status.egress_policies.egress_to.external_resources` is a set
output "status_egress_policies_egress_to_external_resources" {
  value = google_access_context_manager_service_perimeter.a.status[0].egress_policies[0].egress_to[0].external_resources[0]
}

## edit | service perimeters | `status.egress_policies.egress_to.resources` is a set
output "status_egress_policies_egress_to_resources" {
  value = google_access_context_manager_service_perimeter.a.status[0].egress_policies[0].egress_to[0].resources[0]
}

## edit | service perimeters | `status.ingress_policies.ingress_from.identities` is a set
output "status_ingress_policies_ingress_from_identities" {
  value = google_access_context_manager_service_perimeter.a.status[0].ingress_policies[0].ingress_from[0].identities[0]
}

## edit | service perimeters | `status.ingress_policies.ingress_to.resources` is a set
output "status_ingress_policies_ingress_to_resources" {
  value = google_access_context_manager_service_perimeter.a.status[0].ingress_policies[0].ingress_to[0].resources[0]
}

## none | service perimeters | `status.restricted_services` is listed, but was a set already
## person | `google_bigquery_routine` | `routine_type` is required
## none | `google_bigquery_table` | `schema` is checked in the plan
## edit | `google_cloud_run_v2_job` | `startup_probe` and `liveness_probe` are gone
resource "google_cloud_run_v2_job" "probed" {
  name     = "probed"
  location = "us-central1"
  template {
    template {
      containers {
        image = "job"
        startup_probe {
          tcp_socket {
            port = 80
          }
        }
      }
    }
  }
}

## none | `google_cloud_run_v2_service` | `liveness_probe.tcp_socket` is gone, but a later release of 5 has it again
## edit | `google_cloud_run_v2_service` | `cloud_sql_instance.instances` is a set
resource "google_cloud_run_v2_service" "sql" {
  name     = "sql"
  location = "us-central1"
  template {
    containers {
      image = "app"
    }
    volumes {
      name = "cloudsql"
      cloud_sql_instance {
        instances = ["acme:us-central1:z", "acme:us-central1:a"]
      }
    }
  }
}

output "database" {
  value = google_cloud_run_v2_service.sql.template[0].volumes[0].cloud_sql_instance[0].instances[0]
}

## none | `google_cloudfunctions2_function` | `location` is required, as a deployment always needed it
## person | `google_compute_autoscaler` | `metric.filter` has a default, only in google-beta
## edit | `google_compute_node_group` | `size` can only be read; `initial_size` or a policy is required
resource "google_compute_node_template" "a" {
  name      = "nodes"
  node_type = "n1-node-96-624"
}

resource "google_compute_node_group" "a" {
  name          = "nodes"
  size          = 1
  node_template = google_compute_node_template.a.id
}

## edit | `google_compute_router_nat` | `enable_endpoint_independent_mapping` is no longer true by default
resource "google_compute_router" "a" {
  name    = "router"
  network = google_compute_network.net.id
}

resource "google_compute_router_nat" "a" {
  name                               = "nat"
  router                             = google_compute_router.a.name
  nat_ip_allocate_option             = "AUTO_ONLY"
  source_subnetwork_ip_ranges_to_nat = "ALL_SUBNETWORKS_ALL_IP_RANGES"
}

## edit | `google_compute_security_policy` | `enforce_on_key` has no default
resource "google_compute_security_policy" "a" {
  name = "policy"
  rule {
    action   = "throttle"
    priority = 2147483647
    match {
      versioned_expr = "SRC_IPS_V1"
      config {
        src_ip_ranges = ["*"]
      }
    }
    rate_limit_options {
      conform_action = "allow"
      exceed_action  = "deny(429)"
      rate_limit_threshold {
        count        = 10
        interval_sec = 60
      }
    }
  }
}

## edit | `google_compute_service_attachment` | `reconcile_connections` is no longer true by default
resource "google_compute_service_attachment" "a" {
  name                  = "attachment"
  enable_proxy_protocol = false
  connection_preference = "ACCEPT_MANUAL"
  nat_subnets           = ["projects/acme/regions/us-central1/subnetworks/nat"]
  target_service        = "projects/acme/regions/us-central1/forwardingRules/service"
  consumer_accept_lists {
    project_id_or_num = "zebra"
    connection_limit  = 9
  }
  consumer_accept_lists {
    project_id_or_num = "aardvark"
    connection_limit  = 1
  }
}

## edit | `google_compute_service_attachment` | `consumer_accept_lists` is a set
output "limit" {
  value = google_compute_service_attachment.a.consumer_accept_lists[0].connection_limit
}

## none | `google_container_cluster` | `deletion_protection` is on; a failed cluster is tainted
## edit | `google_container_cluster` | `node_config.taint` is written as blocks
resource "google_container_cluster" "tainted" {
  name               = "tainted"
  location           = "us-central1-a"
  initial_node_count = 1
  ip_allocation_policy {}
  node_config {
    taint = [{ key = "a", value = "b", effect = "NO_SCHEDULE" }]
  }
}

## edit | `google_container_cluster` | a new cluster is VPC-native
resource "google_container_cluster" "routes" {
  name               = "routes"
  location           = "us-central1-a"
  initial_node_count = 1
}

## edit | `google_container_cluster` | `enable_binary_authorization` is gone
resource "google_container_cluster" "signed" {
  name                        = "signed"
  location                    = "us-central1-a"
  initial_node_count          = 1
  enable_binary_authorization = true
  ip_allocation_policy {}
}

## none | `google_container_cluster` | `network_policy.provider` has no default
resource "google_container_cluster" "policy" {
  name               = "policy"
  location           = "us-central1-a"
  initial_node_count = 1
  ip_allocation_policy {}
  network_policy {
    enabled = false
  }
}

## edit | `google_container_node_pool` | `management.auto_repair` is true by default
resource "google_container_node_pool" "repair" {
  name       = "repair"
  cluster    = google_container_cluster.pools.id
  node_count = 1
  management {
    auto_upgrade = true
  }
}

## edit | `google_container_node_pool` | `management.auto_upgrade` is true by default
resource "google_container_node_pool" "upgrade" {
  name       = "upgrade"
  cluster    = google_container_cluster.pools.id
  node_count = 1
  management {
    auto_repair = true
  }
}

## none | `google_container_node_pool` | `logging_variant` has no default
resource "google_container_node_pool" "logging" {
  name       = "logging"
  cluster    = google_container_cluster.pools.id
  node_count = 1
  node_config {
    machine_type = "e2-small"
  }
}

## edit | `google_container_node_pool` | `node_config.taint` is written as blocks
resource "google_container_node_pool" "tainted" {
  name       = "tainted"
  cluster    = google_container_cluster.pools.id
  node_count = 1
  node_config {
    taint = [for key in ["z", "a"] : { key = key, value = "b", effect = "NO_SCHEDULE" }]
  }
}

## none | `google_dataflow_flex_template_job` | parameters are sent as fields
## person | `google_dataplex_datascan` | two results can no longer be read
## person | `google_firebase_project_location` | gone
## none | `google_firebase_web_app`, `google_gkeonprem_bare_metal_admin_cluster`, `google_service_networking_connection` | a destroy does something else
## none | `google_firebaserules_release`, `google_monitoring_metric_descriptor` | a later edit replaces it
## edit | `google_logging_metric` | the fields of `linear_buckets` are required
resource "google_logging_metric" "linear" {
  name            = "linear"
  filter          = "severity>=ERROR"
  value_extractor = "EXTRACT(jsonPayload.n)"
  metric_descriptor {
    metric_kind = "DELTA"
    value_type  = "DISTRIBUTION"
  }
  bucket_options {
    linear_buckets {
      num_finite_buckets = 3
      width              = 1
    }
  }
}

## edit | `google_logging_project_sink` | `unique_writer_identity` is true by default
resource "google_logging_project_sink" "a" {
  name        = "sink"
  destination = "pubsub.googleapis.com/projects/example-project/topics/logs"
}

## person | `google_looker_instance` | the edition `LOOKER_MODELER` is gone
## none | `google_monitoring_dashboard` | more differences are suppressed
## person | `google_privateca_certificate` | `config_values` is gone
## edit | `google_privateca_certificate` | `pem_certificates` is gone
resource "google_privateca_certificate" "a" {
  name     = "certificate"
  location = "us-central1"
  pool     = "pool"
  pem_csr  = "request"
}

output "chain" {
  value = google_privateca_certificate.a.pem_certificates
}

## edit | `google_secret_manager_secret` | `replication.automatic` is gone
resource "google_secret_manager_secret" "a" {
  secret_id = "token"
  replication {
    automatic = true
  }
}

## edit | `google_sql_database_instance` | `database_flags` is a set
resource "google_sql_database_instance" "flags" {
  name             = "flags"
  database_version = "POSTGRES_15"
  settings {
    tier = "db-f1-micro"
    database_flags {
      name  = "max_connections"
      value = "50"
    }
    database_flags {
      name  = "log_connections"
      value = "on"
    }
  }
}

output "flag" {
  value = google_sql_database_instance.flags.settings.0.database_flags.0.value
}
