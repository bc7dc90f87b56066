"""Turn each column's cells into numbers, dates or words, and say what it is for."""
