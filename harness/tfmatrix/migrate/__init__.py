"""Editing a configuration for a newer provider release, and proving that it means the same."""
