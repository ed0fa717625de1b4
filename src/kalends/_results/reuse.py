"""What `find_reuse` returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from .._base.arguments import check_choice
from .._base.arrays import Array
from .._base.extras import data_frame
from .._base.plurals import counted
from .._base.types import Label
from .documents import DatedDocuments, range_columns
from .listing import SHOWN_ROWS, Listing, html_table
from .units import Days, Unit, Years

if TYPE_CHECKING:
    import pandas as pd

Rows = Literal["passages", "witnesses", "families"]


@dataclass(frozen=True)
class Witness:
    """A passage as one document has it.

    Attributes
    ----------
    id, earliest, latest
        The document's id and date. None is an open or unknown end.
    row : int
        Its position in `texts`, or in `others`.
    in_others : bool
        Which of the two it is in.
    start, end : int
        Where the passage stands in the document, in characters.
    text : str
        The passage.
    """

    id: Label
    earliest: float | None
    latest: float | None
    row: int
    in_others: bool
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class SharedPassage:
    """A passage that two documents share.

    Attributes
    ----------
    witness, other : Witness
        The passage in a document of `texts`, and in one of `others`. Within one corpus, `other` is
        the earlier: by date, with the undated last, and then by position.
    n_words : int
        The length of the longer of the two.
    similarity : float
        The share of those words that are the same in both, or spelt alike.
    family : int
        Its family's position in `Reuse.families`.
    formula : bool
        Whether that family is a common formula, and not a rare borrowing.
    """

    witness: Witness
    other: Witness
    n_words: int
    similarity: float
    family: int
    formula: bool


@dataclass(frozen=True)
class PassageFamily:
    """One passage in all the documents where it was found.

    Attributes
    ----------
    number : int
        Its position in `Reuse.families`.
    formula : bool
        Whether it is a common formula, and not a rare borrowing.
    n_documents : int
        How many documents its witnesses are in.
    n_words : int
        The length of its first witness.
    witnesses : sequence of Witness
        In order of date, after the undated of `others` and before those of `texts`.
    n_undated : int
        How many of its documents have no date. Unless it is 0, the first witness may not be the
        oldest.
    """

    number: int
    formula: bool
    n_documents: int
    n_words: int
    witnesses: Sequence[Witness] = field(repr=False)
    n_undated: int


class Stretches(NamedTuple):
    rows: Array  # among the texts, followed by the others
    spans: Array  # in characters

    def take(self, numbers: Array) -> "Stretches":
        return Stretches(self.rows[numbers], self.spans[numbers])


class PassageTable(NamedTuple):
    """Ordered by family."""

    ours: Stretches
    theirs: Stretches
    n_words: Array
    similarities: Array
    families: Array


class FamilyTable(NamedTuple):
    witnesses: Stretches  # family by family
    offsets: Array
    formula: Array
    n_documents: Array
    n_words: Array
    n_undated: Array


@dataclass(frozen=True, eq=False, repr=False)
class Reuse:
    """The passages that documents share, and their families.

    Its sequences make their items only as they are read, so a slice of a huge one is quick.
    """

    _documents: DatedDocuments
    _n_texts: int
    _passages: PassageTable
    _families: FamilyTable

    @property
    def families(self) -> Sequence[PassageFamily]:
        """The borrowings, longest first, and then the formulas, commonest first."""
        return Listing(np.arange(len(self._families.formula)), self._make_families)

    @property
    def borrowings(self) -> Sequence[PassageFamily]:
        """The families that are rare borrowings."""
        return Listing(np.flatnonzero(~self._families.formula), self._make_families)

    @property
    def formulas(self) -> Sequence[PassageFamily]:
        """The families that are common formulas."""
        return Listing(np.flatnonzero(self._families.formula), self._make_families)

    @property
    def passages(self) -> Sequence[SharedPassage]:
        """The pairs of witnesses that were aligned, family by family."""
        return Listing(np.arange(len(self._passages.families)), self._make_passages)

    def passages_in(self, id: Label, in_others: bool = False) -> Sequence[SharedPassage]:
        """The passages that one document has, as `witness` or as `other`, in the order of its text.

        Parameters
        ----------
        id
            The document's id, which by default is its position.
        in_others : bool
            Whether it is a document of `others`.
        """
        is_other = np.arange(len(self._documents)) >= self._n_texts
        named = (self._documents.ids == id) & (is_other == in_others)
        if not named.any():
            raise ValueError(f"No document has the id {id!r}.")
        ours, theirs = self._passages.ours, self._passages.theirs
        found = np.flatnonzero(named[ours.rows] | named[theirs.rows])
        starts = np.where(named[ours.rows[found]], ours.spans[found, 0], theirs.spans[found, 0])
        return Listing(found[np.argsort(starts, kind="stable")], self._make_passages)

    def to_frame(self, rows: Rows = "passages") -> "pd.DataFrame":
        """A pandas DataFrame, whose columns have the names of the items' fields.

        Parameters
        ----------
        rows : {"passages", "witnesses", "families"}
            What gets a row. A passage's second witness is in the columns `other_id`, `other_start`
            and so on. A family's row shows its first witness.
        """
        return data_frame(self.to_columns(rows))

    def to_columns(self, rows: Rows = "passages") -> dict[str, Any]:
        """The columns of `to_frame` as arrays and lists, which need no pandas."""
        check_choice("rows", rows, ("passages", "witnesses", "families"))
        passages, table = self._passages, self._families
        numbers = np.arange(len(table.formula))
        if rows == "passages":
            numbers, theirs = passages.families, self._witness_columns(passages.theirs)
            columns = {"n_words": passages.n_words, "similarity": passages.similarities}
            columns |= self._witness_columns(passages.ours)
            columns |= {f"other_{name}": cells for name, cells in theirs.items()}
            del columns["in_others"], columns["other_in_others"]
        elif rows == "witnesses":
            numbers = numbers.repeat(np.diff(table.offsets))
            columns = self._witness_columns(table.witnesses)
        else:
            columns = {"n_documents": table.n_documents, "n_words": table.n_words}
            columns |= self._witness_columns(table.witnesses.take(table.offsets[:-1]))
            columns["n_undated"] = table.n_undated
        return {"family": numbers, "formula": table.formula[numbers], **columns}

    def __len__(self) -> int:
        return len(self._passages.families)

    def __repr__(self) -> str:
        return f"<Reuse: {self.summary()}>"

    def _repr_html_(self) -> str:
        return html_table(self.summary(), self.overview())

    @property
    def unit(self) -> Unit:
        return Days() if self._documents.step < 1 else Years()

    def summary(self) -> str:
        """How many passages, borrowings and formulas there are, in words."""
        kinds = counted(len(self.borrowings), "borrowing"), counted(len(self.formulas), "formula")
        return f"{counted(len(self), 'shared passage')}, in {' and '.join(kinds)}"

    def overview(self) -> dict[str, list[Any]]:
        """The columns that a notebook shows: the first ten borrowings and formulas."""
        families = [*self.borrowings[:SHOWN_ROWS], *self.formulas[:SHOWN_ROWS]]
        firsts = [family.witnesses[0] for family in families]
        return {
            "family": [family.number for family in families],
            "kind": ["formula" if family.formula else "borrowing" for family in families],
            "documents": [family.n_documents for family in families],
            "words": [family.n_words for family in families],
            "first in": [first.id for first in firsts],
            "date": [self._date_label(first) for first in firsts],
            "undated": [family.n_undated for family in families],
            "text": [first.text for first in firsts],
        }

    def _date_label(self, witness: Witness) -> str | None:
        ends = witness.earliest, witness.latest
        return None if ends == (None, None) else self.unit.range_label(*ends)

    def _witness_columns(self, stretches: Stretches) -> dict[str, Any]:
        rows, spans = stretches
        documents, in_others = self._documents, rows >= self._n_texts
        places = zip(rows.tolist(), *spans.T.tolist(), strict=True)
        return {
            "id": documents.ids[rows].tolist(),
            **range_columns(documents.ranges[rows]),
            "row": rows - self._n_texts * in_others,
            "in_others": in_others,
            "start": spans[:, 0],
            "end": spans[:, 1],
            "text": [documents.texts[row][start:end] for row, start, end in places],
        }

    def _make_witnesses(self, stretches: Stretches) -> list[Witness]:
        return [
            Witness(
                **self._documents.record(row),
                row=row if row < self._n_texts else row - self._n_texts,
                in_others=row >= self._n_texts,
                start=start,
                end=end,
                text=self._documents.texts[row][start:end],
            )
            for row, start, end in np.column_stack(stretches).tolist()
        ]

    def _make_passages(self, numbers: Array) -> list[SharedPassage]:
        table = self._passages
        return list(
            map(
                SharedPassage,
                self._make_witnesses(table.ours.take(numbers)),
                self._make_witnesses(table.theirs.take(numbers)),
                table.n_words[numbers].tolist(),
                table.similarities[numbers].tolist(),
                table.families[numbers].tolist(),
                self._families.formula[table.families[numbers]].tolist(),
            )
        )

    def _make_families(self, numbers: Array) -> list[PassageFamily]:
        table = self._families
        return [
            PassageFamily(
                number,
                table.formula.item(number),
                table.n_documents.item(number),
                table.n_words.item(number),
                Listing(np.arange(*table.offsets[number : number + 2]), self._family_witnesses),
                table.n_undated.item(number),
            )
            for number in numbers.tolist()
        ]

    def _family_witnesses(self, numbers: Array) -> list[Witness]:
        return self._make_witnesses(self._families.witnesses.take(numbers))
