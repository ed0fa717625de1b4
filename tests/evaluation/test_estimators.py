import numpy as np
import pytest
from kernel import samples
from numpy.testing import assert_array_equal
from sklearn import config_context
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.pipeline import make_pipeline

import kalends
from kalends import KernelRegressor, evaluate

TEXTS, YEARS = samples.charters(0, 60)
ROWS = np.arange(60)


def test_groups_reach_an_estimator_in_a_pipeline():
    texts, years, groups = TEXTS * 2, np.tile(YEARS, 2), np.tile(ROWS, 2)
    bare, piped = (
        evaluate(model, texts, years, 3, groups=groups).predictions
        for model in (KernelRegressor(), make_pipeline(KernelRegressor()))
    )
    assert_array_equal(piped, bare)
    with config_context(enable_metadata_routing=True):
        assert len(evaluate(make_pipeline(KernelRegressor()), texts, years, groups=groups).rows)


@pytest.mark.parametrize("inner", [GroupKFold(2), 2])
def test_groups_reach_a_search_only_if_it_splits_by_them(inner):
    search = GridSearchCV(KernelRegressor(), {"order": [1, 2]}, cv=inner)
    result = evaluate(search, TEXTS, YEARS, 2, groups=ROWS // 5)
    assert result.mean_error < result.baseline.mean_error


class Banded(KernelRegressor):
    def predict_interval(self, X, level):
        return self.predict(X)[:, None] + [-7, 7]


def test_a_pipeline_keeps_its_last_steps_intervals():
    pipeline = make_pipeline(kalends.Shingler(), "passthrough", Banded())
    assert evaluate(pipeline, TEXTS, YEARS, 2).interval_width == pytest.approx(14)
