import numpy as np
import pytest

from kalends import Attributor, Dater


@pytest.mark.parametrize("rows", ["sorted", "reversed", "twice"])
def test_order_and_repeats_change_nothing(small_dater, drift, rows):
    order = np.argsort(drift.years[:150])
    order = {"sorted": order, "reversed": order[::-1], "twice": np.r_[order, order[:90]]}[rows]
    other = Dater().fit(np.array(drift.texts)[order], drift.years[order])
    assert np.array_equal(
        *(each.predict_distribution(drift.unseen) for each in (small_dater, other))
    )
    assert other.cv_.mean_error == pytest.approx(small_dater.cv_.mean_error)


def test_order_changes_no_attribution(drift):
    texts, labels = np.array(drift.texts[:150]), (drift.years[:150] // 50).astype(str)
    order = np.argsort(labels)
    found = [
        Attributor().fit(texts[rows], labels[rows]).predict_proba(drift.unseen)
        for rows in (order, order[::-1])
    ]
    assert np.array_equal(*found)
