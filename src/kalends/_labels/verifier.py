"""Answer "does this text have that label?", against other labels and strangers who look like it."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from .._base.arrays import Array
from .._base.medians import weighted_quantile
from .._results.verification import ClaimRates
from .._storage import Stored
from .style.standards import Standards
from .style.trials import Trials

# A claim is accepted from this probability on, and rejected up to one minus it.
SURE = 0.8
# Labels with many works can lower the odds from which a text is none of the labels' as far as this.
LEAST_NONE_ODDS = 1.2
# The answers are made more cautious if more than this share of the corpus's look-alike claims
# would be confirmed, or of its own texts called none of the labels'.
# So few strangers are only half believed.
MOST_ERRORS, FEW_STRANGERS = 0.09, 3
# Rates are counted on the trials whose lengths lie within this factor of a text's.
LIKE_LENGTH = 1.45

NO_IMPOSTORS = "too few comparable impostors"
NO_SECOND_WORK = "no second work, and few comparable impostors"
NO_EVIDENCE, WEAK_EVIDENCE = "no evidence", "weak evidence"


def verdicts(probabilities: ArrayLike) -> Array:
    """Answer "yes" from a probability of 0.8, "no" up to 0.2, and "undecided" in between.

    Parameters
    ----------
    probabilities : array-like
        From `Attributor.verify`.
    """
    values = np.asarray(probabilities, float)
    return np.select([values >= SURE, values + SURE <= 1], ["yes", "no"], "undecided")


def claimed_codes(labels: Any, classes: Array, n_texts: int) -> Array:
    """The place among the classes of the label that is claimed for each text."""
    if len(classes) < 2:
        raise ValueError("Verifying needs documents of other labels, to serve as impostors.")
    claims = np.asarray(labels, dtype=object)
    if claims.shape not in ((), (n_texts,)):
        raise ValueError(f"There are {n_texts:,} texts but labels has shape {claims.shape}.")
    codes = {label: code for code, label in enumerate(classes.tolist())}
    for claim in claims.flat:
        if claim not in codes:
            known = ", ".join(map(repr, list(codes)[:10])) + (", ..." if len(codes) > 10 else "")
            raise ValueError(f"No document has the label {claim!r}. The labels are {known}.")
    return np.array([codes[claim] for claim in np.broadcast_to(claims, n_texts)], np.int64)


class Judged(NamedTuple):
    """What is believed of some texts, from which any claim about them is answered."""

    probabilities: Array  # of the labels, if the text has one of them
    known_odds: Array  # that it has: the log-odds of its likeliest label against a look-alike
    n_words: Array

    def take(self, rows: Array) -> "Judged":
        return Judged(*(each[rows] for each in self))


@dataclass(frozen=True)
class Outcomes(Stored, stored_as="claim_outcomes"):
    """Claims about held-out texts."""

    n_words: Array
    codes: Array  # of the texts' true labels
    confirmed: Array

    def nearest(self, n_words: float) -> int:
        """The nearest length that was tried, and that several labels' texts reach."""
        n_words = max(n_words, 1)
        if len(self.codes):
            longest = np.zeros(self.codes.max() + 1)
            np.maximum.at(longest, self.codes, self.n_words)
            n_words = min(n_words, np.sort(longest[longest > 0])[-3:][0])
            n_words = self.n_words[np.abs(np.log(self.n_words / n_words)).argmin()]
        return round(n_words)

    def near(self, n_words: float) -> tuple[int, int, int]:
        """Among those of about this length: how many were confirmed, their number, their labels."""
        rows = np.abs(np.log(self.n_words / n_words)) <= np.log(LIKE_LENGTH)
        return int(self.confirmed[rows].sum()), int(rows.sum()), len(set(self.codes[rows]))


