"""What every estimator that reads texts has in common."""

from typing import Any

from sklearn.base import BaseEstimator

from .._storage import Storable


class TextEstimator(Storable, BaseEstimator):
    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags
