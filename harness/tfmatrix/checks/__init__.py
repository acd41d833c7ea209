"""The stages of a cell, and the findings that follow from what they observe."""
