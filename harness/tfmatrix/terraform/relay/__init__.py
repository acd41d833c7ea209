"""Serves providers to a core with their schemas cut to the types in use."""
