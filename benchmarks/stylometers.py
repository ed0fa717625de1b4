"""The methods of authorship attribution that Attributor is compared with.

Each gives a text a score for every author. The highest is its answer, and tells known authors
from strangers.
"""

from typing import Self

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, normalize
from sklearn.svm import LinearSVC

DELTA_WORDS, SVM_PIECE_WORDS = 1000, 500
IMPOSTOR_ROUNDS, IMPOSTOR_SHINGLES, IMPOSTOR_SHARE = 100, 20_000, 0.4


def pieces(text: str, length: int, most: int | None = None) -> list[str]:
    words = text.split()
    starts = range(0, len(words) - length + 1, length)[:most]
    return [" ".join(words[start : start + length]) for start in starts]


def _by_author(texts: list[str], authors: list[str]) -> list[str]:
    pairs = list(zip(texts, authors, strict=True))
    return [" ".join(text for text, by in pairs if by == each) for each in sorted(set(authors))]


class CosineDelta:
    """The cosine between z-scores of the commonest words' frequencies."""

    def fit(self, texts: list[str], authors: list[str]) -> Self:
        self.words = CountVectorizer(token_pattern=r"\w+", max_features=DELTA_WORDS).fit(texts)
        shares = self._shares(_by_author(texts, authors))
        self.scaler = StandardScaler().fit(shares)
        self.authors = normalize(self.scaler.transform(shares))
        return self

    def scores(self, texts: list[str]) -> np.ndarray:
        return normalize(self.scaler.transform(self._shares(texts))) @ self.authors.T

    def _shares(self, texts: list[str]) -> np.ndarray:
        return normalize(self.words.transform(texts).toarray(), "l1")


class CharacterSvm:
    """A linear SVM on the character 2- to 4-shingles of pieces of the works."""

    def fit(self, texts: list[str], authors: list[str]) -> Self:
        cut = [pieces(text, SVM_PIECE_WORDS) for text in texts]
        shingles = TfidfVectorizer(analyzer="char", ngram_range=(2, 4), sublinear_tf=True, min_df=5)
        self.pipeline = make_pipeline(shingles, LinearSVC(random_state=0))
        labels = np.repeat(authors, list(map(len, cut)))
        self.pipeline.fit([piece for each in cut for piece in each], labels)
        return self

    def scores(self, texts: list[str]) -> np.ndarray:
        return self.pipeline.decision_function(texts)


class Impostors:
    """How often an author is nearer than all others, on random subsets of character 4-shingles."""

    def fit(self, texts: list[str], authors: list[str]) -> Self:
        self.shingles = TfidfVectorizer(
            analyzer="char_wb",
            ngram_range=(4, 4),
            sublinear_tf=True,
            max_features=IMPOSTOR_SHINGLES,
        )
        self.authors = self.shingles.fit_transform(_by_author(texts, authors)).toarray()
        return self

    def scores(self, texts: list[str]) -> np.ndarray:
        queries, random = self.shingles.transform(texts), np.random.default_rng(0)
        wins = np.zeros((len(texts), len(self.authors)))
        for _ in range(IMPOSTOR_ROUNDS):
            used = random.random(self.authors.shape[1]) < IMPOSTOR_SHARE
            wins[np.arange(len(texts)), (queries @ normalize(self.authors * used).T).argmax(1)] += 1
        return wins / IMPOSTOR_ROUNDS


STYLOMETERS = {"Cosine Delta": CosineDelta, "Character SVM": CharacterSvm, "Impostors": Impostors}
