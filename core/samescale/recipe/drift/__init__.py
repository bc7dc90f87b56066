"""Tell whether a batch is still like the rows that a recipe was fitted on."""
