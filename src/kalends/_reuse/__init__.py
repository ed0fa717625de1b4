"""Passages that texts share, and the families that they form."""
