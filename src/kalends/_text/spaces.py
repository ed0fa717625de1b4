"""Tell a script whose tokens are not words, because it puts no spaces between them, as in Thai.

Chinese is not one of these: the tokenizer makes a token of each of its characters.
"""

import numpy as np

from .shingle_rules import word_rules

# If the median text's tokens are longer than this, they are not words.
LONGEST_WORDS = 14


def lacks_spaces(texts: list[str]) -> bool:
    words = word_rules()
    spans = [words.spans(text[:1000]) for text in texts[:200]]
    lengths = [np.diff(each).mean() for each in spans if len(each)]
    return bool(lengths and np.median(lengths) > LONGEST_WORDS)
