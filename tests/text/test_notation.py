import numpy as np
import pytest

import kalends
from kalends._ensemble import indexed_corpus

EMPERORS = {120: "Hadriano Traiano", 200: "Severo Pertinaci", 310: "Constantino Maximo"}
FORMULAS = {120: "hic situs est", 200: "bene merenti fecit", 310: "in pace quiescit"}
PLACES = {120: (41.9, 12.5), 200: (48.2, 16.4), 310: (49.8, 6.6)}


def stones(n=150):
    rng = np.random.default_rng(0)
    reigns = rng.choice(list(EMPERORS), n)
    names = ["".join(rng.choice(list("abcdelmnrst"), 5)).title() + "us" for _ in range(2 * n)]
    texts = [
        f"Imp(eratori) {EMPERORS[reign]} / [---] {names[row]} co[n]/iugi {names[n + row]} / "
        f"{FORMULAS[reign]}"
        for row, reign in enumerate(reigns.tolist())
    ]
    return texts, reigns, reigns + rng.integers(-9, 10, n)


TEXTS, REIGNS, YEARS = stones()
ANSWERS = {
    kalends.Dater: YEARS,
    kalends.PaperDater: YEARS,
    kalends.Attributor: REIGNS.astype(str),
    kalends.PaperAttributor: REIGNS.astype(str),
    kalends.Locator: [PLACES[reign] for reign in REIGNS],
}
CONJECTURES = [f"Imp(eratori) [{name}] / Rufus con/iugi bene merenti" for name in EMPERORS.values()]


@pytest.fixture(scope="module", params=ANSWERS, ids=lambda kind: kind.__name__)
def model(request):
    return request.param(progress=False).fit(TEXTS, ANSWERS[request.param])


@pytest.fixture(scope="module")
def dater():
    return kalends.Dater(progress=False).fit(TEXTS, YEARS)


def test_a_restoration_moves_the_answer_only_if_it_is_asked_for(model):
    assert model.notation_ == "leiden"
    surviving = model.estimate(CONJECTURES).probabilities
    assert np.allclose(surviving, surviving[0], atol=1e-6)
    first, _, last = model.estimate(CONJECTURES, restored=True).probabilities
    assert np.abs(first - last).sum() > 0.1


def test_a_saved_model_keeps_its_notation_and_the_brackets(model, tmp_path):
    model.save(tmp_path / "model")
    loaded = kalends.load(tmp_path / "model")
    assert (loaded.notation_, loaded.documents_.texts) == ("leiden", TEXTS)


def test_the_kernel_estimators_read_what_survives():
    regressor = kalends.KernelRegressor(progress=False).fit(TEXTS, YEARS)
    assert np.ptp(regressor.predict(CONJECTURES)) == 0


def test_plain_notation_reads_every_letter():
    dater = kalends.Dater(notation="plain", progress=False).fit(TEXTS, YEARS)
    assert dater.notation_ == "plain"
    assert np.ptp(dater.predict(CONJECTURES)) > 50
    with pytest.raises(ValueError, match="notation must be one of"):
        kalends.Dater(notation="Leyden").fit(TEXTS, YEARS)


def test_a_text_that_is_wholly_restored_gives_no_evidence(dater):
    text = [f"[Imp(eratori) {EMPERORS[310]} / {FORMULAS[310]}]"]
    assert dater.estimate(text).no_evidence.all()
    assert abs(dater.predict(text, restored=True)[0] - 310) < 15


def test_what_is_left_of_broken_words_is_evidence(dater):
    found = dater.estimate(["[---]nstantino Maxi[---] / [---] quiesc[---]"])
    assert not found.no_evidence[0]
    assert abs(found.estimate[0] - 310) < 15


def test_evidence_is_cited_as_it_is_written(dater):
    text = "[Imp(eratori)] Con/stantino Max(imo) [---] in pa/ce qui[es]cit"
    found = dater.explain(text)
    cited = [*found.phrases, *found.parallels[0].passages]
    assert all(text[each.start : each.end] == each.text for each in cited)
    assert {"Con/stantino Max(imo)", "in pa/ce"} <= {each.text for each in cited}
    assert not any("[" in each.text for each in cited)
    assert any("[" in each.text for each in dater.explain(text, restored=True).phrases)


def test_a_window_that_opens_within_brackets_reads_no_restoration(dater):
    def along(name):
        text = f"{TEXTS[0]} [{' '.join([name] * 8)}] {TEXTS[1]}"
        return dater.rolling(text, window=8, step=3).estimates.estimate

    assert np.array_equal(along(EMPERORS[120]), along(EMPERORS[310]))


def test_a_restoration_that_is_partly_struck_out_stays_one():
    text = "Imp [Caesari Hadriano] Augusto"
    assert kalends.strike_out(text, [(0, 12)]).split() == ["[", "Hadriano]", "Augusto"]


def test_a_bracket_without_a_partner_is_named(dater):
    with pytest.warns(kalends.BracketWarning, match=r"1 text, as in the text 1 at .*pa\[ce"):
        found = dater.estimate(["in pace quiescit", "in pa[ce quiescit"])
    assert found.estimate[0] == found.estimate[1]


def test_restorations_outside_the_sample_are_evidence_but_flatter_no_test(monkeypatch):
    monkeypatch.setattr(indexed_corpus, "MAX_SAMPLE", 70)
    hidden = [
        text.replace(FORMULAS[reign], "").replace(EMPERORS[reign], f"[{EMPERORS[reign]}]")
        for text, reign in zip(TEXTS, REIGNS, strict=True)
    ]
    dater = kalends.Dater(progress=False).fit(hidden, YEARS)
    assert dater.cv_.mean_error > 40
    nearest = dater.estimate([f"Imperatori {EMPERORS[310]}"]).parallels[0]
    assert (REIGNS[nearest] == 310).all()


def test_no_shingle_spans_a_gap():
    shingler = kalends.Shingler(notation="leiden")
    assert shingler.shingles("Dis Ma[ni]bus [3] con/iugi suae") == ["Dis Manibus", "coniugi suae"]
    assert shingler.tokenize("a [3] con/iugi") == ["a", "coniugi"]
    assert shingler.token_spans("a [3] con/iugi").tolist() == [[0, 1], [6, 14]]
    letters = kalends.Shingler(3, "char", notation="leiden", restored=False)
    assert letters.shingles("a Ma[ni]bus") == ["a M", " Ma", "bus"]


def test_a_shingler_goes_by_the_corpus_that_it_is_fitted_to():
    shingler = kalends.Shingler(1, progress=False)
    assert shingler.tokenize("and/or") == ["and", "or"]
    counts = shingler.fit_transform(iter(TEXTS))
    assert (shingler.notation_, shingler.tokenize("con/iugi")) == ("leiden", ["coniugi"])
    assert (shingler.transform(TEXTS) != counts).nnz == 0
    assert "coniugi" in shingler.name_columns(TEXTS)
