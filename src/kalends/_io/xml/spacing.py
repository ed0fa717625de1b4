"""Decide where words end, from the marks that line breaks and other markup leave in a text."""

import re

# XML cannot contain these characters, so they are free to serve as marks.
JOIN, LINE_END, GAP, WORD_START, WORD_END, PART_START, PART_END = map(chr, range(7))
#: The signs with which scribes, printers and transcribers divide a word.
HYPHENS = "-‐=⸗¬\xad"

_WORDS_MEET = re.compile(f"[{WORD_END}{PART_END}][{WORD_START}{PART_START}]")
_PARTS_MEET = re.compile(f"{PART_END}[ {LINE_END}{JOIN}{HYPHENS.replace('-', '')}-]*+{PART_START}")
_EDGES = re.compile(f"[{WORD_START}{WORD_END}{PART_START}{PART_END}]")
_BETWEEN_LINES = re.compile(f"[ {LINE_END}{JOIN}]+")
_WORD_GOES_ON = re.compile(
    rf"(?: ?[{HYPHENS}])?{JOIN}"  # The markup says so.
    rf"|(?<=[^\s{LINE_END}{GAP}{HYPHENS.replace('-', '')}-])[{HYPHENS}]{LINE_END}"
    rf"| ?[¬\xad][ {LINE_END}]"  # These two signs are never dashes.
)
_WORD = re.compile(r"\w\S*")


def resolve_spacing(marked: str) -> str:
    """Return the text with divided words joined, single spaces and no marks."""
    text = _PARTS_MEET.sub("", " ".join(marked.split()))
    text = _EDGES.sub("", _WORDS_MEET.sub(" ", text))
    text = _WORD_GOES_ON.sub("", _BETWEEN_LINES.sub(_strongest_mark, text))
    return " ".join(text.replace(LINE_END, " ").replace(GAP, " ").split())


def _strongest_mark(run: re.Match[str]) -> str:
    """Reduce a run such as a space, a page break and a line break to the one that decides."""
    return JOIN if JOIN in run[0] else LINE_END if LINE_END in run[0] else " "


def count_words(text: str) -> int:
    return len(_WORD.findall(text))
