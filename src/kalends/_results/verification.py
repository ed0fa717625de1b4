"""Answers about authorship: verified claims, and the scores of the usual methods."""

from dataclasses import dataclass
from math import nan

from .._base.arrays import Array
from .display import Displayed
from .estimates import LabelEstimates


@dataclass(frozen=True)
class ClaimRates:
    """How `verify` did on samples of the known documents, at about one length.

    Samples of one writer err together, so the numbers of labels say how far to trust the rates.

    Attributes
    ----------
    n_words : int
        The length that was tried: the nearest to the one asked for that the documents allow.
    false_yes, n_look_alike_claims, n_look_alike_labels : int
        Each label was left out in turn, and its samples were claimed for the label that they most
        resemble: how many got a "yes", their number, and that of their labels. All are 0 with
        fewer than three labels.
    true_yes, n_true_claims, n_true_labels : int
        The same for samples that were claimed for their own label, with their work left out. All
        are 0 if no label has a second work.
    """

    n_words: int
    false_yes: int
    n_look_alike_claims: int
    n_look_alike_labels: int
    true_yes: int
    n_true_claims: int
    n_true_labels: int

    @property
    def false_yes_rate(self) -> float:
        """The share of look-alike claims that were confirmed, or NaN without any."""
        return self.false_yes / self.n_look_alike_claims if self.n_look_alike_claims else nan

    @property
    def true_yes_rate(self) -> float:
        """The share of true claims that were confirmed, or NaN without any."""
        return self.true_yes / self.n_true_claims if self.n_true_claims else nan


@dataclass(frozen=True, eq=False)
class Verification(Displayed):
    """Answers to claims that some texts have certain labels, one row each.

    Attributes
    ----------
    claim, probability, verdict : ndarray
        The label that is claimed, the probability from `verify`, and "yes", "no" or "undecided".
    reason : ndarray of str
        Why a claim is undecided: "no evidence", "too few comparable impostors", "no second work,
        and few comparable impostors" or "weak evidence". It is "" for the others.
    n_impostors : ndarray
        How many of the other labels are comparable to the claimed one. A fairly distant one counts
        as a fraction.
    n_words : ndarray
        The words that were read, for `Attributor.claim_rates`.
    estimates : LabelEstimates
        What `estimate` says of the same texts.
    """

    claim: Array
    probability: Array
    verdict: Array
    reason: Array
    n_impostors: Array
    n_words: Array
    estimates: LabelEstimates

    def __len__(self) -> int:
        return len(self.claim)


@dataclass(frozen=True, eq=False)
class LabelScores(Displayed):
    """What `cosine_delta` or `impostors` says of some texts, one row each.

    Attributes
    ----------
    label, score : ndarray
        The winning label and its score, or None and NaN for a text without words.
    classes : ndarray
        The known labels.
    scores : ndarray of shape (n_texts, len(classes))
        The score of each. They are no probabilities.
    """

    label: Array
    score: Array
    classes: Array
    scores: Array

    def __len__(self) -> int:
        return len(self.label)
