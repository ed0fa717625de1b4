import numpy as np

from kalends._labels.style import pieces


def test_pieces_cover_a_text_and_keep_its_words():
    text = " ".join(f"w{n}" for n in range(1000))
    cut = pieces.cut([text, "short", "x" * 1500], 500, 100)
    assert np.bincount(cut.owners).tolist() == [10, 1, 3]
    assert [word for piece in cut.texts[:10] for word in piece.split()] == text.split()
    assert pieces.cut([text], 500, 2).texts == [cut.texts[2], cut.texts[7]]


def test_a_prolific_author_takes_no_pieces_from_the_others(monkeypatch):
    monkeypatch.setattr(pieces, "MOST_PIECES", 25)
    shares = pieces.share_out(np.array([900, 900, 3, 5, 50]), np.array([0, 0, 0, 1, 2]))
    assert shares.tolist() == [4, 3, 3, 5, 10]
