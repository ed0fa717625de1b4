"""The estimator of places. `_learn` and `_locate` give its steps in order."""

from dataclasses import dataclass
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
from .._results.place_cells import cell_holding
from .._results.places import PlacedDocuments, PlaceValidation
from .._scoring.places import validate_places
from .._scoring.validation import VALIDATION_LEVEL
from .._text.rules import word_rules
from .corpus import Options
from .ensemble import Ensemble
from .neighbors import N_NEIGHBORS, Neighbors
from .place_calibration import ErrorCalibration, RegionCalibration
from .place_cells import cover, nearest_cells
from .place_choice import Choice, PlaceChooser
from .place_features import PlaceFeatures
from .sources import DATE_SOURCES
from .training import HeldOut, Task, train_ensemble


@dataclass(frozen=True)
class LocatorFit(PlaceFit, stored_as="locator_fit"):
    ensemble: Ensemble
    chooser: PlaceChooser
    regions: RegionCalibration
    errors: ErrorCalibration
    # Phrases pull towards or away from the cells within about this distance of the estimate, in
    # units of the corpus's scale.
    vicinity: float = 0.2

    def _check_loaded(self) -> None:
        corpus, chooser = self.ensemble.corpus, self.chooser
        if not len(self.documents) == len(corpus) == len(chooser.homes):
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
        # 1. Divide the map into cells. A document that was entered twice counts once.
        places = documents.places
        distinct = set(zip(documents.texts, *places.T.tolist(), strict=True))
        cells, scale = cover(np.array([place for _, *place in distinct]))
        chooser = PlaceChooser(cells, places, nearest_cells(cells, places))
        ones, rows = np.ones(len(places), np.float32), np.arange(len(places))
        targets = sparse.csr_array((ones, (rows, chooser.homes)), (len(places), len(cells)))
        task = Task(
            targets=targets,
            vagueness=np.zeros(len(places)),
            allowed=lambda rows: targets[rows].toarray(),
            characters=word_rules(order=5, unit="char"),
            sources=DATE_SOURCES,
            choose_features=lambda sources: PlaceFeatures.choose(sources, cells, scale),
            # Otherwise the network would learn that a cell without documents is the right one.
            cells_are_classes=True,
        )

        # 2. Learn the sources of evidence, and how to pool them, from held-out documents.
        ensemble, held_out, masses = train_ensemble(
            documents.texts, documents.groups, task, self._options
        )

        # 3. Learn how large regions must be, and what error to expect.
        usual = _try_out(chooser, held_out.with_copies, masses.with_copies)
        regions, errors = _learn_calibration(chooser, usual)

        # 4. Measure the error on the held-out documents.
        def validate(trial: _Trial) -> PlaceValidation:
            choice, lacking = trial.choice, trial.tested.evidence.lacking
            found = regions.regions(
                cells, trial.probabilities, choice.cells, lacking, VALIDATION_LEVEL
            )
            return validate_places(
                documents,
                trial.tested.rows,
                trial.tested.weights,
                predictions=choice.places,
                expected_errors=errors.expected(choice.mean_distances, lacking),
                areas=found.areas,
                covered=found.hold(trial.true_cells),
            )

        group_cv = None
        if documents.groups is not None:
            group_cv = validate(_try_out(chooser, held_out.with_group, masses.with_group))
        return LocatorFit(
            documents=documents,
            passages=PassageRules(),
            cv=validate(usual),
            group_cv=group_cv,
            ensemble=ensemble,
            chooser=chooser,
            regions=regions,
            errors=errors,
        )

    def _locate(
        self, texts: list[str], n_parallels: int, level: float
    ) -> tuple[Location, Findings]:
        fit, features = self._fitted, self._fitted.ensemble.features
        assert isinstance(features, PlaceFeatures)
        check_count("n_parallels", n_parallels, N_NEIGHBORS, least=0)
        answers = fit.ensemble.answer(texts, N_NEIGHBORS, self._options)
        probabilities, lacking = answers.probabilities, answers.lacking

        # The parallels of a text without evidence are accidents, so they do not name its place.
        parallels = Neighbors(answers.parallel_rows, answers.similarities * ~lacking[:, None])
        with blas_threads(1):
            choice = fit.chooser.choose(probabilities, parallels, available=True)
        location = Location(
            choice.places,
            fit.errors.expected(choice.mean_distances, lacking),
            probabilities,
            fit.regions.regions(features.cells, probabilities, choice.cells, lacking, level),
        )

        # Phrases explain the chosen cell, which need not be the likeliest one.
        cited = answers._replace(
            probabilities=choice.cells[:, None] == np.arange(len(features.cells)),
            parallel_rows=answers.parallel_rows[:, :n_parallels],
            similarities=answers.similarities[:, :n_parallels],
        )

        def nearness(cell: int) -> Array:
            return np.exp(-features.distances[cell].astype(float) / fit.vicinity)

        return location, fit.ensemble.findings(texts, texts, cited, nearness)

    @property
    def _options(self) -> Options:
        return Options(self.method, self.n_jobs, self.progress)


class _Trial(NamedTuple):
    """The answers for some held-out documents."""

    tested: HeldOut
    probabilities: Array
    choice: Choice
    true_cells: Array


def _try_out(chooser: PlaceChooser, tested: HeldOut, probabilities: Array) -> _Trial:
    # A cell whose documents were all held out would not exist if they had been unknown.
    available = tested.evidence.prior > 0
    probabilities = (probabilities + 1e-30) * available
    probabilities /= probabilities.sum(axis=1, keepdims=True)
    with blas_threads(1):
        choice = chooser.choose(probabilities, tested.evidence.neighbors, available)
        true_cells = cell_holding(chooser.cells, chooser.places[tested.rows], available)
    return _Trial(tested, probabilities, choice, true_cells)


def _learn_calibration(
    chooser: PlaceChooser, trial: _Trial
) -> tuple[RegionCalibration, ErrorCalibration]:
    tested, choice = trial.tested, trial.choice
    weights = tested.weights * ~tested.evidence.lacking
    errors = distance_km(choice.places, chooser.places[tested.rows])
    return (
        RegionCalibration.learn(chooser.cells, trial.probabilities, trial.true_cells, weights),
        ErrorCalibration.learn(choice.mean_distances, errors, weights),
    )
