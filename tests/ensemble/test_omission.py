import numpy as np
import pytest
from synthetic import lexicon, write

import kalends
from kalends._ensemble import indexed_corpus

YEARS = np.random.default_rng(0).integers(1100, 1300, 600)
TEXTS = write(YEARS, paired=True)
RARE = " ".join(lexicon(8, 7))
# It is dated late, though its wording is early.
FORGERY = f"{RARE} {write([1120], seed=5, paired=True)[0]}"


def places(years):
    return np.column_stack([40 + (np.asarray(years) - 1100) / 20, np.full(len(years), 10)])


def centuries(years):
    return np.where(np.asarray(years) < 1200, "early", "late")


KINDS = {
    kalends.Dater: (np.asarray, lambda answer: answer < 1170),
    kalends.Locator: (places, lambda answer: answer[0] < 44),
    kalends.Attributor: (centuries, lambda answer: answer == "early"),
    kalends.PaperAttributor: (centuries, lambda answer: answer == "early"),
}


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.__name__)
@pytest.mark.parametrize("copies", [[], [f"{FORGERY} amen"]], ids=["once", "twice"])
def test_an_answer_that_hangs_on_one_document_is_fragile(kind, copies):
    answers_of, is_early = KINDS[kind]
    # Each text has a relative of its own date, so that the model learns to trust such a likeness.
    relatives = [
        f"{text[: len(text) * 2 // 5]} {other}"
        for text, other in zip(TEXTS[:150], write(YEARS[:150], 3), strict=False)
    ]
    texts = [*TEXTS[:150], *relatives, FORGERY, *copies]
    years = [*YEARS[:150], *YEARS[:150] + 2, *[1290] * (1 + len(copies))]
    model = kind(progress=False).fit(texts, answers_of(years))
    found = model.estimate([FORGERY + " datum", *write([1130, 1270] * 10, seed=9, paired=True)])
    assert found.fragile[0]
    assert is_early(found.without_parallel[0])
    assert found.fragile[1:].mean() <= 0.15
    assert found.to_frame()["fragile"].tolist() == found.fragile.tolist()


@pytest.mark.parametrize("n_sample", [6000, 300])
def test_the_answer_without_the_parallel_is_close_to_that_of_a_model_without_it(
    n_sample, monkeypatch
):
    monkeypatch.setattr(indexed_corpus, "MAX_SAMPLE", n_sample)
    archives = {"archive": (YEARS // 50).astype(str)}
    undated = write(np.linspace(1100, 1300, 200), seed=4, paired=True)
    dater = kalends.Dater(progress=False).fit(TEXTS, YEARS, covariates=archives, undated=undated)
    # Half of each text is of another time than the half that its parallel has.
    texts = [f"{TEXTS[row]} {TEXTS[row + 50][:300]}" for row in range(8)]
    found = dater.estimate(texts)
    pairs = zip(texts, found.parallels[:, 0], strict=True)
    exact = np.array([dater.without(row).predict([text])[0] for text, row in pairs])
    moved = np.abs(found.estimate - exact).mean()
    assert np.abs(found.without_parallel - exact).mean() < 0.3 * moved
    assert np.array_equal(found.estimate, dater.predict(texts))


def test_the_papers_estimate_is_fragile_if_the_other_lies_outside_its_interval():
    dater = kalends.PaperDater(progress=False).fit([*TEXTS[:300], FORGERY], [*YEARS[:300], 1290])
    found = dater.estimate([FORGERY + " datum", *TEXTS[300:340]])
    assert found.without_parallel[0] < 1170 < found.estimate[0]
    inside = (found.lower <= found.without_parallel) & (found.without_parallel <= found.upper)
    assert np.array_equal(found.fragile, ~inside)


def test_a_formula_of_many_years_is_no_one_document():
    dater = kalends.Dater(progress=False).fit([*TEXTS[:200], *[RARE] * 9], YEARS[:209])
    found = dater.estimate([RARE, "", "words of another tongue"])
    assert not found.fragile.any()
    assert np.array_equal(found.without_parallel, found.estimate)
