"""Section 3 of the paper: from distances to weights to estimates."""
