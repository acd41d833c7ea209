resource "google_compute_instance" "web" {
  name         = "web"
  machine_type = "e2-small"

  boot_disk {
    initialize_params {
      image = "debian-cloud/debian-12"
    }
  }

  network_interface {
    subnetwork = google_compute_subnetwork.nodes.id
    access_config {}
  }
}

resource "google_compute_instance_group" "web" {
  name      = "web"
  instances = [google_compute_instance.web.self_link]

  named_port {
    name = "http"
    port = 80
  }
}

resource "google_compute_network_endpoint_group" "web" {
  name         = "web"
  network      = google_compute_network.shop.id
  subnetwork   = google_compute_subnetwork.nodes.id
  default_port = 80
}

resource "google_compute_network_endpoint" "web" {
  network_endpoint_group = google_compute_network_endpoint_group.web.name
  instance               = google_compute_instance.web.name
  ip_address             = google_compute_instance.web.network_interface[0].network_ip
  port                   = 80
}

resource "google_compute_region_network_endpoint_group" "api" {
  name   = "api"
  region = "us-central1"

  cloud_run {
    service = "api"
  }
}

resource "google_compute_health_check" "web" {
  name = "web"

  http_health_check {
    port = 80
  }
}

resource "google_compute_backend_service" "web" {
  name          = "web"
  health_checks = [google_compute_health_check.web.id]

  backend {
    group = google_compute_instance_group.web.self_link
  }
}

resource "google_compute_target_tcp_proxy" "web" {
  name            = "web"
  backend_service = google_compute_backend_service.web.id
}

resource "google_compute_global_address" "web" {
  name = "web"
}

resource "google_compute_global_forwarding_rule" "web" {
  name       = "web"
  target     = google_compute_target_tcp_proxy.web.id
  ip_address = google_compute_global_address.web.address
  port_range = "443"
  labels     = { team = "shop" }
}

resource "google_compute_region_health_check" "internal" {
  name = "internal"

  tcp_health_check {
    port = 80
  }
}

resource "google_compute_region_backend_service" "internal" {
  name          = "internal"
  health_checks = [google_compute_region_health_check.internal.id]
}

resource "google_compute_address" "internal" {
  name         = "internal"
  address_type = "INTERNAL"
  subnetwork   = google_compute_subnetwork.nodes.id
}

resource "google_compute_forwarding_rule" "internal" {
  name                  = "internal"
  load_balancing_scheme = "INTERNAL"
  backend_service       = google_compute_region_backend_service.internal.id
  ip_address            = google_compute_address.internal.id
  subnetwork            = google_compute_subnetwork.nodes.id
  all_ports             = true
}

resource "google_compute_service_attachment" "internal" {
  name                  = "internal"
  target_service        = google_compute_forwarding_rule.internal.id
  nat_subnets           = [data.google_compute_subnetwork.shared.id]
  connection_preference = "ACCEPT_AUTOMATIC"
  enable_proxy_protocol = false
}
