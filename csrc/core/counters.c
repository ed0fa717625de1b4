#include "counters.h"

enum { MOST_PLANES = 16, FEWEST_TO_COMPRESS = 7 };

/* One of the query's shingles that has listed documents. */
struct kl_list {
    const uint32_t *singles, *pairs, *end;
    int32_t count, levels;
    double weight;
};

void kl_counters_init(kl_counters *counters, const kl_postings *postings, const kl_measure *measure,
                      double largest_norm, size_t longest_query, kl_arena *arena) {
    size_t width = kl_postings_width(postings);
    size_t n_bitmaps = kl_start_bitmap(*kl_postings_starts(postings, postings->n_columns));
    *counters =
        (kl_counters){.postings = postings, .measure = measure, .largest_norm = largest_norm};
    counters->values = kl_arena_take(arena, width, sizeof(double));
    counters->lists = kl_arena_take(arena, longest_query + 1, sizeof(kl_list));
    counters->layers = kl_arena_take(
        arena, KL_MIN(KL_MOST_LEVELS, n_bitmaps) * longest_query + MOST_PLANES, sizeof(kl_layer));
    counters->planes = kl_arena_take(arena, (MOST_PLANES + 2) * (width / 32), sizeof(uint32_t));
}

/* Replace the many layers of weight 1 by the few bit planes of their sum. */
static size_t compress_layers(kl_counters *counters, size_t n_layers) {
    kl_layer *layers = counters->layers;
    size_t n_others = 0, n_words = kl_postings_width(counters->postings) / 32, n_planes = 3;
    for (size_t i = 0; i < n_layers; i++) {
        kl_layer layer = layers[i];
        layers[i] = layers[n_others];
        layers[n_others] = layer;
        n_others += layer.weight != 1;
    }
    size_t n_ones = n_layers - n_others;
    if (n_ones < FEWEST_TO_COMPRESS || n_ones >> MOST_PLANES) return n_layers;
    while (n_ones >> n_planes) n_planes++;
    uint32_t *nothing = counters->planes, *planes = nothing + n_words;
    memset(nothing, 0, (n_planes + 1) * n_words * sizeof *planes);
    for (size_t first = n_others; first < n_layers; first += 8) {
        const uint32_t *bitmaps[8];
        for (size_t i = 0; i < 8; i++)
            bitmaps[i] = first + i < n_layers ? layers[first + i].bits : nothing;
        kl_kernels_active()->add_eight(bitmaps, n_words, n_planes, planes);
    }
    for (size_t place = 0; place < n_planes; place++)
        layers[n_others + place] = (kl_layer){planes + place * n_words, 1 << place};
    return n_others + n_planes;
}

KL_INLINE void add_at(void *values, bool narrow, uint32_t position, double amount) {
    if (narrow)
        ((uint16_t *)values)[position] += (uint16_t)(int64_t)amount;
    else
        ((double *)values)[position] += amount;
}

KL_INLINE void add_lists(const kl_counters *counters, size_t n_lists, bool narrow) {
    const kl_measure measure = *counters->measure;
    void *values = counters->values;
    for (size_t i = 0; i < n_lists; i++) {
        const kl_list list = counters->lists[i];
        double given = kl_measure_term(&measure, list.count, list.levels, list.weight);
        if (list.singles < list.pairs) {
            double gain =
                kl_measure_term(&measure, list.count, list.levels + 1, list.weight) - given;
            for (const uint32_t *at = list.singles; at < list.pairs; at++)
                add_at(values, narrow, *at, gain);
        }
        for (const uint32_t *at = list.pairs; at < list.end; at += 2)
            add_at(values, narrow, at[0],
                   kl_measure_term(&measure, list.count, (int32_t)at[1], list.weight) - given);
    }
}

void kl_counters_sum(kl_counters *counters, kl_row query, double query_norm) {
    const kl_postings postings = *counters->postings;
    const kl_measure measure = *counters->measure;
    /* No sum passes the query's norm or, for products, the Cauchy-Schwarz bound. */
    bool products = postings.counted && measure.metric != KL_OVERLAP;
    double bound = products ? sqrt(query_norm * counters->largest_norm) : query_norm;
    counters->narrow = kl_measure_is_whole(&measure) && bound < UINT16_MAX;
    counters->kernels =
        counters->narrow ? &kl_kernels_active()->narrow : &kl_kernels_active()->wide;

    for (size_t i = 0; i < query.size; i++)
        kl_prefetch(
            kl_postings_starts(&postings, KL_MIN((uint32_t)query.columns[i], postings.n_columns)));
    size_t n_lists = 0, n_layers = 0;
    for (size_t i = 0; i < query.size; i++) {
        if ((uint32_t)query.columns[i] >= postings.n_columns) continue;
        kl_column column = kl_postings_column(&postings, (size_t)query.columns[i]);
        int32_t count = kl_row_count(query, i);
        double weight = kl_measure_weight(&measure, query.columns[i]), given = 0;
        for (int32_t level = 0; level < column.levels; level++) {
            double total = kl_measure_term(&measure, count, level + 1, weight);
            const uint32_t *bits =
                column.bitmaps + (size_t)level * (kl_postings_width(&postings) / 32);
            counters->layers[n_layers] = (kl_layer){bits, total - given};
            n_layers += total != given;
            given = total;
        }
        kl_prefetch(column.singles);
        counters->lists[n_lists] =
            (kl_list){column.singles, column.pairs, column.end, count, column.levels, weight};
        n_lists += column.singles < column.end;
    }
    n_layers = compress_layers(counters, n_layers);
    counters->kernels->fill(counters->layers, n_layers, kl_postings_width(&postings),
                            counters->values);
    if (counters->narrow)
        add_lists(counters, n_lists, true);
    else
        add_lists(counters, n_lists, false);
}
