"""`Restorer`."""

import warnings
from collections.abc import Iterable, Iterator
from typing import Any, Self

import numpy as np

from .._base.arguments import LongGapWarning, as_texts, check_count, has_words
from .._base.arrays import Array
from .._base.label_arrays import is_missing
from .._base.parallel import map_ordered, with_progress
from .._base.place_arrays import as_places
from .._base.plurals import counted
from .._base.types import Dates, Ids, Texts
from .._base.year_arrays import read_ends
from .._contract.given_texts import as_ids
from .._results.restorations import Gap
from .._text.notation import Notation, NotationChoice, choose_notation, warn_if_unbalanced
from .._text.text_estimator import TextEstimator
from .answerer import Answerer
from .gap_question import MOST_LETTERS
from .letter_index import MOST_CHARACTERS
from .ranking import Networks
from .restoring_model import RestoringModel
from .sites import gaps_in, restorations_in

MOST_READINGS = 1000


class Restorer(TextEstimator[RestoringModel], stored_as="Restorer"):
    """Propose readings for the gaps in a text, with their probabilities and parallels.

    Parameters
    ----------
    notation : {"auto", "leiden", "plain"}
        Under "leiden", expansions in round brackets are not among a text's letters, and `/` is a
        line break. "auto" decides by the corpus. Gaps in square brackets are found under both.
    n_jobs : int, optional
        Threads to use; by default one for each CPU.
    progress : bool
        Show a bar during long work.

    Attributes
    ----------
    notation_ : {"leiden", "plain"}
        How texts are read.
    """

    def __init__(
        self, *, notation: NotationChoice = "auto", n_jobs: int | None = None, progress: bool = True
    ) -> None:
        self.notation, self.n_jobs, self.progress = notation, n_jobs, progress

    @property
    def notation_(self) -> Notation:
        return self._fitted.notation

    def fit(
        self,
        texts: Texts,
        ids: Ids | None = None,
        *,
        years: Dates | None = None,
        places: Iterable[Any] | None = None,
    ) -> Self:
        """Index a corpus, whose texts are then the evidence for every reading.

        Parameters
        ----------
        texts : sequence of str
            Whole or damaged. Their editors' restorations count as evidence too.
        ids : sequence, optional
            By default the texts' positions.
        years : array of shape (n,) or (n, 2), optional
            Each text's year, or its earliest and latest. They are only cited.
        places : sequence of str, or array of shape (n, 2), optional
            Each text's place, as a name or as latitude and longitude. They are only cited.
        """
        texts = as_texts(texts)
        names, notation = as_ids(ids, len(texts)), choose_notation(self.notation, texts)
        check_count("The number of characters", sum(map(len, texts)), MOST_CHARACTERS, least=0)
        if not any(has_words([text])[0] for text in texts):
            raise ValueError("At least 1 text with words is needed; found 0.")
        ranges = None if years is None else read_ends(years, "years", fractions=True)
        known_places = None if places is None else _as_names_or_degrees(places)
        for name, values in {"years": ranges, "places": known_places}.items():
            if values is not None and len(values) != len(texts):
                raise ValueError(f"There are {len(texts):,} texts but {len(values):,} {name}.")
        self._state = RestoringModel(
            texts, names, ranges, known_places, notation, Networks.packaged()
        ).indexed(self.n_jobs)
        return self

    def restore(
        self,
        text: str,
        n_readings: int = 20,
        count_spaces: bool = False,
        *,
        at: int | None = None,
        without: Ids | str | int = (),
    ) -> list[Gap]:
        """Readings for each gap in a text, in the text's order.

        Parameters
        ----------
        text : str
            A gap is ``[...]``, with a dot for each lost letter, or ``[---]`` if its length is
            unknown. Restorations elsewhere in the text are taken as right.
        n_readings : int
            How many to give for each gap, at most.
        count_spaces : bool
            Whether a dot may also stand for a space. If not, spaces come on top of the dots.
        at : int, optional
            Restore only the gap that holds this offset in the text.
        without : one id, or several
            Documents to leave out. Any whose text is exactly `text` is always left out.

        Warns
        -----
        LongGapWarning
            If a gap has more than 20 letters. It is listed without readings.
        BracketWarning
            If a square bracket has no partner. The other gaps are restored.
        """
        return self._answer(text, n_readings, count_spaces, at, without, checking=False)

    def check(
        self,
        text: str,
        n_readings: int = 20,
        count_spaces: bool = False,
        *,
        at: int | None = None,
        without: Ids | str | int = (),
    ) -> list[Gap]:
        """Take each restoration in a text for a gap of its length, and weigh it as `proposal`.

        Parameters
        ----------
        text : str
            With restorations such as ``Ma[ni]bus``. While one is checked, the others stand.
        n_readings, count_spaces, at, without
            As in `restore`.
        """
        return self._answer(text, n_readings, count_spaces, at, without, checking=True)

    def _answer(
        self,
        text: str,
        n_readings: int,
        count_spaces: bool,
        at: int | None,
        without: Ids | str | int,
        checking: bool,
    ) -> list[Gap]:
        answerers = self._answerers(text, n_readings, count_spaces, without, checking)
        if at is not None:
            at = check_count("at", at, least=0)
            answerers = [x for x in answerers if x.site.written.start <= at < x.site.written.end]
        warn_if_unbalanced([text], "leiden")
        if long := [each.site.written for each in answerers if each.is_too_long]:
            warnings.warn(
                f"No readings are given for {counted(len(long), 'gap')} of more than "
                f"{MOST_LETTERS} letters. The first has {long[0].length:,}, and begins at "
                f"character {long[0].start:,}.",
                LongGapWarning,
                stacklevel=3,
            )
        gaps = map_ordered(Answerer.gap, answerers, self.n_jobs)
        title = "Restoring" if self.progress else None
        return list(with_progress(gaps, title, len(answerers), lambda _: 1))

    def _answerers(
        self, text: str, n_readings: int, count_spaces: bool, without: Any, checking: bool
    ) -> list[Answerer]:
        model = self._fitted
        if not isinstance(text, str):
            raise TypeError(f"Expected one str, not {type(text).__name__}.")
        n_readings = check_count("n_readings", n_readings, MOST_READINGS)
        rows = list(model.rows_of_text.get(as_texts([text])[0], ()))
        is_one = isinstance(without, str) or not isinstance(without, Iterable)
        for name in [without] if is_one else without:
            if name not in model.rows_of_id:
                raise ValueError(
                    f"None of the documents that were learnt from has the id {name!r}."
                )
            rows += model.rows_of_id[name]
        left_out = model.index.parts_of(np.array(rows, np.intp))
        alphabet = model.index.alphabet.copy()
        spelt = alphabet.spell([text], model.notation)
        if checking:
            sites = restorations_in(text, spelt, count_spaces)
        else:
            sites = gaps_in(text, spelt, model.notation)
        return [
            Answerer(model, alphabet, text, spelt, site, left_out, n_readings, count_spaces)
            for site in sites
        ]


def _as_names_or_degrees(places: Iterable[Any]) -> list[str] | Array:
    places = list(places) if isinstance(places, Iterator) else places
    is_flat = np.ndim(np.asarray(places, object)) == 1
    if is_flat and all(isinstance(x, str) or (np.ndim(x) == 0 and is_missing(x)) for x in places):
        return ["" if is_missing(name) else str(name) for name in places]
    return as_places(places, "places")
