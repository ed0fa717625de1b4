#include "exact.h"

#include "counters.h"

typedef struct {
    const kl_corpus *corpus;
    const kl_queries *queries;
    size_t query, n_blocks;
    double query_norm;
    kl_counters counters;
    kl_probe probe;
    kl_nearest nearest;
    double *peaks, *bounds; /* by block: the highest counter, and the most similarity possible */
    int64_t *promising;
} search;

static void search_init(search *s, const kl_corpus *corpus, const kl_queries *queries,
                        kl_arena *arena) {
    size_t longest = kl_queries_longest(queries);
    *s = (search){.corpus = corpus, .queries = queries};
    s->n_blocks = kl_postings_width(&corpus->postings) / KL_BLOCK;
    kl_counters_init(&s->counters, &corpus->postings, &corpus->measure, corpus->largest_norm,
                     longest, arena);
    kl_probe_init(&s->probe, &corpus->measure, longest, arena);
}

static void search_begin(search *s, size_t query) {
    kl_row row = kl_queries_at(s->queries, query);
    s->query = query;
    s->query_norm = kl_measure_norm(&s->corpus->measure, row);
    kl_counters_sum(&s->counters, row, s->query_norm);
    if (s->corpus->postings.n_documents < s->corpus->rows.n_rows) kl_probe_load(&s->probe, row);
}

/* Offer the documents of one block whose bits are set. */
KL_INLINE void offer(search *s, size_t block, uint64_t bits) {
    const kl_corpus *corpus = s->corpus;
    for (; bits; bits &= bits - 1) {
        size_t position = block * KL_BLOCK + (size_t)kl_lowest_bit(bits);
        if (position >= corpus->postings.n_documents) return;
        int64_t row = corpus->row_at[position];
        if (!kl_corpus_admits(corpus, s->queries, s->query, row)) continue;
        double shared = kl_counters_at(&s->counters, position);
        kl_nearest_offer(
            &s->nearest,
            kl_distance(corpus->measure.metric, shared, s->query_norm, corpus->norm_at[position]),
            row);
    }
}

/* Find a distance to beat before the scan, from the best documents of some promising blocks. */
static void guess_limit(search *s, size_t n_lanes) {
    for (size_t lane = 0; lane < n_lanes; lane++) {
        size_t best = (size_t)s->promising[lane];
        if (!(s->peaks[best] > 0)) continue;
        uint64_t bits = s->counters.kernels->reaching(s->counters.values, best, s->peaks[best]);
        offer(s, best, bits & (0 - bits));
    }
    kl_nearest_trim(&s->nearest);
    /* The scan offers these again, the one at the limit included. */
    if (s->nearest.count == s->nearest.wanted) s->nearest.limit.row++;
    s->nearest.count = 0;
}

static void offer_indexed(search *s) {
    const kl_corpus *corpus = s->corpus;
    kl_metric metric = corpus->measure.metric;
    s->counters.kernels->peaks(s->counters.values, s->n_blocks, s->peaks);
    kl_kernels_active()->distances(metric, s->peaks, s->query_norm, corpus->least_norms,
                                   s->n_blocks, s->bounds);
    size_t n_lanes = (s->nearest.wanted * 3 / 2 + 8) / 8 * 8;
    n_lanes = n_lanes > s->n_blocks ? 0 : n_lanes;
    kl_kernels_active()->survey(s->bounds, s->n_blocks, n_lanes, s->promising);
    guess_limit(s, n_lanes);
    for (size_t group = 0; group * KL_BLOCK < s->n_blocks; group++) {
        double least = KL_MAX(1 - s->nearest.limit.distance, 0x1p-100);
        for (uint64_t open = kl_kernels_active()->wide.reaching(s->bounds, group, least); open;
             open &= open - 1) {
            size_t block = group * KL_BLOCK + (size_t)kl_lowest_bit(open);
            double needed = kl_shared_needed(metric, s->nearest.limit.distance, s->query_norm,
                                             corpus->least_norms[block]);
            offer(
                s, block,
                s->counters.kernels->reaching(s->counters.values, block, KL_MAX(needed, 0x1p-100)));
        }
    }
}

/* Documents that share nothing tie at distance 1, so the lowest rows complete the list. */
static void add_strangers(search *s, bool *taken) {
    kl_nearest *nearest = &s->nearest;
    size_t n_sharing = nearest->count;
    for (size_t i = 0; i < n_sharing; i++) taken[nearest->items[i].row] = true;
    for (int64_t row = 0; row < (int64_t)s->corpus->rows.n_rows && nearest->count < nearest->wanted;
         row++)
        if (!taken[row] && kl_corpus_admits(s->corpus, s->queries, s->query, row))
            nearest->items[nearest->count++] = (kl_neighbor){1, row};
    for (size_t i = 0; i < n_sharing; i++) taken[nearest->items[i].row] = false;
}

