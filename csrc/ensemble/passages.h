/* The runs of words that two texts share. */
#ifndef KL_PASSAGES_H
#define KL_PASSAGES_H

#include "../core/base.h"

/* A text as its words' fingerprints. */
typedef struct {
    const uint64_t *words;
    size_t count;
} kl_words;

typedef struct {
    int64_t ours, theirs, length; /* where it starts in each text, and its words */
} kl_passage;

/* The longest shared runs of two words or more, none overlapping in our text, longest first.
 * `*count` is the room in `passages` on entry, and the number found on return. */
kl_status kl_shared_passages(kl_words ours, kl_words theirs, kl_passage *passages, size_t *count);

#endif
