#include "postings.h"

enum { LOOK_AHEAD = 32, MOST_COMMON = (1 << KL_BITMAP_BITS) / KL_MOST_LEVELS - 1 };

#define NEXT_WORD (UINT64_C(1) << KL_BITMAP_BITS)

/* How many documents have a common shingle each number of times; the last means "or more". */
typedef uint32_t histogram[KL_MOST_LEVELS + 3];

void kl_count_frequencies(const int32_t *columns, size_t n, int32_t *frequencies) {
    for (size_t i = 0; i < n; i++) {
        if (i + LOOK_AHEAD < n) kl_prefetch(frequencies + columns[i + LOOK_AHEAD]);
        frequencies[columns[i]]++;
    }
}

/* Borrow each column's two starts: for a common one its histogram's number, from 1, and for
 * a rare one the number of documents that repeat it. */
static void count_repeats(kl_postings *postings, const kl_rows *rows, const int32_t *frequencies,
                          int32_t common, histogram *histograms) {
    uint64_t n_common = 0;
    for (size_t column = 0; column < postings->n_columns; column++)
        if (frequencies[column] >= common && n_common < MOST_COMMON)
            kl_postings_starts(postings, column)[1] = ++n_common;
    memset(histograms, 0, (n_common + 1) * sizeof *histograms);
    for (int64_t i = 0; i < rows->offsets[rows->n_rows]; i++) {
        if (rows->counts[i] < 2) continue;
        uint64_t *notes = kl_postings_starts(postings, (size_t)rows->columns[i]) + 1;
        histograms[notes[0]][KL_MIN(rows->counts[i], KL_MOST_LEVELS + 2)]++;
        notes[1]++;
    }
}

kl_status kl_postings_plan(kl_postings *postings, const kl_rows *rows, const int32_t *frequencies,
                           int32_t common) {
    kl_arena arena = {0};
    size_t most_common = KL_MIN((size_t)(rows->offsets[rows->n_rows] / common), MOST_COMMON);
    histogram *histograms = NULL;
    if (postings->counted) {
        histograms = kl_arena_take(&arena, most_common + 1, sizeof *histograms);
        if (arena.failed) return kl_arena_release(&arena);
        count_repeats(postings, rows, frequencies, common, histograms);
    }
    /* Each list's start goes in the place after its own, which filling moves on to its end. */
    uint64_t n_listed = 0, n_bitmaps = 0;
    for (size_t column = 0; column < postings->n_columns; column++) {
        uint64_t *ends = kl_postings_starts(postings, column) + 1;
        uint64_t singles = (uint64_t)frequencies[column];
        if (postings->counted) {
            uint64_t pairs = ends[1];
            int levels = 0;
            singles -= pairs;
            for (; ends[0] && levels < KL_MOST_LEVELS && singles + pairs >= (uint64_t)common;
                 levels++) {
                singles = histograms[ends[0]][levels + 2];
                pairs -= singles;
            }
            n_bitmaps += (uint64_t)levels;
            ends[0] = n_listed * NEXT_WORD + n_bitmaps;
            ends[1] = ends[0] + singles * NEXT_WORD;
            n_listed += singles + 2 * pairs;
        } else {
            bool is_common = singles >= (uint64_t)common && n_bitmaps < MOST_COMMON;
            n_bitmaps += is_common;
            ends[0] = n_listed * NEXT_WORD + n_bitmaps;
            n_listed += is_common ? 0 : singles;
        }
    }
    uint64_t bitmap_words = n_bitmaps * (kl_postings_width(postings) / 32);
    for (size_t i = 0; i <= postings->n_columns << postings->counted; i++)
        postings->starts[i] += bitmap_words * NEXT_WORD;
    postings->n_words = bitmap_words + n_listed + KL_LIST_PADDING;
    return kl_arena_release(&arena);
}

