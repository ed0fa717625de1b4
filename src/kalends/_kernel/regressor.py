"""The paper's estimator for numbers and places."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Literal, overload

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin
from sklearn.metrics import r2_score
from sklearn.utils import Tags

from .._base import sphere, types
from .._base.arguments import check_choice
from .._base.label_arrays import as_numbers
from .._base.sparse_types import Items
from .._search.measure import CountFunction
from .._text.notation import NotationChoice
from .._text.shingle_rules import Folding, Tokenizer
from .attributes import Attribute, Numbers
from .coding import NumberCoding
from .inputs import Metric, scorable
from .kernel_estimator import KernelEstimator


class KernelRegressor(RegressorMixin, KernelEstimator, stored_as="KernelRegressor"):
    """Estimate a date, a place or any other numbers as a weighted mean over similar documents.

    This is equation (3.2) of the paper, with the weights (3.1). The kernel has one factor for
    each pair of metric and order (orders vary fastest), then for `length`, each keyword and each
    numeric column of X.

    Parameters
    ----------
    metric : str, callable or list
        "resemblance", "cosine", "tanimoto" or "overlap" for texts; "precomputed" for distance
        matrices; any metric of `scipy.spatial.distance.cdist` for attribute vectors.
    order : int, list of int or "cv"
        The shingle orders. "cv" chooses among 1, 2, 3 and their combinations.
    n_neighbors : int, "cv" or None
        Smooth over this many nearest documents under each distance, leaving out those that share
        nothing with the query. None, or the size of the corpus, smooths over all.
    bandwidth : "cv", "local", float or array-like
        "cv" chooses by global cross-validation, and "local" for each query by (3.3). Numbers give
        one for all factors or one for each, with a row for each component if they are not shared.
    kernel : str or callable
        "exponential", "gaussian", the compact "epanechnikov", "triangular" and "uniform", or your
        own nonincreasing function from an array of scaled distances to weights.
    method : {"auto", "exact", "lsh"}
        How neighbours are found, as in `NeighborIndex`.
    recall : float
        The share of the true neighbours that LSH should find.
    cv_neighbors : int
        The m of (3.3): how many nearest documents each query's bandwidths are chosen on.
    cv_iterations : int
        Rounds of local cross-validation. Each after the first weighs the documents' errors by
        their kernel weights from the round before.
    loss : {"squared", "absolute"}
        The error that cross-validation minimises.
    statistic : {"mean", "median"}
        The weighted mean of (3.2), or the weighted median. Places are always averaged.
    spherical : bool
        The last two columns of y are latitude and longitude in degrees. They count as one
        component, are averaged on the sphere, and have errors in kilometres.
    shared_bandwidth : bool
        One set of settings for all components of y, or one for each.
    length : bool
        Add a factor for the difference in the logarithm of the number of words.
    keywords : list of str or None
        Add a factor for the difference in each of these words' share of the text.
    fallback : bool
        Give the training mean, in place of NaN and a warning, where there is no evidence.
        The error estimate there stays NaN.
    metric_params : dict or None
        Arguments for a SciPy metric.
    alpha, g, idf
        As in `NeighborIndex`.
    notation
        As in `Dater`. Only the letters that survive are read.
    unit, lowercase, fold, keep_numbers, keep_underdots, tokenizer, n_jobs, progress
        As in `Shingler`.

    Attributes
    ----------
    n_neighbors_, bandwidth_, order_
        The settings in use. With ``shared_bandwidth=False``, lists with one for each component.
        With ``bandwidth="local"``, `bandwidth_` is where each query's search starts.
    bandwidth_grid_ : ndarray or list of ndarray
        The bandwidths that were tried for each factor.
    cv_loss_ : float or None
        The mean loss at those settings over the held-out documents that chose them, if any did.
    """

    def __init__(
        self,
        metric: Metric | Sequence[Metric] = "resemblance",
        order: int | Sequence[int] | str = 2,
        n_neighbors: int | str | None = "cv",
        bandwidth: str | ArrayLike = "cv",
        kernel: str | Callable[[np.ndarray], np.ndarray] = "exponential",
        method: str = "auto",
        recall: float = 0.95,
        *,
        cv_neighbors: int = 20,
        cv_iterations: int = 1,
        loss: str = "absolute",
        statistic: str = "mean",
        spherical: bool = False,
        shared_bandwidth: bool = True,
        length: bool = False,
        keywords: Sequence[str] | None = None,
        fallback: bool = False,
        metric_params: dict[str, object] | None = None,
        alpha: float = 1.0,
        g: CountFunction = None,
        idf: bool = False,
        unit: str = "word",
        lowercase: bool = False,
        fold: Folding = False,
        keep_numbers: bool = False,
        keep_underdots: bool = False,
        tokenizer: Tokenizer | None = None,
        notation: NotationChoice = "auto",
        n_jobs: int | None = None,
        progress: bool = True,
    ) -> None:
        self.metric = metric
        self.order = order
        self.n_neighbors = n_neighbors
        self.bandwidth = bandwidth
        self.kernel = kernel
        self.method = method
        self.recall = recall
        self.cv_neighbors = cv_neighbors
        self.cv_iterations = cv_iterations
        self.loss = loss
        self.statistic = statistic
        self.spherical = spherical
        self.shared_bandwidth = shared_bandwidth
        self.length = length
        self.keywords = keywords
        self.fallback = fallback
        self.metric_params = metric_params
        self.alpha = alpha
        self.g = g
        self.idf = idf
        self.unit = unit
        self.lowercase = lowercase
        self.fold = fold
        self.keep_numbers = keep_numbers
        self.keep_underdots = keep_underdots
        self.tokenizer = tokenizer
        self.notation = notation
        self.n_jobs = n_jobs
        self.progress = progress

    @overload
    def predict(self, X: Items, return_std: Literal[False] = False) -> np.ndarray: ...
    @overload
    def predict(self, X: Items, return_std: Literal[True]) -> tuple[np.ndarray, np.ndarray]: ...
    def predict(
        self, X: Items, return_std: bool = False
    ) -> np.ndarray | tuple[np.ndarray, np.ndarray]:
        """Estimate the attribute of each document; NaN where there is no evidence.

        Parameters
        ----------
        X : texts, table, vectors or distances
            As in `fit`. Precomputed distances have a row for each query.
        return_std : bool
            Also return the paper's s(i), in the shape of the estimates. For a place, both
            columns hold the same distance in kilometres.
        """
        points, errors = self._smooth(self._encode(X), return_std)
        if not return_std:
            return self._answers(points)
        if self._coding.has_place:
            errors = np.hstack([errors, errors[:, -1:]])
        return self._answers(points), errors.reshape(len(errors), *self._coding.shape)

    def score(self, X: Items, y: types.Numbers, sample_weight: ArrayLike | None = None) -> float:
        """R², averaged over components. A document without evidence gets the training mean.

        Documents without a label and texts without words are left out.

        Parameters
        ----------
        X : as in `predict`
        y : array-like
            The true values.
        sample_weight : array-like or None
            How much each document counts.
        """
        queries = self._encode(X)
        labelled, labels = self._coding.encode(y)
        labelled = scorable(queries, labelled)
        truth, points = (
            np.hstack(labels)[labelled],
            self._smooth(queries, scoring=True)[0][labelled],
        )
        weights = None if sample_weight is None else np.asarray(sample_weight)[labelled]
        plain = truth.shape[1] - sphere.N_VECTOR * self._coding.has_place
        scores = [r2_score(truth[:, c], points[:, c], sample_weight=weights) for c in range(plain)]
        if self._coding.has_place:
            places = truth[:, plain:]
            missed, spread = (
                np.average(sphere.great_circle_km(guess, places) ** 2, weights=weights)
                for guess in (points[:, plain:], np.average(places, axis=0, weights=weights))
            )
            scores.append(1 - missed / spread if spread else float(not missed))
        return float(np.mean(scores))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags

    def _learn_labels(self, y: Any) -> tuple[NumberCoding, np.ndarray, list[Attribute]]:
        check_choice("statistic", self.statistic, ("mean", "median"))
        values = as_numbers(y)
        if self.spherical and (values.ndim == 1 or values.shape[1] < 2):
            raise ValueError("spherical=True needs latitude and longitude as y's last two columns.")
        coding = NumberCoding(values.shape[1:], has_place=bool(self.spherical))
        labelled, parts = coding.encode(values)
        parts = [np.hstack(parts)] if self.shared_bandwidth else parts
        attributes: list[Attribute] = [
            Numbers(
                part[labelled],
                spherical=coding.has_place and part is parts[-1],
                median=self.statistic == "median",
            )
            for part in parts
        ]
        return coding, labelled, attributes

    @property
    def _coding(self) -> NumberCoding:
        assert isinstance(self._fitted.coding, NumberCoding)
        return self._fitted.coding
