"""The estimator of places. `_learn` and `_locate` give its steps in order."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy import sparse

from .._base.arrays import Array
from .._base.blas import blas_threads
from .._base.checks import check_count
from .._base.sphere import distance_km
from .._contract.estimator import Findings
from .._contract.passages import PassageRules
from .._contract.places import Location, PlaceEstimator, PlaceFit
from .._ensemble.corpus import Options
from .._ensemble.ensemble import Ensemble
from .._ensemble.merging import Merged
from .._ensemble.neighbors import N_NEIGHBORS, Neighbors
from .._ensemble.repeats import Repeats
from .._ensemble.sources import SOURCES
from .._ensemble.training import HeldOut, Task, train_ensemble
from .._results.place_cells import cell_holding
from .._results.places import PlacedDocuments, PlaceValidation
from .._scoring.copies import number_copies
from .._scoring.places import validate_places
from .._scoring.validation import VALIDATION_LEVEL
from .._text.rules import word_rules
from .calibration import ErrorCalibration, RegionCalibration
from .cells import cover, nearest_cells
from .choice import Choice, PlaceChooser
from .features import PlaceFeatures, blur_matrix, center_distances

PREVALENCE_BLUR = 0.01
# Rounding can leave a cell this share of the corpus when all its documents are taken out.
EMPTY_SHARE = 1e-9


@dataclass(frozen=True)
class LocatorFit(PlaceFit, stored_as="locator_fit"):
    ensemble: Ensemble
    chooser: PlaceChooser
    regions: RegionCalibration
    errors: ErrorCalibration
    repeats: Repeats = field(default_factory=Repeats)
    # Phrases speak for the cells within about this distance of the estimate, and against the
    # others. It is in units of the corpus's scale.
    vicinity: float = 0.2

    def _check_loaded(self) -> None:
        corpus, chooser = self.ensemble.corpus, self.chooser
        if len(self.documents) != len(self.ensemble.document_entries):
            raise ValueError("its documents do not match its index")
        if len(chooser.cells) != corpus.targets.width:
            raise ValueError("its cells do not match its index")
        if not isinstance(self.ensemble.features, PlaceFeatures):
            raise ValueError("its features are not those of places")


class Locator(PlaceEstimator[LocatorFit], stored_as="Locator"):
    """Locate texts from a corpus with coordinates, with regions and evidence.

    It has the methods and attributes of `PlaceEstimator`.

    Parameters
    ----------
    method : {"auto", "exact", "lsh"}
        Compare a text with every document, or only with candidates from LSH. "auto" takes
        candidates from an index above 300,000 documents.
    n_jobs : int or None
        Threads. None uses every available core.
    progress : bool
        Show a bar during long work, in a terminal or notebook.
    """

    def __init__(
        self, method: str = "auto", n_jobs: int | None = None, *, progress: bool = True
    ) -> None:
        self.method = method
        self.n_jobs = n_jobs
        self.progress = progress

    def _learn(self, documents: PlacedDocuments) -> LocatorFit:
        # 1. Merge identical documents, and divide the map into cells.
        merged = Merged.of(documents, documents.texts, documents.places)
        places = documents.places[merged.examples]
        cells, scale = cover(self._independent_places(merged, documents))
        chooser = PlaceChooser(cells, places, nearest_cells(cells, places), merged.entry_of)

        # 2. Learn the sources of evidence, and how to pool them, from held-out documents.
        ensemble, held_out, masses = train_ensemble(
            merged, documents.texts, None, _task(chooser, scale), self._options
        )

        # 3. Learn how large regions must be, and what error to expect.
        by_copies = _try_out(chooser, held_out.with_copies, masses.with_copies)
        by_group = None
        if documents.groups is not None:
            by_group = _try_out(chooser, held_out.with_group, masses.with_group)
        usual = by_group if by_group and merged.has_small_groups else by_copies
        weights = usual.weights * ~usual.lacking
        regions = RegionCalibration.learn(cells, usual.probabilities, usual.true_cells, weights)
        distances = distance_km(usual.choice.places, places[: len(weights)])
        errors = ErrorCalibration.learn(usual.choice.mean_distances, distances, weights)

        # 4. Measure the error on the held-out documents.
        def validate(tested: HeldOut, trial: _Trial) -> PlaceValidation:
            rows, _, weights = merged.documents_among(tested.rows, tested.weights)
            examples, choice, lacking = merged.example_of[rows], trial.choice, trial.lacking
            found = regions.regions(
                cells, trial.probabilities, choice.cells, lacking, VALIDATION_LEVEL
            )
            return validate_places(
                documents,
                rows,
                weights,
                predictions=choice.places[examples],
                expected_errors=errors.expected(choice.mean_distances, lacking)[examples],
                areas=found.areas[examples],
                covered=found.hold(trial.true_cells)[examples],
            )

        return LocatorFit(
            documents=documents,
            passages=PassageRules(),
            cv=validate(held_out.with_copies, by_copies),
            group_cv=validate(held_out.with_group, by_group) if by_group else None,
            ensemble=ensemble,
            chooser=chooser,
            regions=regions,
            errors=errors,
        )

    def _independent_places(self, merged: Merged, documents: PlacedDocuments) -> Array:
        """The documents' places, where copies or the passages of one work count once."""
        units = merged.groups
        if units is None or not merged.has_small_groups:
            texts = [documents.texts[row] for row in merged.entries]
            units = number_copies(texts, self.n_jobs, self.progress)
        labelled = np.column_stack([units[merged.entry_of], documents.places[merged.examples]])
        return np.unique(labelled, axis=0)[:, 1:]

    def _locate(
        self, texts: list[str], n_parallels: int, level: float
    ) -> tuple[Location, Findings]:
        fit, features = self._fitted, self._fitted.ensemble.features
        assert isinstance(features, PlaceFeatures)
        check_count("n_parallels", n_parallels, N_NEIGHBORS, least=0)
        answers = fit.ensemble.answer(texts, N_NEIGHBORS, self._options)
        probabilities = fit.repeats.mix(answers.probabilities, answers, fit.ensemble)
        lacking, neighbors = answers.lacking, Neighbors(answers.neighbors, answers.similarities)
        with blas_threads(1):
            choice = fit.chooser.choose(probabilities, neighbors, lacking, available=True)
        counted = lacking | (fit.repeats.shares(answers, fit.ensemble) > 0.5)
        location = Location(
            choice.places,
            fit.errors.expected(choice.mean_distances, lacking),
            probabilities,
            fit.regions.regions(features.cells, probabilities, choice.cells, counted, level),
        )

        def contrast(number: int) -> Array:
            """The estimate's vicinity against the rest, each cell by its probability's root."""
            near = np.exp(-features.distances[choice.cells[number]].astype(float) / fit.vicinity)
            sides = np.array([near, 1 - near]) * np.sqrt(probabilities[number])
            ours, rivals = sides / sides.sum(axis=1, keepdims=True).clip(1e-30)
            return np.asarray(ours - rivals)

        return location, fit.ensemble.findings(texts, texts, answers, n_parallels, contrast)

    @property
    def _options(self) -> Options:
        return Options(self.method, self.n_jobs, self.progress)


