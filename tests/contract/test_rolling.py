from itertools import pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose
from synthetic import FASHIONS, FILLER, lexicon, write

import kalends

HABITS = np.random.default_rng(0).dirichlet(np.full(80, 3), 3)


def by(author, n_words, seed=0):
    return " ".join(np.random.default_rng(seed).choice(FILLER[:80], n_words, p=HABITS[author]))


@pytest.fixture(scope="module", params=[kalends.Attributor, kalends.PaperAttributor])
def attributor(request):
    authors = np.arange(45) % 3
    texts = [by(author, 400, seed) for seed, author in enumerate(authors, start=100)]
    return request.param(n_jobs=1).fit(texts, np.array(list("ABC"))[authors])


@pytest.fixture(scope="module")
def dater():
    years = np.random.default_rng(0).integers(1100, 1301, 300)
    return kalends.Dater(n_jobs=1).fit(write(years), years)


def test_changes_of_hand(attributor):
    text = f"\n {by(0, 1500)}\n\n{by(2, 1230, 1)} {by(0, 2000, 2)} "
    result = attributor.rolling(text)
    assert [each.label for each in result.segments] == ["A", "C", "A"]
    assert_allclose([each.word_start for each in result.segments], [0, 1500, 2730], atol=150)
    assert "".join(text[each.start : each.end] for each in result.segments) == text
    assert [len(text[:change].split()) for change in result.changes] == [
        each.word_end for each in result.segments[:-1]
    ]


def test_many_changes_and_a_foreign_stretch(attributor):
    parts = [by(number % 3, 800, number) for number in range(20)]
    parts.insert(10, "ξένη γλῶσσα " * 400)
    result = attributor.rolling(" ".join(parts))
    assert (
        "".join(each.label for each in result.segments if not each.no_evidence) == ("ABC" * 7)[:20]
    )


def test_windows_are_estimated_like_any_text(attributor):
    text = by(1, 3010)
    result = attributor.rolling(text, window=300, step=200)
    assert result.changes == []
    assert result.word_start.tolist() == [*range(0, 2710, 200), 2710]
    windows = [text[start:end] for start, end in zip(result.start, result.end, strict=True)]
    assert windows[3].split() == text.split()[600:900]
    assert_allclose(result.probabilities, attributor.predict_proba(windows))
    assert_allclose(result.to_frame()["p(B)"], result.probabilities[:, 1])
    assert "word_start" in result._repr_html_()


def test_short_foreign_and_empty_texts(attributor):
    assert len(attributor.rolling(by(0, 7))) == 1
    (segment,) = attributor.rolling("ξένη γλῶσσα " * 500).segments
    assert segment.no_evidence
    with pytest.raises(ValueError, match="no words"):
        attributor.rolling(" ... ")
    with pytest.raises(TypeError, match="one str"):
        attributor.rolling([by(0, 7)])


def test_an_older_text_inside_a_later_one(dater):
    parts = [" ".join(write([year] * 4, seed)) for seed, year in enumerate([1280, 1120, 1280], 1)]
    result = dater.rolling(" ".join(parts))
    assert_allclose([each.estimate for each in result.segments], [1280, 1120, 1280], atol=25)
    assert_allclose([each.word_start for each in result.segments], [0, 168, 336], atol=15)
    assert all(a.end == b.start for a, b in pairwise(result.segments))
    assert result.to_frame().groupby("segment").estimate.median().idxmin() == 1
    assert dater.rolling(" ".join(write([1200] * 12, 9))).changes == []


def test_a_long_text_whose_date_drifts(dater, monkeypatch):
    years = np.linspace(1100, 1300, 1500)
    text, read, estimate = " ".join(write(years, 5)), [], dater.estimate

    def counted(texts, *arguments, **options):
        read.extend(len(each.split()) for each in texts)
        return estimate(texts, *arguments, **options)

    monkeypatch.setattr(dater, "estimate", counted)
    result = dater.rolling(text)
    assert len(result.segments) >= 6
    for each in result.segments:
        assert each.lower <= years[(each.word_start + each.word_end) // 2 // 42] <= each.upper
    # Nothing longer than a window is read, and no word many times over.
    assert max(read) == result.window
    assert sum(read) < 5 * len(text.split())
    assert dater.rolling(" ".join(write([1200] * 500, 9))).changes == []


def test_hands_that_are_far_longer_than_any_known_text(attributor):
    result = attributor.rolling(" ".join(by(author, 30_000, author) for author in range(3)))
    assert [each.label for each in result.segments] == ["A", "B", "C"]
    assert_allclose([each.word_start for each in result.segments], [0, 30_000, 60_000], atol=200)


def test_a_short_segment_has_the_answer_of_its_text(dater):
    (text,) = write([1250], 3)
    (segment,) = dater.rolling(text[:200], level=0.8).segments
    whole = dater.estimate([text[:200]], 0.8)
    assert [segment.estimate, segment.lower, segment.upper] == [
        each.item() for each in (whole.estimate, whole.lower, whole.upper)
    ]


def test_a_script_without_spaces():
    characters = {word: chr(0x4E00 + n) for n, word in enumerate([*FILLER, *FASHIONS])}

    def unspaced(years, seed):
        return ["".join(map(characters.get, text.split())) for text in write(years, seed)]

    years = np.random.default_rng(0).integers(1100, 1301, 200)
    early, late = ("".join(unspaced([year] * 6, year)) for year in (1120, 1280))
    result = kalends.Dater(n_jobs=1).fit(unspaced(years, 0), years).rolling(early + late)
    assert result.start.tolist() == result.word_start.tolist()
    assert_allclose(result.changes, [len(early)], atol=20)


def test_a_segment_that_hangs_on_one_document_is_fragile():
    years = np.arange(1100, 1300, 2)
    rare = " ".join(f"{word}x" for word in lexicon(40, seed=9))
    dater = kalends.Dater(progress=False).fit([*write(years), rare], [*years, 1200])
    found = dater.rolling(rare)
    assert [each.fragile for each in found.segments] == [True]
    assert found.to_frame()["fragile"].all()
