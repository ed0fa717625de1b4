"""Which texts to drop as copies of others, and which passages to cut as repeats."""
