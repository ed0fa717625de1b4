"""The methods that Dater and Attributor are compared with."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import LinearSVC

from kalends import KernelClassifier, KernelRegressor, Shingler

PAPERS_SETTING = {"n_neighbors": 5, "bandwidth": 0.0067, "fallback": True}
BINS_PER_DEVIATION = 12


def words() -> TfidfVectorizer:
    return TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True)


class BinnedSvc:
    """TF-IDF and LinearSVC on date bins. It answers with the mean year of the chosen bin."""

    def fit(self, texts: Any, years: np.ndarray) -> Self:
        bins = np.unique(years // (years.std() / BINS_PER_DEVIATION), return_inverse=True)[1]
        self.means = np.bincount(bins, years) / np.bincount(bins)
        self.pipeline = make_pipeline(words(), LinearSVC(random_state=0)).fit(texts, bins)
        return self

    def predict(self, texts: Any) -> np.ndarray:
        return self.means[self.pipeline.predict(texts)]


class MaximumPrevalence:
    """The year in which the product of the 2-shingles' smoothed frequencies is highest."""

    def fit(self, texts: Any, years: np.ndarray) -> Self:
        self.shingler, self.mean = Shingler(2), years.mean()
        self.counts = sparse.csr_array(self.shingler.fit_transform(texts).T, dtype=float)
        self.grid = np.unique(np.quantile(years, np.linspace(0, 1, 300)))
        gaps = (years[:, None] - self.grid) / (0.05 * years.std())
        self.kernel = (1 + gaps**2 / 3) ** -2  # Student's t, so no frequency is ever zero
        self.kernel /= self.counts.sum(axis=0) @ self.kernel
        return self

    def predict(self, texts: Any) -> np.ndarray:
        queries = self.shingler.transform(texts)
        return np.array([self._date(query.indices, query.data) for query in queries])

    def _date(self, shingles: np.ndarray, counts: np.ndarray) -> float:
        if not len(shingles):
            return self.mean
        return self.grid[(counts @ np.log(self.counts[shingles] @ self.kernel)).argmax()]


DATERS = {
    "The paper": lambda: KernelRegressor(**PAPERS_SETTING),
    "Maximum prevalence": MaximumPrevalence,
    "TF-IDF + 5 neighbours": lambda: make_pipeline(
        words(), KNeighborsRegressor(5, weights="distance", metric="cosine")
    ),
    "TF-IDF + Ridge": lambda: make_pipeline(words(), Ridge(0.1)),
    "TF-IDF + LinearSVC": BinnedSvc,
}
CLASSIFIERS = {
    "The paper": lambda: KernelClassifier(**PAPERS_SETTING),
    "Word and character TF-IDF + LinearSVC": lambda: make_pipeline(
        make_union(
            words(), TfidfVectorizer(analyzer="char", ngram_range=(4, 4), sublinear_tf=True)
        ),
        LinearSVC(random_state=0),
    ),
}
