"""What names, prevalence, further blocks, covariates and undated texts add."""

import numpy as np
import pytest
from synthetic import lexicon, write

import kalends
from kalends import Dater
from kalends._ensemble import indexed_corpus
from kalends._ensemble.sources import Prevalence


def error(result, years):
    return np.abs(result.estimate - years).mean()


def source_names(dater):
    return {source.name for source in dater._fitted.model.ensemble.sources}


def test_short_lived_names_sharpen_the_dates(drift):
    people, random = np.char.title(lexicon(420, 7)), np.random.default_rng(0)

    def witnessed(texts, years):
        places = 2 * (years[:, None] - 1100) + random.integers(0, 12, (len(years), 3))
        return [f"{text} {' '.join(row)}" for text, row in zip(texts, people[places], strict=True)]

    texts, unseen = witnessed(drift.texts, drift.years), witnessed(drift.unseen, drift.unseen_years)
    with_case, without = (
        Dater().fit(texts, drift.years),
        Dater().fit(np.char.lower(texts), drift.years),
    )
    assert source_names(with_case) - source_names(without) == {"names"}
    errors = [error(each.estimate(unseen), drift.unseen_years) for each in (with_case, without)]
    assert errors[0] < 0.9 * errors[1]


def test_prevalence_without_some_documents_equals_a_naive_count(dater):
    ensemble = dater._fitted.model.ensemble
    source = next(each for each in ensemble.sources if isinstance(each, Prevalence))
    phrases = ensemble.corpus.phrase_holders.tocsr()[:, source.columns].astype(np.float32)
    targets = ensemble.corpus.targets.matrix @ source.smoothing
    table = source._table_without(ensemble.corpus.totals, phrases[:50], targets[:50])

    cushion = source.cushion * source.smoothing.mean(axis=0)
    for column, has in enumerate(phrases[50:].toarray().T[:40].astype(bool)):
        n = has.sum()
        c = (targets[50:][has].sum(axis=0) + n * cushion) / (targets[50:].mean(axis=0) + cushion)
        expected = np.log((c + n**0.5) / (n + n**0.5))
        assert table.logarithms[column] == pytest.approx(expected, abs=1e-3)


def test_documents_outside_the_sample_are_learnt_from(drift, monkeypatch):
    alone = Dater().fit(drift.texts[:100], drift.years[:100])
    monkeypatch.setattr(indexed_corpus, "MAX_SAMPLE", 100)
    monkeypatch.setattr("kalends._ensemble.comparer.MOST_COMPARED", 350)
    monkeypatch.setattr("kalends._ensemble.wording.TEXTS_AT_ONCE", 130)
    dater = Dater().fit(drift.texts, drift.years)
    found = error(dater.estimate(drift.unseen), drift.unseen_years)
    assert found < 0.8 * error(alone.estimate(drift.unseen), drift.unseen_years)
    assert dater.cv_.mean_error == pytest.approx(found, rel=0.25)


@pytest.mark.parametrize("values", [("north", "south"), (10.5, 52.0)])
def test_a_covariate_tells_where_fashions_came_late(drift, tmp_path, values):
    def written(years, seed):
        late = np.arange(len(years)) % 2
        return write(years - 30 * late, seed), {"place": np.array(values, object)[late]}

    (texts, known), (unseen, asked) = written(drift.years, 0), written(drift.unseen_years, 1)
    known["place"][::7] = None
    dater = Dater().fit(texts, drift.years, covariates=known)
    result, unknown = dater.estimate(unseen, covariates=asked), dater.estimate(unseen)
    assert error(result, drift.unseen_years) < 0.7 * error(unknown, drift.unseen_years)
    for each in result, unknown:
        held = (each.lower <= drift.unseen_years) & (drift.unseen_years <= each.upper)
        assert held.mean() > 0.8
    dater.save(tmp_path / "model")
    again = kalends.load(tmp_path / "model").estimate(unseen, covariates=asked)
    assert np.array_equal(again.estimate, result.estimate)


def test_undated_texts_link_the_dated_ones(drift):
    undated = write(np.random.default_rng(0).integers(1100, 1301, 1500), seed=9)
    known = drift.texts[:60], drift.years[:60]
    dater = Dater().fit(*known, undated=undated)
    result = dater.estimate(drift.unseen)
    plain = Dater().fit(*known).estimate(drift.unseen)
    assert error(result, drift.unseen_years) < error(plain, drift.unseen_years)
    assert dater.estimate(drift.unseen[5:6]).estimate == pytest.approx(result.estimate[5], abs=0.01)
    reordered = Dater().fit(*known, undated=undated[::-1]).estimate(drift.unseen)
    assert np.array_equal(reordered.estimate, result.estimate)
