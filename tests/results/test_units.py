import numpy as np
import pytest

import kalends
from kalends._results.units import Unit, Years


@pytest.mark.parametrize(
    ("ends", "written", "read"),
    [
        ((-100, -50), "100 BC to 50 BC", (-100, -50)),
        ((-27, 14), "27 BC to AD 14", (-27, 14)),
        ((-0.3, 120), "1 BC to AD 120", (-1, 120)),
        ((-1, 0), "1 BC", (-1, -1)),
        ((None, -44), "44 BC or earlier", (None, -44)),
        ((1150, 1200), "1150 to 1200", (1150, 1200)),
    ],
)
def test_years_are_written_as_they_are_read(ends, written, read):
    assert Years().range_label(*ends) == written
    assert kalends.parse_date(written) == read


def test_only_years_lack_a_zero():
    values = np.array([-2, -0.4, 0, 0.6, np.nan])
    assert Years().cells(values) == [-2, -1, -1, 1, None]
    assert Unit(1).cells(values) == [-2, 0, 0, 1, None]
    assert Unit(1).range_label(-3, 0) == "-3 to 0"
