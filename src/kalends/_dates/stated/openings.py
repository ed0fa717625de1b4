"""Where dating clauses begin, for `Dater` to hide them and for `stated_dates` to look into them.

A clause begins with a word for the year, which may be a regnal one, or with the year itself. The
patterns are for the words of `TOKENS`, which have u for v, i for j and e for ae.
"""

from ..._text.shingle_rules import word_rules

TOKENS = word_rules(keep_numbers=True)

# Every year in words has one of these.
ORDINAL = r"(?:mil+|(?:(?:d[uo]|t[re]|qu|se|o[ct]|n[ouia])\w{0,6})?[cg]ent)[ei][sn]{1,2}[ie]m\w*"
_MILLE = r"mil+e?"
_TIMES = r"(?:(?:d[eou]|t[re]|[qkcsohwunm])\w{0,8}?)?"
_CENT = rf"{_TIMES}(?:ch?|(?<=[nieo])g)en(?:[sz]|t[sz]?|tum?|tis?|tos|ti?es?me)"
_THOUSAND = r"(?:ein)?(?:th?|d)[aou]{0,2}[uwůú][eo]?s+[aei]u?n[tdg]\w*"
_HUNDRED = r"\w*h[uo]n[dt]\w{2,}"
LARGE_WORD = f"{ORDINAL}|{_MILLE}|{_CENT}|{_THOUSAND}|{_HUNDRED}"

_NAMES_OF_YEARS = [
    "anno",
    r"ann[iu]s? (?:ab|domini|dominic\w+|regni|imperii)",
    r"indi[ct]+ion\w*",
    "incarna[ct]ion[ei]s?",
    r"in the (?:\w+ ){0,3}ye[ae]?re?",
    r"yea?re? of (?:oure? lorde?|grace|the reign)",
    "l an",
    "mil+iaires?",
    "en lan",
    "im iahre?",
    r"nach (?:[ck]h?ristu?[ies]+|gott?es) geburt\w*",
]
# A thousand or a hundred by itself is seldom a year.
_YEARS_IN_WORDS = [
    ORDINAL,
    rf"{_MILLE} (?:et )?(?:\w+ )?(?:{_CENT}|[iux]*c+)",
    rf"{_THOUSAND} (?:\w+ ){{0,3}}{_HUNDRED}",
    r"(?:\w*(?:z|c|te)e\w{0,3}n|\w+te[iy]n|eleuen|twelue|\w+l[ie]?f|\w+usen[dt]\w*)"
    r" ?h[uo]n[dt]\w+",
]
# The tokens take only some ways of writing a numeral for a number: not Mccxlv, nor Mo CCo quinto.
_YEARS_IN_NUMERALS = [
    r"(?:mo?c|mdc|mo?lx|mxc|dcc)[clxuio]*(?:[mnt]o)?",
    r"mo [clx][clxuio]*(?:[mnt]o)?",
    r"m (?:o )?c+o?",
]

# The words after an opening that are hidden. A regnal year with the ruler's titles seldom has more.
CLAUSE_WORDS = 10
# It is ten times as quick to try the pattern only near four characters that a match must have.
# Each stem gives the least and the most characters from the start of a match to the stem's last.
# A space stands for anything but a letter.
_FIRST_LETTERS = (
    "ann|ind|inc|yea|yer|l a|en |im |nac|mil|mcc|mcl|mcx|mlx|mxc|moc|mol|mdc|dcc|m c|m o"
)
STEMS = {
    **{f" {letters}": (2, 2) for letters in _FIRST_LETTERS.split("|")},
    **dict.fromkeys(["mo c", "mo l", "mo x"], (3, 3)),
    "n th": (4, 4),
    **dict.fromkeys(["cent", "gent"], (3, 11)),
    **dict.fromkeys(["hund", "hunt", "hond"], (4, 50)),
}


def clause_pattern() -> str:
    """For a line of words with a space after each. A year in words is hidden to its end."""
    in_words, rest = "|".join(_YEARS_IN_WORDS), rf"(?: \S+){{0,{CLAUSE_WORDS}}}"
    openings = "|".join([*_NAMES_OF_YEARS, in_words, *_YEARS_IN_NUMERALS])
    return rf"(?<!\S)(?:{openings})(?!\S)(?:{rest} (?:{in_words})(?!\S))?{rest}"
