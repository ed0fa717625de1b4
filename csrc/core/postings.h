/* The inverted index: for each shingle, the documents that have it.
 *
 * Documents stand at positions, in an order that the caller chooses. A common shingle has L
 * bitmaps, of the positions where it occurs more than 0, 1, ..., L - 1 times; a rare one has none.
 * Every shingle then lists the positions where it occurs L + 1 times and, in a second list if
 * counts matter, pairs of position and count for all higher counts. */
#ifndef KL_POSTINGS_H
#define KL_POSTINGS_H

#include "kernels.h"

#define KL_BITMAP_BITS 24
#define KL_MOST_LEVELS 30
#define KL_LIST_PADDING 16 /* words after the last list, so that any list can be read this far */

typedef struct {
    /* One for each list and one more: where it starts in `words`, shifted up by KL_BITMAP_BITS,
     * and below that the number of bitmaps before its column. */
    uint64_t *starts;
    uint32_t *words; /* the bitmaps, then the lists */
    size_t n_columns, n_words, n_documents;
    bool counted;
} kl_postings;

/* Where one shingle's postings are. */
typedef struct {
    const uint32_t *bitmaps, *singles, *pairs, *end;
    int32_t levels;
} kl_column;

KL_INLINE size_t kl_postings_width(const kl_postings *postings) {
    return (postings->n_documents + KL_TILE - 1) / KL_TILE * KL_TILE;
}

KL_INLINE uint64_t *kl_postings_starts(const kl_postings *postings, size_t column) {
    return postings->starts + (column << postings->counted);
}

KL_INLINE size_t kl_start_bitmap(uint64_t start) { return start & ((1u << KL_BITMAP_BITS) - 1); }
KL_INLINE size_t kl_start_word(uint64_t start) { return start >> KL_BITMAP_BITS; }

KL_INLINE kl_column kl_postings_column(const kl_postings *postings, size_t column) {
    const uint64_t *starts = kl_postings_starts(postings, column);
    uint64_t next = starts[1 + postings->counted];
    size_t bitmap = kl_start_bitmap(starts[0]);
    const uint32_t *words = postings->words;
    return (kl_column){words + bitmap * (kl_postings_width(postings) / 32),
                       words + kl_start_word(starts[0]), words + kl_start_word(starts[1]),
                       words + kl_start_word(next), (int32_t)(kl_start_bitmap(next) - bitmap)};
}

/* Add to `frequencies` one for each of the n entries in `columns`. */
void kl_count_frequencies(const int32_t *columns, size_t n, int32_t *frequencies);

/* Lay out zeroed `starts` and set n_words. A bitmap serves `common` documents or more. */
kl_status kl_postings_plan(kl_postings *postings, const kl_rows *rows, const int32_t *frequencies,
                           int32_t common);
/* Enter the documents at positions first to last - 1 in zeroed `words`. Every position must be
 * entered once, and one call at a time. */
void kl_postings_fill(kl_postings *postings, const kl_rows *rows, const int32_t *row_at,
                      size_t first, size_t last);
kl_status kl_postings_check(const kl_postings *postings, int32_t highest_count);

#endif
