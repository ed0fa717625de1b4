"""What a source of evidence is given, and what it must give."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import ClassVar, NamedTuple, Self

from scipy import sparse

from ..._base.arrays import Array
from ..._results.covariates import Covariates
from ..._storage import Stored
from ..._text.counts import ShingleCounts
from ..holdouts import Holdout
from ..indexed_corpus import IndexedCorpus, Options
from ..neighbors import Neighbors
from ..omission import Omission
from ..wording import EncodedTexts


class Form(Enum):
    RIDGE = auto()  # a weighted sum of targets, whose weights can be negative and have any sum
    VOTE = auto()  # a weighted mean of targets
    SCORES = auto()  # several rows for each text, on the scale of logarithms


class BlurWeights(NamedTuple):
    """A curve's starting weight at each width of blur. None means that it is not blurred so."""

    finest: float | None = 0
    fine: float | None = 0
    medium: float | None = 0
    broad: float | None = 0


class LabelWeights(NamedTuple):
    """A curve's starting weight as it is, and with its large values compressed."""

    plain: float = 0
    compressed: float = 0


@dataclass(frozen=True)
class Texts:
    corpus: IndexedCorpus
    texts: list[str]
    covariates: Covariates
    n_jobs: int | None = field(default=1, kw_only=True)

    @cached_property
    def word_counts(self) -> ShingleCounts:
        return self.corpus.wording.words.look_up(self.texts, counted=True, n_jobs=self.n_jobs)


@dataclass(frozen=True)
class Query(Texts):
    """Some texts to gather evidence about."""

    encoded: EncodedTexts
    similarities: Array  # to each document in the blocks
    neighbors: Neighbors
    unlabelled_neighbors: Neighbors
    # If the texts are labelled documents outside the sample, their rows. They must then be judged
    # without their own labels.
    own_rows: Array | None


@dataclass(frozen=True)
class Sample:
    """What the sources learn from. The sample is the start of `documents`."""

    documents: Texts
    similarities: Array  # among the sample, and read-only
    unlabelled_neighbors: Neighbors
    # A matrix that spreads each cell over the cells near it, if some cells are nearer than others.
    smoothing: Array | None
    options: Options

    @property
    def corpus(self) -> IndexedCorpus:
        return self.documents.corpus

    @cached_property
    def texts(self) -> Texts:
        corpus, documents = self.corpus, self.documents
        return Texts(
            corpus,
            documents.texts[: corpus.n_sample],
            documents.covariates.take(corpus.sample),
            n_jobs=self.options.n_jobs,
        )

    @cached_property
    def targets(self) -> Array:
        return self.corpus.targets.matrix[: self.corpus.n_sample].toarray()


@dataclass(frozen=True)
class Removal:
    """Some of the user's documents are taken out of a corpus that was learnt from."""

    before: IndexedCorpus
    after: IndexedCorpus
    changed: Array  # the entries that they belong to, in ascending order
    gone: Array  # those of these that have no document left
    options: Options

    @cached_property
    def target_changes(self) -> sparse.csr_array:
        """A row for each changed entry."""
        return self.after.targets.matrix[self.changed] - self.before.targets.matrix[self.changed]


# Gives the curves of held-out documents, each found without the documents of its fold.
OutOfFold = Callable[[Holdout], Array]


class Source(Stored):
    name: ClassVar[str]
    form: ClassVar[Form] = Form.RIDGE
    n_rows: ClassVar[int] = 1  # for each text, if the form is SCORES
    # Where the network starts from. A corpus too small to train on is left with these.
    blur_weights: ClassVar[BlurWeights] = BlurWeights()
    label_weights: ClassVar[LabelWeights] = LabelWeights()

    @classmethod
    def learn(cls, sample: Sample) -> tuple[Self, OutOfFold] | None:
        """None if the source has nothing to add for this corpus."""
        raise NotImplementedError

    def curves(self, query: Query) -> Array:
        raise NotImplementedError

    def curves_omitting(self, query: Query, omission: Omission) -> tuple[Array, Array]:
        """The curves with and without each text's nearest document.

        They are the same for a source in which no one document counts for much.
        """
        return (curves := self.curves(query)), curves

    def without(self, removal: Removal) -> Self:
        """The source as it would have been learnt from the remaining documents."""
        raise NotImplementedError

    def for_lengths(self, curves: Array, lengths: Array) -> Array:
        """Weaken the curves of short texts, if they are unreliable. A usual length is 1 or more."""
        return curves
