"""A corpus's columns as the covariates of a model."""

from collections.abc import Iterable
from typing import Any

from .columns import column_key, listing
from .corpus import Corpus
from .numbers import as_numbers, known_labels


def read_covariates(corpus: Corpus, names: Iterable[str]) -> dict[str, list[Any]]:
    """Return those of the named columns that the corpus has, as numbers where they hold numbers."""
    keys = set(map(column_key, corpus.columns))
    columns = {name: known_labels(corpus, name) for name in names if column_key(name) in keys}
    return {name: as_numbers(labels) or labels for name, labels in columns.items()}


def describe_absent(names: Iterable[str]) -> str:
    return (
        f"The model also learnt from {listing(names)}, which these documents lack. "
        "They are estimated without that, and so less accurately."
    )
