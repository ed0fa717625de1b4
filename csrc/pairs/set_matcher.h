/* Find the listed text that another one resembles most, or contains most fully.
 *
 * Either way, a match has the share `least` of the listed text's own shingles, and so some of any
 * part larger than the rest. A text is listed under such a part, its rarest shingles, and the other
 * looks up all of its own. Unlike a join, this lets texts be listed one at a time. */
#ifndef KL_SET_MATCHER_H
#define KL_SET_MATCHER_H

#include "wording.h"

typedef struct {
    uint32_t key, place, next; /* 32 bits of the fingerprint; among `rows`; 0 ends a chain */
} kl_listing;

typedef struct {
    kl_wording wording;
    const int64_t *rows; /* that may be listed; of equal matches the first wins */
    size_t n_rows;
    const uint8_t *levels; /* as in kl_prefix_rule */
    size_t n_slots;
    double least;
    /* The measure is the share of the listed text's own shingles that the other has. Otherwise it
     * is the resemblance of their own shingles or of all, whichever is the lower. */
    bool containment;
    uint32_t *heads; /* of the chains; zeros at first */
    size_t n_heads;
    kl_listing *listings; /* with room for one more than all the rows' prefixes */
    size_t n_listings, n_done;
} kl_set_matcher;

typedef struct {
    int64_t row; /* or -1 */
    double similarity;
} kl_matched;

/* How many shingles a set of this size is listed under. */
size_t kl_set_matcher_prefix(const kl_set_matcher *matcher, size_t size);

void kl_set_matcher_list_all(kl_set_matcher *matcher);

/* Take further rows in turn, write the match of each, and list those that have none. */
kl_status kl_set_matcher_list_unmatched(kl_set_matcher *matcher, size_t n_more, kl_matched *out);

kl_status kl_set_matcher_match(const kl_set_matcher *matcher, const kl_wording *queries,
                               kl_matched *out);

#endif
