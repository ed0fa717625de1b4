"""Read a column of dates, whose clear rows decide what the doubtful ones mean."""

import re
from collections.abc import Iterable, Sequence

from .edtf import is_season
from .parser import MAX_DATE_LENGTH, parse_label
from .reigns import Reigns
from .short_numbers import ShortForm
from .spans import Span
from .spreadsheets import false_dates
from .values import as_label

_NEGATIVE = re.compile(r"-[\d.]+")
_SHORT_FORM = re.compile(r"(?<![\d/-])(\d{3,4})-(\d\d)(?!\d)(-\d)?", re.ASCII)


def parse_column(cells: Sequence[object], reigns: Reigns | None) -> list[Span | ValueError]:
    """Return each cell's earliest and latest year, or the reason why it cannot be read."""
    labels = list(map(as_label, cells))
    distinct = set(labels)
    short_form = _usual_short_form(distinct)
    outcomes: dict[str, Span | ValueError] = {}
    # A lone 0 often means "unknown", but among years BC it is where the numbers cross the era.
    if any(_NEGATIVE.fullmatch(label) for label in distinct):
        outcomes = dict.fromkeys(["0", "0.0"], (-1, 1))
    for label in distinct - outcomes.keys():
        try:
            outcomes[label] = parse_label(label, reigns, short_form)
        except ValueError as error:
            outcomes[label] = error
    spans = [outcomes[label] for label in labels]
    errors = false_dates(cells, spans)
    return [errors.get(row, span) for row, span in enumerate(spans)]


def _usual_short_form(labels: Iterable[str]) -> ShortForm | None:
    """Return what the likes of "1201-12" are in the rows that can be read in only one way."""
    seen: set[ShortForm] = set()
    for label in labels:
        for year, digits, day in _SHORT_FORM.findall(label[:MAX_DATE_LENGTH]):
            if is_season(year, digits):
                seen.add("month")
            elif int(digits) > 12:
                seen.add("range")
            elif day or 0 < int(digits) <= int(year) % 100 < 85:
                seen.add("month")
    return seen.pop() if len(seen) == 1 else None
