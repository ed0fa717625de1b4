"""The paper's estimator for ordered and unordered categories."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin

from .._base.label_arrays import as_categories, check_any_labelled
from .._base.sparse_types import Items
from .._base.types import Label, Labels
from .._scoring.error_figures import score_labels
from .._search.measure import CountFunction
from .._text.notation import NotationChoice
from .._text.shingle_rules import Folding, Tokenizer
from .attributes import Attribute, Categories, simplex_vertices
from .coding import CategoryCoding
from .inputs import Metric, scorable
from .kernel_estimator import KernelEstimator


class KernelClassifier(ClassifierMixin, KernelEstimator, stored_as="KernelClassifier"):
    """Estimate an author, a grade or any other category from similar documents (section 3.2).

    Each category is a point. Ordered categories stand on a line, and unordered ones are equally far
    apart unless you give their distances. The estimate is the category nearest to the weighted
    mean (3.2) of the neighbours' points.

    Parameters
    ----------
    metric, order, n_neighbors, bandwidth, kernel, method, recall, cv_neighbors, cv_iterations
        As in `KernelRegressor`, except that ``n_neighbors="cv"`` keeps the paper's 5 unless
        another number is better by a standard error.
    loss : {"rounded", "squared", "absolute"}
        What cross-validation minimises. "absolute" is the distance from the weighted mean to the
        true category, and "squared" its square, as in the paper. "rounded" adds to that the
        squared distance from the estimated category to the true one.
    categories : list or None
        All the categories, in the order that the next three parameters refer to. By default they
        are the sorted labels, or the categories of an ordered pandas column.
    ordered : bool
        Put the categories on a line at equal steps.
    positions : list of float or None
        Put them on a line at these positions.
    category_distances : array-like of shape (n_categories, n_categories) or None
        The distances between unordered categories. By default all are equal.
    fallback : bool
        Answer from the categories' shares of the training documents, in place of None, NaN and a
        warning, where there is no evidence.
    length, keywords, metric_params, alpha, g, idf
        As in `KernelRegressor`.
    notation
        As in `Dater`. Only the letters that survive are read.
    unit, lowercase, fold, keep_numbers, keep_underdots, tokenizer, n_jobs, progress
        As in `Shingler`.

    Attributes
    ----------
    classes_ : ndarray
        The categories, sorted, as the columns of `predict_proba` are.
    n_neighbors_, bandwidth_, order_, bandwidth_grid_, cv_loss_
        As in `KernelRegressor`.
    """

    _LOSSES = ("rounded", "squared", "absolute")
    # On a small corpus a few errors would decide the number of neighbours. In nested
    # cross-validation it was better to keep this number unless another clearly won.
    _USUAL_NEIGHBORS = 5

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
        loss: str = "rounded",
        categories: Sequence[Label] | None = None,
        ordered: bool = False,
        positions: Sequence[float] | None = None,
        category_distances: ArrayLike | None = None,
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
        self.categories = categories
        self.ordered = ordered
        self.positions = positions
        self.category_distances = category_distances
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

    def predict(self, X: Items) -> np.ndarray:
        """The nearest category for each document; None where there is no evidence.

        Parameters
        ----------
        X : texts, table, vectors or distances
            As in `fit`. Precomputed distances have a row for each query.
        """
        return self._answers(self._smooth(self._encode(X))[0])

    def predict_proba(self, X: Items) -> np.ndarray:
        """Each category's share of the kernel weight; NaN where there is no evidence.

        Parameters
        ----------
        X : as in `predict`
        """
        return self._smooth(self._encode(X))[0]

    def score(self, X: Items, y: Labels, sample_weight: ArrayLike | None = None) -> float:
        """Accuracy. A document without evidence is answered as with ``fallback=True``.

        Documents without a label and texts without words are left out.

        Parameters
        ----------
        X : as in `predict`
        y : array-like
            The true categories.
        sample_weight : array-like or None
            How much each document counts.
        """
        queries, (names, codes) = self._encode(X), as_categories(y)
        labelled = scorable(queries, check_any_labelled(codes >= 0))
        answers = self._answers(self._smooth(queries, scoring=True)[0])
        weights = None if sample_weight is None else np.asarray(sample_weight)[labelled]
        return score_labels(names[codes[labelled]], answers[labelled], weights).accuracy

    @property
    def classes_(self) -> np.ndarray:
        assert isinstance(self._fitted.coding, CategoryCoding)
        return self._fitted.coding.classes

    def _learn_labels(self, y: Any) -> tuple[CategoryCoding, np.ndarray, list[Attribute]]:
        found, codes = as_categories(y)
        check_any_labelled(codes >= 0)
        if len(found) == 1:
            raise ValueError(f"y has only one class, {found.item()!r}; at least two are needed.")
        classes, places = as_categories(self._listed_categories(y, found), "categories")
        if not np.array_equal(np.sort(places), np.arange(len(places))):
            raise ValueError("categories must not repeat or be missing.")
        for name in ("positions", "category_distances"):
            _check_label_order(name, getattr(self, name), classes[places].tolist())
        vertices = self._vertices(len(places))
        vertices = None if vertices is None else vertices[np.argsort(places)]
        coding = CategoryCoding(classes)
        labelled, (labels,) = coding.encode(y)
        return coding, labelled, [Categories(labels[labelled], len(classes), vertices)]

    def _listed_categories(self, y: Any, found: np.ndarray) -> Any:
        if self.categories is not None:
            return self.categories
        if getattr(getattr(y, "dtype", None), "ordered", False):
            return y.dtype.categories
        if found.dtype.kind == "f" and (found % 1).any():
            raise ValueError(
                "y looks continuous. Use KernelRegressor, or list its values in `categories`."
            )
        if found.dtype.kind == "U" and (self.ordered or self.positions is not None):
            raise ValueError(f"List {found[:10].tolist()} in `categories`, in their order.")
        return found

    def _vertices(self, n_categories: int) -> np.ndarray | None:
        if self.category_distances is not None:
            if self.ordered or self.positions is not None:
                raise ValueError("category_distances is for unordered categories; use positions.")
            return simplex_vertices(self.category_distances, n_categories)
        if self.positions is None:
            return np.arange(float(n_categories))[:, None] if self.ordered else None
        line = np.asarray(self.positions, dtype=float)
        if line.shape != (n_categories,) or len(np.unique(line[np.isfinite(line)])) < len(line):
            raise ValueError(
                f"positions must be {n_categories} different numbers, one a category. "
                "If y may lack some categories, as a fold can, list them all in `categories`."
            )
        return line[:, None]


def _check_label_order(name: str, table: Any, categories: list[Any]) -> None:
    """A table is read by position, so its own labels must not say otherwise."""
    for axis in getattr(table, "axes", [getattr(table, "columns", [])]):
        labels = list(axis)
        numbered = labels == list(range(len(labels)))
        if not numbered and labels != categories and set(labels) == set(categories):
            raise ValueError(
                f"{name} is labelled {labels[:10]}, but the categories run {categories[:10]}. "
                "Reorder it, or give its order in `categories`."
            )
