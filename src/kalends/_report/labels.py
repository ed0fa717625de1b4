"""The data for the charts of labels."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from .._results.concordance import Concordance
from .._results.estimates import LabelEstimates
from .._results.rolling import RollingLabels, Segment
from .._scoring.error_figures import accuracy_by_label
from .._scoring.validation import or_commonest
from .._targets.labels import LabelTarget
from .._targets.query import Query
from .drawing import Data, Drawing

_LABELS_IN_ANSWER, _LABELS_ALONG, _LABELS_FOR_PHRASE = 8, 6, 20


class LabelDrawing(Drawing[LabelTarget]):
    def overview(self, estimates: LabelEstimates, name_of: Callable[[Any], str]) -> Data:
        known, cv = self.target.model.documents_.labels, self.target.cv
        sizes = Counter(known.tolist()).most_common()
        right = (
            {} if cv is None else accuracy_by_label(cv.labels, or_commonest(cv.predictions, known))
        )
        return {
            "sizes": [(str(label), size) for label, size in sizes],
            "accuracies": [(str(label), right[label]) for label, _ in sizes if label in right],
        }

    def answers(self, query: Query, estimates: LabelEstimates) -> list[Data]:
        names, nones, answers = self.target.labels, estimates.none_probability.tolist(), []
        others = estimates.without_parallel.tolist()
        for row, shares in enumerate(np.nan_to_num(estimates.probabilities)):
            likeliest = np.argsort(-shares, kind="stable")[:_LABELS_IN_ANSWER].tolist()
            answers.append(
                {
                    "estimate": names[likeliest[0]],
                    "shares": [(names[code], round(shares.item(code), 3)) for code in likeliest],
                    "withoutParallel": None if others[row] is None else str(others[row]),
                    "stranger": estimates.none_of_these.item(row),
                    "none": None if np.isnan(none := nones[row]) else round(none, 3),
                }
            )
        return answers

    def along(self, result: RollingLabels) -> Data:
        shares = np.nan_to_num(result.probabilities)
        # In the labels' own order, so that they keep their colours from one text to the next.
        leading = np.sort(np.argsort(-shares.sum(axis=0), kind="stable")[:_LABELS_ALONG])
        return {
            "labels": list(map(str, result.classes[leading].tolist())),
            "shares": shares[:, leading].round(3).tolist(),
        }

    def verdict(self, segment: Segment) -> str:
        return f"{segment.label}" + (", or none of these" if segment.none_of_these else "")

    def phrase(self, found: Concordance) -> Data:
        names, codes = self.target.labels, self.target.model.documents_.codes
        shares = np.bincount(codes, found.counts > 0) / np.bincount(codes)
        highest = np.argsort(-shares, kind="stable")[:_LABELS_FOR_PHRASE]
        return {"shares": [(names[code], shares.item(code)) for code in highest]}
