"""A folder for each question, with its settings, its sums, its sections and its findings."""
