"""Take Project Gutenberg's licence and credits off a book."""

import re

_FLAGS = re.IGNORECASE | re.MULTILINE
# A long title carries the line of stars over to the next lines. The oldest files have "small
# print" in place of that line.
_START = re.compile(
    r"^ ?\*{3} ?START OF TH(?:E|IS) (?:COPYRIGHTED )?PROJECT GUTENBERG"
    r"(?:(?:.+\n){0,2}?.*\*{3} *$|.*)",
    _FLAGS,
)
_END_OF_SMALL_PRINT = re.compile(r"^ ?\*END[* ]THE SMALL PRINT.*", _FLAGS)
_END = re.compile(
    r"^[ *]{0,8}END OF (?:TH(?:E|IS) )?(?:COPYRIGHTED )?PROJECT GUTENBERG"
    r"|^ ?\*{3} ?START: FULL LICENSE",
    _FLAGS,
)
_CREDITS = re.compile(
    r"\s*(?:Produced by|(?:This )?e-?(?:text|book) (?:was )?(?:prepared|produced) by"
    r"|Transcribed (?:by|from)|Note: Project Gutenberg also has).*(?:\n.+){0,8}(?=\n *\n)",
    _FLAGS,
)


def without_licence(text: str) -> str:
    """Return the book that a Project Gutenberg file holds. Any other text is returned as it is."""
    ending = _END.search(text)
    book = text[: ending.start()] if ending else text
    opening = _START.search(book) or _END_OF_SMALL_PRINT.search(book)
    if not opening and not ending:
        return text
    start = opening.end() if opening else 0
    while credits := _CREDITS.match(book, start):
        start = credits.end()
    return book[start:].strip()
