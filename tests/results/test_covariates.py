from decimal import Decimal

import numpy as np
import pytest

from kalends._results.covariates import Covariates


@pytest.mark.parametrize("value", ["Ely", 3, None])
def test_one_value_is_not_taken_for_a_column(value):
    with pytest.raises(TypeError, match="'archive' needs a value for each text"):
        Covariates.read({"archive": value}, 3)


def test_numbers_from_arrow_and_decimals_stay_numbers():
    table = pytest.importorskip("pyarrow").table({"size": [1.5, None]})
    for given in table, {"size": table["size"]}, {"size": [Decimal("1.5"), None]}:
        np.testing.assert_array_equal(Covariates.read(given, 2).numeric["size"], [1.5, np.nan])
