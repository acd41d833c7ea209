"""The fake Google API."""
