"""What a table seems to be about. The analyst can overrule each guess."""
