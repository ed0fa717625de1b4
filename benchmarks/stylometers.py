"""The methods of authorship attribution that Attributor is compared with.

Each takes the texts in question, the known texts and their authors, and gives each text a score for
every author, in sorted order. The highest is its answer.
"""

import numpy as np
from scipy.stats import zscore
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import kalends

SVM_PIECE_WORDS = 500
VIEWS = (
    {"analyzer": "char", "ngram_range": (1, 4)},
    {"analyzer": "char_wb", "ngram_range": (2, 5)},
    {"token_pattern": r"\w+|[^\w\s]", "ngram_range": (1, 2)},
)


def pieces(text: str, length: int, most: int | None = None) -> list[str]:
    words = text.split()
    starts = range(0, len(words) - length + 1, length)[:most]
    return [" ".join(words[start : start + length]) for start in starts]


def character_svm(texts: list[str], known: list[str], authors: list[str]) -> np.ndarray:
    """A linear SVM on the character 2- to 4-shingles of pieces of the works."""
    cut = [pieces(text, SVM_PIECE_WORDS) for text in known]
    shingles = TfidfVectorizer(analyzer="char", ngram_range=(2, 4), sublinear_tf=True, min_df=5)
    pipeline = make_pipeline(shingles, LinearSVC(random_state=0))
    labels = np.repeat(authors, list(map(len, cut)))
    return pipeline.fit([piece for each in cut for piece in each], labels).decision_function(texts)


def standardised_similarity(texts: list[str], known: list[str], authors: list[str]) -> np.ndarray:
    """For one known text each: cosines in three views, standardised over authors, then texts."""
    known, scores = [known[row] for row in np.argsort(authors)], 0
    for view in VIEWS:
        shingles = TfidfVectorizer(sublinear_tf=True, **view).fit(known)
        cosines = (shingles.transform(texts) @ shingles.transform(known).T).toarray()
        scores = scores + zscore(zscore(cosines, axis=1), axis=0)
    return scores


STYLOMETERS = {
    "Cosine Delta": lambda *given: -kalends.cosine_delta(*given).scores,
    "Character SVM": character_svm,
    "Impostors": lambda *given: kalends.impostors(*given).scores,
}
