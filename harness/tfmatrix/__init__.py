"""Test Terraform configurations across core and provider versions. The command line is the public interface."""
