import numpy as np
from synthetic import coverage, write

from kalends import Dater


def test_many_documents_of_one_year_do_not_date_other_texts(drift):
    heap = write([1150] * 600, seed=5)
    dater = Dater().fit(heap + drift.texts[:60], np.append([1150] * 600, drift.years[:60]))
    assert coverage(dater.estimate(drift.unseen), drift.unseen_years) > 0.8
