"""The data for the chart of answers along a long text."""

from .._base.arguments import has_words
from .._targets.query import Query
from .._targets.target import Target
from .drawing import Data
from .drawing_choice import drawing_of

# A shorter text has too few windows to show a change.
_LEAST_CHARACTERS = 1000
# A file gets charts of so much text in all. More would take longer than the rest of it.
MOST_CHARACTERS_SAVED = 1_500_000


def is_long(target: Target, text: str) -> bool:
    return drawing_of(target).reads_along and len(text) >= _LEAST_CHARACTERS


def describe_along(target: Target, query: Query) -> Data | None:
    """Along the one text of a query."""
    if not (is_long(target, query.texts[0]) and has_words(query.texts)[0]):
        return None
    result, drawing = target.rolling(query), drawing_of(target)
    if len(result) < 3:
        return None
    return drawing.along(result) | {
        "window": result.window,
        "words": result.word_end.item(-1),
        "middles": ((result.word_start + result.word_end) // 2).tolist(),
        "starts": result.start.tolist(),
        "lacking": result.estimates.no_evidence.tolist(),
        "segments": [
            (
                x.start,
                x.word_start,
                x.word_end,
                "no evidence" if x.no_evidence else drawing.verdict(x),
            )
            for x in result.segments
        ],
    }
