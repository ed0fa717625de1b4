"""Keep a spreadsheet from taking the text in a CSV file for a formula."""

import re

# Text that begins with apostrophes of its own gets one more, so that it can be told on reading.
_FORMULA = re.compile(r"'*(?:\s*[=+@-].|[\t\r=])", re.DOTALL)
_SIGNED_NUMBER = re.compile(r"[+-]\d+([.,]\d+)?([eE][+-]?\d+)?")


def escape_formula(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would take for a formula."""
    return "'" + text if _FORMULA.match(text) and not _SIGNED_NUMBER.fullmatch(text) else text


def unescape_formula(text: str) -> str:
    """Take off the apostrophe that `escape_formula` put there."""
    return text[1:] if text.startswith("'") and escape_formula(text[1:]) == text else text
