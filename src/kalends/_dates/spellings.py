"""Bring the many ways of writing a date down to the few that the grammar knows."""

import re

from .words import plain

_ROMAN_MONTH = "(?:xii|xi|x|ix|viii|vii|vi|v|iv|iii|ii|i)"
_MONTH = r"(?:0?[1-9]|1[0-2])"
_DAY = r"(?:0?[1-9]|[12]\d|3[01])"
#: A time of day, with any zone.
TIME = (
    r"(?:(?<=\d)t|,? (?:at |um |a )?)\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\b\.?| uhr| h\b)?"
    r"(?: ?(?:z|utc?|gmt|[a-z]{1,2}[sd]t|[cewm]e[tz]|mesz)\b)?(?: ?[+-]\d\d:?\d\d(?!-)|\+\d\d?\b)?"
    r"(?: ?\[?[a-z]+/[a-z_]+\]?)?"
)
# The words that name one day by another, as in "Monday before Michaelmas" or "three days after".
_DAY_WORDS = (
    r"(?:mon|tues|wednes|thurs|fri|satur|sun)?days?|(?:lun|mar|mercre|jeu|vendre|same)di|dimanche"
    r"|jours?|(?:mon|men|diens|zins|donners|frei|fri|sams|sonn|sunn|sun)?tage?n?|mittwoch|mitwuch"
    r"|sonnabend|feria|dominica|sabbat[oi]|domenica"
    r"|die (?:luna?e|martis|mercurii|[ij]ovis|veneris|sabb?ati|dominic[ao])"
    r"|(?:lune|marte|mercole|giove|vener)di|lunes|martes|miercoles|jueves|viernes|saba[td]o|domingo"
    r"|(?:maan|dins|woens|donder|vrij|zater|zon)dag|weeks?|woche|semaine"
    r"|(?:mon|tues?|wed|thur?s?|fri|sat|sun|lun|mer|jeu|ven|sam|dim)\.?|(?:mo|di|mi|do|fr|sa|so)\."
    r"|(?:man|tirs|tis|ons|tors|fre|lor|son)dag(?:en)?|(?:segunda|terca|quarta|quinta|sexta)-feira"
    r"|dilluns|dimarts|dimecres|dijous|divendres|dissabte|diumenge"
    r"|poniedzialek|wtorek|srod[ae]|czwartek|piatek|sobot[aeu]|niedziel[ae]"
    r"|pondeli|utery|stred[au]|ctvrtek|patek|nedel[ei]"
    r"|понедельник|вторник|сред[ау]|четверг|пятниц[ау]|суббот[ау]|воскресенье"
    r"|δευτερα|τριτη|τεταρτη|πεμπτη|παρασκευη|σαββατο|κυριακη"
)
_NEAR = (
    r"before|after|bef|aft|following|avant|apres|av|ap|apr|devant|vor|nach|ante|post|infra|prima"
    r"|dopo|antes|despues|voor|na|depois|apos|abans|despres|fore?|efter|etter|przed|pred|po|перед"
    r"|после|до|πριν|μετα"
)
# These name a day by a feast with no such word: "the morrow of All Saints", "St Andrew's Day".
_FEAST = (
    r"eve|morrow|vigil[ei]?a?|octave?[as]?s?|quindene|feast|veille|lendemain|fete|festo|crastino"
    r"|(?:st\.?|saint) (?=[a-z' ]+ day\b)"
)
_OF_THE_YEAR = rf"\b(?:ca?|circa|about|um|vers|{_NEAR})\.? ?\d{{3}}"
_ERA_FOLLOWS = r"(?= ?(?:a\.? ?d|b\.? ?c|c\.?e|[nv]\.? ?chr))"
_ISLAMIC_YEAR = r"(?:a\.? ?h\.? ?\d{1,4}(?:[-–]\d+)?|\d{1,4}(?:[-–]\d+)? ?(?:a\.? ?)?h\b\.?)"
# Words and an opening bracket, with no figure among them, and the marks that may close a label.
_OPENING, _CLOSING = r"^([^\d]*)", r"(?=\??[)\]]?\.?$)"
_LETTERS_WITH_STROKES = str.maketrans("łø", "lo")

