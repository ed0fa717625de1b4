"""Invented texts whose words go in and out of fashion, and how well they are dated."""

import numpy as np

SYLLABLES = [a + b for a in "bfgkpnrst" for b in "aeou"]


def lexicon(size, seed):
    random = np.random.default_rng(seed)
    return np.array(["".join(random.choice(SYLLABLES, 4)) for _ in range(size)])


FASHIONS, FILLER = lexicon(600, 1), lexicon(1500, 2)


def write(years, seed=0, first=1100, last=1300, paired=False):
    """With `paired`, fashionable words come in pairs, as the paper's method needs."""
    random = np.random.default_rng(seed)
    texts = []
    for year in years:
        places = (year - first) / (last - first) * 500 + 50 + random.normal(0, 40, 12)
        fashionable = FASHIONS[places.astype(int).clip(0, 599)]
        if paired:
            fashionable = [f"{word} {word[::-1]}" for word in fashionable]
        texts.append(" ".join(random.permutation([*fashionable, *random.choice(FILLER, 30)])))
    return texts


def coverage(result, years):
    return np.mean(((result.lower <= years) & (years <= result.upper))[~result.no_evidence])


def error(dater, drift):
    return np.abs(dater.estimate(drift.unseen).estimate - drift.unseen_years).mean()
