/* What a text shows of its writer's habits without its words being read. */
#ifndef KL_SURFACE_H
#define KL_SURFACE_H

#include "../core/tokens.h"

/* Variety is judged on this many opening words, so that length does not decide it. */
#define KL_OPENING_WORDS 200

enum {
    KL_N_WORDS,
    KL_N_SENTENCES,
    KL_N_LETTERS,
    KL_N_LONG_WORDS,      /* of 7 letters or more */
    KL_N_VERY_LONG_WORDS, /* of 10 or more */
    KL_N_DISTINCT_IN_OPENING,
    KL_FIRST_MARK, /* then how many of each: , ; : ? ! ( dashes, single quotes, double quotes */
    KL_SURFACE_COUNTS = KL_FIRST_MARK + 9
};

/* KL_SURFACE_COUNTS counts for each text. */
kl_status kl_surface_count(kl_text_rules rules, const kl_text *texts, size_t n_texts,
                           int64_t *counts);

#endif
