"""Turn the measures of a gap's readings into probabilities, with a share for all other readings."""

from dataclasses import dataclass
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from scipy.special import log_expit

from .._base.arrays import Array
from .._native import core
from .._storage import Stored
from .gap_question import Size
from .letters import BREAK, SPACE

N_FEATURES = 47


class Candidates(NamedTuple):
    """What the search gives: the readings that were proposed, and then those that it found."""

    readings: Array
    measures: Array
    gap_measures: Array
    n_proposed: int
    size: Size

    def number_of(self, symbols: Array) -> int | None:
        """Which of the readings that were found has these symbols."""
        found = self.readings[self.n_proposed :, : len(symbols) + 1]
        same = np.flatnonzero((found == [*symbols, BREAK]).all(axis=1))
        return self.n_proposed + same.item(0) if len(same) else None

    def features(self, length_decay: float) -> tuple[Array, Array]:
        """Each reading's log probability among those found, by its letters alone, and its row
        of the ranking network's input. csrc/restore/readings.h names the measures."""
        usual, n_after, likeness = self.gap_measures.reshape(3, 2)
        own, least, matched, near, context, whole = self.measures[:, :12].reshape(-1, 2, 6).T
        n_letters = self.size.letters_in(self.readings)
        gain = whole - usual[:, None]
        scores = np.log(2) * gain.mean(axis=0)
        if self.size.least < self.size.most:
            scores += np.log(length_decay) * (n_letters - self.size.least)
        evidence = np.logaddexp.reduce(scores[self.n_proposed :])
        scores -= evidence
        found = scores[self.n_proposed :]

        of_gap = [
            1,
            evidence / 10,
            np.exp(found) @ found / 2,
            usual.sum() / (n_after.sum() + 1) / 2,
            n_after.min() / 16,
            n_after.max() / 16,
            *np.log(likeness + 0.02) / 2,
            np.log(self.size.most - self.size.least + 1) / 3,
            self.size.count_spaces,
        ]
        of_readings = [
            np.maximum(scores, -15) / 5,
            np.minimum(abs(gain[0] - gain[1]), 20) / 10,
            n_letters / 10,
            np.log(n_letters),
            np.count_nonzero(self.readings == SPACE, axis=1) / 2,
        ]
        both_ways = [
            own / 20,
            least / 10,
            matched / 8,
            (near - own) / 10,
            context / 8,
            (gain - near) / 20,
        ]
        features = np.empty((N_FEATURES, len(scores)), np.float32)
        features[: len(of_gap)] = np.array(of_gap)[:, None]
        features[len(of_gap) :] = np.vstack([*of_readings, *both_ways, self.measures[:, 12:].T / 8])
        return scores, features.T


@dataclass(frozen=True, eq=False)
class Networks(Stored, stored_as="restoring_networks"):
    """Two small networks that read only counts, and so serve every corpus and script.

    benchmarks/restoring_networks.py trains them.
    """

    mixer: Array  # laid out as `kl_mixer`
    hidden: Array  # the ranking network's two layers
    output: Array
    # Where the length is unknown, each further letter makes a reading this much less likely.
    length_decay: float = 6 / 7

    @classmethod
    def packaged(cls) -> "Networks":
        with (files(__package__) / "networks.npz").open("rb") as file, np.load(file) as arrays:
            return cls(**{name: array.astype(np.float32) for name, array in arrays.items()})

    def probabilities(self, candidates: Candidates) -> Array:
        """What those found leave of 1 is for all other readings, such as one that was proposed."""
        scores, features = candidates.features(self.length_decay)
        corrections, doubts = (np.maximum(features @ self.hidden, 0) @ self.output).T
        proposed, found = slice(candidates.n_proposed), slice(candidates.n_proposed, None)
        # The log odds that the right reading was not found.
        doubt = np.exp(scores[found]) @ doubts[found]
        odds = scores + corrections
        odds -= np.logaddexp.reduce(odds[found])
        odds[proposed] += log_expit(doubt - odds[proposed])
        return np.exp(odds + log_expit(-doubt))

    def _check_loaded(self) -> None:
        levels, traits, units, ways = core.MIXER_SHAPE
        shapes = (
            (levels * traits * units + (units + 1) * levels * ways,),
            (N_FEATURES, len(self.output)),
            (len(self.output), 2),
        )
        if not 0 < self.length_decay <= 1:
            raise ValueError("its odds of lengths are impossible")
        for array, shape in zip([self.mixer, self.hidden, self.output], shapes, strict=True):
            if array.shape != shape or array.dtype != np.float32 or not (abs(array) < 1e3).all():
                raise ValueError("its networks are malformed")
