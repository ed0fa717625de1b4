/* Grow a seed into the whole passage that two texts share, through small edits. */
#ifndef KL_ALIGNMENT_H
#define KL_ALIGNMENT_H

#include "../core/base.h"

/* Places in a row of words. The end is the place after the last word. */
typedef struct {
    uint32_t start, end;
} kl_span;

typedef struct {
    kl_span ours, theirs;
    uint32_t n_matched; /* words that are the same in both, or spelt alike */
    uint32_t score;
} kl_alignment;

/* Whether two words are the same or spelt alike. `spellings` has, for each distinct word, a bit for
 * each of its pairs of letters. */
bool kl_words_agree(const uint64_t *spellings, uint32_t ours, uint32_t theirs);

/* From two places whose words agree. `words` has a 0 at either end of each text. */
kl_alignment kl_align(const uint32_t *words, const uint64_t *spellings, uint32_t ours,
                      uint32_t theirs);

/* Whether two spans are much the same passage. */
KL_INLINE bool kl_spans_coincide(kl_span a, kl_span b) {
    int64_t both = (int64_t)KL_MIN(a.end, b.end) - KL_MAX(a.start, b.start);
    int64_t either = (int64_t)KL_MAX(a.end, b.end) - KL_MIN(a.start, b.start);
    return 3 * both >= 2 * either;
}

/* Let each span in `order` that has no leader yet lead all such spans that coincide with it.
 * The spans ascend by their starts, and `leaders` is all -1 at first. */
void kl_choose_leaders(const kl_span *spans, const int64_t *order, size_t n, int64_t *leaders);

#endif
