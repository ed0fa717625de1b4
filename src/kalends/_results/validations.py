"""How an estimator did on its own documents when they were held out: `cv_` and `group_cv_`."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from .._base.arrays import Array
from .._base.extras import data_frame
from .._base.year_arrays import is_closed, middles
from .._storage import Stored
from .display import Displayed
from .documents import range_columns

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class DateValidation(Displayed, Stored, stored_as="date_validation"):
    """How well dated documents are dated when held out. Copies count as one document.

    Attributes
    ----------
    mean_error, median_error : float
        Years from the middle of the stated range, over all the documents whose range has one.
    coverage, median_width : float
        How often the 90% interval holds that year, and how wide it is.
    mean_distance : float
        Years outside the stated range, over all the documents.
    precise_error : float
        The mean error of the precisely dated documents, or NaN if there are none.
    rows, ids, ranges : ndarray
        Each held-out document's position in the estimator's `documents_`, its id and its date.
    predictions, lower, upper : ndarray
        Each held-out document's estimate and 90% interval.
    precise : ndarray of bool
        Which documents are precisely dated: to within three years, or three days.
    """

    mean_error: float
    median_error: float
    coverage: float
    median_width: float
    mean_distance: float
    precise_error: float
    rows: Array = field(repr=False)
    ids: Array = field(repr=False)
    ranges: Array = field(repr=False)
    predictions: Array = field(repr=False)
    lower: Array = field(repr=False)
    upper: Array = field(repr=False)
    precise: Array = field(repr=False)

    def scored(self) -> tuple[Array, Array, Array]:
        """The ids, true years and estimates of the documents that `mean_error` is measured on."""
        kept = is_closed(self.ranges) & np.isfinite(self.predictions)
        return self.ids[kept], middles(self.ranges[kept]), self.predictions[kept]

    def to_frame(self) -> "pd.DataFrame":
        """A pandas DataFrame with each held-out document's id, date, estimate and interval."""
        answers = {"estimate": self.predictions, "lower": self.lower, "upper": self.upper}
        known = {"id": self.ids, **range_columns(self.ranges)}
        return data_frame(known | answers | {"precise": self.precise})


@dataclass(frozen=True, eq=False)
class LabelValidation(Displayed, Stored, stored_as="label_validation"):
    """How well labelled documents are attributed when held out. Copies count as one document.

    Attributes
    ----------
    accuracy, balanced_accuracy : float
        The share that is right, over documents and averaged over classes.
    log_loss : float
        The mean negative logarithm of the true label's probability. It is NaN for
        `PaperAttributor`, whose shares of the weight are often zero.
    rows, ids, labels : ndarray
        Each held-out document's position in the estimator's `documents_`, its id and its label.
    predictions, probability : ndarray
        Each held-out document's likeliest label, and its probability.
    """

    accuracy: float
    balanced_accuracy: float
    log_loss: float
    rows: Array = field(repr=False)
    ids: Array = field(repr=False)
    labels: Array = field(repr=False)
    predictions: Array = field(repr=False)
    probability: Array = field(repr=False)

    def to_frame(self) -> "pd.DataFrame":
        """A pandas DataFrame with each held-out document's id, true label and estimate."""
        answers = {"label": self.predictions, "probability": self.probability}
        return data_frame({"id": self.ids, "true_label": self.labels} | answers)
