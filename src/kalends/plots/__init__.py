"""The report's plots, drawn with matplotlib. Each function returns its Axes."""

from ._corpora import corpus_map, corpus_tree
from ._dates import distribution, phrase_history, predicted_against_true
from ._places import probability_map
from ._rolling import rolling

__all__ = [
    "corpus_map",
    "corpus_tree",
    "distribution",
    "phrase_history",
    "predicted_against_true",
    "probability_map",
    "rolling",
]
