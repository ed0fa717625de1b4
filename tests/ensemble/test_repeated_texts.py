import numpy as np
import pytest

from kalends import Dater


def test_a_bare_formula_spans_the_years_in_which_it_was_used():
    formula = "sciant presentes et futuri quod ego dedi concessi et confirmavi"
    result = Dater().fit([formula] * 500, np.linspace(1100, 1300, 500).round()).estimate([formula])
    assert result.estimate[0] == pytest.approx(1200, abs=5)
    assert [result.lower[0], result.upper[0]] == pytest.approx([1110, 1290], abs=8)
