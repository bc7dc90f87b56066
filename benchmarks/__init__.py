"""Speed and memory, each beside its baseline or target. Run by `make bench`."""
