/* Seeds: short runs of words that stand earlier in the corpus too.
 *
 * A seed is lengthened until few places have it, so a formula costs no more than a rare phrase
 * does. Every place then links to one earlier place, and the links lead on to the others. */
#ifndef KL_SEEDS_H
#define KL_SEEDS_H

#include "../core/base.h"

enum {
    KL_SHORTEST_SEED = 3,
    KL_LONGEST_SEED = 12,
    KL_RARE_SEED = 9,   /* a seed that has at most so many places links them all */
    KL_FORMULA_RUN = 4, /* runs of so many words tell whether wording is common */
};

/* All the texts in one row, as word numbers, with a 0 before and after each text. */
typedef struct {
    const uint32_t *words;
    const int64_t *starts; /* n_texts + 1 places: of each text's first word, and the row's end */
    size_t n_texts, n_distinct;
} kl_sequences;

/* One entry for each place, all zero at first. */
typedef struct {
    uint32_t *earlier;  /* a place where the same words follow, or 0 */
    uint8_t *lengths;   /* how many words at least */
    uint8_t *common;    /* whether the run that starts here is in `formula_texts` texts or more */
    size_t sources_end; /* links lead only to places before this one */
    size_t formula_texts;
} kl_seeds;

size_t kl_text_at(const kl_sequences *sequences, size_t place);

/* List the places of each word in turn. `firsts` has n_distinct + 1 zeros, and gets the offsets. */
void kl_list_places(const kl_sequences *sequences, int64_t *firsts, uint32_t *places);

/* Link the places of `n_words` successive words of that list, and leave them in another order. */
kl_status kl_seeds_link(const kl_seeds *seeds, const kl_sequences *sequences, const int64_t *firsts,
                        size_t n_words, uint32_t *places);

#endif
