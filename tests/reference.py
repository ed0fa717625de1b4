"""The text rules and the paper's distances, written naively. The C must agree."""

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


def spans(text):
    digits = r"N(?:[soM]*\.?N)*[soM]*"
    return [m.span() for m in re.finditer(rf"H[soM]*|(?:L[soM]*|{digits})+", kinds_of(text))]


def kinds_of(text):
    return "".join(map(kind, text))


def tokens(text, lowercase=False, fold=False, keep_numbers=False, keep_underdots=False):
    kinds, found = kinds_of(text), []
    for start, stop in spans(text):
        word, end, in_number = "", start, False
        for at in range(start, stop):
            if kinds[at] in "so" or (kinds[at] == "M" and in_number):
                continue
            if kinds[at] in "N." and not keep_numbers:
                word += "" if in_number else "#"
            else:
                word += text[at]
            in_number, end = kinds[at] in "N.", at + 1
        word = unicodedata.normalize("NFD", word)
        word = unicodedata.normalize("NFC", word if keep_underdots else word.replace("\u0323", ""))
        before = text[start - 2] if start > 1 else " "
        touches = (not before.isascii() or kind(before) not in " .") and found
        dotted = start and text[start - 1] == "." == text[end : end + 1]
        dotted = dotted and (not touches or found[-1] == "#" or len(found[-1].encode()) > 1)
        if not keep_numbers and is_numeral(word, dotted or "o" in kinds[start:stop]):
            word = "#"
        if lowercase:
            word = "".join(char.lower()[0] for char in re.sub("(?<=.)Σ$", "ς", word))
        if fold:
            word = re.sub("[aA][eE]|[æÆęĘ]", lambda m: "E" if m[0][0].isupper() else "e", word)
            word = word.translate(str.maketrans("vVjJ", "uUiI"))
        found.append(word)
    return found


def shingle_counts(text, order=2, unit="word", **rules):
    units = tokens(text, **rules)
    units = " ".join(units) if unit == "char" else units
    return Counter(tuple(units[i : i + order]) for i in range(len(units) - order + 1))


def distance(u, v, metric, g, weight):
    if not u or not v:
        return 1.0
    if metric == "resemblance":
        return 1 - sum(map(weight, u.keys() & v.keys())) / sum(map(weight, u.keys() | v.keys()))
    if metric == "overlap":
        totals = [sum(weight(s) * n for s, n in counts.items()) for counts in (u & v, u, v)]
        return 1 - totals[0] / min(totals[1:])
    pairs = [(weight(s) * g(u[s]), weight(s) * g(v[s])) for s in u.keys() | v.keys()]
    shared = sum(a * b for a, b in pairs)
    if metric == "cosine":
        return 1 - shared / math.sqrt(sum(a * a for a, _ in pairs) * sum(b * b for _, b in pairs))
    return 1 - shared / sum(a * a + b * b - a * b for a, b in pairs)


def distances(queries, documents, metric="resemblance", alpha=1, g=None, idf=False, **shingling):
    counted = [shingle_counts(text, **shingling) for text in documents]
    holders = Counter(shingle for counts in counted for shingle in counts)
    g = math.log1p if g == "log" else g or (lambda count: count**alpha)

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
