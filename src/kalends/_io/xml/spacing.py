"""Decide where words end, from the marks that line breaks and other markup leave in a text."""

import re

# XML cannot contain these characters, so they are free to serve as marks.
JOIN, LINE_END, WORD_START, WORD_END, PART_START, PART_END, SIGN_START, SIGN_END = map(
    chr, range(8)
)
#: The marks that say nothing of the letters between them.
SPACING = f" \t\r\n{JOIN}{LINE_END}{WORD_START}{WORD_END}{PART_START}{PART_END}"
#: The signs with which scribes, printers and transcribers divide a word.
HYPHENS = "‐=⸗¬\xad-"

_LETTER = r"(?:[^\W_]|[\u0300-\u036f])"
_SIGN = f"{SIGN_START}([^{SIGN_END}]*){SIGN_END}"
_SIGN_AT_JOIN = re.compile(rf"{_SIGN}(?=\s*{JOIN})|{JOIN}\s*{_SIGN}")
_SIGN_IN_WORD = re.compile(rf"(?<={_LETTER}|[\]>]){_SIGN}(?=[\[<]?({_LETTER}))")
_ANY_SIGN = re.compile(_SIGN)
_PARTS_MEET = re.compile(rf"{PART_END}[\s{LINE_END}{JOIN}{HYPHENS}]*+{PART_START}")
_NAME_AFTER_WORD = re.compile(rf"{WORD_START}(?<=[a-z][a-z].)(?=[A-Z])")
_BETWEEN_LINES = re.compile(rf"[{LINE_END}{JOIN}][ {LINE_END}{JOIN}]++")
# In "Vor- und Nachteil" the hyphen stands for the end of a word.
_NO_CONJUNCTION = r"(?!(?:und|oder|sowie|bzw|and)\s|u\.)"
_HYPHEN_AT_BREAK = re.compile(
    rf"[{HYPHENS}](?:{JOIN}"  # The markup says that the word goes on.
    rf"|(?<=[^ {LINE_END}{HYPHENS}].){LINE_END}{_NO_CONJUNCTION}"
    rf"|(?<=[¬\xad])[ {LINE_END}])"  # These two signs are never dashes.
)
_HYPHEN_IN_SOURCE = re.compile(
    rf"[‐⸗-](?<=({_LETTER}).)[ \t]*\n\s*{_NO_CONJUNCTION}(?=[\[(<]?([^\W\d_]))"
)
_NO_WORD = re.compile(r" [^\w ]*+(?= )")


def resolve_spacing(marked: str) -> str:
    """Return the text with divided words joined, single spaces and no marks.

    Most texts need few of these steps, and looking for a mark is far quicker than a pattern.
    """
    text = _resolve_signs(marked) if SIGN_START in marked else marked
    if PART_END in text or PART_START in text:
        text = _PARTS_MEET.sub("", text).replace(PART_END, WORD_END).replace(PART_START, WORD_START)
    if WORD_START in text or WORD_END in text:
        text = text.replace(WORD_END + WORD_START, " ").replace(WORD_END, "")
        # Most words follow a space, and need not be shown to the pattern.
        text = _NAME_AFTER_WORD.sub(" ", text.replace(" " + WORD_START, " "))
        text = text.replace(WORD_START, "")
    if "\n" in text and ("-" in text or "‐" in text or "⸗" in text):
        text = _HYPHEN_IN_SOURCE.sub(_joined_unless_capital, text)
    text = " ".join(text.split())
    if JOIN in text or LINE_END in text or "¬" in text or "\xad" in text:
        text = _BETWEEN_LINES.sub(_strongest_mark, text).replace(" " + LINE_END, LINE_END)
        text = _HYPHEN_AT_BREAK.sub(JOIN, text.replace(" " + JOIN, JOIN))
        text = text.replace(" " + JOIN, "").replace(JOIN, "").replace(LINE_END, " ").strip()
    return text


def _resolve_signs(text: str) -> str:
    """A leaf or a point between two letters lies within a word, if spaces divide the others."""
    text = _SIGN_AT_JOIN.sub(JOIN, text)
    n_tight = len(_SIGN_IN_WORD.findall(text))
    if n_tight and 2 * n_tight < len(text.split()):
        text = _SIGN_IN_WORD.sub(_dropped_unless_capital, text)
    return _ANY_SIGN.sub(r" \1 ", text)


def _dropped_unless_capital(sign: re.Match[str]) -> str:
    return sign[0] if sign.string[sign.start() - 1].islower() and sign[2].isupper() else ""


def _joined_unless_capital(hyphen: re.Match[str]) -> str:
    return hyphen[0] if hyphen[1].islower() and hyphen[2].isupper() else ""


def _strongest_mark(run: re.Match[str]) -> str:
    """Reduce a run such as a space, a page break and a line break to the one that decides."""
    return JOIN if JOIN in run[0] else LINE_END


def count_words(text: str) -> int:
    """Count what stands between spaces, if it has a letter or a figure."""
    return count_resolved_words(" ".join(text.split()))


def count_resolved_words(text: str) -> int:
    """`count_words` for a text that has only single spaces."""
    return text.count(" ") + 1 - len(_NO_WORD.findall(f" {text} "))
