/* Shingles (section 2.2). A shingle is a stretch of the prepared text, known by its fingerprint. */
#ifndef KL_SHINGLES_H
#define KL_SHINGLES_H

#include "kernels.h"
#include "tokens.h"

typedef struct {
    kl_text_rules rules;
    size_t order;
    bool characters;
} kl_shingler;

/* An upper bound on the shingles of a text of `size` bytes. */
size_t kl_shingler_most(const kl_shingler *shingler, size_t size);

/* Read a text, leave the starts of its units in tokens->starts, and count its shingles. */
size_t kl_shingler_cut(const kl_shingler *shingler, kl_tokens *tokens, kl_text text);

/* There are so few digits and operators that any two tables of them have the same short shingles.
 * So where symbols are kept, a shingle of those alone takes in more of them, up to so many bytes.
 */
enum { KL_FIGURES_SHINGLE = 32 };

KL_INLINE bool kl_is_figure(const kl_tokens *tokens, size_t i) {
    return tokens->bytes[tokens->starts[i]] < 'A';
}

KL_INLINE kl_text kl_shingle_at(kl_shingler shingler, const kl_tokens *tokens, size_t i) {
    size_t start = tokens->starts[i], last = i + shingler.order;
    if (shingler.rules.keep_symbols && !shingler.characters && shingler.order > 1) {
        size_t past = i;
        while (past < tokens->count && kl_is_figure(tokens, past) &&
               tokens->starts[past] - start < KL_FIGURES_SHINGLE)
            past++;
        last = KL_MAX(last, past);
    }
    size_t end = tokens->starts[last];
    return (kl_text){tokens->bytes + start, end - start - !shingler.characters};
}

/* Each text's distinct shingles in order of first appearance, as compressed rows. Those with
 * U+10FFFD, which marks a passage that was struck out, are left out. */
kl_status kl_shingler_count(const kl_shingler *shingler, const kl_text *texts, size_t n_texts,
                            int64_t *offsets, uint64_t *fingerprints, int32_t *counts);

/* The fingerprint of each of one text's shingles in turn, with repeats, and their number. */
kl_status kl_shingler_list(const kl_shingler *shingler, kl_text text, uint64_t *fingerprints,
                           size_t *count);

/* Whether any of some compressed rows has one fingerprint twice. */
kl_status kl_shingles_repeat(const int64_t *offsets, size_t n_rows, const uint64_t *fingerprints,
                             bool *repeats);

/* Each text's MinHash signature, over the fingerprints' low halves or over SHA-1. */
kl_status kl_shingler_sign(const kl_shingler *shingler, const kl_permutations *permutations,
                           bool sha1, const kl_text *texts, size_t n_texts, uint32_t *signatures);

#endif
