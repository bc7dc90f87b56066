"""A table and an analyst's settings, turned into findings without a widget. Pages and briefings share it."""