def _task(chooser: PlaceChooser, scale: float) -> Task:
    cells, homes = chooser.cells, chooser.homes
    ones, rows = np.ones(len(homes), np.float32), np.arange(len(homes))
    targets = sparse.csr_array((ones, (rows, homes)), (len(homes), len(cells)))
    return Task(
        targets=targets,
        vagueness=np.zeros(len(homes)),
        allowed=lambda rows: targets[rows].toarray(),
        characters=word_rules(order=5, unit="char"),
        sources=SOURCES,
        choose_features=lambda sources: PlaceFeatures.choose(sources, cells, scale),
        # Otherwise the network would learn that a cell without documents is the right one.
        cells_are_classes=True,
        smoothing=blur_matrix(center_distances(cells, scale), PREVALENCE_BLUR),
    )


class _Trial(NamedTuple):
    """The answers for the examples of the sample, which are the first examples, when held out."""

    probabilities: Array
    lacking: Array
    weights: Array
    choice: Choice
    true_cells: Array


def _try_out(chooser: PlaceChooser, tested: HeldOut, probabilities: Array) -> _Trial:
    entries, evidence = chooser.entries[chooser.entries < len(tested.rows)], tested.evidence
    # A cell whose documents were all held out would not exist if they had been unknown.
    available = evidence.prior[entries] > EMPTY_SHARE
    probabilities = (probabilities[entries] + 1e-30) * available
    probabilities /= probabilities.sum(axis=1, keepdims=True)
    lacking = evidence.lacking[entries]
    with blas_threads(1):
        choice = chooser.choose(probabilities, evidence.neighbors[entries], lacking, available)
        true_cells = cell_holding(chooser.cells, chooser.places[: len(entries)], available)
    weights = (tested.weights / np.bincount(entries))[entries]
    return _Trial(probabilities, lacking, weights, choice, true_cells)
