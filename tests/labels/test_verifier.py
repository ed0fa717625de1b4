import numpy as np
import pytest
from authors import KNOWN, others, write
from sklearn.metrics import roc_auc_score

import kalends
from kalends import Attributor


def test_verification(four_each):
    texts, authors = others(range(9), 2000, 6)
    claims = np.random.default_rng(0).integers(6, size=len(texts))
    claims[:36:2] = authors[:36:2]
    found = four_each.verify(texts, claims)
    assert roc_auc_score(claims == authors, found) > 0.95
    assert np.mean(kalends.verdicts(found)[claims != authors] == "yes") < 0.1
    assert four_each.verify(["", "日本語の文 " * 100], 0) == pytest.approx([0.5, 0.5])
    assert four_each.verify([], 0).shape == (0,)
    assert kalends.verdicts([0.8, 0.5, 0.2]).tolist() == ["yes", "undecided", "no"]
    with pytest.raises(ValueError, match="No document has the label 7"):
        four_each.verify(texts, 7)
    with pytest.raises(ValueError, match="shape"):
        four_each.verify(texts, [0, 1])
    with pytest.raises(ValueError, match="impostors"):
        Attributor().fit(texts[:3], [0] * 3).verify(texts, 0)


def test_look_alikes_are_seldom_confirmed_and_the_rates_say_how_often(four_each):
    strangers, (known, authors) = others(range(10, 40), 1000, 2)[0], others(KNOWN, 1000)
    false = four_each.verification(strangers, four_each.predict(strangers)).verdict == "yes"
    true = four_each.verification(known, authors).verdict == "yes"
    assert false.mean() <= 0.15 < 0.4 < true.mean()
    rates = four_each.claim_rates(1000)
    assert rates.n_words == pytest.approx(1000, rel=0.1)
    assert (rates.n_look_alike_claims, rates.n_true_claims, rates.n_true_labels) == (48, 48, 6)
    assert rates.false_yes_rate == pytest.approx(false.mean(), abs=0.1)
    assert rates.true_yes_rate == pytest.approx(true.mean(), abs=0.25)
    assert four_each.claim_rates(80).true_yes_rate < rates.true_yes_rate
    assert four_each.claim_rates(10**6).n_words == pytest.approx(2000, rel=0.1)


def test_one_work_each_measures_only_false_confirmations(one_each):
    rates = one_each.claim_rates(1000)
    assert (rates.n_look_alike_labels, rates.n_true_claims) == (6, 0)
    assert np.isnan(rates.true_yes_rate)


@pytest.mark.parametrize("n_words", [100, 1500])
def test_a_yes_agrees_with_the_estimates(four_each, n_words):
    texts, n_yes = others(range(12), n_words, 4)[0], 0
    for claim in KNOWN:
        found = four_each.verification(texts, claim)
        yes, estimates = found.verdict == "yes", found.estimates
        assert (estimates.label[yes] == claim).all()
        assert (estimates.none_probability[yes] < 0.4).all()
        assert (found.probability[estimates.none_of_these] < 0.7).all()
        assert ((found.reason != "") == (found.verdict == "undecided")).all()
        n_yes += yes
    assert np.max(n_yes) <= 1


def test_distant_authors_add_no_confidence():
    near = [write(author, 4 * author + work, 2000) for author in (0, 1) for work in range(4)]
    distant = [write(author, author, 5000, genre=1) for author in range(20, 30)]
    labels, texts = [0] * 4 + [1] * 4, others([0, 7, 8, 9], 2000, 4)[0]
    alone = Attributor().fit(near, labels).verification(texts, 0)
    found = Attributor().fit(near + distant, [*labels, *range(20, 30)]).verification(texts, 0)
    assert found.n_impostors == pytest.approx(1, abs=0.5)
    assert found.probability.mean() < alone.probability.mean() + 0.1
    assert "yes" not in found.verdict
    assert found.reason[0] == "too few comparable impostors"


def test_one_work_needs_more_impostors_than_two(books):
    texts = others([0], 4000, 3)[0]
    found = Attributor().fit(books[:3], range(3)).verification(texts, 0)
    assert set(found.reason) == {"no second work, and few comparable impostors"}
    two = Attributor().fit([*books[:3], write(0, 9, 6000)], [0, 1, 2, 0])
    assert "yes" in two.verification(texts, 0).verdict
