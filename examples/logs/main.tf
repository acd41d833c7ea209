variable "location" {
  type    = string
  default = "EU"
}

resource "google_storage_bucket" "logs" {
  name     = "example-logs"
  location = var.location
}

resource "google_pubsub_topic" "topic" {
  name = "alerts"
}
