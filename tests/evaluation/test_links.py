import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from synthetic import write

from kalends import KernelRegressor, evaluate

YEARS = np.random.default_rng(0).integers(1100, 1301, 200)
TEXTS = write(YEARS, paired=True)
# Each text again, without its first words.
TWICE = TEXTS + [" ".join(text.split()[3:]) for text in TEXTS]
YEARS_TWICE = np.tile(YEARS, 2)


def test_copies_are_found_in_a_table_for_any_estimator():
    table = pd.DataFrame({"archive": ["York", "Ely"] * 200, "wording": TWICE})
    columns = make_column_transformer((CountVectorizer(), "wording"))
    result = evaluate(make_pipeline(columns, KNeighborsRegressor(1)), table, YEARS_TWICE)
    assert result.n_with_copies == 400
    assert result.median_error > 5


def test_copies_are_found_in_a_table_of_short_texts_for_a_kernel_estimator():
    rows = [(" ".join(text.split()[:4]), 1.0) for text in TEXTS[:40]]
    assert evaluate(KernelRegressor(), rows * 2, np.tile(YEARS[:40], 2)).n_with_copies == 80


def test_copies_are_found_in_a_table_of_texts_without_spaces():
    codes = np.random.default_rng(0).integers(0x4E00, 0x5000, (40, 30))
    table = pd.DataFrame({"wording": ["".join(map(chr, row)) for row in codes] * 2})
    columns = make_column_transformer((CountVectorizer(analyzer="char"), "wording"))
    pipeline = make_pipeline(columns, KNeighborsRegressor(1))
    assert evaluate(pipeline, table, np.tile(YEARS[:40], 2)).n_with_copies == 80
