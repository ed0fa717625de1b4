import warnings

import numpy as np
import pytest

import kalends
from kalends._base.arguments import StrayDateWarning


def test_evaluate_gives_each_fold_its_own_covariates(rows):
    texts, years = [row["text"] for row in rows], [row["truth"] for row in rows]
    known, train, test = np.array(years) // 20, np.arange(20, 80), np.arange(20)
    result = kalends.evaluate(
        kalends.Dater(), texts, years, [(train, test)], covariates=known, undated=texts[80:]
    )
    dater = kalends.Dater().fit(texts[20:80], years[20:80], None, None, known[train], texts[80:])
    assert result.predictions == pytest.approx(dater.predict(texts[:20], covariates=known[test]))
    with pytest.raises(ValueError, match="does not take covariates"):
        kalends.evaluate(kalends.KernelRegressor(), texts, years, covariates=known)


@pytest.mark.parametrize("kind", [kalends.Dater, kalends.PaperDater])
def test_evaluate_does_not_score_strays(rows, kind):
    years = [9999, *(row["truth"] for row in rows[1:])]
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        result = kalends.evaluate(kind(), [row["text"] for row in rows], years, 2)
    assert [each.category for each in caught] == [StrayDateWarning]
    assert result.rows.tolist() == list(range(1, len(rows)))
