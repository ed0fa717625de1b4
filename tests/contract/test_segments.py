import pytest

from kalends._contract.segments import cover


@pytest.mark.parametrize("n_words", [30, 100, 101, 250, 1000])
def test_pieces_cover_a_segment_and_share_out_its_words(n_words):
    pieces, shares = cover(170, 170 + n_words, 100)
    assert {end - start for start, end in pieces} == {min(n_words, 100)}
    assert set().union(*(range(*piece) for piece in pieces)) == set(range(170, 170 + n_words))
    assert (shares.sum(), shares.min() > 0) == (n_words, True)