# Applied in order. They are compiled on first use, since plain years need none.
_REWRITES = [
    (r"[‐‑−]", "-"),
    (TIME, ""),
    # Whatever the feast is called, such a day lies within the year.
    (
        rf"\b(?:(?:(?:\d\d?|two|three|eight|deux|trois|huit|zwei|drei|acht|[wvв]e?|во) )?"
        rf"(?:{_DAY_WORDS})(?: (?:\w+[ao]|next|prochain|nachst|[ivx]+\.?|[2-6]\.?)){{0,2}}"
        rf",? (?:{_NEAR}|(?:in|on) the (?:{_FEAST}))|(?:{_FEAST})(?!\.? ?\d))\b"
        rf"(?!\.? ?(?:of |de )?\d{{3}})(?:(?!{_OF_THE_YEAR})[^\d()\[\]])*(?<![-/x] )",
        "# ",
    ),
    (r"\bapr\.? (?=l[ea] |l['’])", "apres "),
    # Catalogues leave unknown digits blank: 13--, 13uu, [185-?].
    (rf"{_OPENING}(1\d|20)(?:xx|uu|- ?-|––|—+|\?\?|\.\.\.?|__|\*\*){_CLOSING}", r"\1\g<2>00s"),
    (rf"^([^\d]*\[[^\d]*)(1\d\d|20\d)[-–]{_CLOSING}", r"\1\g<2>0 x \g<2>9"),
    (rf"{_OPENING}(1\d\d|20\d)[u_*]{_CLOSING}", r"\1\g<2>0 x \g<2>9"),
    # Of a year in two calendars, the one marked as Islamic is dropped: AH 512/1118.
    (rf"^{_ISLAMIC_YEAR} ?(?:[/=]|(?=[(\[]))| ?[/=(\[] ?{_ISLAMIC_YEAR}[)\]]?$", ""),
    # Abbreviations and signs that would be cut into the wrong tokens.
    (r"\bc:a\b|\bab\.|^([(\[]?)[vh]\. ?(?=\d{3,4}(?![\d.]))", r"\1circa "),  # vers, hacia
    (r"\+ ?/ ?-|\+-", "±"),
    (r"[‒—―]|^([^-]*\d ?)--(?= ?\d)", r"\1–"),
    (r"(?<=\d)(?:οσ|ου)\b", "th"),
    (r"(?<=\d)[\[\]](?=\d)", ""),  # 94[8]
    (r"^<(.*)>$", r"\1"),
    (r"(?:^|(?<=[ ,;]))[a-h]\)(?= )", "|"),  # a) 772 b) 775
    # Ranges that are open at one end: ?-1250, from 1250, 1250-.
    (r"^[(\[]?(?:\?|\.\.\.?) ?[-–/x×]|^-/|^×|^(?:to|until|till|bis)\b", "<"),
    (r"^(?:from|dal|od) ((?:\d\d? )?(?:[a-z]+\.? ?)?\d+)$", r">\1"),
    (r"(?:[-–/x×] ?(?:\?|\.\.\.?)|(?<=\d{4}) ?[-–]|×|(?<=\d)\+)[)\]]?$", ">"),
    # Further spellings of a range, a year and a decade.
    (r"(?<=\d{3}) ?\.\. ?(?=\d{3})", "–"),
    (r"^(\d{3,4})年(?:\d\d?月(?:\d\d?日)?)?$", r"\1"),
    (r"\b(?:annees|anni|anos|jaren) (\d{3}0)\b", r"\1s"),
    (r"\bl['’]an (?=\d{3})", ""),  # A shorter year may be of the French Republic.
    (r"\bm[. ]+(?=[cd])(d?)[. ]*(c*)[. ]+([clx]*)[. ]*([vix]*)\.?$", r"m\1\2\3\4"),  # M.DC.XLV
    (r"^(-?\d{3,4}|-\d\d?)\.\d+$|^(-?\d+)[.,]00?$|^(-?\d{3,4}),\d$", r"\1\2\3"),
    # A day and month in figures become "#", which stands for any month.
    (r"(?<!\d)(\d{4})(?:0\d|1[0-2]|99)(?:[0-2]\d|3[01]|99)(?!\d)", r"\1 #"),
    (rf"(?<!\d)(\d{{3,4}})([-–/.])(?:{_MONTH}|00)\2(?:{_DAY}|00)(?!\d)", r"\1 #"),
    (
        rf"(?<!\d)(?:{_DAY}([-–/. ]) ?{_MONTH}|{_MONTH}([-/.]){_DAY})(?:\1|\2) ?"
        rf"(\d{{3,4}}(?!\d)|\d\d?{_ERA_FOLLOWS})",
        r"# \3",
    ),
    (rf"(?<![\d/–-]){_DAY}(?! x )[-/. ] ?{_ROMAN_MONTH}[-/. ] ?(\d{{3,4}})(?!\d)", r"# \1"),
    (rf"(?<!\d)(\d{{3,4}})(?: (?!x )|\. ?){_ROMAN_MONTH}(?:[. ]+{_DAY})?\.?$", r"\1 #"),
    (rf"(?<![\d/–-])(?:{_MONTH}[/.]|0[1-9]-)(\d{{4}})(?!\d)", r"# \1"),
    (rf"(?<!\d)({_DAY})[-/]([a-z]{{3,}})[-/](?=\d{{3}})", r"\1 \2 "),  # 12-Mar-1245
    # Centuries and their parts: 1. V. 13. Jh., C13, s. xiii in., 13thC.
    (r"\b([1-4])\. ?v\. ?(?=\d\d?\.|des\b)", r"\1 viertel "),
    (r"\bc([1-9]|1\d|20)(?:th)?\b", r"\1 century"),
    (r"\b([ivx]+) ?([1-4])[/⁄]4\b", r"\2 quarter \1"),  # s. xiii 2/4
    (r"\b((?:s|saec)\.? ?[ivx]+) ?([12])\b(?![/⁄])", r"\2 half \1"),
    (r"\b([ivx]+) in\b", r"\1 ineunte"),
    (r"\b(mi|mid|early|late)-(?=[a-z]{3})(?!mid|late)", r"\1 "),  # mi-juillet
    (r"(?<=\d)(st|nd|rd|th)(?=c\b)", r"\1 "),
    (r"(?<=[a-z])-(?=c\b|cent)|(?<=\bj)\.?-(?=c\b)", " "),
]
_DECADE_OR_OPEN_RANGE = re.compile(r"(?:1\d\d|20\d)-\?")
_MARGIN = re.compile(r"([-–]?)(\d+) ?\(?± ?(\d+)\)?", re.ASCII)
# The German "am" never stands beside a bare year, but the "anno mundi" of other calendars does.
_ANNO_MUNDI = re.compile(r"\bam ?\d{3,4}$|\d ?am$")
# A thousands separator, a point between two years, or a letter typed for a digit.
_GARBLED_YEAR = re.compile(r"^[12][.,' ]\d{3}(?!\d)|^(\d)\d{3}\.\1\d{3}$|(?<![a-z])[adelioruy]\d")


