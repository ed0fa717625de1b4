"""From the ensemble's answers to a place, a region and an expected error."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from .._base.arrays import Array
from .._base.blas import blas_threads
from .._base.sphere import distance_km, distance_table_km, to_vectors
from .._ensemble.coverage import Coverage, ErrorScale
from .._ensemble.ensemble import Answers, Ensemble
from .._ensemble.neighbors import Neighbors
from .._ensemble.novelty import Novelty
from .._ensemble.repeated_texts import Repeats
from .._ensemble.training import HeldOut
from .._results.place_cells import cell_holding, denser_shares
from .._results.places import Location, Regions
from .._storage import Stored
from .choice import Choice, PlaceChooser

# Rounding can leave a cell this share of the corpus when all its documents are taken out.
EMPTY_SHARE = 1e-9
# The whole Earth says less than an interval with an open end, so a text must be stranger to get it.
USUAL_NOVELTY = Novelty(share=0.02)


@dataclass(frozen=True)
class PlaceModel(Stored, stored_as="place_model"):
    ensemble: Ensemble
    chooser: PlaceChooser
    coverage: Coverage
    errors: ErrorScale
    repeats: Repeats = field(default_factory=Repeats)
    novelty: Novelty = USUAL_NOVELTY
    # This share of the novel texts come from outside all the cells.
    outside_share: float = 0.3

    @classmethod
    def learn(cls, ensemble: Ensemble, chooser: PlaceChooser, tested: HeldOut) -> Self:
        """The sample's documents are the chooser's first ones."""
        entries = chooser.entries[chooser.entries < len(tested.rows)]
        answers, available = tested.answers.take(entries), cells_left(tested)[entries]
        places, rows = chooser.places[: len(entries)], np.arange(len(entries))
        weights = (tested.weights / np.bincount(entries))[entries] * ~answers.lacking
        probabilities, choice = _choose(ensemble, chooser, Repeats(), answers, available)

        truth = cell_holding(chooser.cells, places, available)
        # The cell in which a share runs out counts in part. If it counted whole, the many texts
        # that are sure of one cell would excuse too small a region for those that are not.
        first = np.where(truth < 0, 2, denser_shares(chooser.cells, probabilities)[rows, truth])
        last = (first + probabilities[rows, truth]).clip(max=first.clip(1))
        n_works = len(np.unique(np.column_stack([tested.folds[entries], places]), axis=0))
        errors = distance_km(choice.places, places)
        return cls(
            ensemble,
            chooser,
            Coverage.learn(first, last, weights, n_works),
            ErrorScale.learn(choice.mean_distances, answers.familiarity, errors, weights),
        )

    def locate(self, answers: Answers, level: float, available: Array | bool = True) -> Location:
        """`available` marks the cells that exist for each text."""
        cells = self.chooser.cells
        probabilities, choice = _choose(
            self.ensemble, self.chooser, self.repeats, answers, available
        )
        outside = self.outside_share * self.novelty.probabilities(answers.familiarity)
        levels = level / (1 - outside * ~answers.lacking)
        # A text without evidence, or one that the corpus has many times, has a distribution that
        # was counted from known places. That is never too wide.
        counted = np.maximum(answers.lacking, self.repeats.shares(answers, self.ensemble))
        shares = self.coverage.share_for(levels)
        shares += counted * (level - shares).clip(0)
        # A region has the best cell, and each cell that lies more than half within the share.
        members = denser_shares(cells, probabilities) + probabilities / 2 <= shares[:, None]
        members[np.arange(len(members)), choice.cells] = True
        everywhere = levels > self.coverage.coverages[-1]
        ratios = self.errors.ratios(choice.mean_distances, answers.familiarity)
        errors = (ratios + counted * (1 - ratios)) * choice.mean_distances
        # Only a batch shows clearly enough that texts lie outside. They are then taken to be as far
        # off as the cells are on average.
        far = distance_table_km(to_vectors(choice.places), cells.vectors).mean(axis=1)
        errors += self.novelty.belief * outside * (far - errors).clip(0)
        return Location(
            choice.places,
            choice.cells,
            errors,
            probabilities,
            Regions(cells, members | everywhere[:, None], everywhere),
        )

    def choose(self, answers: Answers) -> Choice:
        """The places alone."""
        return _choose(self.ensemble, self.chooser, self.repeats, answers, True)[1]

    def tail_probabilities(self, found: Location, truth: Array) -> Array:
        """The probability of a place as unlikely as one in each of these cells, or outside all."""
        denser = denser_shares(self.chooser.cells, found.probabilities)[
            np.arange(len(truth)), truth
        ]
        return 1 - self.coverage.level_of(np.where(truth < 0, 1, denser))

    def _check_loaded(self) -> None:
        if len(self.chooser.cells) != self.ensemble.corpus.targets.width:
            raise ValueError("its cells do not match its index")


def cells_left(tested: HeldOut) -> Array:
    """A cell whose documents were all held out would not exist if they had been unknown."""
    return tested.evidence.prior > EMPTY_SHARE


def _choose(
    ensemble: Ensemble,
    chooser: PlaceChooser,
    repeats: Repeats,
    answers: Answers,
    available: Array | bool,
) -> tuple[Array, Choice]:
    # A cell whose documents were all taken out would give their place away.
    available = available & (ensemble.corpus.totals > 0)
    probabilities = (repeats.mix(answers.probabilities, answers, ensemble) + 1e-30) * available
    probabilities /= probabilities.sum(axis=1, keepdims=True)
    neighbors = Neighbors(answers.neighbors, answers.similarities)
    with blas_threads(1):
        return probabilities, chooser.choose(probabilities, neighbors, answers.lacking, available)
