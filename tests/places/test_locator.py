"""Locator, on invented texts whose words change from south to north and from west to east."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from synthetic import FASHIONS, FILLER, lexicon

import kalends
from kalends import Locator
from kalends._base.sphere import EARTH_AREA_KM2, distance_km

EASTERN = lexicon(600, 3)
FOREIGN = "nothing like this was ever written"


def write(points, seed=0):
    """A text for each point of the unit square."""
    random = np.random.default_rng(seed)

    def local(words, share):
        return words[random.normal(50 + 500 * share, 30, 15).astype(int).clip(0, 599)]

    return [
        " ".join([*local(FASHIONS, up), *local(EASTERN, across), *random.choice(FILLER, 15)])
        for up, across in points
    ]


def invent(n, seed=0, corner=(40, 5), size=10):
    points = np.random.default_rng(seed).random((n, 2))
    return write(points, seed), corner + size * points


@pytest.fixture(scope="module")
def locator():
    return Locator().fit(*invent(600))


def test_estimates_are_close_and_their_errors_as_expected(locator):
    texts, places = invent(800, seed=1)
    result = locator.estimate(texts)
    errors = distance_km(result.estimate, places)
    assert errors.mean() < distance_km(places, places.mean(axis=0)).mean() / 3
    assert result.expected_error.mean() == pytest.approx(errors.mean(), rel=0.15)
    assert locator.cv_.mean_error == pytest.approx(errors.mean(), rel=0.15)
    assert_allclose(result.probabilities.sum(axis=1), 1, rtol=1e-5)


def test_regions_hold_the_truth_at_each_level_and_nest(locator):
    texts, places = invent(800, seed=1)
    smaller = None
    for level in 0.5, 0.8, 0.9, 0.97:
        result = locator.estimate(texts, level)
        # A region has at least one cell, which may have more than a low level asks for.
        assert level - 0.04 < result.contains(places).mean() < level + (1 - level) / 4 + 0.02
        assert result.contains(result.estimate).all()
        assert smaller is None or (result.in_region >= smaller.in_region).all()
        smaller = result
    assert not (result.contains((-33, 151)) & ~result.unfamiliar).any()
    assert not result.contains([None] * 800).any()
    with pytest.raises(ValueError, match="800 texts but 3 places"):
        result.contains(places[:3])


def test_an_answer_does_not_depend_on_the_other_texts(locator):
    texts, _ = invent(20, seed=1)
    together, alone = locator.estimate(texts), locator.estimate(texts[7:8])
    assert_array_equal(together.estimate[7:8], alone.estimate)
    assert_array_equal(together.in_region[7:8], alone.in_region)


def test_a_foreign_text_gets_the_region_of_the_whole_corpus(locator):
    result = locator.estimate([FOREIGN] * 600)
    assert result.no_evidence.all()
    assert result.contains(locator.documents_.places).mean() > 0.8
    assert result.expected_error[0] > 3 * locator.cv_.mean_error


def test_phrases_speak_for_the_estimated_place(locator):
    south, north = FASHIONS[95:110], FASHIONS[300:306]
    text = " ".join([*south, *EASTERN[95:105], *FILLER[:5], *north])
    phrases = locator.explain(text, n_phrases=30).phrases

    def pull_of(words):
        return sum(phrase.pull for phrase in phrases if set(phrase.text.split()) & set(words))

    assert locator.predict([text])[0, 0] < 43
    assert pull_of(south) > 0 > pull_of(north)


@pytest.mark.parametrize("corner", [(-20, 175), (79, -30), (40, 5)])
def test_the_date_line_and_the_far_north_are_like_anywhere_else(corner):
    model, (texts, places) = Locator().fit(*invent(300, corner=corner)), invent(400, 1, corner)
    result = model.estimate(texts)
    assert distance_km(result.estimate, places).mean() < 130
    assert result.contains(places).mean() == pytest.approx(0.9, abs=0.07)
    assert np.abs(result.longitude).max() <= 180


def test_a_town_is_located_as_well_as_a_country():
    model, (texts, places) = Locator().fit(*invent(600, size=0.01)), invent(400, 1, size=0.01)
    result = model.estimate(texts)
    assert distance_km(result.estimate, places).mean() < 0.13
    assert result.contains(places).mean() == pytest.approx(0.9, abs=0.07)


@pytest.mark.parametrize("shares", [[0.25] * 4, [0.91, 0.03, 0.03, 0.03]])
def test_a_handful_of_places_are_named_exactly(shares):
    points = np.array([[0.1, 0.1], [0.2, 0.8], [0.9, 0.3], [0.7, 0.9]])
    known = points[np.random.default_rng(0).choice(4, 300, p=shares)]
    asked = points.repeat(20, axis=0)
    result = Locator().fit(write(known), 40 + 10 * known).estimate(write(asked, seed=1))
    assert len(result.cells) == 4
    assert (result.estimate == 40 + 10 * asked).all(axis=1).mean() > 0.9
    assert result.contains(40 + 10 * asked).mean() > 0.9
    assert np.median(result.area) < 1000


@pytest.mark.parametrize("n", [2, 3, 5, 12, 30])
def test_few_documents_give_regions_that_are_wide_enough(n):
    texts, places = invent(200, seed=99)
    results = [Locator().fit(*invent(n, seed)).estimate(texts) for seed in range(8)]
    assert np.mean([result.contains(places) for result in results]) > 0.85
    assert all(result.expected_error.max() < 2000 for result in results)
    if n < 9:
        assert (results[0].area == EARTH_AREA_KM2).all()


def test_one_mistyped_place_is_harmless(locator):
    (known, places), (texts, truth) = invent(600), invent(400, seed=1)
    places[0] *= -1
    clean, spoilt = locator.estimate(texts), Locator().fit(known, places).estimate(texts)
    errors = [distance_km(each.estimate, truth).mean() for each in (clean, spoilt)]
    assert errors[1] < 1.1 * errors[0]
    assert np.median(spoilt.area) < 1.3 * np.median(clean.area)


@pytest.mark.parametrize("change", ["sorted", "copied"])
def test_row_order_and_copies_change_nothing(locator, change):
    (texts, places), (asked, _) = invent(600), invent(100, seed=1)
    rows = places[:, 0].argsort() if change == "sorted" else np.arange(900) % 600
    other = Locator().fit([texts[row] for row in rows], places[rows])
    ours, theirs = locator.estimate(asked), other.estimate(asked)
    for name in "estimate", "expected_error", "in_region":
        assert_array_equal(getattr(ours, name), getattr(theirs, name))
    assert other.cv_.mean_error == pytest.approx(locator.cv_.mean_error)


def test_a_formula_that_is_found_everywhere_gets_a_region_that_spans_them():
    texts, places = invent(400)
    formula = write([(0.1, 0.1)], seed=5)
    result = Locator().fit(texts[:200] + formula * 200, places).estimate(formula * 200)
    assert result.contains(places[200:]).mean() > 0.8
    error = distance_km(result.estimate, places[200:]).mean()
    assert result.expected_error[0] == pytest.approx(error, rel=0.25)


@pytest.mark.parametrize("kind", ["near-copies", "passages"])
def test_many_texts_from_each_source_do_not_flatter_the_figures(kind):
    (works, places), (asked, truth) = invent(100), invent(500, seed=1)
    random, sources = np.random.default_rng(0), np.arange(100).repeat(8)
    share = 0.95 if kind == "near-copies" else 0.5

    def part_of(text):
        return " ".join(word for word in text.split() if random.random() < share)

    groups = sources if kind == "passages" else None
    model = Locator().fit([part_of(works[n]) for n in sources], places[sources], groups)
    result = model.estimate(list(map(part_of, asked)))
    error = distance_km(result.estimate, truth).mean()
    assert (model.group_cv_ or model.cv_).mean_error == pytest.approx(error, rel=0.25)
    assert result.expected_error.mean() == pytest.approx(error, rel=0.25)
    assert result.contains(truth).mean() == pytest.approx(0.9, abs=0.08)
    assert np.median(result.area) < 1e6


def test_an_unseen_group_is_reported_as_harder():
    texts, places = invent(300)
    model = Locator().fit(texts, places, groups=(places // 5 @ [1, 100]).astype(int))
    assert model.group_cv_.mean_error > 1.5 * model.cv_.mean_error
    assert model.group_cv_.coverage < model.cv_.coverage


@pytest.mark.parametrize(
    ("places", "message"),
    [
        ([1100, 1200, 1300], "a latitude and a longitude"),
        ([[1, 2, 3]] * 3, "a latitude and a longitude"),
        ([["north", 2]] * 3, "a latitude and a longitude"),
        (None, "a latitude and a longitude"),
        ([[1, 2], [120, 40], [3, 4]], "Row 1 of places is 120, 40"),
        ([[1, 2], [np.inf, 40], [3, 4]], "Row 1 of places is inf"),
        ([[1, 2], [3, 4], [5, None]], "Row 2 of places has only one"),
        ([[1, 2], None, [None, None]], "At least 2 located texts"),
        ([[1, 180], [1, -180], [1, 180]], "the same place"),
    ],
)
def test_bad_places_are_refused(places, message):
    with pytest.raises(ValueError, match=message):
        Locator().fit(invent(3)[0], places)


def test_an_evaluation_measures_regions_beside_a_trivial_circle():
    result = kalends.evaluate(Locator(), *invent(400), cv=2, level=0.8)
    assert result.unit == "km"
    assert result.coverage == pytest.approx(0.8, abs=0.08)
    assert result.baseline.coverage == pytest.approx(0.8, abs=0.05)
    assert result.region_area < result.baseline.region_area / 4
    assert "80% region holds the truth" in str(result)


def test_texts_from_elsewhere_are_unfamiliar_and_noticed_as_a_batch():
    (texts, places), (usual, _) = invent(400), invent(50, seed=1)
    words = [text.split() for text in usual]
    foreign = [" ".join(w if n % 3 else w[::-1] for n, w in enumerate(each)) for each in words]
    model = Locator().fit(texts, places, unlocated=foreign)
    assert [shift.subject for shift in model.shifts_] == ["wording"]
    assert not Locator().fit(texts, places, unlocated=usual).shifts_
    result = model.estimate(foreign + usual)
    unwarned = model._for_known().estimate(foreign).expected_error
    assert result.expected_error[:50].mean() > 1.2 * unwarned.mean()
    assert result.unfamiliar[:50].mean() > 0.8 > 0.15 > result.unfamiliar[50:].mean()


@pytest.mark.parametrize("sample", [400, 250])
def test_outliers_find_misplaced_documents(monkeypatch, sample):
    monkeypatch.setattr("kalends._ensemble.indexed_corpus.MAX_SAMPLE", sample)
    texts, places = invent(400)
    wrong = (places @ [[1, 1, -1, -1], [1, -1, 1, -1]]).argmax(axis=0)
    places[wrong] = places[wrong[::-1]]
    outliers = Locator().fit(texts, places).outliers(0.97)
    assert {each.id for each in outliers[:10]} >= set(wrong)
    assert len(outliers) < 25
    first = outliers[0]
    assert first.distance == pytest.approx(distance_km(np.array(first.estimate), places[first.id]))
