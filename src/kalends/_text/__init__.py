"""From texts to shingles, counts and signatures."""
