"""What is usual for each label: its impostors, and how its own works and theirs score for it."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..._base.arrays import Array
from ..._storage import Stored
from .scorer import Reading
from .trials import Trials

# Two labels are fully comparable up to the first multiple of the distance at which most labels
# have their second neighbour, and not at all from the second. That distance is taken to be no less
# than it is among novelists.
COMPARABLE, LEAST_NEIGHBOR_DISTANCE = (1.5, 2.2), 1.1e-4
# The centre of a label with few words lies further out by chance: by this, divided by its words.
CHANCE_DISTANCE = 0.05
# A work's lead is how much higher it scores for its own label than for the impostors. It grows
# with the words learnt from, and is half grown at so many. Novels reach the second number.
HALF_KNOWN_WORDS, NOVELS_LEAD = 12_000, 0.02
# The squared distance of a work from its label, as a share of that between comparable labels.
OWN_DISTANCE_SHARE = 0.9
# What is assumed counts as much as so many works that are measured.
ASSUMED_WORKS = 2
# In figures for the whole corpus, no label counts for more than so many works.
MOST_WORKS = 4


@dataclass(frozen=True)
class Standards(Stored, stored_as="style_standards"):
    """Each array has a row for each label."""

    impostors: Array  # how comparable each other label is, from 0 to 1
    offsets: Array  # the mean score that the impostors' works get for it
    leads: Array  # expected from the number of its words
    own_leads: Array  # found for its own works
    own_distances: Array
    n_works: Array  # that those were measured on

    @classmethod
    def learn(
        cls, distances: Array, n_words: Array, known: Trials, strangers: Trials
    ) -> tuple[Self, Trials]:
        """Also gives the strangers, rid of their own labels' part in the offsets."""
        impostors = _comparable(distances, n_words)
        weights, n_impostors = _or_all(impostors), impostors.sum(axis=1).clip(1)
        by_known, n_works = known.by_label(known.reading.scores)
        as_stranger, _ = strangers.by_label(strangers.reading.scores)
        tested = (n_works / 2).clip(max=1)[:, None]

        def offsets(means: Array) -> Array:
            return _mean(means.T, weights)

        centred = by_known - offsets(tested * by_known + (1 - tested) * as_stranger)
        found = centred.diagonal() - _mean(centred, weights)
        growth, counted = _growth(n_words), _counted(n_works)
        then, _ = known.by_label(
            _growth(known.learnt_words)[np.arange(len(known.codes)), known.codes]
        )
        # A lead over few impostors is larger, since what the label gains they lose.
        own_share = n_impostors / (n_impostors + 1)
        full = (counted @ (found * own_share) + ASSUMED_WORKS * NOVELS_LEAD) / (
            counted @ then + ASSUMED_WORKS
        )
        leads = max(full, NOVELS_LEAD / 4) * growth

        # An untested label's next work would score as a stranger's does, but for its lead.
        means = tested * by_known + (1 - tested) * (as_stranger - (leads / n_impostors)[:, None])
        present = strangers.learnt_words > 0
        without_own = present @ (weights * means.T).T / (present @ weights.T).clip(1e-12)
        scores = strangers.reading.scores + offsets(means) - without_own
        standards = cls(
            impostors,
            offsets(means),
            leads,
            own_leads=_shrunk(
                found.clip(0) * growth / then.clip(growth / 2), n_works, leads / own_share
            ),
            own_distances=_own_distances(known, distances, impostors),
            n_works=n_works,
        )
        return standards, strangers._replace(reading=strangers.reading._replace(scores=scores))

    def with_words(self, before: Array, after: Array) -> Self:
        """For labels that were learnt from fewer words. `after` may have a row for each text."""
        ratios = _growth(after) / _growth(before)
        return replace(self, leads=self.leads * ratios, own_leads=self.own_leads * ratios)

    def keeping(self, n_works: Array) -> Self:
        """For labels that have only so many works left."""
        measured = np.minimum(self.n_works, n_works * (n_works > 1))
        return replace(self, impostors=self.impostors * (n_works > 0), n_works=measured)

    @property
    def n_impostors(self) -> Array:
        return self.impostors.sum(axis=1)

    def rivals(self, codes: Array) -> Array:
        """For each label in `codes`, the weights of the other labels as its impostors."""
        return _or_all(self.impostors)[codes]

    def evidence(self, reading: Reading) -> Array:
        """In proportion to the labels' log-odds: a score counts from half of the expected lead."""
        return reading.scores - self.offsets - self.leads / 2

    def against_impostors(
        self, reading: Reading, codes: Array, present: Array
    ) -> tuple[Array, Array, Array]:
        """Each text's lead for one label, the variance of the impostors' scores, their number."""
        scores, weights = reading.scores - self.offsets, self.rivals(codes) * present
        middles = _mean(scores, weights)
        return (
            scores[np.arange(len(codes)), codes] - middles,
            _mean((scores - middles[:, None]) ** 2, weights),
            (self.impostors[codes] * present).sum(axis=1),
        )


def _comparable(distances: Array, n_words: Array) -> Array:
    apart = np.where(np.eye(len(distances), dtype=bool), np.inf, distances)
    neighbors = np.sort(apart, axis=1)[:, 1 if len(apart) > 2 else 0]
    usual = np.clip(np.median(neighbors), LEAST_NEIGHBOR_DISTANCE, 1)
    usual = usual + CHANCE_DISTANCE * np.add.outer(*[1 / n_words.clip(1)] * 2)
    # The square keeps many barely comparable labels from adding up to a few good impostors.
    return np.square(np.interp(apart / usual, COMPARABLE, (1, 0))).astype(np.float32)


def _own_distances(known: Trials, distances: Array, impostors: Array) -> Array:
    between = max((impostors * distances).sum() / (impostors.sum() or 1), LEAST_NEIGHBOR_DISTANCE)
    found = known.reading.distances[np.arange(len(known.codes)), known.codes]
    # The samples of two pieces are the shortest that have a distance.
    rows = np.flatnonzero((known.kinds == 1) & np.isfinite(found))
    n_works = np.bincount(known.codes[rows], known.weights[rows], len(distances))
    sums = np.bincount(known.codes[rows], (known.weights * found)[rows], len(distances))
    means, counted = sums.clip(0) / n_works.clip(1e-9), _counted(n_works)
    usual = _shrunk(
        counted @ means / (counted.sum() or 1), counted.sum(), OWN_DISTANCE_SHARE * between
    )
    return _shrunk(means, n_works, usual)


def _counted(n_works: Array) -> Array:
    """In figures for the whole corpus. A few tested labels say little about many untested ones."""
    return n_works.clip(max=MOST_WORKS) * np.mean(n_works > 0)


def _or_all(impostors: Array) -> Array:
    """Weights by which a label without comparable impostors is measured against all the others."""
    return impostors + np.float32(1e-3) * (1 - np.eye(len(impostors), dtype=np.float32))


def contrasted_words(n_words: Array) -> Array:
    """A label is told from the others no better than the words of both sides allow."""
    return n_words * (1 - n_words / n_words.sum(axis=-1, keepdims=True).clip(1))


def _growth(n_words: Array) -> Array:
    contrasted = contrasted_words(n_words).clip(1)
    return contrasted / (contrasted + HALF_KNOWN_WORDS)


def _mean(values: Array, weights: Array) -> Array:
    return (values * weights).sum(axis=1) / weights.sum(axis=1).clip(1e-12)


def _shrunk(found: Array, n_works: Array, assumed: Array | float) -> Array:
    return (n_works * found + ASSUMED_WORKS * assumed) / (n_works + ASSUMED_WORKS)
