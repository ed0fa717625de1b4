"""Keep the years that a held-out work leaves empty from giving its date away.

In annals or yearly reports, each year has one work. Holding one out leaves a hole at exactly its
year, and the network would learn to answer with the hole. A new text leaves no such trace.
"""

from dataclasses import replace

import numpy as np
from scipy import sparse

from .._base.arrays import Array
from .._ensemble.evidence import Evidence
from .timeline import Timeline

# Holes are filled if they are this much deeper at a held-out work's date than at any other.
TELLING_DEPTH = 0.15
MOST_WORKS = 2000


def level_to_fill(timeline: Timeline, targets: sparse.csr_array, works: Array) -> Array | None:
    """The smoothed share of each cell, or None if holes do not tell.

    `targets` has each document's distribution over the cells, and `works` numbers its work.
    """
    members = sparse.csr_array((np.ones(len(works)), (works, np.arange(len(works)))))
    own = (members @ targets)[:MOST_WORKS].toarray()
    rest = (targets.sum(axis=0) - own).clip(0)
    smooth = rest @ timeline.blur_matrix(timeline.blur)
    depths = (smooth - rest).clip(0) / (smooth + 1e-9)
    # Where a work could have lain, given its period.
    nearby = own @ timeline.blur_matrix(timeline.blur)
    if np.vdot(own - nearby, depths) <= TELLING_DEPTH * own.sum():
        return None
    return (targets.mean(axis=0) @ timeline.blur_matrix(timeline.blur)).astype(np.float32)


def fill_holes(evidence: Evidence, timeline: Timeline, level: Array) -> Evidence:
    """Raise each cell's share to `level`, with documents as like the text as those around them."""
    blur = timeline.blur_matrix(timeline.blur)
    lacking = (level - evidence.prior).clip(0)
    depths = lacking / (evidence.prior @ blur + 1e-9)
    total = 1 + lacking.sum(axis=1, keepdims=True)

    def filled(curves: Array) -> Array:
        return (curves + depths * (curves @ blur)) / total

    return replace(
        evidence,
        prior=filled(evidence.prior),
        ridges={name: filled(curves) for name, curves in evidence.ridges.items()},
        votes={name: filled(curves) for name, curves in evidence.votes.items()},
    )
