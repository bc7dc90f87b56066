"""Find the table among a file's cells, and set aside the rows that are not data."""
