"""`Dater`: its cells, features and calibration, and the clauses that it does not read."""
