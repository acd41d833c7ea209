"""Terragrunt units as root modules. The real program evaluates them; this code only reads their syntax."""
