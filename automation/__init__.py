"""The parts of the nox sessions."""
