"""A visitor's work: where it comes from, where it is kept, and how it is handed on."""
