"""Regnal years, such as "2 Edw. III"."""

import re
from collections.abc import Mapping
from datetime import date
from functools import cache

from .words import plain, roman_value

#: "english", or each ruler's name with the first and last day of the reign.
ReignTable = str | Mapping[str, tuple[str | date, str | date]]

# The day from which each ruler's years were counted, and the day the reign ended.
_ENGLISH = {
    "William I": ("1066-12-25", "1087-09-09"),
    "William II": ("1087-09-26", "1100-08-02"),
    "Henry I": ("1100-08-05", "1135-12-01"),
    "Stephen": ("1135-12-22", "1154-10-25"),
    "Henry II": ("1154-12-19", "1189-07-06"),
    "Richard I": ("1189-09-03", "1199-04-06"),
    "John": ("1199-05-27", "1216-10-19"),
    "Henry III": ("1216-10-28", "1272-11-16"),
    "Edward I": ("1272-11-20", "1307-07-07"),
    "Edward II": ("1307-07-08", "1327-01-20"),
    "Edward III": ("1327-01-25", "1377-06-21"),
    "Richard II": ("1377-06-22", "1399-09-29"),
    "Henry IV": ("1399-09-30", "1413-03-20"),
    "Henry V": ("1413-03-21", "1422-08-31"),
    "Henry VI": ("1422-09-01", "1461-03-04"),
    "Edward IV": ("1461-03-04", "1483-04-09"),
    "Edward V": ("1483-04-09", "1483-06-25"),
    "Richard III": ("1483-06-26", "1485-08-22"),
    "Henry VII": ("1485-08-22", "1509-04-21"),
    "Henry VIII": ("1509-04-22", "1547-01-28"),
    "Edward VI": ("1547-01-28", "1553-07-06"),
    "Mary I": ("1553-07-06", "1558-11-17"),
    "Philip and Mary": ("1554-07-25", "1558-11-17"),
    "Elizabeth I": ("1558-11-17", "1603-03-24"),
    "James I": ("1603-03-24", "1625-03-27"),
    "Charles I": ("1625-03-27", "1649-01-30"),
    "Charles II": ("1649-01-30", "1685-02-06"),
    "James II": ("1685-02-06", "1688-12-11"),
    "William and Mary": ("1689-02-13", "1694-12-28"),
    "William III": ("1689-02-13", "1702-03-08"),
    "Anne": ("1702-03-08", "1714-08-01"),
    "George I": ("1714-08-01", "1727-06-11"),
    "George II": ("1727-06-11", "1760-10-25"),
    "George III": ("1760-10-25", "1820-01-29"),
    "George IV": ("1820-01-29", "1830-06-26"),
    "William IV": ("1830-06-26", "1837-06-20"),
    "Victoria": ("1837-06-20", "1901-01-22"),
}
_CONTRACTIONS = {"james": "jas|jac", "charles": "chas|car", "william": "wm|gul", "and": "&"}


class Reigns:
    """A table of reigns that rewrites regnal years as calendar years."""

    def __init__(self, table: Mapping[str, tuple[str | date, str | date]]) -> None:
        if not table:
            raise ValueError("The table of reigns is empty.")
        self._names = sorted(table, key=len, reverse=True)
        self._days = [_first_and_last_day(name, table[name]) for name in self._names]
        rulers = [_ruler_pattern(name, self._names) for name in self._names]
        self._rulers = [re.compile(ruler) for ruler in rulers]
        year = r"(\d\d?)(?:st|nd|rd|th)?"
        self._pattern = re.compile(
            rf"(?:\b{year}(?: ?(?:[-–/x×&]|and) ?{year})? ?(?:year )?(?:of )?|\btemp\.? ?|\b)"
            rf"(?:king |queen )?({'|'.join(rulers)})"
        )

    def rewrite(self, label: str) -> str:
        """Replace each regnal year or whole reign in a plain label by a range of years."""
        return self._pattern.sub(self._years, label)

    def mentioned_in(self, label: str) -> bool:
        return self._pattern.search(label) is not None

    def _years(self, match: re.Match[str]) -> str:
        found = [n for n, ruler in enumerate(self._rulers) if ruler.fullmatch(match[3])]
        if len(found) > 1:
            raise ValueError(f"it may mean {' or '.join(self._names[n] for n in found)}")
        name, (start, end) = self._names[found[0]], self._days[found[0]]
        if not match[1]:
            return f" {start.year:04}–{end.year:04} "
        first, last = int(match[1]), int(match[2] or match[1])
        if name == "Henry VI" and first == last == 49:
            return " 1470–1471 "  # Restored, he counted on as though never deposed.
        if name == "Philip and Mary" and re.search(r"\d ?(&|and) ?\d", match[0]):
            last = first  # In "1 & 2 Philip and Mary" the second year is the queen's.
        n_years = end.year - start.year + ((end.month, end.day) >= (start.month, start.day))
        if not 1 <= first <= last <= n_years:
            raise ValueError(f"the years of {name} run from 1 to {n_years}")
        closing = start.year + last - ((start.month, start.day) == (1, 1))
        return f" {start.year + first - 1:04}–{min(closing, end.year):04} "


def _first_and_last_day(name: str, days: tuple[str | date, str | date]) -> tuple[date, date]:
    try:
        start, end = (date.fromisoformat(str(day).strip()[:10].zfill(10)) for day in days)
    except (TypeError, ValueError):
        raise ValueError(f"Give the first and last day of {name}'s reign as YYYY-MM-DD.") from None
    if start > end:
        raise ValueError(f"The reign of {name} ends before it begins.")
    return start, end


def _ruler_pattern(name: str, all_names: list[str]) -> str:
    """Match a name, whole or cut short, and its number in Roman or Arabic figures."""
    words = re.findall(r"\w+", plain(name))
    if not words:
        raise ValueError("A ruler in the table of reigns has no name.")
    number = ""
    if len(words) > 1 and (value := roman_value(words[-1])):
        number = rf" ?(?:{words.pop()}|{value})\b\.?"
        if sum(plain(other).startswith(words[0] + " ") for other in all_names) == 1 == value:
            number = f"(?:{number})?"
    spellings = [
        # "Mar." and "Aug." are months, so such names are not cut that short.
        [word[:n] for n in range(len(word), 2, -1) if word[:n] not in ("mar", "aug", "jan", "jul")]
        + [word, _CONTRACTIONS.get(word, word)]
        for word in words
    ]
    return " ?".join(rf"(?:{'|'.join(forms)})(?![a-z])\.?" for forms in spellings) + number


@cache
def english_reigns() -> Reigns:
    return Reigns(_ENGLISH)


def as_reigns(table: ReignTable | None) -> Reigns | None:
    """Return the table that a user's `reigns` argument stands for."""
    if table is None:
        return None
    if isinstance(table, Mapping):
        return Reigns(table)
    if str(table).lower() == "english":
        return english_reigns()
    raise ValueError(f"Unknown reigns {table!r}: choose 'english' or give a table of reigns.")