KL_NOINLINE void enter_repeated(const kl_postings *postings, uint64_t *starts, uint32_t position,
                                int32_t count) {
    size_t bitmap = kl_start_bitmap(starts[0]), stride = kl_postings_width(postings) / 32;
    int32_t levels = (int32_t)(kl_start_bitmap(starts[1]) - bitmap);
    for (int32_t level = 0; level < KL_MIN(levels, count); level++)
        postings->words[(bitmap + (size_t)level) * stride + position / 32] |= 1u << position % 32;
    if (count <= levels) return;
    bool paired = count > levels + 1;
    uint32_t *entry = postings->words + kl_start_word(starts[1 + paired]);
    entry[0] = position;
    if (paired) entry[1] = (uint32_t)count;
    starts[1 + paired] += NEXT_WORD << paired;
}

void kl_postings_fill(kl_postings *postings, const kl_rows *rows, const int32_t *row_at,
                      size_t first, size_t last) {
    const kl_postings local = *postings;
    size_t stride = kl_postings_width(&local) / 32;
    for (size_t position = first; position < last; position++) {
        kl_row row = kl_rows_at(rows, (size_t)row_at[position]);
        kl_row next = kl_rows_at(rows, (size_t)row_at[KL_MIN(position + 1, last - 1)]);
        for (size_t i = 0; i < row.size; i++) {
            if (i < next.size) kl_prefetch(kl_postings_starts(&local, (size_t)next.columns[i]));
            uint64_t *starts = kl_postings_starts(&local, (size_t)row.columns[i]);
            if (kl_row_count(row, i) > 1) {
                enter_repeated(postings, starts, (uint32_t)position, row.counts[i]);
                continue;
            }
            /* Bitmap or list is unpredictable, so both are one OR into a zeroed word. */
            size_t bitmap = kl_start_bitmap(starts[0]);
            uint64_t listed = 0 - (uint64_t)(kl_start_bitmap(starts[1]) == bitmap);
            size_t word =
                (kl_start_word(starts[1]) & listed) | ((bitmap * stride + position / 32) & ~listed);
            local.words[word] |= (uint32_t)((position & listed) | (1u << position % 32 & ~listed));
            starts[1] += NEXT_WORD & listed;
        }
    }
}

kl_status kl_postings_check(const kl_postings *postings, int32_t highest_count) {
    size_t n_lists = postings->n_columns << postings->counted;
    const uint64_t *starts = postings->starts;
    bool sound = kl_start_word(starts[n_lists]) + KL_LIST_PADDING == postings->n_words &&
                 kl_start_bitmap(starts[n_lists]) * (kl_postings_width(postings) / 32) ==
                     kl_start_word(starts[0]);
    for (size_t i = 0; i < n_lists; i++)
        sound &= (kl_start_word(starts[i]) <= kl_start_word(starts[i + 1])) &&
                 (kl_start_bitmap(starts[i + 1]) - kl_start_bitmap(starts[i]) <=
                  (size_t)KL_MIN(highest_count, KL_MOST_LEVELS));
    if (!sound) return KL_INCONSISTENT;
    if (!postings->counted) {
        for (size_t i = kl_start_word(starts[0]); i < postings->n_words; i++)
            sound &= postings->words[i] < postings->n_documents;
        return sound ? KL_OK : KL_INCONSISTENT;
    }
    for (size_t c = 0; c < postings->n_columns && sound; c++) {
        kl_column column = kl_postings_column(postings, c);
        sound = (column.end - column.pairs) % 2 == 0 &&
                column.levels <= KL_MIN(highest_count, KL_MOST_LEVELS);
        for (const uint32_t *at = column.singles; at < column.pairs; at++)
            sound &= *at < postings->n_documents && column.levels < highest_count;
        for (const uint32_t *at = column.pairs; at + 1 < column.end; at += 2)
            sound &= at[0] < postings->n_documents && at[1] <= (uint32_t)highest_count;
    }
    return sound ? KL_OK : KL_INCONSISTENT;
}
