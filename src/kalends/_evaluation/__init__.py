"""`evaluate`: how well any estimator does on documents that it has not seen."""
