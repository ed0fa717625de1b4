"""The folds of an evaluation in which some documents are only learnt from."""

import warnings
from typing import Any

import numpy as np

from .._base.arrays import Array
from .._base.label_arrays import as_groups
from .._evaluation.estimators import dates_by_ranges
from .._evaluation.links import as_fitted, link_documents
from .._evaluation.tasks import CategoryTask, NumberTask
from .._scoring.folds import make_scheme, only_testing
from .target import Model


def folds_testing(
    tested: Array, n_folds: int, model: Model, texts: list[str], y: Any, kind: str, groups: Any
) -> tuple[list[tuple[Array, Array]], dict[str, Any]]:
    """The folds that `evaluate` would choose, with only the `tested` documents in their tests.

    Beside them are the fields of its result that it cannot fill in from such row numbers.
    """
    task: CategoryTask | NumberTask
    codes, dates = None if groups is None else as_groups(groups, len(texts)), None
    with warnings.catch_warnings(action="ignore"):  # `evaluate` gives them.
        if kind == "category":
            task = CategoryTask(y)
        else:
            y, kind, dates = as_fitted(model, y, kind, None)
            task = NumberTask(y, kind, dates_by_ranges(model), 0.9, None, None)
        links = link_documents(model, texts, task.usable, codes, None, dates, task.strata, False)
    usable, _, works = links
    scheme = make_scheme(n_folds, usable, codes, works, task.strata, 0)
    fields: dict[str, Any] = {"scheme": scheme.name}
    if isinstance(task, CategoryTask):
        measurable = task.measurable(usable, works if codes is None else codes)
        tested, fields["n_single_works"] = tested & measurable, int((usable & ~measurable).sum())
    if not np.any(tested & usable):
        raise ValueError("Every answer that could be tested is an accepted estimate.")
    return [(fold.train, fold.test) for fold in only_testing(scheme, tested).folds], fields
