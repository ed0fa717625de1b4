"""`Attributor`: its features, the evidence of style, and verification."""
