from dataclasses import replace

import pytest

import kalends


@pytest.fixture(scope="module")
def fitted(tables, tmp_path_factory):
    path = tables.write(tmp_path_factory.mktemp("explore") / "corpus.csv", tables.invent())
    corpus = kalends.read_corpus(path)
    return kalends.Dater().fit(corpus.texts, corpus.years, ids=corpus.ids), corpus


def test_a_checksum_follows_the_content_alone(fitted, tmp_path):
    model, corpus = fitted
    model.save(tmp_path / "model")
    loaded = kalends.load(tmp_path / "model").documents_
    assert kalends.checksum(loaded) == kalends.checksum(model.documents_)
    assert kalends.checksum(replace(corpus, sources=())) == kalends.checksum(corpus)
    shifted = [corpus.texts[0][:-1], corpus.texts[0][-1] + corpus.texts[1], *corpus.texts[2:]]
    variants = [corpus, replace(corpus, texts=shifted), replace(corpus, years=corpus.years + 1)]
    variants += [loaded, replace(loaded, ranges=loaded.ranges + 1)]
    assert len(set(map(kalends.checksum, variants))) == 5
