"""Closer looks: along one column, by group, row by row, and at the whole equation."""
