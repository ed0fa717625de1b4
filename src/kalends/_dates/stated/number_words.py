"""Number words in Latin, French, German and English, as scribes and early printers spelt them.

The patterns are for words in small letters and without accents, with u for v, i for j and y, s for
ß, and no doubled letter. One word may join several, as "drewzehenhundert" does.
"""

import re
from dataclasses import dataclass
from functools import cached_property

from ..words import plain

# A twenty that multiplies the number before it, as in quatre-vingts and threescore.
SCORE = -20
MOST_PARTS, MOST_LETTERS = 6, 60  # ein-tausend-sechs-hundert-vier-und-zwanzig


@dataclass(frozen=True, eq=False)
class Language:
    values: dict[int, str]
    ending: str  # of an ordinal
    joints: str  # what may stand between the parts of one word
    links: str  # the words that may stand between the parts of a year

    def parts(self, letters: str) -> tuple[int, ...] | None:
        """The values that a `simplified` word joins: none for a link, and None for other words."""
        if re.fullmatch(self.links, letters):
            return ()
        return self._split(letters, 0, MOST_PARTS) if len(letters) <= MOST_LETTERS else None

    def _split(self, letters: str, start: int, n_parts: int) -> tuple[int, ...] | None:
        for end in range(len(letters), start, -1) if n_parts else ():
            if found := self._part.fullmatch(letters, start, end):
                value = list(self.values)[(found.lastindex or 0) - 1]
                if re.compile(self.ending).fullmatch(letters, end):
                    return (value,)
                if rest := self._split(letters, end, n_parts - 1):
                    return value, *rest
        return None

    @cached_property
    def _part(self) -> re.Pattern[str]:
        values = "|".join(f"({letters})" for letters in self.values.values())
        return re.compile(f"(?:^|(?<=.)(?:{self.joints}))(?:{values})")


def simplified(word: str) -> str:
    letters = plain(word).replace("v", "u").replace("j", "i").replace("y", "i")
    return re.sub(r"(.)\1+", r"\1", letters.replace("uu", "w"))


