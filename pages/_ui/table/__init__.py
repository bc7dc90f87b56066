"""Open a table, correct its reading and shape it."""
