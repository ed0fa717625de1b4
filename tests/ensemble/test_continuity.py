"""One more document must not change the answers much, even where the code changes its way."""

import numpy as np
import pytest
from synthetic import lexicon, write

from kalends import Dater, Locator, StrayDateWarning, StrayPlaceWarning
from kalends._base.sphere import distance_km
from kalends._ensemble import indexed_corpus, network

RANDOM = np.random.default_rng(0)
YEARS, ASKED_YEARS = RANDOM.integers(1100, 1301, 600), RANDOM.integers(1110, 1291, 200)
TEXTS, ASKED = write(YEARS), write(ASKED_YEARS, 1)


def assert_alike(before, after):
    """The estimates move by much less than their error, and the intervals keep their widths."""
    one, other = before.estimate(ASKED), after.estimate(ASKED)
    error = np.abs(one.estimate - ASKED_YEARS).mean()
    assert np.abs(one.estimate - other.estimate).mean() < 0.35 * error
    widths = [np.nanmedian(x.upper.clip(max=1300) - x.lower.clip(1100)) for x in (one, other)]
    assert widths[0] == pytest.approx(widths[1], rel=0.25)
    assert one.expected_error.mean() == pytest.approx(other.expected_error.mean(), rel=0.25)
    assert one.unfamiliar.mean() == pytest.approx(other.unfamiliar.mean(), abs=0.05)


# The network begins to train at about 8 documents, clusters are formed from 50 and multiply at
# each further 25, and from 500 on `without` needs no new fit.
@pytest.mark.parametrize("size", [7, 8, 13, 19, 24, 29, 49, 74, 99, 299, 399, 499])
def test_one_more_dated_document(size):
    assert_alike(*(Dater().fit(TEXTS[:n], YEARS[:n]) for n in (size, size + 1)))


@pytest.mark.parametrize(
    ("module", "limit"), [(indexed_corpus, "MAX_SAMPLE"), (network, "MANY_DOCUMENTS")]
)
def test_one_more_than_a_limit_on_size(module, limit, monkeypatch):
    monkeypatch.setattr(module, limit, 400)
    assert_alike(*(Dater().fit(TEXTS[:n], YEARS[:n]) for n in (400, 401)))


@pytest.mark.parametrize("size", [0, 19, 80, 159])
def test_one_more_undated_document(size):
    fits = (
        Dater().fit(TEXTS[:300], YEARS[:300], undated=TEXTS[300:][:n]) for n in (size, size + 1)
    )
    assert_alike(*fits)


@pytest.mark.parametrize("n_groups", [20, 50])
def test_one_more_document_among_groups(n_groups):
    groups = np.arange(501) % n_groups
    assert_alike(*(Dater().fit(TEXTS[:n], YEARS[:n], groups[:n]) for n in (500, 501)))


def test_one_more_stand_in():
    with pytest.warns(StrayDateWarning):
        fits = [Dater().fit(TEXTS[:n], [*YEARS[:400], *[9999] * (n - 400)]) for n in (412, 413)]
    assert_alike(*fits)


@pytest.fixture(scope="module")
def sites():
    """Texts that have a few of their own site's words, and a few of those of the sites nearby."""
    places, words = RANDOM.uniform((40, 0), (50, 20), (50, 2)), lexicon(500, 7).reshape(50, 10)
    nearest = np.argsort(
        distance_km(places[:, None].repeat(50, 1).reshape(-1, 2), np.tile(places, (50, 1))).reshape(
            50, 50
        )
    )
    owners = np.arange(1400) % 50
    texts = [
        " ".join(
            [text, *words[nearest[site, RANDOM.integers(5, size=6)], RANDOM.integers(10, size=6)]]
        )
        for site, text in zip(owners, write([1200] * 1400, 8), strict=True)
    ]
    return texts, places[owners], owners


@pytest.mark.parametrize("size", [150, 500, 1000])
def test_one_more_located_document(sites, size):
    texts, places, owners = sites
    one, other = (
        Locator().fit(texts[:n], places[:n], owners[:n]).estimate(texts[1200:])
        for n in (size, size + 1)
    )
    assert np.median(one.area) == pytest.approx(np.median(other.area), rel=0.3)
    assert one.expected_error.mean() == pytest.approx(other.expected_error.mean(), rel=0.2)


def test_places_at_zero_change_nothing(sites):
    texts, places, _ = sites
    with pytest.warns(StrayPlaceWarning, match="100 documents"):
        zeroed = Locator().fit(texts[:400], np.vstack([places[:300], np.zeros((100, 2))]))
    clean = Locator().fit(texts[:300], places[:300])
    assert np.array_equal(zeroed.predict(texts[1200:]), clean.predict(texts[1200:]))
