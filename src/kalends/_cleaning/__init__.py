"""Deduplication from files to files, for `deduplicate` and `kalends copies`."""
