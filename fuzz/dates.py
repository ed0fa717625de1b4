"""Fuzz `parse_date`: any text gives an ordered pair of years or one of its own messages.

Usage: pip install atheris; python fuzz/dates.py -max_total_time=600
"""

import re
import sys

import atheris

with atheris.instrument_imports(include=["kalends"]):
    from kalends._dates.parser import parse_date
    from kalends._dates.undated_labels import is_undated
    from kalends._dates.words import WORDS, plain

# Random bytes seldom spell a word, so most inputs are put together from the parser's own.
PIECES = [
    *dict(zip(WORDS.values(), WORDS, strict=True)).values(),
    *"-–/x,;()[]?.<>~+0123456789",
    *["c", "s", "th", "xiii", "iv", "1245", "1201", "99", "03", "12", "44", "833", "12450312"],
    *["Edw. III", "John", "Mary", "temp.", "bc", "ad", "before", "after", "march", "a)"],
    *["X", "XX", "..", "%", "±", "n.d.", "AH", "512", "1118", "--"],
]
EDTF_PIECES = [*"-/,[]{}?~%+X012", "..", "1245", "12", "00", "21", "S2", "T10:00", "Z"]
# Python's own ValueErrors must not pass for an explanation.
ACCIDENTS = re.compile("invalid literal|substring not found|unpack|empty sequence|zip\\(")


def check(data: bytes) -> None:
    if not data:
        return
    mode, rest = data[0], data[1:]
    if mode & 14 == 14:
        label = "".join(EDTF_PIECES[b % len(EDTF_PIECES)] for b in rest)
    elif mode & 6:
        label = "".join(
            PIECES[(b & 127) % len(PIECES)].replace("_", " ") + " " * (b >> 7) for b in rest
        )
    else:
        label = rest.decode("utf8", "ignore")
    try:
        first, last = parse_date(label, reigns="english" if mode & 1 else None)
    except ValueError as error:
        message = str(error)
    else:
        check_years(label, first, last)
        return
    assert message.startswith("Cannot read the date"), label
    assert not ACCIDENTS.search(message.replace(repr(label), "")), label


def check_years(label: str, first: int | None, last: int | None) -> None:
    if first is None and last is None:
        assert is_undated(re.sub(r"[\W0]", "", plain(label))) or label == "NaT", label
    assert all(year is None or (year and -10_200 < year < 2_300) for year in (first, last)), label
    if first is not None and last is not None:
        assert first <= last, label


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
