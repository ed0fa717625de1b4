"""Made-up authors whose habits outlast their subjects."""

import numpy as np
import synthetic

LETTERS = np.random.default_rng(0).choice(list("abdefghiklmnoprst"), (1300, 5))
WORDS = np.array(list(map("".join, LETTERS)))
COMMON, TOPICS = WORDS[:300], WORDS[300:]
KNOWN = range(6)


def write(author, work, n_words, seed=0, genre=0):
    """Each author has rates of his own, which each work varies, and each work has a subject."""
    habits = np.random.default_rng([1, author]).normal(0, 0.3, len(COMMON))
    habits += np.random.default_rng(5).normal(0, genre, len(COMMON))
    of_work = np.random.default_rng([2, author, work])
    rates = np.exp(habits + of_work.normal(0, 0.3, len(COMMON))) / np.arange(5, 305)
    random = np.random.default_rng([3, author, work, seed])
    words = random.choice(COMMON, n_words, p=rates / rates.sum())
    subject = np.random.default_rng([4, work]).choice(TOPICS, 8)
    for start in range(0, n_words - 100, 400):
        words[start + random.integers(100, size=12)] = random.choice(subject)
    return " ".join(words)


def others(authors, n_words, n_works=10):
    pairs = [(author, 100 + work) for author in authors for work in range(n_works)]
    return [write(*pair, n_words) for pair in pairs], np.array([pair[0] for pair in pairs])


def by_authors(n_texts, n_authors=3, n_words=300, seed=0):
    random = np.random.default_rng(seed)
    habits = random.dirichlet(np.ones(60), n_authors)
    authors = np.arange(n_texts) % n_authors
    words = synthetic.FILLER[:60]
    return [" ".join(random.choice(words, n_words, p=habits[a])) for a in authors], authors