def plain_label(written: str) -> str:
    """Return a label in lower case, without accents, and with single spaces."""
    # Only its capital tells the October of "12 X 1245" and "1245 X" from the x of a range.
    label = re.sub(r"\b(\d\d?) X (?=\d{4})", r"\1.x.", written.strip())
    label = re.sub(r"^x(?= ?\d{3})|(?:(?<=\d{4})|(?<=\d{3} ))x$", "×", label)
    return " ".join(plain(label).translate(_LETTERS_WITH_STROKES).split())


def standard_spelling(label: str) -> str:
    """Rewrite the figures, signs and abbreviations of a plain label."""
    if "#" in label:
        raise ValueError("'#' is not understood")
    if _DECADE_OR_OPEN_RANGE.fullmatch(label):
        raise ValueError("it may be a decade or an open range; write it as '1850s' or 'after 185'")
    if _ANNO_MUNDI.search(label):
        raise ValueError("other calendars are not converted")
    if _GARBLED_YEAR.search(label):
        raise ValueError("write the year in plain digits")
    for pattern, replacement in _REWRITES:
        label = re.sub(pattern, replacement, label)
    return _MARGIN.sub(_range_of_margin, label)


def _range_of_margin(match: re.Match[str]) -> str:
    year, margin = int(match[2]), int(match[3])
    if match[1] or margin >= year:
        raise ValueError("write its earliest and latest year in place of the margin")
    return f"{year - margin:03} x {year + margin:03}"
