"""One module a question. Results hold numbers and notes, never prose or charts."""
