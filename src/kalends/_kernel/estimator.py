"""What `KernelRegressor` and `KernelClassifier` have in common."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse
from sklearn.utils.validation import check_is_fitted

from .._base.checks import NoEvidenceWarning, check_choice, check_count
from .._text.estimator import TextEstimator
from .attributes import Attribute, or_baseline
from .cross_validation import CrossValidation, TrialPool
from .inputs import (
    CANDIDATE_ORDERS,
    check_lengths,
    given_bandwidths,
    is_word,
    make_space,
    neighbor_counts,
)
from .kernels import as_kernel
from .rules import RuleSearch, SmoothingRule, evenly_spaced, fixed_grids
from .smoother import Smoother
from .space import Encoded
from .text_space import TextSpace

# More held-out documents than this no longer change what global cross-validation chooses.
MAX_CV_DOCUMENTS = 10_000
# Enough for a starting point, where local cross-validation makes the only choice.
_STARTING_CV_DOCUMENTS = 200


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
        tags.input_tags.pairwise = is_word(self.metric, "precomputed")
        tags.input_tags.two_d_array = True
        return tags

    def _of_rules(self, read: Callable[[SmoothingRule], Any]) -> Any:
        check_is_fitted(self)
        return _one_or_all([read(rule) for rule in self._rules])

    def _fit(self, X: Any, y: Any, groups: Any, validation: Any) -> None:
        self._labelled, attributes = self._learn_labels(y)
        self._space = space = make_space(self, X, self._labelled, groups)
        layers, counts = list(range(space.n_layers)), neighbor_counts(self.n_neighbors, len(space))
        given = given_bandwidths(self.bandwidth, len(attributes), len(layers))
        sought = is_word(self.n_neighbors, "cv") or self._seeks_order()
        if given is not None and not sought:
            places = np.zeros(len(layers), dtype=np.int64)
            self._rules = [
                SmoothingRule(attribute, layers, counts[0], fixed_grids(bandwidths), places)
                for attribute, bandwidths in zip(attributes, given, strict=True)
            ]
            return

        if validation is None:
            only_starts = is_word(self.bandwidth, "local") and not sought and len(layers) == 1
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

    def _seeks_order(self) -> bool:
        return is_word(self.order, "cv") and isinstance(self._space, TextSpace)

    def _validator(self, attribute: Attribute) -> CrossValidation:
        kernel = as_kernel(self.kernel)
        return CrossValidation(attribute, kernel, self.loss, self.n_jobs, self.progress)

    def _smoothers(self) -> list[Smoother]:
        rounds = self.cv_iterations if is_word(self.bandwidth, "local") else 0
        n_judges = int(self.cv_neighbors)
        return [
            Smoother(self._space, rule, self._validator(rule.attribute), n_judges, rounds)
            for rule in self._rules
        ]

    def _encode(self, X: Any) -> Encoded:
        check_is_fitted(self)
        self._space.work_with(self.n_jobs, self.progress)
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
        return not is_word(self.bandwidth, "local")

    def _predict_left_out(self, rows: np.ndarray, tuned: Self) -> np.ndarray:
        """Estimate training documents from all the others, with the settings of `tuned`."""
        borrower = copy(self)
        borrower._rules = [
            replace(theirs, attribute=own.attribute)
            if is_word(self.n_neighbors, "cv")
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


def _one_or_all(values: Any) -> Any:
    return values[0] if len(values) == 1 else values
