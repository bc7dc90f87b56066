"""What goes with the target, and how much: one ranked list and its sentences."""
