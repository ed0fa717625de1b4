"""Invented copies of copies, and their resemblance worked out naively."""

import random

import numpy as np

WORDS = ["w" + a + b + c for a in "bcdfgh" for b in "klmnop" for c in "qrstwxyz"]


def words(rng, count):
    return [rng.choice(WORDS) for _ in range(count)]


def corpus(seed, n_texts=200):
    """Chains of copies of copies."""
    rng, rows = random.Random(seed), []
    for _ in range(n_texts):
        if rows and rng.random() < 0.8:
            damage = rng.choice([0, 0.03, 0.08])
            row = [rng.choice(WORDS) if rng.random() < damage else w for w in rng.choice(rows)]
            rows.append(row + words(rng, rng.randrange(3)))
        else:
            rows.append(words(rng, rng.randrange(3, 60)))
    return [" ".join(row) for row in rows]


def shingles(text, order=2):
    tokens = text.split()
    return {" ".join(tokens[n : n + order]) for n in range(len(tokens) - order + 1)}


def resemblance(one, other):
    return len(one & other) / len(one | other)


def edited_texts(seed, count):
    """Chains of edited copies, of every length and in any order, with repeats and empty texts."""
    rng = np.random.default_rng(seed)
    words = ["".join(letters) for letters in rng.choice(list("bfghknprst"), (300, 4))]
    unspaced = "".join(map(chr, rng.integers(0x4E00, 0x4F00, 80)))
    texts = [[unspaced], [unspaced[3:]], [], ["?"], ["?"], ["Solus"], ["solus"]]
    while len(texts) < count:
        if rng.random() < 0.3:
            texts.append(list(rng.choice(words, int(300 ** rng.random()))))
            continue
        model, rate = texts[-rng.integers(1, 4)], rng.choice([0, 0.02, 0.1])
        kept = model[int(len(model) * rate * 3 * rng.random()) :]
        texts.append([rng.choice(words) if rng.random() < rate else word for word in kept])
    return [" ".join(texts[row]) for row in rng.permutation(count)]
