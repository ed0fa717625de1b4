"""Tell a script that puts no spaces between its words, as Chinese and Thai do not."""

import numpy as np

from .rules import word_rules

# If the median text's tokens are longer than this, they are not words.
LONGEST_WORDS = 14


def lacks_spaces(texts: list[str]) -> bool:
    words = word_rules()
    spans = [words.spans(text[:1000]) for text in texts[:200]]
    lengths = [np.diff(each).mean() for each in spans if len(each)]
    return bool(lengths and np.median(lengths) > LONGEST_WORDS)
