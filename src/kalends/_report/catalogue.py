"""What a corpus's columns say of a document, as a catalogue would give it."""

from .._dates.words import word_list
from .._io.columns import column_key, label, shortened
from .._io.corpus import Corpus
from .drawing import Data

# The usual names of the columns that identify a document, the best first.
_FIELDS = {
    "title": word_list("title titel titre titolo titulo heading"),
    "summary": word_list("summary abstract regest regesta regesto analyse resume description"),
    "place": word_list("place placename findspot origplace ort fundort lieu luogo lugar"),
    "repository": word_list("repository institution library museum archive archiv"),
    "shelfmark": word_list("shelfmark signatur cote segnatura callnumber inventory idno"),
}
_FIELD_CHARACTERS = 1000
# Of the other columns, a case shows so many cells. A longer cell is a text rather than a fact.
_MOST_OTHERS, _OTHER_CHARACTERS = 12, 120


class Catalogue:
    def __init__(self, corpus: Corpus) -> None:
        self._columns = corpus.columns
        keys = {column_key(name): name for name in reversed(corpus.columns)}
        self._fields = {
            field: name
            for field, usual in _FIELDS.items()
            if (name := next((keys[key] for key in usual if key in keys), None))
        }

    def entry(self, row: int) -> Data:
        """The fields that a document has, and under "others" its further columns and cells."""
        cells = {name: x for name, column in self._columns.items() if (x := label(column[row]))}
        fields = {
            field: shortened(cells.pop(name), _FIELD_CHARACTERS)
            for field, name in self._fields.items()
            if name in cells
        }
        others = [(name, cell) for name, cell in cells.items() if len(cell) <= _OTHER_CHARACTERS]
        return fields | {"others": others[:_MOST_OTHERS]}
