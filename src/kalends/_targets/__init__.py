"""One home for each kind of answer: a date, a quantity, a label or a place.

A kind has its `Records`, which are read from a corpus and fit its estimator, and its `Target`,
which puts a fitted estimator's answers into words and columns. The commands and the pages use only
these two, so that they need not know which kind they have.
"""
