/* The passages that each text shares with the texts before it. */
#ifndef KL_MATCHES_H
#define KL_MATCHES_H

#include "alignment.h"
#include "seeds.h"

typedef struct {
    kl_span ours, theirs;
    uint32_t n_matched;
    uint32_t is_formula; /* whether little of it is anything but common wording */
} kl_match;

typedef struct {
    const kl_sequences *sequences; /* the seeds may be of other words, at the same places */
    const kl_seeds *seeds;
    const uint64_t *spellings;
    size_t least_words;
} kl_matcher;

/* The matches of the texts from `first` up to `end`. They last as long as the arena. */
kl_match *kl_matcher_find(const kl_matcher *matcher, size_t first, size_t end, kl_arena *arena,
                          size_t *count);

#endif
