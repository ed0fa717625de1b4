"""What `KernelRegressor` and `KernelClassifier` have in common."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse
from sklearn.utils import Tags

from .._base.arguments import NoEvidenceWarning, check_choice, check_count
from .._base.sparse_types import Items
from .._base.types import Labels, Numbers
from .._storage import Stored
from .._text.text_estimator import TextEstimator
from .attributes import Attribute
from .coding import Coding
from .cross_validation import BandwidthSearch, CrossValidation, TrialPool
from .distance_space import Encoded, Space
from .inputs import (
    CANDIDATE_ORDERS,
    given_bandwidths,
    is_word,
    make_space,
    neighbor_counts,
    scorable,
)
from .kernels import as_kernel
from .smoother import Smoother
from .smoothing_rules import RuleSearch, SmoothingRule, evenly_spaced, fixed_grids
from .text_space import TextSpace

# More held-out documents than this no longer change what global cross-validation chooses.
MAX_CV_DOCUMENTS = 10_000
# This many are enough if the global choice is only where local cross-validation starts.
_STARTING_CV_DOCUMENTS = 200


@dataclass(frozen=True)
class KernelFit(Stored, stored_as="kernel_fit"):
    labelled: np.ndarray  # which of the documents given to `fit` are in the space
    space: Space
    coding: Coding
    rules: list[SmoothingRule]  # one, or one for each component if bandwidths are not shared
    search: BandwidthSearch

    def _check_loaded(self) -> None:
        for rule in self.rules:
            if not len(rule.attribute.labels) == len(self.space) == self.labelled.sum():
                raise ValueError("its labels do not match its documents")
            if not set(rule.layers) <= set(range(self.space.n_layers)):
                raise ValueError("it smooths over a distance that it does not have")


class KernelEstimator(TextEstimator[KernelFit]):
    """Subclasses declare the parameters, and say how labels become points."""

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

    def _learn_labels(self, y: Any) -> tuple[Coding, np.ndarray, list[Attribute]]:
        """How labels are coded, which documents have one, and the attributes that get a rule."""
        raise NotImplementedError

    def fit(
        self,
        X: Items,
        y: Numbers | Labels,
        groups: Labels | None = None,
        validation: tuple[Items, Numbers | Labels] | None = None,
    ) -> Self:
        """Index the labelled documents, and choose the settings left to cross-validation.

        Parameters
        ----------
        X : texts, table, vectors or distances
            Texts; a table with the texts in its first column and further numeric variables in
            the others; a sparse matrix of counts; attribute vectors, for a SciPy metric; or,
            for ``metric="precomputed"``, square matrices, as a list or along a last axis.
        y : array-like
            The labels. Documents whose label is None or NaN are left out, and so are texts
            without words.
        groups : array-like or None
            Each document's archive, cartulary or source. Cross-validation and the error
            estimate then leave out a whole group at a time. With or without groups, they leave
            out a text's copies together with it.
        validation : (X, y) or None
            Held-out documents to choose the settings on, in place of leaving one out.
        """
        self._state = self._learn(X, y, groups, validation)
        return self

    def neighbor_weights(self, X: Items) -> sparse.csr_matrix | list[sparse.csr_matrix]:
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
        labelled = self._fitted.labelled
        placed = sparse.identity(len(labelled), format="csr")[np.flatnonzero(labelled)]
        for smoother in self._smoothers():
            parts = [smoother.as_matrix(b.ids, b.weights) for b in smoother.batches(queries)]
            none = sparse.csr_matrix((0, len(self._fitted.space)))
            matrices.append(sparse.vstack([none, *parts], format="csr") @ placed)
        return _one_or_all(matrices)

    def local_bandwidths(self, X: Items) -> np.ndarray | list[np.ndarray]:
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
    def n_neighbors_(self) -> int | list[int | None] | None:
        return self._of_rules(lambda rule: rule.n_neighbors)

    @property
    def bandwidth_(self) -> float | np.ndarray | list[float | np.ndarray]:
        return self._of_rules(lambda rule: _one_or_all(rule.bandwidths))

    @property
    def bandwidth_grid_(self) -> np.ndarray | list[np.ndarray | list[np.ndarray]]:
        return self._of_rules(lambda rule: _one_or_all(rule.grids))

    @property
    def cv_loss_(self) -> float | list[float | None] | None:
        return self._of_rules(lambda rule: rule.loss)

    @property
    def order_(self) -> int | tuple[int, ...] | list[int | tuple[int, ...]] | None:
        def orders(rule: SmoothingRule) -> Any:
            space = self._fitted.space
            indexes = dict(enumerate(space.indexes if isinstance(space, TextSpace) else []))
            used = [indexes[layer].order for layer in rule.layers if layer in indexes]
            return _one_or_all(tuple(dict.fromkeys(used))) if used else None

        return self._of_rules(orders)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = is_word(self.metric, "precomputed")
        tags.input_tags.two_d_array = True
        return tags

    def _of_rules(self, read: Callable[[SmoothingRule], Any]) -> Any:
        return _one_or_all([read(rule) for rule in self._fitted.rules])

    def _learn(
        self, X: Any, y: Any, groups: Any, validation: Any, copies: np.ndarray | None = None
    ) -> KernelFit:
        """`copies` spares finding the documents' copies again, where the caller has them."""
        check_choice("loss", self.loss, self._LOSSES)
        check_count("cv_neighbors", self.cv_neighbors)
        check_count("cv_iterations", self.cv_iterations, most=100)
        as_kernel(self.kernel)
        coding, labelled, attributes = self._learn_labels(y)
        space, usable = make_space(self, X, labelled, groups, copies)
        attributes = [replace(each, labels=each.labels[usable[labelled]]) for each in attributes]
        fit = KernelFit(usable, space, coding, rules=[], search=BandwidthSearch())
        return replace(fit, rules=self._choose_rules(fit, attributes, validation))

    def _choose_rules(
        self, fit: KernelFit, attributes: list[Attribute], validation: Any
    ) -> list[SmoothingRule]:
        space = fit.space
        layers, counts = list(range(space.n_layers)), neighbor_counts(self.n_neighbors, len(space))
        given = given_bandwidths(self.bandwidth, len(attributes), len(layers))
        seeks_order = is_word(self.order, "cv") and isinstance(space, TextSpace)
        seeks_more_than_bandwidths = is_word(self.n_neighbors, "cv") or seeks_order
        if given is not None and not seeks_more_than_bandwidths:
            places = np.zeros(len(layers), dtype=np.int64)
            return [
                SmoothingRule(attribute, layers, counts[0], fixed_grids(bandwidths), places)
                for attribute, bandwidths in zip(attributes, given, strict=True)
            ]

        if validation is None:
            local = is_word(self.bandwidth, "local")
            only_a_start = local and not seeks_more_than_bandwidths and len(layers) == 1
            most = _STARTING_CV_DOCUMENTS if only_a_start else MAX_CV_DOCUMENTS
            queries, rows = space.held_out(), evenly_spaced(len(space), most)
            labels = [attribute.labels for attribute in attributes]
        else:
            queries, rows, labels = _read_validation(fit, validation, len(attributes))
        pool = TrialPool(space, queries, rows, counts[-1], layers)

        def choose(place: int) -> SmoothingRule:
            search = RuleSearch(
                self._validator(attributes[place], fit.search),
                pool,
                labels[place],
                counts,
                self._USUAL_NEIGHBORS,
                bandwidths=None if given is None else given[place],
            )
            if not seeks_order:
                return search.best(layers)
            # Orders vary fastest among the layers, so each order has every so many of them.
            step = len(CANDIDATE_ORDERS)
            by_order = [layers[first : space.n_searched : step] for first in range(step)]
            return search.best_orders(by_order, always=layers[space.n_searched :])

        return list(map(choose, range(len(attributes))))

    def _validator(self, attribute: Attribute, search: BandwidthSearch) -> CrossValidation:
        kernel = as_kernel(self.kernel)
        return CrossValidation(attribute, kernel, self.loss, search, self.n_jobs, self.progress)

    def _smoothers(self) -> list[Smoother]:
        fit, n_nearest = self._fitted, int(self.cv_neighbors)
        rounds = self.cv_iterations if is_word(self.bandwidth, "local") else 0
        return [
            Smoother(
                fit.space, rule, self._validator(rule.attribute, fit.search), n_nearest, rounds
            )
            for rule in fit.rules
        ]

    def _encode(self, X: Any) -> Encoded:
        self._fitted.space.work_with(self.n_jobs, self.progress)
        return self._fitted.space.encode(X)

    def _points(self, queries: Encoded, with_errors: bool) -> tuple[np.ndarray, np.ndarray]:
        """Points, NaN without evidence, and s(i). All attributes' columns stand side by side."""
        results = [smoother.estimates(queries, with_errors) for smoother in self._smoothers()]
        points, errors = zip(*results, strict=True)
        return np.hstack(points), np.hstack(errors)

    def _smooth(
        self, queries: Encoded, with_errors: bool = False, scoring: bool = False
    ) -> tuple[np.ndarray, np.ndarray]:
        """`_points`, with either the baseline or a warning where there is no evidence."""
        points, errors = self._points(queries, with_errors)
        unanswered = np.flatnonzero(np.isnan(points).any(axis=1))
        if self.fallback or scoring:
            baseline = np.hstack([rule.attribute.baseline() for rule in self._fitted.rules])
            points = np.where(np.isnan(points), baseline, points)
        elif len(unanswered):
            warnings.warn(
                f"No estimate for {len(unanswered):,} of {len(queries):,} documents (the first is "
                f"number {unanswered[0]}): they share nothing with the labelled documents, or "
                "the kernel reaches none of those. With fallback=True they get the training mean "
                "or the commonest category.",
                NoEvidenceWarning,
                stacklevel=3,
            )
        return points, errors

    def _answers(self, points: np.ndarray) -> np.ndarray:
        return self._fitted.coding.decode(points, self._fitted.rules[0].attribute)


