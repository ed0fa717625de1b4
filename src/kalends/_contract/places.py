"""The contract of the estimators of places."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin

from .._base.arguments import as_texts
from .._base.arrays import Array
from .._base.place_arrays import as_places
from .._base.sphere import distance_km, great_circle_km, to_vectors
from .._base.types import Ids, Labels, Numbers, Texts
from .._base.year_arrays import check_level
from .._results.estimates import PlaceEstimates
from .._results.place_cells import cell_holding
from .._results.places import Location, PlacedDocuments, PlaceOutlier, PlaceValidation
from .._scoring.validation import VALIDATION_LEVEL
from .document_estimator import (
    FRAGILE_MOVE,
    N_PARALLELS,
    DocumentEstimator,
    Findings,
    Fit,
    Omitted,
    Outdated,
    warn_if_lacking,
)
from .given_texts import GivenTexts, placed_documents, scored_rows


@dataclass(frozen=True)
class PlaceFit(Fit):
    documents: PlacedDocuments
    cv: PlaceValidation
    group_cv: PlaceValidation | None


FitType = TypeVar("FitType", bound=PlaceFit)


class PlaceEstimator(RegressorMixin, DocumentEstimator[FitType]):
    """The methods and attributes of `Locator`.

    Attributes
    ----------
    documents_ : PlacedDocuments
        The documents that it learnt from.
    notation_ : {"leiden", "plain"}
        How it reads brackets.
    shifts_ : list of Shift
        How the `unlocated` texts differ from the located ones. It is empty if they do not.
    cv_ : PlaceValidation
        Results for those documents, each held out with its copies and the rest of its work.
    group_cv_ : PlaceValidation or None
        The same with each document's whole group held out, if there are two groups or more.
    """

    def fit(
        self,
        texts: Texts,
        places: Numbers,
        groups: Labels | None = None,
        ids: Ids | None = None,
        unlocated: Texts | None = None,
    ) -> Self:
        """Learn from documents of known place. Those without one or without words are left out.

        Parameters
        ----------
        texts : sequence of str
            The documents.
        places : array-like of shape (n, 2)
            Each one's latitude and longitude in degrees, with None or NaN if unknown. South and
            west are negative.
        groups : array-like or None
            Each one's archive, site or collection, or the work that it is a passage of.
        ids : array-like or None
            What results call them; by default their positions.
        unlocated : sequence of str or None
            The texts to be located. They are tested together for `shifts_`.

        Warns
        -----
        StrayPlaceWarning
            If some places are at 0, 0. They are taken for missing ones.
        """
        read = GivenTexts.read(texts, unlocated, self.notation, ids)
        documents = placed_documents(read, places, groups, ids, self.n_jobs)
        self._state = self._learn(documents, read.others)
        return self

    def estimate(
        self, texts: Texts, level: float = 0.9, *, restored: bool = False
    ) -> PlaceEstimates:
        """Everything about the texts' places, from one pass.

        Parameters
        ----------
        texts : sequence of str
            The texts to locate.
        level : float
            The probability of the region, between 0 and 1.
        restored : bool
            Also read the letters that an editor has restored, which often rest on the answer.
        """
        check_level(level)
        wording = self._wording(texts, restored)
        location, findings, omitted = self._locate(wording, N_PARALLELS, level, omitting=True)
        assert omitted is not None
        moved = ~location.regions.hold(cell_holding(location.regions.cells, omitted.answers))
        distances = distance_km(omitted.answers, location.places)
        moved |= distances > FRAGILE_MOVE * location.expected_errors
        return PlaceEstimates(
            estimate=location.places,
            expected_error=location.expected_errors,
            level=level,
            no_evidence=findings.no_evidence,
            unfamiliar=findings.unfamiliar,
            fragile=omitted.is_fragile(moved, findings.no_evidence),
            without_parallel=omitted.if_evidence(findings.no_evidence),
            parallels=self.documents_.ids[findings.parallel_rows],
            similarities=findings.similarities,
            probabilities=location.probabilities,
            _regions=location.regions,
        )

    def predict(self, texts: Texts, *, restored: bool = False) -> Array:
        """Each text's latitude and longitude, of shape (n, 2). Warns of texts without evidence.

        Parameters
        ----------
        texts : sequence of str
            The texts to locate.
        restored
            As in `estimate`.
        """
        location, findings, _ = self._locate(self._wording(texts, restored), 0, VALIDATION_LEVEL)
        warn_if_lacking(findings.no_evidence)
        return location.places

    def score(self, X: Texts, y: Numbers, sample_weight: ArrayLike | None = None) -> float:
        """R² on the sphere: 1 if every estimate is right, and 0 for the mean of the true places.

        Texts without words or without a place are left out.

        Parameters
        ----------
        X, y
            Texts and their places, as in `fit`.
        sample_weight : array-like or None
            How much each document counts.
        """
        texts, places = as_texts(X), as_places(y, "y")
        rows, weights = scored_rows(texts, ~np.isnan(places[:, 0]), sample_weight, "a place")
        truth = to_vectors(places[rows])
        wording = self._wording([texts[row] for row in rows])
        estimates = to_vectors(self._locate(wording, 0, VALIDATION_LEVEL)[0].places)
        ours, trivial = (
            weights @ great_circle_km(truth, answers) ** 2
            for answers in (estimates, weights @ truth)
        )
        if (places[rows] == places[rows[0]]).all():
            return float(ours == 0)  # As scikit-learn scores a constant.
        return float(1 - ours / trivial)

    def outliers(self, level: float = 0.99) -> list[PlaceOutlier]:
        """The located documents whose text disagrees with their place, the least likely first.

        Parameters
        ----------
        level : float
            A document is listed if its place lies outside the region at this level that the other
            documents give it.
        """
        check_level(level)
        documents, (places, tails) = self.documents_, self._locate_held_out()
        distances = distance_km(places, documents.places)
        rows = np.lexsort((-distances, tails))[: np.count_nonzero(tails < 1 - level)]
        return [
            PlaceOutlier(
                **documents.record(row),
                estimate=(places.item(row, 0), places.item(row, 1)),
                distance=distances.item(row),
                probability=tails.item(row),
            )
            for row in rows.tolist()
        ]

    @property
    def documents_(self) -> PlacedDocuments:
        return self._fitted.documents

    @property
    def cv_(self) -> PlaceValidation:
        return self._fitted.cv

    @property
    def group_cv_(self) -> PlaceValidation | None:
        return self._fitted.group_cv

    def _learn(self, documents: PlacedDocuments, unlocated: Sequence[str] = ()) -> FitType:
        raise NotImplementedError

    def _locate(
        self, texts: list[str], n_parallels: int, level: float, omitting: bool = False
    ) -> tuple[Location, Findings, Omitted | None]:
        raise NotImplementedError

    def _locate_held_out(self) -> tuple[Array, Array]:
        """Each document's estimate without its work, and how probable as unlikely a place is."""
        raise NotImplementedError

    def _fit_again(self, outdated: Outdated) -> None:
        known = cast(PlacedDocuments, outdated.documents)
        self.fit(known.texts, known.places, known.groups, known.ids)

    def _find(self, texts: list[str], n_parallels: int) -> Findings:
        return self._locate(texts, n_parallels, VALIDATION_LEVEL)[1]
