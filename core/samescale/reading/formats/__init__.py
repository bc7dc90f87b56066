"""Open each kind of file, and give its cells as text."""
