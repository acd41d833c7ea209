resource "google_compute_network" "shop" {
  name                    = "shop"
  auto_create_subnetworks = false
}

resource "google_compute_subnetwork" "nodes" {
  name          = "nodes"
  network       = google_compute_network.shop.id
  ip_cidr_range = "10.0.0.0/20"

  secondary_ip_range {
    range_name    = "pods"
    ip_cidr_range = "10.4.0.0/14"
  }
}

resource "google_compute_firewall" "web" {
  name          = "web"
  network       = google_compute_network.shop.name
  source_ranges = ["192.0.2.0/24"]

  allow {
    protocol = "tcp"
    ports    = ["443"]
  }
}

resource "google_compute_firewall_policy" "baseline" {
  parent     = "organizations/123456789012"
  short_name = "baseline"
}

resource "google_compute_firewall_policy_association" "baseline" {
  name              = "baseline"
  firewall_policy   = google_compute_firewall_policy.baseline.id
  attachment_target = "folders/345678901234"
}

resource "google_compute_route" "internet" {
  name             = "internet"
  network          = google_compute_network.shop.name
  dest_range       = "0.0.0.0/0"
  next_hop_gateway = "default-internet-gateway"
}

resource "google_compute_network_peering" "shared" {
  name         = "shared"
  network      = google_compute_network.shop.self_link
  peer_network = data.google_compute_network.shared.self_link
}

resource "google_vpc_access_connector" "functions" {
  name          = "functions"
  network       = google_compute_network.shop.name
  ip_cidr_range = "10.8.0.0/28"
  min_instances = 2
  max_instances = 3
}

resource "google_compute_router" "edge" {
  name    = "edge"
  network = google_compute_network.shop.id

  bgp {
    asn = 64514
  }
}

resource "google_compute_ha_vpn_gateway" "edge" {
  name    = "edge"
  network = google_compute_network.shop.id
}

resource "google_compute_vpn_tunnel" "office" {
  name                  = "office"
  vpn_gateway           = google_compute_ha_vpn_gateway.edge.id
  vpn_gateway_interface = 0
  peer_gcp_gateway      = "projects/office/regions/us-central1/vpnGateways/office"
  router                = google_compute_router.edge.id
  shared_secret         = "placeholder"
}

resource "google_compute_router_interface" "office" {
  name       = "office"
  router     = google_compute_router.edge.name
  ip_range   = "169.254.0.1/30"
  vpn_tunnel = google_compute_vpn_tunnel.office.name
}

resource "google_compute_router_peer" "office" {
  name            = "office"
  router          = google_compute_router.edge.name
  interface       = google_compute_router_interface.office.name
  peer_ip_address = "169.254.0.2"
  peer_asn        = 64515
}
