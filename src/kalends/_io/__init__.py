"""Users' files: corpora and dates in, results out."""
