"""Where an editor has restored a text, and what difference it makes to read that."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from .._targets.query import Query
from .._targets.target import Target
from .._text import leiden
from .._text.notation import Notation, read
from .drawing import Data
from .drawing_choice import drawing_of

# The parts of an answer that its verdict is written from.
_VERDICT = ("estimate", "range", "area", "expectedError", "shares", "none", "conflict")


def restored_spans(texts: Sequence[str], notation: Notation) -> list[list[list[int]]]:
    """For each text, the start and end of all that stands in square brackets."""
    if notation == "plain":
        return [[] for _ in texts]
    spans = []
    for batch in leiden.batches(texts):
        _, roles, starts = leiden.parse(batch)
        edges = (np.flatnonzero(np.diff(roles & leiden.RESTORED > 0)) + 1).reshape(-1, 2)
        owned = pairwise(edges[:, 0].searchsorted(starts))
        spans += [(edges[a:b] - at).tolist() for (a, b), at in zip(owned, starts, strict=False)]
    return spans


def other_readings(target: Target, query: Query) -> list[Data | None]:
    """Each text's verdict with its restorations, or without them if the target reads them.

    It is None for a text that reads the same both ways.
    """
    both = (read(query.texts, target.model.notation_, restored) for restored in (False, True))
    rows = [row for row, (one, other) in enumerate(zip(*both, strict=True)) if one != other]
    verdicts: list[Data | None] = [None] * len(query)
    if rows:
        target, query = replace(target, restored=not target.restored), query.take(rows)
        estimates = target.estimate(query)
        for n, answer in enumerate(drawing_of(target).answers(query, estimates)):
            verdicts[rows[n]] = {name: answer[name] for name in _VERDICT if name in answer} | {
                "noEvidence": estimates.no_evidence.item(n),
                "unfamiliar": estimates.unfamiliar.item(n),
                "fragile": estimates.fragile.item(n),
            }
    return verdicts