_TH = "[ei][sn]{1,2}[ie]m"  # -esim-, -ensim-
_TENS, _HUNDREDS = f"[cgts]{_TH}", f"[cg]ent{_TH}"
LATIN = Language(
    {
        1: "prim|un", 2: "se[cg]und|du", 3: "ter[ct]i", 4: "quart", 5: "quinc?t", 6: "se[xs]t",
        7: "sep?tim", 8: "h?oc?ta[ub]", 9: "non", 10: "de[cg]im", 11: "unde[cg]im",
        12: "du?ode[cg]im", 13: "tre(?:s)?decim", 14: "quatuordecim", 15: "quindecim",
        16: "sex?decim", 18: f"duodeui{_TENS}", 19: f"undeui{_TENS}", 20: f"ui{_TENS}",
        30: f"tr[ie]{_TENS}", 40: f"quadra{_TENS}", 50: f"quinqua{_TENS}", 60: f"sexa{_TENS}",
        70: f"sep?tua{_TENS}", 80: f"oct(?:o|ua|oa|a){_TENS}", 90: f"nona{_TENS}",
        100: _HUNDREDS, 200: f"du[oe]?{_HUNDREDS}", 300: f"tr[ei]s?{_HUNDREDS}",
        400: f"(?:quadr[ia]n?|quater|quatuor){_HUNDREDS}", 500: f"quin(?:que)?{_HUNDREDS}",
        600: f"se[xs]{_HUNDREDS}|sexent{_TH}", 700: f"sept(?:in?|e[mn]|ua){_HUNDREDS}",
        800: f"oct(?:in?|o|ua){_HUNDREDS}", 900: f"no(?:n|n[ia]n?|ue[mn]|uin){_HUNDREDS}",
        1000: f"mil{_TH}|milen",
    },
    ending="(?:o|us|um|i)(?:que)?",
    joints="o?",
    links="et|ac|atque",
)  # fmt: skip
# Italian notaries count the years with cardinals: anni ab incarnatione mille centum viginti duo.
LATIN_CARDINALS = Language(
    {
        1: "un[ou]s?", 2: "duo(?:bus|s)?", 3: "tres|tribus", 4: "quatu?or", 5: "quinque", 6: "sex",
        7: "septem", 8: "octo", 9: "nouem", 10: "decem?", 11: "undecim", 12: "duodecim",
        13: "tredecim", 14: "quatu?ordecim", 15: "quindecim", 16: "sex?decim", 20: "uiginti",
        30: "tr[ie]ginta", 40: "quadraginta", 50: "quinquaginta", 60: "sexaginta",
        70: "septuaginta", 80: "oct(?:o|ua)ginta", 90: "nonaginta", 100: "centum?",
        **{n: f"{x}[cg]ent(?:is?|os|um)" for n, x in [
            (200, "duo?"), (300, "tre"), (400, "quadrin"), (500, "quin"), (600, "se[sx]"),
            (700, "septin"), (800, "octin"), (900, "non(?:in)?"),
        ]},
        1000: "mile",
    },
    ending="",
    joints="",
    links="et|ac",
)  # fmt: skip
FRENCH = Language(
    {
        1: "h?ung?|une|prem[ie]+r|primer", 2: "d(?:eu|ou)l?[xsz]|d[uo]s|second",
        3: "tr(?:oi|ei|oe)[sxz]|troi|tier[sz]", 4: "(?:qu?|k|c)atre?|quart",
        5: "[cs]h?i[ue]?n(?:c|q|cq|k)u?|quint", 6: "si[xsz]|sie[sx]", 7: "sept?|set|siet",
        8: "h?(?:ui|oi|wi|oui)c?t", 9: "n(?:eu|ue|oeu|o)f|neu|n(?:eu|o)ui?es?me",
        10: "di[xsz]",
        11: "(?:o|u|ou)n[zs]e?", 12: "d(?:ou|o)(?:ze?|se)", 13: "tr[ea]i?(?:ze?|se)",
        14: "(?:qu?|k|c)ator[zs]e?", 15: "(?:qu|k)in[zs]e?", 16: "s(?:ei?|ai)(?:ze?|se)",
        SCORE: "uing?t[sz]?|uing?[sz]", 30: "tr[ea]nte?", 40: "(?:qu?|k|c)ar[ae]u?nte?",
        50: "[cs]h?i[ue]?n(?:c|q|cq|k)u?[ae]u?nte?", 60: "s[oe]i?[xs]+[ae]u?nte?", 70: "sep?tante?",
        80: "(?:oct|h?uit|oit)ante?", 90: "nonante?", 100: "ch?en(?:t[sz]?|[sz])", 1000: "mile?",
    },
    ending="(?:(?:ie|e|i)s?me)?",
    joints="",
    links="et|e|an[sz]",
)  # fmt: skip
_Z = "(?:t?z|cz|tcz|sz|zc)"
_TEN, _TY = f"(?:{_Z}|c)e(?:he?|che?)?n", f"(?:{_Z}|c(?=[ie])|s(?=[ie]))[ie]?(?:gk?|ch?|c?k)"
_UNITS = {
    3: "dr(?:e?i|[eai]?[uw]e?|[uo]i|ie|ai)", 4: "[uf](?:ie?|ei?)r",
    5: "[uf](?:ue?|i|iu|ui|o)[nm]p?[fu]",
    6: "se(?:ch|h)s?|se[ck]s", 7: "s(?:ie?|u)[bu][ei]?n", 8: "[ae]c?ht",
    9: "n(?:[ei]?[uw]e?|ui|ewu|iwu|iwi)n",
}  # fmt: skip
_STEMS = _UNITS | {7: f"{_UNITS[7]}|sie?b", 8: "[ae]c?ht?"}
GERMAN = Language(
    {
        1: "[ea]in(?:e[mn]?|s)?|i?ersten", 2: f"{_Z}[wu](?:[ea]i(?:e?n)?|o|en|ai?i)|andere?n",
        **_UNITS, 3: f"{_UNITS[3]}(?:en)?|dri[td]en", 8: f"{_UNITS[8]}(?:ode?n|en)?", 10: _TEN,
        11: "(?:[ea]in?d?|e)l[ie]?[fu]", 12: f"{_Z}[wu](?:e|o|oe)l[ie]?[fu]",
        **{10 + n: f"(?:{x}){_TEN}" for n, x in _STEMS.items()}, 20: f"{_Z}[wu][ae]i?n{_TY}",
        **{10 * n: f"(?:{x}){_TY}" for n, x in _STEMS.items()},
        100: "h[uo]n[dt]+[ei]r[td]+h?", 1000: "(?:th?|d)[aou]?[uw][eo]?s[ei]n[tdg]+",
    },
    ending="(?:[ieo]?s?[td]+[ei][nm]?|(?<=[fn])[ei]|iar)?",
    joints="(?:un[dt]*e?)?",
    links="un[dt]*e?|[ig]a[eh]?r[ei]?n?|d[aeo]r|(?:d[aeo]r?)?n[ao]c?h|in|im|an|am|deme?|den",
)  # fmt: skip
_LOW_UNITS = {
    3: "dr(?:e|i|ie)", 4: "[uf]ei?re?", 5: "[uf](?:i|ie|e|o)[fu]e?", 6: "s[eo]se?",
    7: "s[eo]uene?", 8: "achte?", 9: "negh?ene?",
}  # fmt: skip
# Doubled letters are gone, so "druttein" and "achttein" have one t.
_LOW_STEMS = _LOW_UNITS | {3: "dr[iou]|d[eo]r", 8: "ach(?:ten?)?"}
_LOW_TEN, _LOW_TY = "tei?ne?", "t[ie](?:gh?|ch)"
LOW_GERMAN = Language(
    {
        1: "ei?n(?:e|en|eme?)?|ersten", 2: "twei?|anderen", **_LOW_UNITS,
        3: f"{_LOW_UNITS[3]}|dr[uio]den|d[eo]rden", 8: "achte?n?", 10: _LOW_TEN, 11: "el[uf]en|elf",
        12: "tw[eo]l[uf]e?", **{10 + n: f"(?:{x}){_LOW_TEN}" for n, x in _LOW_STEMS.items()},
        20: f"tw[ie]n{_LOW_TY}", **{10 * n: f"(?:{x}){_LOW_TY}" for n, x in _LOW_STEMS.items()},
        100: "h[uo]ndert", 1000: "dus[ei]n[td]+",
    },
    ending="(?:e?s?[td]+e(?:n|me?)?)?",
    joints="(?:un[dt]*e?)?",
    links="un[dt]*e?|ia[er]?re?n?|dar|(?:dar)?na|in|an|deme?|den",
)  # fmt: skip
_TEEN = "t(?:e|ie|i)ne?"
_FIVE, _EIGHT = "fi[fu]e?", "ei(?:gh?|h)?te?|eghte?"
ENGLISH = Language(
    {
        1: "one|f[iu]rste?", 2: "twoe?|secou?nde?", 3: "thre|thirde?|thride?",
        4: "fo[uw]e?re?", 5: f"{_FIVE}|fifte?", 6: "s[ie]xe?|sixte?", 7: "sea?u[ei]ne?",
        8: f"{_EIGHT}|eighthe?", 9: "n[ie]ne?", 10: "tene?", 11: "[ea]n?lea?u[ei]ne?",
        12: "twel[uf]e?", 13: f"th(?:ir|r[ie]){_TEEN}", 14: f"fo[uw]?e?re?{_TEEN}",
        15: f"{_FIVE}{_TEEN}", 16: f"sixe?{_TEEN}", 17: f"sea?uen{_TEEN}", 18: f"eigh{_TEEN}",
        19: f"nine?{_TEEN}", 20: "twent(?:ie?|e)", SCORE: "s[ck]ore",
        30: "th(?:ir|r[ie])tie?",
        40: "fo[uw]?e?rtie?", 50: "fiftie?", 60: "sixtie?", 70: "sea?uentie?", 80: "eightie?",
        90: "nine?tie?", 100: "hund(?:re|er|ri)[dt]+h?e?", 1000: "tho[uw]?s[ae]u?nde?",
    },
    ending="(?:the?)?",
    joints="(?:and)?",
    links="and|et",
)  # fmt: skip
LANGUAGES = (LATIN, LATIN_CARDINALS, FRENCH, GERMAN, LOW_GERMAN, ENGLISH)
