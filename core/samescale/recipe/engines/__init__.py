"""Fit, apply and check a recipe where the table lives. Each sum is written once in Narwhals, for any engine to run."""
