"""Findings chosen for a manager, as one HTML file or as slides."""
