"""Signs in the table itself that a score cannot be trusted."""
