"""The longer panels of single pages."""
