"""Keep the years that a held-out work leaves empty from giving its date away.

In annals or yearly reports, each year has one work. Holding one out leaves exactly its year without
documents, and the network would learn to answer with that year. A new text leaves no such trace.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from .._base.arrays import Array
from .._ensemble.blurring import BlurredFeatures
from .._ensemble.evidence import Evidence
from .._ensemble.features import Features, FeatureSet
from .timeline import Timeline

# A corpus is a yearly series if a held-out work's date is this much emptier than those around it.
LEAST_SHORTFALL = 0.15
MOST_WORKS = 2000


def is_yearly(timeline: Timeline, targets: sparse.csr_array, works: Array) -> bool:
    """`targets` has each document's distribution over the cells, and `works` numbers its work."""
    members = sparse.csr_array((np.ones(len(works)), (works, np.arange(len(works)))))
    own, blur = (members @ targets)[:MOST_WORKS].toarray(), timeline.blur_matrix(timeline.blur)
    rest = (targets.sum(axis=0) - own).clip(0)
    shortfalls = 1 - (rest / (rest @ blur + 1e-9)).clip(max=1)
    return bool(
        np.vdot(own - own @ blur, shortfalls * (rest @ blur > 0)) > LEAST_SHORTFALL * own.sum()
    )


@dataclass(frozen=True)
class YearlyFeatures(FeatureSet, stored_as="yearly_features"):
    """Each cell's share is raised to `level`, with documents as like the text as those nearby."""

    features: BlurredFeatures
    level: Array

    @classmethod
    def of(cls, features: BlurredFeatures, targets: sparse.csr_array) -> "YearlyFeatures":
        # A filled cell is smoother than its neighbours, which the finest blur would show.
        finest, *blurs = features.blurs
        weights = {
            name: {blur: weight for blur, weight in own.items() if blur != finest}
            for name, own in features.weights.items()
        }
        level = targets.mean(axis=0) @ features.geometry.blur_matrix(features.geometry.blur)
        return cls(replace(features, blurs=blurs, weights=weights), level.astype(np.float32))

    def _features(self, evidence: Evidence) -> Features:
        blur = self.features.geometry.blur_matrix(self.features.geometry.blur)
        lacking = (self.level - evidence.prior).clip(0)
        ratios, total = lacking / (evidence.prior @ blur + 1e-9), 1 + lacking.sum(axis=1)[:, None]

        def filled(curves: Array) -> Array:
            return (curves + ratios * (curves @ blur)) / total

        ridges, votes = (
            {name: filled(curves) for name, curves in each.items()}
            for each in (evidence.ridges, evidence.votes)
        )
        return self.features._features(
            replace(evidence, prior=filled(evidence.prior), ridges=ridges, votes=votes)
        )
