"""What findings are made of: sections, numbers as people read them, wording, colours and chart parts."""
