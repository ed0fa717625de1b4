"""What `inspect_corpus` returns. Every finding names its documents by their rows in the corpus."""

from dataclasses import dataclass, field

from .._io.corpus import MarkupTotal
from .._text.notation import Notation


@dataclass(frozen=True)
class Excerpt:
    """A stretch of one document, which is ``corpus.texts[row][start:end]``.

    Attributes
    ----------
    row : int
        The document's position in the corpus.
    start, end : int
        Where the stretch lies, in characters.
    text : str
        The stretch as it is written there.
    """

    row: int
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class RecurringPassage:
    """A passage that most documents have, such as an archive's stamp or a licence.

    Attributes
    ----------
    n_words : int
        Its length.
    excerpts : list of Excerpt
        Its first place in each document that has it. Letter case, punctuation and numbers may
        differ among them.
    """

    n_words: int
    excerpts: list[Excerpt]


@dataclass(frozen=True)
class StatedYear:
    """A document's own year, written in its text in digits, Roman numerals or words.

    Attributes
    ----------
    excerpt : Excerpt
        The numeral.
    year : int
        The year, which is negative for BC.
    read_by_dater : bool
        Whether `Dater` at its defaults would see this year. It does only where it takes the
        numeral for a word, as it does "Mccxlv", outside any dating clause.
    """

    excerpt: Excerpt
    year: int
    read_by_dater: bool


@dataclass(frozen=True)
class Copies:
    """Documents with largely the same wording.

    Attributes
    ----------
    rows : list of int
        Their positions in the corpus.
    dates_disagree : bool
        Whether no year fits the dates of them all.
    """

    rows: list[int]
    dates_disagree: bool


@dataclass(frozen=True)
class Inspection:
    """The likely leaks and mistakes in a corpus.

    Attributes
    ----------
    recurring_passages : list of RecurringPassage
        Up to ten passages that are in more than half of the texts, the longest first.
    stated_years : list of StatedYear
        One for each text that contains its own year. Those that `Dater` would see come first.
    other_language : list of int
        The rows of the texts that seem to be in another language than the rest, the clearest first.
    copies : list of Copies
        The sets of copies. Those whose dates disagree come first.
    stray_dates, stray_places : list of int
        The rows of the documents with a year that `fit` would take for a slip, and of those whose
        coordinates are 0, 0 in columns with usual names.
    notation : {"leiden", "plain"}
        The notation that the estimators would find in these texts.
    unbalanced_brackets : list of Excerpt
        In Leiden notation, the first square bracket without a partner in each text that has one.
    html : list of Excerpt
        The first HTML tag or entity in each text that has one.
    unknown_markup : list of tuple
        The XML elements that are in no standard and were read as words, as in
        `Corpus.markup_totals`.
    """

    recurring_passages: list[RecurringPassage]
    stated_years: list[StatedYear]
    other_language: list[int]
    copies: list[Copies]
    stray_dates: list[int]
    stray_places: list[int]
    notation: Notation = "plain"
    unbalanced_brackets: list[Excerpt] = field(default_factory=list)
    html: list[Excerpt] = field(default_factory=list)
    unknown_markup: list[MarkupTotal] = field(default_factory=list)
