import pytest

from kalends._contract.windows import choose_sizes


def test_the_number_of_windows_is_bounded():
    assert choose_sizes(10_000, 500, None, None) == (500, 125)
    assert choose_sizes(4_000_000, 500, None, None) == (4000, 2000)
    with pytest.raises(ValueError, match="longer step"):
        choose_sizes(1_000_000, 500, 500, 1)
    with pytest.raises(ValueError, match="skip"):
        choose_sizes(1000, 500, 10, 20)
