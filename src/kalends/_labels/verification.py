"""Answer "does this text have that label?", with the other labels and strangers as impostors."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._base.arrays import Array

# A claim is accepted from this probability on, and rejected up to one minus it.
SURE = 0.8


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


def verify_claims(likelihoods: Array, none_probability: Array, codes: Array) -> Array:
    """`likelihoods` has a row for each text, in proportion to how well each label explains it."""
    n_labels = likelihoods.shape[1]
    shares = likelihoods[np.arange(len(codes)), codes] / likelihoods.sum(axis=1)
    # In these units the likelihood of a stranger is `none_probability`.
    known = n_labels * (1 - none_probability)
    claimed, other = known * shares, known * (1 - shares) / (n_labels - 1)
    return claimed / (claimed + (other + none_probability) / 2)
