/* A corpus as one row of symbols, and the top of its suffix tree, in either direction.
 *
 * Only strings with more than KL_FEW occurrences are divided further. The rest of the tree is
 * grown for each gap, as far as it is needed, which makes the index quick to build. */
#ifndef KL_TREE_H
#define KL_TREE_H

#include "../core/base.h"

/* Letters follow these. A break is a loss of unknown length, and also fills the room between
 * texts. No string runs across a break or a lost letter. Each text has an edge at either end. */
enum { KL_BREAK, KL_LOST, KL_EDGE, KL_BLANK };

enum {
    KL_ORDER = 16, /* the longest context */
    KL_FEW = 64,
    KL_ROW_BLOCK = 32
};

typedef uint16_t kl_symbol;

KL_INLINE bool kl_is_known(kl_symbol symbol) { return symbol >= KL_EDGE; }

/* Whatever stands before a string sets one bit, so the bits count its distinct predecessors. */
KL_INLINE uint64_t kl_bit_of(kl_symbol symbol) { return UINT64_C(1) << symbol % 64; }

/* A string, whose occurrences are places[first] to places[first + count - 1]. */
typedef struct {
    uint32_t first, count, children, n_children;
    kl_symbol symbol; /* its last */
    uint16_t n_predecessors;
} kl_branch;

typedef struct {
    const uint32_t *places;
    const kl_branch *branches; /* the first is the empty string */
    ptrdiff_t step;            /* 1 reads forwards, and -1 backwards */
} kl_tree;

/* The row begins and ends with a break. A part is some whole blocks of one text. */
typedef struct {
    const kl_symbol *symbols;
    const bool *restored; /* by an editor, for each symbol */
    const uint32_t *part_of_block;
    const uint32_t *first_blocks, *owners; /* for each part; the first has one entry more */
    size_t n_symbols, n_parts, n_kinds;
    kl_tree trees[2];
} kl_symbol_row;

/* A text with gaps, which also begins and ends with a break. */
typedef struct {
    const kl_symbol *symbols;
    size_t length, n_kinds;
} kl_damaged;

/* Fill `places`, which has room for each known symbol, and return the branches. */
kl_branch *kl_tree_build(const kl_symbol *symbols, size_t n_symbols, size_t n_kinds, ptrdiff_t step,
                         uint32_t *places, kl_arena *arena, size_t *n_branches);

/* Follow a string down from the root, to at most `length` symbols, and return how many it
 * followed. path[i] is the branch of the first i. */
size_t kl_tree_follow(const kl_tree *tree, const kl_symbol *string, size_t length,
                      const kl_branch *path[KL_ORDER + 2]);

/* For how many symbols two strings agree, at most `most`. */
KL_INLINE size_t kl_agreement(const kl_symbol *one, const kl_symbol *other, ptrdiff_t step,
                              size_t most) {
    size_t length = 0;
    for (; length < most && *one == *other && kl_is_known(*one); one += step, other += step)
        length++;
    return length;
}

#endif
