"""Find out what an estimator from any library takes and gives."""

from __future__ import annotations

from inspect import signature
from typing import Any

import numpy as np
from sklearn import get_config
from sklearn.base import is_classifier
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags
from sklearn.utils.metadata_routing import get_routing_for_object
from sklearn.utils.validation import has_fit_parameter

from .._base.label_arrays import unmasked
from .._contract.places import PlaceEstimator


def final_step(estimator: Any) -> Any:
    """The estimator inside any pipelines and parameter searches."""
    if isinstance(estimator, Pipeline):
        return final_step(estimator[-1])
    searches = hasattr(estimator, "refit") and hasattr(estimator, "estimator")
    return final_step(estimator.estimator) if searches else estimator


def past_transformers(model: Any, X: Any) -> tuple[Any, Any]:
    """A pipeline's last step and that step's input. A pipeline has no `predict_interval` itself."""
    if not isinstance(model, Pipeline):
        return model, X
    for _, step in model.steps[:-1]:
        X = step.transform(X) if hasattr(step, "transform") else X
    return past_transformers(model[-1], X)


def groups_parameter(model: Any) -> str | None:
    """The name under which `fit` takes groups, if it does."""
    if isinstance(model, Pipeline):
        step, last = model.steps[-1]
        name = groups_parameter(last)
        # With metadata routing, a pipeline refuses parameters addressed to a step.
        return f"{step}__{name}" if name and not get_config()["enable_metadata_routing"] else None
    splits_by_group = get_routing_for_object(getattr(model, "cv", None)).consumes(
        "split", ["groups"]
    )
    searches = final_step(model) is not model
    return (
        "groups" if has_fit_parameter(model, "groups") or (searches and splits_by_group) else None
    )


def dates_by_ranges(estimator: Any) -> bool:
    return hasattr(final_step(estimator), "predict_distribution")


def gives_regions(estimator: Any) -> bool:
    return isinstance(final_step(estimator), PlaceEstimator)


def notation_choice(estimator: Any) -> Any:
    return getattr(final_step(estimator), "notation", "plain")


def gives_std(model: Any) -> bool:
    takes = "return_std" in signature(model.predict).parameters
    return takes and not hasattr(model, "predict_interval")


def is_pairwise(estimator: Any) -> bool:
    return bool(get_tags(estimator).input_tags.pairwise)


def kind_of(estimator: Any, y: Any) -> str:
    if is_classifier(estimator):
        return "category"
    if gives_regions(estimator) or getattr(final_step(estimator), "spherical", False):
        return "place"
    if np.asarray(unmasked(y), dtype=object).shape[1:] != (2,):
        return "number"
    if dates_by_ranges(estimator):
        return "range"
    raise ValueError(
        "y has two columns. Say what they are: kind='range' (earliest and latest), "
        "kind='place' (latitude and longitude) or kind='number' (two attributes)."
    )
