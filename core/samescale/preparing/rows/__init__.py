"""How rows are ordered, related, sampled and split."""
