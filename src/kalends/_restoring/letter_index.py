"""A corpus's letters, indexed in both directions."""

from functools import partial

import numpy as np

from .._base.arrays import Array
from .._base.parallel import map_ordered
from .._native import core
from .._text.leiden import batches
from .._text.notation import Notation
from .letters import Alphabet

BLOCK = core.BLOCK_SYMBOLS
# A long text is compared with others in parts of so many blocks.
PART_BLOCKS = 128
MOST_CHARACTERS = 1_000_000_000


class LetterIndex:
    """Each text begins with a break, and is filled up with breaks to a whole number of blocks."""

    def __init__(self, texts: list[str], notation: Notation, n_jobs: int | None) -> None:
        self.alphabet = Alphabet()
        laid_out = [self._lay_out(list(batch), notation) for batch in batches(texts, 1 << 18)]
        columns = map(np.concatenate, zip(*laid_out, strict=True))
        # `offsets` has each symbol's place in its own text.
        self.symbols, self.offsets, self.restored, n_blocks = columns
        del laid_out, columns
        self.starts = np.append(0, n_blocks.cumsum()) * BLOCK

        n_parts = -(-n_blocks // PART_BLOCKS)
        self.owners = np.arange(len(texts), dtype=np.uint32).repeat(n_parts)
        numbers = np.arange(len(self.owners)) - (n_parts.cumsum() - n_parts)[self.owners]
        within = numbers * n_blocks[self.owners] // n_parts[self.owners]
        self.part_starts = np.append(self.starts[self.owners] + within * BLOCK, len(self.symbols))

        trees = map_ordered(partial(core.SuffixTree, self.symbols), [False, True], n_jobs)
        first_blocks = (self.part_starts // BLOCK).astype(np.uint32)
        self.native = core.SymbolRow(list(trees), first_blocks, self.owners, self.restored)

    def text_at(self, place: int) -> int:
        return int(self.starts.searchsorted(place, "right")) - 1

    def parts_of(self, rows: Array) -> Array:
        spans = self.part_starts.searchsorted(self.starts[np.column_stack([rows, rows + 1])])
        return np.array([part for span in spans.tolist() for part in range(*span)], np.intp)

    def _lay_out(self, texts: list[str], notation: Notation) -> list[Array]:
        spelt = self.alphabet.spell(texts, notation)
        sizes = np.diff(spelt.breaks)
        n_blocks = sizes // BLOCK + 1
        runs = np.column_stack([sizes, n_blocks * BLOCK - sizes]).ravel()
        is_text = np.tile([True, False], len(texts)).repeat(runs)
        text_starts = np.cumsum([0, *(len(text) + 1 for text in texts[:-1])], dtype=np.int32)
        columns = []
        offsets = spelt.offsets[:-1] - text_starts.repeat(sizes)
        for values in spelt.symbols[:-1], offsets, spelt.restored[:-1]:
            columns.append(np.zeros(len(is_text), values.dtype))
            columns[-1][is_text] = values
        return [*columns, n_blocks]
