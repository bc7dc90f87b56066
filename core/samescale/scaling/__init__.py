"""Scaling methods and what they fit."""
