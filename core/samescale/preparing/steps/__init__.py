"""Steps that shape a table between reading and analysis. Each is plain data, and none evaluates typed code."""
