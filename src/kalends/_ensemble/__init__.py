"""Dater and Attributor: shingles, similarities, evidence curves, a learned pool, an answer."""
