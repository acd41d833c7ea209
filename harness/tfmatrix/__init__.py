"""Test Terraform configurations across core and provider versions. Only the command line is public."""