def leaves_one_out(estimator: object) -> bool:
    """Whether `predict_left_out` can stand in for a refit for each document.

    In local cross-validation (3.3) a document's label enters its neighbours' errors, so only a
    refit hides it.
    """
    return isinstance(estimator, KernelEstimator) and not is_word(estimator.bandwidth, "local")


def predict_left_out(
    whole: KernelEstimator, rows: np.ndarray, tuned: KernelEstimator
) -> np.ndarray:
    """Estimate some of `whole`'s documents from its others, with the settings of `tuned`."""
    fit, tunes_count = whole._fitted, is_word(whole.n_neighbors, "cv")
    rules = [
        replace(
            theirs,
            attribute=own.attribute,
            n_neighbors=(theirs if tunes_count else own).n_neighbors,
        )
        for own, theirs in zip(fit.rules, tuned._fitted.rules, strict=True)
    ]
    retuned = copy(whole)
    retuned._state = replace(fit, rules=rules)
    points, _ = retuned._smooth(fit.space.held_out().take(rows))
    return retuned._answers(points)


def _read_validation(
    fit: KernelFit, validation: Any, n_attributes: int
) -> tuple[Encoded, np.ndarray, list[np.ndarray]]:
    if not isinstance(validation, tuple | list) or len(validation) != 2:
        raise ValueError("validation must be a pair: (documents, labels).")
    documents, y = validation
    queries, (labelled, components) = fit.space.encode(documents), fit.coding.encode(y)
    labels = [np.hstack(components)] if n_attributes == 1 else components
    return queries, np.flatnonzero(scorable(queries, labelled)).astype(np.int64), labels


def _one_or_all(values: Any) -> Any:
    return values[0] if len(values) == 1 else values
