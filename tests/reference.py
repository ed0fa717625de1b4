"""The text rules and the paper's distances, written naively. The C must agree."""

import contextlib
import functools
import math
import random
import re
import unicodedata
from collections import Counter

import numpy as np

METRICS = ["resemblance", "cosine", "tanimoto", "overlap"]
SILENT = "()[]{}<>⟨⟩\u2329\u232a\u3008\u3009⟦⟧⟪⟫〚〛⌈⌉⌊⌋⌜⌝⌞⌟⸢⸣⸤⸥\u0640\u05f3\u05f4\u034f≮≯\u0338"
ORDINAL = "°ºªᵒᵃ"
NUMERAL = "m{0,4}(cm|cd|d?c{0,4})(xc|xl|l?x{0,4})(ix|iv|v?i{0,4})"
LOOK_ALIKES = "vi di dii dij mi li ci mix div dix liv cd cl cm dl md ml mm"
ENDINGS = "o a i e mo ma mi to ta ti vo no or em im am um os as es is cim"

ET_SIGNS = "&\ufe60\uff06⁊⹒🙰🙱🙲🙳🙴🙵"
HYPHEN = "[-\u2010\u2011\u2027\u2043\u2212\u058a\u2e17\u2e40\u2e5d\ufe63\uff0d=\u00ad¬]"
BAR = "[|¦‖]"
BREAK = f"(?:[\n\v\f\r\x85\u2028\u2029]|{BAR})"
BLANK = f"(?:[^\\S\x1c-\x1f]|{BAR})"
SOFT = "(?:\r\n|[\r\n])?\u00ad|¬"
DIVISION = re.compile(f"{BAR}+|(?:{SOFT}|{HYPHEN}(?={BLANK}*{BREAK})){BLANK}*{HYPHEN}?")
ET = re.compile(f"&amp;|&(?!(?:#|[a-zA-Z0-9])[a-zA-Z0-9]+;)|[{ET_SIGNS[1:]}]")
VARIANTS = str.maketrans(
    "ĀāĂăĒēĔĕĪīĬĭŌōŎŏŪūŬŭȲȳ\u06a9\u06cc\u0649", "AaAaEeEeIiIiOoOoUuUuYy\u0643\u064a\u064a"
)
LETTER_FORMS = dict(
    pair.split(":")
    for pair in """
        æ:ae Æ:AE œ:oe Œ:OE ꜳ:aa Ꜳ:AA ꜵ:ao Ꜵ:AO ꜷ:au Ꜷ:AU ꜹ:av Ꜹ:AV ꜽ:ay Ꜽ:AY ꝏ:oo Ꝏ:OO
        ᵫ:ue ꝡ:vy Ꝡ:VY ꝛ:r Ꝛ:R ꝺ:d Ꝺ:D ꝼ:f Ꝼ:F ᵹ:g Ᵹ:G ꞃ:r Ꞃ:R ꞅ:s Ꞅ:S ꞇ:t Ꞇ:T ς:σ ϗ:και Ϗ:Και
        \u05f0:\u05d5\u05d5 \u05f1:\u05d5\u05d9 \u05f2:\u05d9\u05d9 \u0671:\u0627
    """.split()  # noqa: SIM905
)


def kind(char):
    category, name = unicodedata.category(char), unicodedata.name(char, "")
    if char in ORDINAL:
        return "o"
    if char in SILENT or "VARIATION SELECTOR" in name or (category == "Cf" and char != "\u200b"):
        return "s"
    if category == "Lo" and name.startswith(("CJK", "HIRAGANA")):
        return "H"
    if category == "Co":
        return "L"
    if char in ".,":
        return "."
    return category[0] if category[0] in "LMN" else " "


def is_numeral(word, marked):
    def well_formed(letters):
        return letters.isascii() and re.fullmatch(NUMERAL, re.sub("j$", "i", letters.lower()))

    capitals = re.match("[A-Z]*", word)[0]
    if not well_formed(word):
        ending = word[len(capitals) :]
        return len(capitals) > 1 and well_formed(capitals) and ending in ENDINGS.split()
    if marked:
        return True
    if len(word) == 1:
        return word in "VX"
    return len(capitals) > 1 if capitals else word not in LOOK_ALIKES.split()


