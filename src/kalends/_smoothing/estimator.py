"""What `KernelRegressor` and `KernelClassifier` have in common."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from itertools import product
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse
from sklearn.utils.validation import check_is_fitted

from .._checks import NoEvidenceWarning, as_texts, check_choice, check_count
from .._labels import as_groups
from .._search.index import NeighborIndex
from .._text.estimator import TextEstimator
from .._text.shingler import Shingler
from .attributes import Attribute, or_baseline
from .cross_validation import CrossValidation, TrialPool
from .kernels import as_kernel
from .numeric_spaces import MatrixSpace, VectorSpace, read_matrices, read_vectors
from .rules import NEIGHBOR_COUNTS, RuleSearch, SmoothingRule, evenly_spaced, fixed_grids
from .smoother import Smoother
from .space import Encoded, Space
from .text_space import TextSpace, TextTable

TEXT_METRICS = ("resemblance", "cosine", "tanimoto", "overlap")
CANDIDATE_ORDERS = (1, 2, 3)
# More held-out documents than this no longer change what global cross-validation chooses.
MAX_CV_DOCUMENTS = 10_000
# Enough for a starting point, where local cross-validation makes the only choice.
_STARTING_CV_DOCUMENTS = 200
_TOKEN_OPTIONS = ("lowercase", "fold", "keep_numbers", "keep_underdots", "tokenizer")
_SEARCH_OPTIONS = ("method", "recall", "alpha", "g", "idf", "unit", "n_jobs", "progress")


class KernelEstimator(TextEstimator):
    """Subclasses declare the parameters, and convert between labels and points."""

    _LOSSES: ClassVar[tuple[str, ...]] = ("squared", "absolute")
    _USUAL_NEIGHBORS: ClassVar[int | None] = None

    metric: Any
    order: Any
    n_neighbors: Any
    bandwidth: Any
    kernel: str | Callable[[np.ndarray], np.ndarray]
    cv_neighbors: int
    cv_iterations: int
    loss: str
    length: bool
    keywords: Sequence[str] | None
    fallback: bool
    metric_params: dict[str, Any] | None
    n_jobs: int | None
    progress: bool

    def _learn_labels(self, y: Any) -> tuple[np.ndarray, list[Attribute]]:
        """Which documents are labelled, and the attributes that each get a rule."""
        raise NotImplementedError

    def _code_labels(self, y: Any) -> tuple[np.ndarray, list[np.ndarray]]:
        """Which documents are labelled, and their labels as each attribute holds them."""
        raise NotImplementedError

    def fit(self, X: Any, y: Any, groups: Any = None, validation: Any = None) -> Self:
        """Index the labelled documents, and choose the settings left to cross-validation.

        Parameters
        ----------
        X : texts, table, vectors or distances
            Texts; a table with the texts in its first column and further numeric variables in
            the others; a sparse matrix of counts; attribute vectors, for a SciPy metric; or,
            for ``metric="precomputed"``, square matrices, as a list or along a last axis.
        y : array-like
            The labels. Documents whose label is None or NaN are left out.
        groups : array-like or None
            Each document's archive, cartulary or source. Cross-validation and the error
            estimate then leave out a whole group at a time.
        validation : (X, y) or None
            Held-out documents to choose the settings on, in place of leaving one out.
        """
        check_choice("loss", self.loss, self._LOSSES)
        check_count("cv_neighbors", self.cv_neighbors)
        check_count("cv_iterations", self.cv_iterations, most=100)
        as_kernel(self.kernel)
        # Working on a copy leaves an earlier fit whole if this one fails.
        fitted = copy(self)
        fitted._fit(X, y, groups, validation)
        self.__dict__.update(fitted.__dict__)
        return self

    def neighbor_weights(self, X: Any) -> sparse.csr_matrix | list[sparse.csr_matrix]:
        """The weights (3.1) behind each estimate, scaled to sum to one.

        Parameters
        ----------
        X : as in `predict`

        Returns
        -------
        sparse matrix of shape (n_queries, n_training)
            Or a list with one for each component, if their bandwidths are not shared.
        """
        queries, matrices = self._encode(X), []
        placed = sparse.identity(len(self._labelled), format="csr")[np.flatnonzero(self._labelled)]
        for smoother in self._smoothers():
            parts = [smoother.as_matrix(b.ids, b.weights) for b in smoother.batches(queries)]
            none = sparse.csr_matrix((0, len(self._space)))
            matrices.append(sparse.vstack([none, *parts], format="csr") @ placed)
        return _one_or_all(matrices)

    def local_bandwidths(self, X: Any) -> np.ndarray | list[np.ndarray]:
        """The bandwidths used for each query. They differ only with ``bandwidth="local"``.

        Parameters
        ----------
        X : as in `predict`

        Returns
        -------
        ndarray of shape (n_queries, n_factors)
            Or a list with one for each component, if their bandwidths are not shared.
        """
        queries, arrays = self._encode(X), []
        for smoother in self._smoothers():
            parts = [batch.bandwidths for batch in smoother.batches(queries)]
            arrays.append(np.vstack([np.empty((0, len(smoother.rule.layers))), *parts]))
        return _one_or_all(arrays)

    @property
    def n_neighbors_(self) -> Any:
        return self._of_rules(lambda rule: rule.n_neighbors)

    @property
    def bandwidth_(self) -> Any:
        return self._of_rules(lambda rule: _one_or_all(rule.bandwidths))

    @property
    def bandwidth_grid_(self) -> Any:
        return self._of_rules(lambda rule: _one_or_all(rule.grids))

    @property
    def cv_loss_(self) -> Any:
        return self._of_rules(lambda rule: rule.loss)

    @property
    def order_(self) -> Any:
        def orders(rule: SmoothingRule) -> Any:
            indexes = dict(enumerate(getattr(self._space, "indexes", [])))
            used = [indexes[layer].order for layer in rule.layers if layer in indexes]
            return _one_or_all(tuple(dict.fromkeys(used))) if used else None

        return self._of_rules(orders)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_rules")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = _is(self.metric, "precomputed")
        tags.input_tags.two_d_array = True
        return tags

    def _of_rules(self, read: Callable[[SmoothingRule], Any]) -> Any:
        check_is_fitted(self)
        return _one_or_all([read(rule) for rule in self._rules])

    def _fit(self, X: Any, y: Any, groups: Any, validation: Any) -> None:
        self._labelled, attributes = self._learn_labels(y)
        self._space = space = self._make_space(X, groups)
        layers, counts = list(range(space.n_layers)), self._neighbor_counts()
        given = self._given_bandwidths(len(attributes))
        sought = _is(self.n_neighbors, "cv") or self._seeks_order()
        if given is not None and not sought:
            places = np.zeros(len(layers), dtype=np.int64)
            self._rules = [
                SmoothingRule(attribute, layers, counts[0], fixed_grids(bandwidths), places)
                for attribute, bandwidths in zip(attributes, given, strict=True)
            ]
            return

        if validation is None:
            only_starts = _is(self.bandwidth, "local") and not sought and len(layers) == 1
            most = _STARTING_CV_DOCUMENTS if only_starts else MAX_CV_DOCUMENTS
            queries, rows = space.held_out(), evenly_spaced(len(space), most)
            labels = [attribute.labels for attribute in attributes]
        else:
            queries, rows, labels = self._read_validation(validation)
        pool = TrialPool(space, queries, rows, counts[-1], layers)
        self._rules = []
        for place, attribute in enumerate(attributes):
            bandwidths = None if given is None else given[place]
            search = RuleSearch(
                self._validator(attribute),
                pool,
                labels[place],
                counts,
                self._USUAL_NEIGHBORS,
                bandwidths,
            )
            if self._seeks_order():
                step = len(CANDIDATE_ORDERS)
                orders = [layers[first : space.n_searched : step] for first in range(step)]
                self._rules.append(search.best_orders(orders, layers[space.n_searched :]))
            else:
                self._rules.append(search.best(layers))

    def _read_validation(self, validation: Any) -> tuple[Encoded, np.ndarray, list[np.ndarray]]:
        if not isinstance(validation, tuple | list) or len(validation) != 2:
            raise ValueError("validation must be a pair: (documents, labels).")
        queries = self._space.encode(validation[0])
        labelled, labels = self._code_labels(validation[1])
        check_lengths(len(queries), labelled)
        return queries, np.flatnonzero(labelled).astype(np.int64), labels

    def _make_space(self, X: Any, groups: Any) -> Space:
        metrics, kept = _listed("metric", self.metric), np.flatnonzero(self._labelled)
        codes = as_groups(groups, len(self._labelled))[kept]
        codes = np.unique(codes, return_inverse=True)[1].astype(np.int64)
        if "precomputed" in metrics and not _is(self.metric, "precomputed"):
            raise ValueError("Give metric='precomputed' alone, however many matrices there are.")
        if _holds_texts(X, metrics):
            table = TextTable.read(X)
            check_lengths(len(table), self._labelled)
            return self._make_text_space(table.take(kept), codes, metrics)
        if self.length or self.keywords is not None:
            raise ValueError(f"length and keywords need texts, and a metric of {TEXT_METRICS}.")
        if _is(self.metric, "precomputed"):
            matrices = read_matrices(X)
            space = MatrixSpace(matrices, kept[kept < len(matrices[0])], codes)
            check_lengths(space.n_given, self._labelled)
            return space
        vectors = read_vectors(X)
        check_lengths(len(vectors), self._labelled)
        return VectorSpace(vectors[kept], codes, metrics, self.metric_params)

    def _make_text_space(self, table: TextTable, groups: np.ndarray, metrics: list) -> TextSpace:
        orders = CANDIDATE_ORDERS if _is(self.order, "cv") else _listed("order", self.order)
        if sparse.issparse(table.documents) and len(orders) > 1:
            raise ValueError("Several shingle orders need texts, not a matrix of counts.")
        tokens = {name: getattr(self, name) for name in _TOKEN_OPTIONS}
        options = tokens | {name: getattr(self, name) for name in _SEARCH_OPTIONS}
        if isinstance(self.n_neighbors, int) and 0 < self.n_neighbors < len(table):
            options["n_neighbors"] = self.n_neighbors  # what LSH is first tuned for
        indexes = [NeighborIndex(*factor, **options) for factor in product(metrics, orders)]
        keywords = [] if self.keywords is None else as_texts(_listed("keywords", self.keywords))
        return TextSpace(table, groups, indexes, Shingler(1, **tokens), bool(self.length), keywords)

    def _seeks_order(self) -> bool:
        return _is(self.order, "cv") and isinstance(self._space, TextSpace)

    def _neighbor_counts(self) -> list[int | None]:
        n_documents = len(self._space)
        if _is(self.n_neighbors, "cv"):
            return [*sorted({min(count, n_documents) for count in NEIGHBOR_COUNTS})]
        if self.n_neighbors is None:
            return [None]
        count = check_count("n_neighbors, unless 'cv' or None,", self.n_neighbors)
        return [count if count < n_documents else None]

    def _given_bandwidths(self, n_rules: int) -> np.ndarray | None:
        if _is(self.bandwidth, "cv") or _is(self.bandwidth, "local"):
            return None
        try:
            given = np.asarray(self.bandwidth, dtype=float)
        except (TypeError, ValueError):
            given = np.array(np.nan)
        if not (np.isfinite(given) & (given > 0)).all():
            raise ValueError(
                f"bandwidth must be 'cv', 'local' or positive numbers; got {self.bandwidth!r}."
            )
        n_layers = self._space.n_layers
        if n_layers == 1 and given.shape == (n_rules,):
            given = given[:, None]
        if given.shape not in ((), (n_layers,), (n_rules, n_layers)):
            rows = f", or {n_rules} such rows" if n_rules > 1 else ""
            raise ValueError(
                f"bandwidth must be one number, or one for each of the {n_layers} kernel "
                f"factors{rows}; got shape {given.shape}."
            )
        return np.broadcast_to(given, (n_rules, n_layers))

    def _validator(self, attribute: Attribute) -> CrossValidation:
        kernel = as_kernel(self.kernel)
        return CrossValidation(attribute, kernel, self.loss, self.n_jobs, self.progress)

    def _smoothers(self) -> list[Smoother]:
        rounds = self.cv_iterations if _is(self.bandwidth, "local") else 0
        return [
            Smoother(self._space, rule, self._validator(rule.attribute), self.cv_neighbors, rounds)
            for rule in self._rules
        ]

    def _encode(self, X: Any) -> Encoded:
        check_is_fitted(self)
        return self._space.encode(X)

    def _smooth(
        self, queries: Encoded, with_errors: bool = False, scoring: bool = False
    ) -> tuple[np.ndarray, np.ndarray]:
        """Points and s(i), with the columns of all attributes side by side."""
        results = [smoother.estimates(queries, with_errors) for smoother in self._smoothers()]
        points, errors = map(list, zip(*results, strict=True))
        unanswered = np.flatnonzero(np.isnan(np.hstack(points)).any(axis=1))
        if self.fallback or scoring:
            baselines = [rule.attribute.baseline() for rule in self._rules]
            points = list(map(or_baseline, points, baselines))
        elif len(unanswered):
            warnings.warn(
                f"No estimate for {len(unanswered):,} of {len(queries):,} documents (the first is "
                f"number {unanswered[0]}): they share nothing with the labelled documents, or "
                "the kernel reaches none of those. With fallback=True they get the training mean "
                "or the commonest category.",
                NoEvidenceWarning,
                stacklevel=3,
            )
        return np.hstack(points), np.hstack(errors)

    def _answers(self, points: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    @property
    def _leaves_one_out(self) -> bool:
        """In (3.3) a document's label enters its neighbours' errors, so only a refit hides it."""
        return not _is(self.bandwidth, "local")

    def _predict_left_out(self, rows: np.ndarray, tuned: Self) -> np.ndarray:
        """Estimate training documents from all the others, with the settings of `tuned`."""
        borrower = copy(self)
        borrower._rules = [
            replace(theirs, attribute=own.attribute)
            if _is(self.n_neighbors, "cv")
            else replace(theirs, attribute=own.attribute, n_neighbors=own.n_neighbors)
            for own, theirs in zip(self._rules, tuned._rules, strict=True)
        ]
        return self._answers(borrower._smooth(self._space.held_out().take(rows))[0])

    def _check_loaded(self) -> None:
        for rule in getattr(self, "_rules", []):
            if not len(rule.attribute.labels) == len(self._space) == self._labelled.sum():
                raise ValueError("its labels do not match its documents")
            if not set(rule.layers) <= set(range(self._space.n_layers)):
                raise ValueError("it smooths over a distance that it does not have")


def _is(parameter: Any, word: str) -> bool:
    return isinstance(parameter, str) and parameter == word


def _listed(name: str, parameter: Any) -> list[Any]:
    several = isinstance(parameter, Iterable) and not isinstance(parameter, str)
    values = list(parameter) if several else [parameter]
    if not values and name != "keywords":
        raise ValueError(f"{name} must not be empty.")
    return values


def _one_or_all(values: Any) -> Any:
    return values[0] if len(values) == 1 else values


def _holds_texts(X: Any, metrics: list[Any]) -> bool:
    """SciPy has a cosine too, so under that name the data decide."""
    if any(metric in TEXT_METRICS and metric != "cosine" for metric in metrics):
        return True
    if "precomputed" in metrics:
        return False
    sliceable = hasattr(X, "__getitem__") and not (isinstance(X, Mapping) or sparse.issparse(X))
    first: Any = np.asarray(X[:1], dtype=object).ravel() if sliceable else []
    return not len(first) or isinstance(first[0], str)


def check_lengths(n_documents: int, labelled: np.ndarray) -> None:
    if n_documents != len(labelled):
        raise ValueError(f"There are {n_documents:,} documents but {len(labelled):,} labels.")