@dataclass(frozen=True)
class Verifier(Stored, stored_as="verifier"):
    standards: Standards
    testable: Array  # for each label, how far it has a second work
    caution: float = 0  # what is added to the log-odds that a confirmation needs
    leniency: float = 0  # and to those that "none of these" needs, for a label with many works
    true_claims: Outcomes = field(default_factory=lambda: Outcomes(*np.empty((3, 0))))
    look_alikes: Outcomes = field(default_factory=lambda: Outcomes(*np.empty((3, 0))))
    sure: float = SURE
    # If a claim is false, this is the chance that the text is a stranger's who looks like the
    # claimed label. Otherwise it has another of the known labels.
    look_alike_share: float = 0.4
    # A text is none of the labels' from the odds that about one in ten passages by known novelists
    # reach. These are those odds for two lengths.
    none_limits: tuple[float, ...] = (3.07, 2.94)
    limit_words: tuple[int, ...] = (1000, 5000)

    def tested(
        self, known: Trials, as_known: Judged, strangers: Trials, as_strangers: Judged
    ) -> Self:
        """With its outcomes for texts held out with their works, and with their labels."""
        n_labels = len(set(strangers.codes))
        margins = as_strangers.known_odds - self._enough_odds
        caution = _excess(margins, strangers, least=0) * n_labels / (n_labels + FEW_STRANGERS)
        known = known._replace(weights=known.weights * self._many_works[known.codes])
        margins = -as_known.known_odds - np.log(self._none_limit(as_known))
        leniency = _excess(margins, known, np.log(LEAST_NONE_ODDS / min(self.none_limits)))
        verifier = replace(self, caution=caution, leniency=leniency)

        def outcomes(judged: Judged, claims: Array, truth: Array) -> Outcomes:
            return Outcomes(
                judged.n_words, truth, verifier.probabilities(judged, claims) >= self.sure
            )

        nearest = as_strangers.probabilities.argmax(axis=1)
        return replace(
            verifier,
            true_claims=outcomes(as_known, known.codes, known.codes),
            look_alikes=outcomes(as_strangers, nearest, strangers.codes),
        )

    def none_odds(self, judged: Judged) -> Array:
        """The odds that each text is a stranger's, from even odds."""
        odds = judged.known_odds
        # Caution takes away evidence for a label, but makes none against it.
        odds = odds - self.caution * (odds / (self._enough_odds + self.caution)).clip(0, 1)
        most = self._most_odds[judged.probabilities.argmax(axis=1)]
        return np.maximum(np.exp(-odds.clip(-50)), 1 / most)

    def none_of_these(self, judged: Judged) -> Array:
        leniency = self.leniency * self._many_works[judged.probabilities.argmax(axis=1)]
        return np.asarray(self.none_odds(judged) >= self._none_limit(judged) * np.exp(leniency))

    def probabilities(self, judged: Judged, claims: Array) -> Array:
        shares, rows = judged.probabilities.clip(1e-30), np.arange(len(claims))
        claimed, others = shares[rows, claims], shares.copy()
        others[rows, claims] = 0
        # The likeliest other label is a rival even if it is unlike the claimed one.
        rivals = self.standards.rivals(claims)
        rivals[rows, others.argmax(axis=1)] = 1
        other_odds = (rivals * shares).sum(axis=1) / rivals.sum(axis=1) / claimed
        against = (
            self.look_alike_share * self.none_odds(judged)
            + (1 - self.look_alike_share) * other_odds
        )
        # This keeps a claim from being accepted unless it is twice as likely as any other.
        over_rival = 1 + (self.sure / (1 - self.sure) - 1) * claimed / others.max(axis=1) / 2
        odds = np.minimum(1 / against, np.minimum(over_rival, self._most_odds[claims]))
        return odds / (1 + odds)

    def reasons(self, claims: Array, answers: Array, no_evidence: Array) -> Array:
        """Why each claim is undecided, or "" if it is not."""
        sure_odds = self.sure / (1 - self.sure)
        with_second = 1 + 2 * self.standards.n_impostors[claims]
        return np.select(
            [
                answers != "undecided",
                no_evidence,
                with_second < sure_odds,
                self._most_odds[claims] < sure_odds,
            ],
            ["", NO_EVIDENCE, NO_IMPOSTORS, NO_SECOND_WORK],
            WEAK_EVIDENCE,
        )

    def rates(self, n_words: float) -> ClaimRates:
        tried = self.look_alikes if len(self.look_alikes.codes) else self.true_claims
        nearest = tried.nearest(n_words)
        return ClaimRates(nearest, *self.look_alikes.near(nearest), *self.true_claims.near(nearest))

    def _none_limit(self, judged: Judged) -> Array:
        return np.interp(np.log1p(judged.n_words), np.log(self.limit_words), self.none_limits)

    @property
    def _enough_odds(self) -> float:
        """The log-odds against a look-alike from which a claim can be accepted."""
        return float(np.log(self.look_alike_share * self.sure / (1 - self.sure)))

    @property
    def _most_odds(self) -> Array:
        """A stranger beats k impostors once in k + 1 times. A second work tests them twice."""
        return 1 + (1 + self.testable) * self.standards.n_impostors

    @property
    def _many_works(self) -> Array:
        """From 0 to 1. With two works, a label loses too much by holding one out to be judged."""
        return 1 - 2 / self.standards.n_works.clip(2)


def _excess(margins: Array, trials: Trials, least: float) -> float:
    """By how much the margins must fall for few enough of them to be positive."""
    # Short texts are seldom decided, and must not hide the errors on long ones.
    weights = trials.weights * trials.reading.n_words.clip(max=1000) ** 2
    if not weights.any():
        return 0
    found = weighted_quantile(margins[None], weights[None] / weights.sum(), 1 - MOST_ERRORS)
    return max(found.item(), float(least))