def script(char):
    return unicodedata.name(char, "?").split()[0]


def is_point(char):
    if unicodedata.category(char) == "Mn" and script(char) in ("HEBREW", "ARABIC", "SYRIAC"):
        return char not in "\u0653\u0654\u0655\u065f"
    return char in "\u037a\u06e5\u06e6"


def plain(char):
    """A character's letters without their typography. Greek accents are still there."""
    name = unicodedata.name(char, "")
    if re.match("COMBINING (LATIN SMALL|CYRILLIC) LETTER", name):
        with contextlib.suppress(KeyError):
            char = unicodedata.lookup(name[10:].replace("CYRILLIC", "CYRILLIC SMALL"))
    parts = unicodedata.normalize("NFKD", char).lstrip(" \u0640")
    scripts = ("LATIN", "GREEK", "CYRILLIC", "ARMENIAN", "HEBREW", "ARABIC")
    if kind(char) in "Lo" and parts and script(parts[0]) in scripts:
        char = parts if all(kind(part) in "LM" for part in parts) else char
    return "".join(LETTER_FORMS.get(part, part) for part in char if not is_point(part))


def plain_word(word, keep_underdots):
    letters, on_greek = "", False
    for char in "".join(map(plain, word)):
        if kind(char) != "M":
            on_greek = script(char) == "GREEK" and kind(char) == "L"
        elif on_greek and not (keep_underdots and char == "\u0323"):
            continue
        letters += char
    return letters


def typographic_kinds(text):
    """Line breaks inside words are silent. A sign for "et" is an E, followed by e for its rest."""
    kinds = [
        " " if char in "\u02bc\u02bd" else "M" if not plain(char) else kind(char) for char in text
    ]

    def is_letter(at):
        return at < len(text) and (kinds[at] == "L" or text[at] in "ºªᵒᵃ")

    def is_capital(at):
        return text[at] != text[at].lower()

    last = None  # the place of the last character that is neither silent nor a mark
    for at, char in enumerate(text):
        if char in "ºªᵒᵃ" and (last is None or kinds[last] != "N"):
            kinds[at] = "L"
        if last is not None and kinds[last] == "L" and (gap := DIVISION.match(text, at)):
            after = gap.end()
            while after < len(text) and kinds[after] == "s" and text[after] != "\u00ad":
                after += 1
            if is_letter(after) and (is_capital(last) or not is_capital(after)):
                kinds[at : gap.end()] = "s" * len(gap[0])
        if sign := ET.match(text, at):
            end = sign.end()
            end += text[end : end + 1] in ("c", "C") and not is_letter(end + 1)
            kinds[at:end] = "E".ljust(end - at, "e")
        if kinds[at] not in "soM":
            last = at
    return "".join(kinds)


def compose(word, keep_underdots):
    word = unicodedata.normalize("NFD", word)
    return unicodedata.normalize("NFC", word if keep_underdots else word.replace("\u0323", ""))


def tokens_with_spans(text, lowercase=False, fold=False, keep_numbers=False, keep_underdots=False):
    typography = fold in (True, "typography")
    kinds = typographic_kinds(text) if typography else "".join(map(kind, text))
    digits, found, spans = r"N(?:[soM]*\.?N)*[soM]*", [], []
    for match in re.finditer(rf"Ee*|H[soM]*|(?:L[soM]*|{digits})+", kinds):
        start, stop = match.span()
        word, end, in_number = "", start, False
        for at in range(start, stop):
            if kinds[at] in "so" or (kinds[at] == "M" and in_number):
                continue
            if kinds[at] in "N." and not keep_numbers:
                word += "" if in_number else "#"
            else:
                word += text[at]
            in_number, end = kinds[at] in "N.", at + 1
        if kinds[start] == "E":
            word = ("Et" if word[0] == "⹒" else "et") + word[1:].removeprefix("amp;")
        before = text[start - 2] if start > 1 else " "
        touches = (not before.isascii() or kind(before) not in " .") and found
        dotted = start and text[start - 1] == "." == text[end : end + 1]
        dotted = dotted and (not touches or found[-1] == "#" or len(found[-1].encode()) > 1)
        marked, ordinal = dotted or "o" in kinds[start:stop], False
        if typography:
            unsigned = plain_word(word[0] + re.sub("[ºªᵒᵃ]", "", word[1:]), keep_underdots)
            ordinal = is_numeral(compose(unsigned, keep_underdots), marked or word[-1] in ORDINAL)
            word = plain_word(word, keep_underdots)
        word = compose(word, keep_underdots)
        if not keep_numbers and (ordinal or is_numeral(word, marked)):
            word = "#"
        if lowercase:
            word = word if typography else re.sub("(?<=.)Σ$", "ς", word)
            word = "".join(char.lower()[0] for char in word)
        if fold in (True, "variants"):
            word = word.translate(VARIANTS)
        if fold in (True, "latin"):
            word = re.sub("[aA][eE]|[æÆęĘ]", lambda m: "E" if m[0][0].isupper() else "e", word)
            word = word.translate(str.maketrans("vVjJ", "uUiI"))
        found.append(word)
        spans.append([start, end])
    return found, spans


