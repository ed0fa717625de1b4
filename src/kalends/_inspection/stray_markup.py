"""Find markup that was not understood: elements without a role, stray brackets and HTML."""

import re

import numpy as np

from .._io.corpus import Corpus, MarkupTotal
from .._io.xml.roles import Role, role_of_kind
from .._text import leiden
from .findings import Excerpt

# A bare tag such as <a> or <b> is passed over, as it may be a letter that an editor added.
_HTML = re.compile(
    r"""</[a-z][\w:]*>|<[bh]r ?/?>|<[a-z][\w:]* [\w:-]+=["'][^<>]*>|<(?:div|span|html|body)>"""
    r"|&(?:nbsp|amp|lt|gt|quot|#\d+|#x[\da-f]+|[a-z](?:acute|grave|uml|circ));",
    re.IGNORECASE,
)


def find_unknown_markup(corpus: Corpus) -> list[MarkupTotal]:
    totals = corpus.markup_totals()
    return [kind for kind in totals if kind.kept and role_of_kind(kind.markup) is Role.UNKNOWN]


def find_html(texts: list[str]) -> list[Excerpt]:
    found = (_HTML.search(text) if "<" in text or "&" in text else None for text in texts)
    return [Excerpt(row, *tag.span(), tag[0]) for row, tag in enumerate(found) if tag]


def find_unbalanced(texts: list[str]) -> list[Excerpt]:
    """Return the first square bracket without a partner in each text that has one."""
    excerpts, first_row = [], 0
    for batch in leiden.batches(texts):
        _, roles, starts = leiden.parse(batch)
        places = np.flatnonzero(roles & leiden.UNMATCHED)
        rows, firsts = np.unique(starts.searchsorted(places, "right") - 1, return_index=True)
        for row, start in zip(rows.tolist(), (places[firsts] - starts[rows]).tolist(), strict=True):
            excerpts.append(Excerpt(first_row + row, start, start + 1, batch[row][start]))
        first_row += len(batch)
    return excerpts
