"""A dataset as a model sees it, and how models are scored."""
