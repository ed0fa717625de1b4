"""Dates as editors write them, read into ranges of years."""
