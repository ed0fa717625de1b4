"""Read dates as editors write them."""

import datetime
import math
import numbers
import re
from collections.abc import Iterable, Sequence

from .numbers import ShortForm, settle_numbers
from .reigns import Reigns, ReignTable, as_reigns, english_reigns
from .spans import span
from .tokens import tokenize
from .words import UNDATED, WORDS, plain

Span = tuple[int | None, int | None]

MAX_DATE_LENGTH = 300
_FIRST_EXCEL_YEAR = 1900
# Most labels are a year, a range, or a day and month with a year; those skip the grammar.
_YEAR = r"([1-9]\d\d|1\d{3}|20\d\d)"
_PLAIN = re.compile(rf"(?:(?:[1-9]|1\d|2[0-8]) ([A-Za-z]+) )?{_YEAR}|{_YEAR}[-x–]{_YEAR}", re.ASCII)
_NEGATIVE = re.compile(r"-[\d.]+")
# A spreadsheet's ways with the number 1245: "1,245" and "1.245E+03".
_SPREADSHEET_NUMBER = re.compile(r"[12],\d{3}|-?\d\.\d+[eE]\+0\d", re.ASCII)
_SHORT_FORM = re.compile(r"(?<![\d/-])(\d{3,4})-(\d\d)(?!\d)(-\d)?", re.ASCII)


def parse_date(written: object, *, reigns: ReignTable | None = None) -> Span:
    """Return the earliest and latest year of a date as an editor wrote it.

    Parameters
    ----------
    written : str, number, datetime.date or None
        Such as ``"12 March 1245"``, ``"1230x1240"``, ``"s. xiii"`` or ``"44 BC"``.
    reigns : "english" or mapping, optional
        Needed for regnal years such as ``"2 Edw. III"``. A mapping gives each ruler's first and
        last day: ``{"Louis IX": ("1226-11-08", "1270-08-25")}``.

    Returns
    -------
    earliest, latest : int or None
        Years BC are negative, and there is no year zero. An open or unknown end is None.

    Raises
    ------
    ValueError
        If the date cannot be read, or can be read in two ways.

    Examples
    --------
    >>> parse_date("1230-40")
    (1230, 1240)
    >>> parse_date("before 1250")
    (None, 1250)
    """
    return _parse(_as_label(written), as_reigns(reigns), None)


def parse_column(cells: Sequence[object], reigns: Reigns | None) -> list[Span | ValueError]:
    """Read a column of dates, whose clear rows decide what "1201-12" means in the others."""
    # Dates repeat, so each is read once.
    all_text = set(map(type, cells)) <= {str}
    written = cells if all_text else list(map(_as_label, cells))
    labels = {each: _as_label(each) for each in set(written)}
    distinct = set(labels.values())
    short_form = _usual_short_form(distinct)
    outcomes: dict[str, Span | ValueError] = {}
    # A lone 0 often means "unknown", but among years BC it is where the numbers cross the era.
    if any(_NEGATIVE.fullmatch(label) for label in distinct):
        outcomes = dict.fromkeys(["0", "0.0"], (-1, 1))
    for label in distinct - outcomes.keys():
        try:
            outcomes[label] = _parse(label, reigns, short_form)
        except ValueError as error:
            outcomes[label] = error
    spans = [outcomes[labels[each]] for each in written]
    return spans if all_text else _without_excel_slips(cells, spans)


def _without_excel_slips(
    cells: Sequence[object], spans: list[Span | ValueError]
) -> list[Span | ValueError]:
    """Refuse date cells among far older years: Excel makes 29 May 1903 of the number 1245."""
    made = {
        row
        for row, cell in enumerate(cells)
        if isinstance(cell, datetime.date) and cell.year >= _FIRST_EXCEL_YEAR
    }
    written = [span for row, span in enumerate(spans) if row not in made] if made else []
    years = [year for span in written if isinstance(span, tuple) for year in span if year]
    if years and max(years) < _FIRST_EXCEL_YEAR - 100:
        for row in made:
            spans[row] = ValueError(
                f"The date {cells[row]:%Y-%m-%d} is centuries after the others, so a spreadsheet "
                "may have made it from a number; format the cell as text and type it again."
            )
    return spans


def _as_label(written: object) -> str:
    label = str(written)
    if written is None or label in ("NaT", "<NA>"):
        return ""
    if isinstance(written, str):
        spreadsheet = _SPREADSHEET_NUMBER.fullmatch(label)
        return _as_label(float(label.replace(",", ""))) if spreadsheet else label
    if isinstance(written, datetime.date):
        return f"{written.year:04}"
    if isinstance(written, numbers.Real) and not isinstance(written, numbers.Integral):
        return str(math.floor(written) if math.isfinite(written) else written)
    return label if isinstance(written, numbers.Integral) else _as_label(label)


def _usual_short_form(labels: Iterable[str]) -> ShortForm | None:
    seen: set[ShortForm] = set()
    for label in labels:
        for year, digits, day in _SHORT_FORM.findall(label[:MAX_DATE_LENGTH]):
            if int(digits) > 12:
                seen.add("range")
            elif day or 0 < int(digits) <= int(year) % 100 < 85:
                seen.add("month")
    return seen.pop() if len(seen) == 1 else None


def _parse(written: str, reigns: Reigns | None, short_form: ShortForm | None) -> Span:
    if match := _PLAIN.fullmatch(written):
        month, year, first, last = match.groups()
        if year and (not month or (not reigns and WORDS.get(month.lower()) == ("M", 0))):
            return int(year), int(year)
        if first and len(first) <= len(last) and int(first) <= int(last):
            return int(first), int(last)
    return _parse_by_grammar(written, reigns, short_form)


def _parse_by_grammar(written: str, reigns: Reigns | None, short_form: ShortForm | None) -> Span:
    if len(written) > MAX_DATE_LENGTH:
        raise ValueError(
            f"Cannot read the date {written[:40]!r}...: "
            f"it has more than {MAX_DATE_LENGTH} characters."
        )
    # Only its capital tells the October of "12 X 1245" from the range "12 x 1245".
    label = " ".join(plain(re.sub(r"\b(\d\d?) X (?=\d{4})", r"\1.x.", written)).split())
    if UNDATED.fullmatch(re.sub(r"[-–—\s.?/()\[\]]|^#(?=n/a)|(?<=9\.)0$", "", label)):
        return None, None
    try:
        tokens = tokenize(reigns.rewrite(label).strip() if reigns else label)
        settle_numbers(tokens, short_form)
        return span(tokens)
    except ValueError as error:
        reason = str(error)
        if reigns is None and english_reigns().mentioned_in(label):
            reason = "a regnal year needs the reigns option, such as 'english'"
        raise ValueError(f"Cannot read the date {written!r}: {reason}.") from None
