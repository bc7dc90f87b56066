"""Formulas as a tree, so that each is written once and then evaluated or printed for any target."""
