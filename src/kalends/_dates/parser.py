"""Read dates as editors write them."""

import re

from .edtf import from_edtf
from .label_tokens import tokenize
from .reigns import Reigns, ReignTable, as_reigns, english_reigns
from .short_numbers import ShortForm, settle_numbers
from .spans import Span, span
from .spellings import plain_label, standard_spelling
from .undated_labels import is_undated, without_undated_mark
from .values import as_label
from .words import WORDS

MAX_DATE_LENGTH = 300
# Most labels are a year, a range, or a day and month with a year; those skip the grammar.
_YEAR = r"([1-9]\d\d|1\d{3}|20\d\d)"
_DAY = r"(?:[1-9]|1\d|2[0-8])"
_PLAIN = re.compile(
    rf"(?:{_DAY} ([A-Za-z]+) |{_DAY}\. ?(?:[1-9]|1[0-2])\. ?)?{_YEAR}"
    rf"|{_YEAR} ([A-Za-z]+) {_DAY}|{_YEAR}(?:[-x–]| x ){_YEAR}",
    re.ASCII,
)


def parse_date(written: object, *, reigns: ReignTable | None = None) -> Span:
    """Return the earliest and latest year of a date as an editor wrote it.

    Parameters
    ----------
    written : str, number, datetime.date or None
        Such as ``"12 March 1245"``, ``"1230x1240"``, ``"s. xiii"``, ``"44 BC"`` or EDTF's
        ``"124X"``.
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
    return parse_label(as_label(written), as_reigns(reigns), None)


def parse_label(written: str, reigns: Reigns | None, short_form: ShortForm | None) -> Span:
    """Read a label. `short_form` says what the likes of "1201-12" mean, if that is known."""
    if match := _PLAIN.fullmatch(written):
        month, year, first, last = match[1] or match[4], match[2] or match[3], match[5], match[6]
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
    label = plain_label(from_edtf(written.strip()) or written)
    if is_undated(label):
        return None, None
    try:
        stated = without_undated_mark(label)
        tokens = tokenize(standard_spelling(reigns.rewrite(stated).strip() if reigns else stated))
        settle_numbers(tokens, short_form)
        return span(tokens)
    except ValueError as error:
        reason = str(error)
        if reigns is None and english_reigns().mentioned_in(label):
            reason = "a regnal year needs the reigns option, such as 'english'"
        raise ValueError(f"Cannot read the date {written!r}: {reason}.") from None
