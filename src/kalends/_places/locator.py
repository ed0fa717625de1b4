"""The estimator of places. `_learn` and `_locate` give its steps in order."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
from scipy import sparse

from .._base.arguments import check_count
from .._base.arrays import Array
from .._base.blas import blas_threads
from .._contract.document_estimator import Findings, Omitted
from .._contract.passages import PassageRules
from .._contract.places import PlaceEstimator, PlaceFit
from .._ensemble.blurring import BlurredFeatures
from .._ensemble.indexed_corpus import Options
from .._ensemble.merging import Merged
from .._ensemble.neighbors import N_NEIGHBORS
from .._ensemble.sources import SOURCES
from .._ensemble.training import HeldOut, Task, train_ensemble
from .._results.place_cells import PlaceCells, cell_holding
from .._results.places import Location, PlacedDocuments, PlaceValidation
from .._results.shifts import Shift
from .._scoring.place_validation import revalidate_places, validate_places
from .._scoring.validation import VALIDATION_LEVEL
from .._text.keys import shuffled_rows
from .._text.notation import NotationChoice
from .._text.shingle_rules import word_rules
from .cells import cover, nearest_cells
from .choice import PlaceChooser
from .place_model import USUAL_NOVELTY, PlaceModel, cells_left
from .surface import Surface

# Wording can belong to one site, to a town and its land, to a province or to half of the map.
BLURS, PREVALENCE_BLUR = [0.002, 0.05, 0.2, 0.8], 0.01
MOST_IN_BATCH = 1000


@dataclass(frozen=True)
class LocatorFit(PlaceFit, stored_as="locator_fit"):
    surface: Surface
    model: PlaceModel
    unlocated: list[str]
    held_out_tails: Array  # for each document of `cv`, the probability of a place as unlikely
    # Phrases speak for the cells within about this distance of the estimate, and against the
    # others. It is in units of the corpus's scale.
    vicinity: float = 0.2

    def _check_loaded(self) -> None:
        n_documents, n_tested = len(self.model.ensemble.document_entries), len(self.held_out_tails)
        if len(self.documents) != n_documents or len(self.cv.rows) != n_tested:
            raise ValueError("its documents do not match its index")


class Locator(PlaceEstimator[LocatorFit], stored_as="Locator"):
    """Locate texts from a corpus with coordinates, with regions and evidence.

    It has the methods and attributes of `PlaceEstimator`.

    Parameters
    ----------
    method : {"auto", "exact", "lsh"}
        Compare a text with every document, or only with candidates from LSH. "auto" compares
        it with 36,000, and with the best of any others by the rare shingles that they share.
    n_jobs : int or None
        Threads. None uses every available core.
    notation
        As in `Dater`.
    progress : bool
        Show a bar during long work, in a terminal or notebook.
    """

    def __init__(
        self,
        method: str = "auto",
        n_jobs: int | None = None,
        *,
        notation: NotationChoice = "auto",
        progress: bool = True,
    ) -> None:
        self.method = method
        self.n_jobs = n_jobs
        self.notation = notation
        self.progress = progress

    @blas_threads(1)
    def _learn(self, documents: PlacedDocuments, unlocated: Sequence[str] = ()) -> LocatorFit:
        # 1. Merge identical documents, and divide the map into cells.
        texts = documents._surviving().texts
        merged = Merged.of(documents, texts, documents.places)
        places = documents.places[merged.distinct]
        # Copies and the passages of one work count once.
        independent = np.unique(np.column_stack([merged.works[merged.entry_of], places]), axis=0)
        cells, scale = cover(independent[:, 1:])
        surface = Surface(cells, scale)
        chooser = PlaceChooser(cells, places, nearest_cells(cells, places), merged.entry_of)

        # 2. Learn the sources of evidence, and how to pool them, from held-out documents.
        task = replace(_task(chooser, surface), restored=documents._with_restorations())
        ensemble, held_out = train_ensemble(merged, texts, None, task, self._options)

        # 3. Learn how large regions must be, and what error to expect.
        model = PlaceModel.learn(ensemble, chooser, held_out.with_work)

        # 4. Measure the error on the held-out documents.
        def validate(tested: HeldOut) -> tuple[PlaceValidation, Array]:
            rows, entries, weights = merged.documents_among(tested.rows, tested.weights)
            available = cells_left(tested)[entries]
            found = model.locate(tested.answers.take(entries), VALIDATION_LEVEL, available)
            truth = cell_holding(cells, documents.places[rows], available)
            summary = validate_places(documents, rows, weights, found, truth)
            return summary, model.tail_probabilities(found, truth)

        cv, tails = validate(held_out.with_work)
        group_cv = None if documents.groups is None else validate(held_out.with_group)[0]

        # 5. See whether the texts in question are less familiar than those documents.
        batch = [unlocated[row] for row in shuffled_rows(unlocated)[:MOST_IN_BATCH]]
        novelty = model.novelty.given_batch(
            held_out.with_work.answers, ensemble.answer(batch, 0, self._options)
        )
        return LocatorFit(
            documents=documents,
            passages=PassageRules(),
            cv=cv,
            group_cv=group_cv,
            model=replace(model, novelty=novelty),
            unlocated=batch,
            surface=surface,
            held_out_tails=tails,
        )

    def _locate(
        self, texts: list[str], n_parallels: int, level: float, omitting: bool = False
    ) -> tuple[Location, Findings, Omitted | None]:
        fit, ensemble = self._fitted, self._fitted.model.ensemble
        check_count("n_parallels", n_parallels, N_NEIGHBORS, least=0)
        answers, rest = ensemble.answer_twice(texts, N_NEIGHBORS, self._options, None, omitting)
        found, omitted = fit.model.locate(answers, level), None
        if rest is not None:
            omitted = Omitted(fit.model.choose(rest).places, rest.lacking)

        def contrast(number: int) -> Array:
            """The estimate's vicinity against the rest, each cell by its probability's root."""
            near = np.exp(-fit.surface.distances[found.cells[number]].astype(float) / fit.vicinity)
            sides = np.array([near, 1 - near]) * np.sqrt(found.probabilities[number])
            ours, rivals = sides / sides.sum(axis=1, keepdims=True).clip(1e-30)
            return np.asarray(ours - rivals)

        return found, ensemble.findings(texts, texts, answers, n_parallels, contrast), omitted

    def _locate_held_out(self) -> tuple[Array, Array]:
        fit = self._for_known()._fitted
        model, documents = fit.model, fit.documents
        places, tails = np.empty_like(documents.places), np.empty(len(documents))
        places[fit.cv.rows], tails[fit.cv.rows] = fit.cv.predictions, fit.held_out_tails
        rest = np.delete(np.arange(len(documents)), fit.cv.rows)
        texts = documents._surviving().texts
        answers = model.ensemble.answer_outside_sample(texts, None, self._options)
        entries = model.ensemble.document_entries[rest] - model.ensemble.corpus.n_sample
        found = model.locate(answers.take(entries), VALIDATION_LEVEL)
        truth = cell_holding(model.chooser.cells, documents.places[rest])
        places[rest], tails[rest] = found.places, model.tail_probabilities(found, truth)
        return places, tails

    def _extras(self, rows: Array) -> dict[str, Any]:
        return {"unlocated": self._fitted.unlocated}

    def _keeping(self, rows: Array) -> Self:
        fit, ensemble = self._fitted, self._fitted.model.ensemble
        if not ensemble.can_keep(rows):
            return self._fitted_to(rows)
        documents, cells = fit.documents._take(rows), fit.model.chooser.cells
        ensemble = ensemble.keeping(rows, partial(_targets, cells), documents.places, self._options)
        pairs = np.unique(np.column_stack([ensemble.document_entries, documents.places]), axis=0)
        entries, places = pairs[:, 0].astype(int), pairs[:, 1:].copy()
        chooser = PlaceChooser(cells, places, nearest_cells(cells, places), entries)
        reduced = copy(self)
        reduced._state = replace(
            fit,
            documents=documents,
            model=replace(fit.model, ensemble=ensemble, chooser=chooser),
            cv=revalidate_places(fit.cv, rows, documents),
            group_cv=fit.group_cv and revalidate_places(fit.group_cv, rows, documents),
            held_out_tails=fit.held_out_tails[np.isin(fit.cv.rows, rows)],
        )
        return reduced

    def _for_known(self) -> Self:
        other, fit = copy(self), self._fitted
        other._state = replace(fit, model=replace(fit.model, novelty=USUAL_NOVELTY))
        return other

    @property
    def shifts_(self) -> list[Shift]:
        return self._fitted.model.novelty.describe(
            "They may come from outside the corpus's area, and no estimate can. So the regions of "
            "the less familiar ones are the whole Earth."
        )

    @property
    def _options(self) -> Options:
        return Options(self.method, self.n_jobs, self.progress)


def _targets(cells: PlaceCells, places: Array) -> sparse.csr_array:
    ones, rows = np.ones(len(places), np.float32), np.arange(len(places))
    return sparse.csr_array((ones, (rows, nearest_cells(cells, places))), (len(rows), len(cells)))


def _task(chooser: PlaceChooser, surface: Surface) -> Task:
    targets = _targets(chooser.cells, chooser.places)
    return Task(
        targets=targets,
        vagueness=np.zeros(len(chooser.places)),
        allowed=lambda rows: targets[rows].toarray(),
        characters=word_rules(order=5, unit="char"),
        sources=SOURCES,
        choose_features=lambda sources: BlurredFeatures.choose(sources, surface, BLURS),
        # Otherwise the network would learn that a cell without documents is the right one.
        cells_are_classes=True,
        smoothing=surface.blur_matrix(PREVALENCE_BLUR),
    )
