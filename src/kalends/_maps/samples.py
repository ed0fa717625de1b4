"""Cut long works into samples of equal length."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .._base.arrays import Array
from .._text.shingle_rules import word_rules


class Samples(NamedTuple):
    texts: list[str]
    ids: Array
    documents: Array  # the position of the text that each is from


def cut_samples(texts: list[str], ids: Array, size: int, by_characters: bool) -> Samples:
    """What is left over at a text's end is dropped. A text too short for a sample stays whole."""
    rules, samples = word_rules(), []
    for row, (text, name) in enumerate(zip(texts, ids.tolist(), strict=True)):
        spans = rules.spans(text)
        if by_characters and len(spans):
            starts = np.concatenate([np.arange(*span) for span in spans])
        else:
            starts = spans[:, 0]
        bounds = pairwise(np.append(starts, len(text))[::size].tolist())
        cut = [(text[a:b], f"{name}_{number}", row) for number, (a, b) in enumerate(bounds, 1)]
        samples += cut or [(text, str(name), row)]
    cut_texts, names, documents = zip(*samples, strict=True)
    return Samples(list(cut_texts), np.array(names), np.array(documents))
