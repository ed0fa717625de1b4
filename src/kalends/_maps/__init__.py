"""A map and a tree of a corpus."""
