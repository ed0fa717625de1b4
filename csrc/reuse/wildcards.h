/* Phrases with wildcards: the words that a pattern stands for, and the places that have them. */
#ifndef KL_WILDCARDS_H
#define KL_WILDCARDS_H

#include "../core/base.h"

/* Flag the words that fit a pattern, in which * is any letters and e is also ae. The pattern, and
 * each of the `n_words` words in `spellings`, ends in a space. */
void kl_match_spellings(const char *pattern, const char *spellings, size_t n_words, bool *flags);

/* Keep, in order, the places that have a flagged word `offset` words on. Returns their number. */
size_t kl_keep_places(const uint32_t *words, size_t n_words, const bool *flags, size_t offset,
                      uint32_t *places, size_t n_places);

#endif
