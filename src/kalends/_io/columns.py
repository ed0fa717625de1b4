"""Find the columns that hold ids, texts and dates."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from unicodedata import normalize

from .._dates.words import plain, word_list
from .table import Table, cell_text


def _ends(bare: str, affixes: str) -> list[str]:
    """Return names such as "earliest", "year_min" and "min_year"."""
    nouns = word_list("year date jahr datum annee")
    pairs = [(noun, affix) for noun in nouns for affix in word_list(f"{bare} {affixes}")]
    return word_list(bare) + [a + b for a, b in pairs] + [b + a for a, b in pairs]


# For each role, the usual names in groups of falling preference. Two from one group are a doubt.
_USUAL = {
    "text": [
        word_list("text texts texte testo texto tekst"),
        word_list("fulltext textfull volltext transcription transcript transkription tenor"),
        word_list("body content contents wording"),
    ],
    "id": [
        [name]
        for name in word_list(
            "id identifier docid documentid charterid textid idno shelfmark signatur reference ref "
            "number no nr filename file"
        )
    ],
    "file": [[name] for name in word_list("filename file path datei dateiname fichier id")],
    "date": [
        word_list("date year dates years datum jahr annee anno fecha ano jaar"),
        word_list("dating datierung datation datazione datering datelabel daterange origdate data"),
    ],
    "earliest": [
        _ends("earliest notbefore terminuspostquem postquem tpq", "min from start begin von debut")
    ],
    "latest": [_ends("latest notafter terminusantequem antequem taq", "max to end bis fin")],
}
# "From" and "to" may be a letter's writer and reader, so they count only when nothing else does.
_BARE_PAIRS = [("from", "to"), ("start", "end"), ("von", "bis")]
_DATE_LIKE = re.compile(r"(?<![a-z])(dat(e|es|ed|ing|um)|years?|jahr|annee|century)(?![a-z])")
DATE_ROLES = ("date", "earliest", "latest")
#: Names that mark a row as the header.
USUAL_NAMES = frozenset(
    [name for groups in _USUAL.values() for group in groups for name in group]
    + word_list("name title author label group place archive collection")
)


@lru_cache(maxsize=1024)
def column_key(name: str) -> str:
    """Reduce a column's name so that case, accents, spaces and punctuation do not matter."""
    return re.sub(r"[\W_]", "", plain(name)) or name


def is_usual_name(name: str, role: str, *, only_first_choice: bool = False) -> bool:
    groups = _USUAL[role][:1] if only_first_choice else _USUAL[role]
    return any(column_key(name) in group for group in groups)


def label(cell: object) -> str | None:
    """Return a cell as a label: its text with single spaces, or None if it is empty."""
    return " ".join(normalize("NFC", cell_text(cell)).split()) or None


def listing(names: Iterable[str]) -> str:
    shown = [repr(name if len(name) <= 40 else name[:37] + "...") for name in names]
    return ", ".join(shown[:40]) + (", ..." if len(shown) > 40 else "")


def shortened(text: str, most: int = 200) -> str:
    """On one line, in at most so many characters."""
    line = " ".join(text.split())
    return line if len(line) <= most else line[: most - 3] + "..."


def first_few(names: Sequence[str], most: int = 5) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def named_column(names: Iterable[str], wanted: str, source: str) -> str:
    """Return the one column that the user means by `wanted`."""
    names = list(names)
    if wanted in names:
        return wanted
    found = [name for name in names if column_key(name) == column_key(wanted)]
    if len(found) != 1:
        count = "more than one" if found else "no"
        raise ValueError(f"{source} has {count} column {wanted!r}; it has {listing(names)}.")
    return found[0]


def _candidates(table: Table, group: list[str]) -> list[str]:
    # A repeated heading was numbered on reading, and is as much a candidate as the first.
    repeats = {f"{name}_2".casefold(): name for name in table.columns}
    return [
        name for name in table.columns if column_key(repeats.get(name.casefold(), name)) in group
    ]


def _doubt(table: Table, role: str, reason: str) -> ValueError:
    return ValueError(
        f"{table.name} {reason}; choose among {listing(table.columns)} with the {role} option."
    )


def usual_column(table: Table, role: str) -> str | None:
    """Return the column with a usual name for this role, if there is one."""
    for group in _USUAL[role]:
        found = _candidates(table, group)
        if len(found) > 1 and role not in ("id", "file"):
            raise _doubt(table, role, f"could have its {role} in {' or '.join(map(repr, found))}")
        if found:
            return found[0]
    return None


def text_and_id_columns(table: Table, chosen: Mapping[str, str]) -> dict[str, str]:
    """Return the names of the text column and, if there is one, the id column."""
    used = {}
    for role in ("text", "id"):
        if role in chosen:
            used[role] = named_column(table.columns, chosen[role], table.name)
        elif name := usual_column(table, role):
            used[role] = name
    if "text" not in used:
        raise _doubt(table, "text", "has no column with a usual name for texts")
    first, cells = next(iter(table.columns.items()))
    numbered = re.search(r"[ _-](id|no|nr|number)\.?$", first.lower())
    if numbered and len(set(map(cell_text, cells))) == len(cells):
        used.setdefault("id", first)
    return used


def _spare_dates(table: Table, used: Mapping[str, str], with_labels: bool) -> dict[str, str]:
    """Return up to two more columns of dates, for the rows that the used ones leave undated."""
    exact, labels = _USUAL["date"]
    names = _candidates(table, exact) + (_candidates(table, labels) if with_labels else [])
    # "Data" is a date in Italian, but beside other dates it is more likely English.
    spare = [name for name in names if name not in used.values() and column_key(name) != "data"]
    return dict(zip(("date", "other date"), spare, strict=False))


def date_columns(table: Table, chosen: Mapping[str, str], required: bool) -> dict[str, str]:
    """Return the names of the columns that give dates, by role."""
    used = {
        role: named_column(table.columns, chosen[role], table.name)
        for role in DATE_ROLES
        if role in chosen
    }
    if "date" in used:
        return used
    for role in ("earliest", "latest"):
        if role not in used and (name := usual_column(table, role)):
            used[role] = name
    if len(used) == 2 or chosen.keys() & used.keys():
        # Many tables give a date where it is known and a range where it is not.
        return used | _spare_dates(table, used, with_labels=not chosen.keys() & used.keys())
    if name := usual_column(table, "date"):
        return used | {"date": name} | _spare_dates(table, used, with_labels=True)
    keys = {column_key(name): name for name in table.columns}
    for start, end in _BARE_PAIRS:
        if start in keys and end in keys:
            return {"earliest": keys[start], "latest": keys[end]}
    if not used and (required or any(_DATE_LIKE.search(plain(name)) for name in table.columns)):
        raise _doubt(table, "date", "has no column with a usual name for dates")
    return used
