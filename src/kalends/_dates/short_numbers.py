"""Settle whether each short number in a date is a year, a century, a day or a month."""

import re
from typing import Literal

from .label_tokens import Token, shape

#: What the last digits of "1201-12" mean.
ShortForm = Literal["month", "range"]

# "1298-02" is taken to cross into the next century only if the range is this short.
_LONGEST_ROLLOVER = 15


def settle_numbers(tokens: list[Token], short_form: ShortForm | None) -> None:
    """Turn years into Y and centuries into K, in place. Days and months are left as n."""
    _find_centuries(tokens)
    _find_short_years(tokens)
    _complete_decades(tokens)
    for position in range(len(tokens) - 2):
        rest = shape(tokens[position:])
        start, link, end = tokens[position : position + 3]
        if re.match("Y[-x/]Y", rest) and "B" not in rest and not (start.negative or end.negative):
            completed = start.value // 1000 * 1000 + end.value  # 1295-305
            if len(end.text) == 3 and 0 < completed - start.value < 100:
                end.value = completed
        # In "1245 - 3 March 1246" the 3 is a day.
        is_day = re.match(r"Y[-x/|]n([-x/|]n)?M,?A?Y|Y\|n[nM]", rest) and end.value <= 31
        if re.match("Y[-x/|]n", rest) and not is_day:
            _complete_year(start, link, end, "B" in rest, short_form)
    _check_days_and_months(tokens)


def _relabel(tokens: list[Token], pattern: str, old: str, new: str) -> None:
    for match in re.finditer(pattern, shape(tokens)):
        for token in tokens[match.start() : match.end()]:
            if token.symbol in old:
                token.symbol = new


def _find_centuries(tokens: list[Token]) -> None:
    link = "[BA]?p?[-x/|,][p~<>-]*"
    _relabel(tokens, f"(?:[noR]{link})*[noR]C", "noR", "K")
    _relabel(tokens, f"(?<!K)Cp?[noR](?:{link}[noR])*", "noR", "K")
    _relabel(tokens, f"^[(~<>p]*(?:R{link})*R[AB]", "R", "K")  # Papyrologists' "II-III d.C."
    symbols = shape(tokens)
    if "R" in symbols or re.search("(?<!K)C(?!p?K)", symbols):
        raise ValueError("write a century as '13th century' or 's. xiii'")
    if "o" in symbols and "M" not in symbols:
        raise ValueError("an ordinal needs a month or the word 'century'")
    _relabel(tokens, "o", "o", "n")


def _find_short_years(tokens: list[Token]) -> None:
    """Mark years below 100: those beside an era, or in a range with no day or month in sight."""
    symbols = shape(tokens)
    if re.fullmatch("n[-/]Y", symbols) and tokens[0].value <= 12 and tokens[2].value >= 1000:
        raise ValueError("it may be a month and a year, or a range")
    if re.fullmatch("n/n", symbols) and tokens[1].value <= 31:
        raise ValueError("it may be a day and a month, or two years")
    if re.fullmatch(r"[(~<>A]*n(?:[(~<>AB]*[-x/|][(~<>A]*[nY])*[(~<>AB]*", symbols):
        long_year = symbols.find("Y")
        _relabel(tokens[:long_year] if long_year > 0 else tokens, "n", "n", "Y")
    _relabel(tokens, "(?<![YK])An|^Bn$|(?<!Y[-x/|])n[AB]", "n", "Y")


def _complete_decades(tokens: list[Token]) -> None:
    century = 0
    for token in tokens:
        if token.symbol == "D" and token.value < 100 and "B" not in shape(tokens):
            if not century and "A" not in shape(tokens):
                raise ValueError(f"the {token.text} need a century, AD or BC")
            token.value += century  # 1210s-20s
        elif token.symbol in "YD":
            century = token.value // 100 * 100


def _complete_year(
    start: Token, link: Token, end: Token, before_christ: bool, short_form: ShortForm | None
) -> None:
    """Read the end of "1230-40", "1185/6" or "245/4 BC"; leave the month of "1245-03" alone."""
    step = 10 ** len(end.text)
    completed = start.value - start.value % step + end.value
    if start.negative or start.value < step:
        year = end.value
    elif before_christ:
        # "330-20 BC" is taken as written, which also covers 330 to 320.
        shortened = completed == start.value - 1 or (link.symbol == "/" and completed < start.value)
        year = completed if shortened else end.value
    else:
        rolled = completed + step
        near = rolled - start.value <= (_LONGEST_ROLLOVER if step == 100 else 1)
        year = rolled if completed < start.value and near else completed
        if link.symbol == "|" and year < start.value:
            raise ValueError(f"write the year {end.text} in full")
        if link.symbol in "-/" and step == 100 and 1 <= end.value <= 12:
            is_range = year > start.value and (
                short_form == "range" or (link.symbol == "/" and year == start.value + 1)
            )
            if not is_range and completed > start.value and short_form is None:
                raise ValueError(
                    f"it may be month {end.value} of {start.value} or the years "
                    f"{start.value} to {year}; write the day or both years in full"
                )
            if not is_range:
                return
    end.symbol, end.value, end.text = "Y", year, str(year)


def _check_days_and_months(tokens: list[Token]) -> None:
    symbols = shape(tokens)
    if not re.search("[YKD]", symbols):
        raise ValueError("it has no year, or one of two digits without AD or BC")
    for position, token in enumerate(tokens):
        if token.symbol != "n":
            continue
        before = symbols[:position]
        if "M" in symbols:
            limit = 31
        elif "Y" not in before:
            limit = 0
        else:
            # A single number after a year can only be its month.
            has_partner = "n" in before[before.rindex("Y") :] or symbols[position:][:2] == "nn"
            limit = 31 if has_partner else 12
        if not 1 <= token.value <= limit:
            raise ValueError(f"{token.text} is not a day, a month or a whole year")