kl_status kl_exact_search(const kl_corpus *corpus, const kl_queries *queries, size_t wanted,
                          double radius, kl_answers *answers) {
    kl_arena arena = {0};
    search s;
    search_init(&s, corpus, queries, &arena);
    kl_nearest_init(&s.nearest, wanted, &arena);
    s.peaks = kl_arena_take(&arena, s.n_blocks, sizeof *s.peaks);
    s.bounds = kl_arena_take(&arena, s.n_blocks + KL_BLOCK, sizeof *s.bounds);
    s.promising = kl_arena_take(&arena, s.n_blocks, sizeof *s.promising);
    bool *taken = kl_arena_take(&arena, corpus->rows.n_rows, sizeof *taken);
    if (arena.failed) return kl_arena_release(&arena);
    memset(s.bounds + s.n_blocks, 0, KL_BLOCK * sizeof *s.bounds);
    memset(taken, 0, corpus->rows.n_rows * sizeof *taken);

    size_t query = 0, written = 0;
    answers->offsets[0] = 0;
    for (; query < queries->count && written + wanted <= answers->capacity; query++) {
        int64_t own = queries->chosen[query];
        s.counters.skips_own = queries->rows.columns == corpus->rows.columns &&
                               (size_t)own < corpus->postings.n_documents &&
                               !kl_corpus_admits(corpus, queries, query, own);
        search_begin(&s, query);
        kl_nearest_reset(&s.nearest, radius);
        offer_indexed(&s);
        kl_corpus_offer_from(corpus, queries, query, &s.probe, s.query_norm,
                             corpus->postings.n_documents, &s.nearest);
        kl_nearest_sort(&s.nearest);
        if (radius >= 1 && s.nearest.count < wanted) add_strangers(&s, taken);
        for (size_t i = 0; i < s.nearest.count; i++, written++) {
            answers->distances[written] = s.nearest.items[i].distance;
            answers->rows[written] = s.nearest.items[i].row;
        }
        answers->offsets[query + 1] = (int64_t)written;
    }
    answers->n_answered = query;
    return kl_arena_release(&arena);
}

kl_status kl_exact_distances(const kl_corpus *corpus, const kl_queries *queries,
                             double *distances) {
    const kl_kernels *kernels = kl_kernels_active();
    size_t n_indexed = corpus->postings.n_documents, n_rows = corpus->rows.n_rows;
    kl_arena arena = {0};
    search s;
    search_init(&s, corpus, queries, &arena);
    double *by_position = kl_arena_take(&arena, n_indexed, sizeof *by_position);
    bool in_order = true;
    for (size_t i = 0; i < n_indexed; i++) in_order &= (size_t)corpus->row_at[i] == i;
    for (size_t query = 0; query < queries->count && !arena.failed; query++, distances += n_rows) {
        search_begin(&s, query);
        bool wide = s.counters.size == KL_WIDE;
        if (!wide)
            kernels->widen(s.counters.values, s.counters.size == KL_TINY, n_indexed, by_position);
        kernels->distances(corpus->measure.metric, wide ? s.counters.values : by_position,
                           s.query_norm, corpus->norm_at, n_indexed,
                           in_order ? distances : by_position);
        if (!in_order)
            for (size_t i = 0; i < n_indexed; i++) distances[corpus->row_at[i]] = by_position[i];
        for (size_t row = n_indexed; row < n_rows; row++)
            distances[row] = kl_corpus_distance(corpus, &s.probe, s.query_norm, (int64_t)row);
    }
    return kl_arena_release(&arena);
}

kl_status kl_exact_distances_to(const kl_corpus *corpus, const kl_queries *queries,
                                const int64_t *candidates, size_t n_candidates, double *distances) {
    kl_arena arena = {0};
    kl_probe probe;
    kl_probe_init(&probe, &corpus->measure, kl_queries_longest(queries), &arena);
    for (size_t query = 0; query < queries->count && !arena.failed; query++) {
        kl_probe_load(&probe, kl_queries_at(queries, query));
        double query_norm = kl_measure_norm(&corpus->measure, probe.query);
        for (size_t i = 0; i < n_candidates; i++, candidates++) {
            if (i + 2 < n_candidates) kl_corpus_prefetch(corpus, candidates[2]);
            *distances++ = kl_corpus_distance(corpus, &probe, query_norm, *candidates);
        }
    }
    return kl_arena_release(&arena);
}