def tokens(text, **rules):
    return tokens_with_spans(text, **rules)[0]


@functools.lru_cache(maxsize=4096)
def shingle_counts(text, order=2, unit="word", **rules):
    units = tokens(text, **rules)
    units = " ".join(units) if unit == "char" else units
    return Counter(tuple(units[i : i + order]) for i in range(len(units) - order + 1))


def distance(u, v, metric, g, weight):
    if not u or not v:
        return 1.0
    if metric == "resemblance":
        return 1 - sum(map(weight, u.keys() & v.keys())) / sum(map(weight, u.keys() | v.keys()))
    if metric in ("overlap", "containment"):
        totals = [sum(weight(s) * n for s, n in counts.items()) for counts in (u & v, u, v)]
        return 1 - totals[0] / (min(totals[1:]) if metric == "overlap" else totals[1])
    pairs = [(weight(s) * g(u[s]), weight(s) * g(v[s])) for s in u.keys() | v.keys()]
    shared = sum(a * b for a, b in pairs)
    if metric == "cosine":
        return 1 - shared / math.sqrt(sum(a * a for a, _ in pairs) * sum(b * b for _, b in pairs))
    return 1 - shared / sum(a * a + b * b - a * b for a, b in pairs)


def distances(queries, documents, metric="resemblance", alpha=1, g=None, idf=False, **shingling):
    counted = [shingle_counts(text, **shingling) for text in documents]
    holders = Counter(shingle for counts in counted for shingle in counts)
    g = math.log1p if g == "log" else g or (lambda count: count**alpha)

    @functools.cache
    def weight(shingle):
        return 1 + math.log((1 + len(documents)) / (1 + holders[shingle])) if idf else 1

    asked = [shingle_counts(text, **shingling) for text in queries]
    return np.array([[distance(u, v, metric, g, weight) for v in counted] for u in asked])


def nearest(matrix, n_neighbors):
    """Rounding first lets distances that are equal on paper tie."""
    rows = np.argsort(matrix.round(11), axis=1, kind="stable")[:, :n_neighbors]
    return np.take_along_axis(matrix, rows, axis=1), rows


def word(number):
    return "".join("bfghknprst"[int(digit)] + "a" for digit in str(number))


def random_texts(seed, count, vocabulary=40, longest=40):
    """Zipf-like words, so that common, rare and repeated shingles all occur."""
    rng = random.Random(seed)
    words, weights = list(map(word, range(vocabulary))), 1 / np.arange(1, vocabulary + 1)
    return [" ".join(rng.choices(words, weights, k=rng.randint(0, longest))) for _ in range(count)]


def office_texts(seed, count, per_office=15, passages=24):
    """Texts that share a third of their passages with an office's model: faint neighbours."""
    rng = np.random.default_rng(seed)
    words = np.array([word(number) for number in range(3000)], object)

    def draw(*shape):
        return (len(words) ** rng.random((*shape, passages, 4))).astype(int) - 1

    models = draw(count // per_office)[rng.integers(count // per_office, size=count)]
    chosen = np.where(rng.random((count, passages, 1)) < 0.35, models, draw(count))
    return [" ".join(row) for row in words[chosen.reshape(count, -1)]]
