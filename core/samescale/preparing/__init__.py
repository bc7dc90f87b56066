"""From a table to the rows and columns that a question works on: defaults, gaps, samples and splits."""
