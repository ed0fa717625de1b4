#include "exact.h"

#include "counters.h"
#include "sparse.h"

enum { BATCH = 32, BLOCKS_PER_TILE = KL_TILE / KL_BLOCK };

/* Less than any sum or similarity but 0. */
#define ANYTHING 0x1p-100

typedef struct {
    const kl_corpus *corpus;
    const kl_queries *queries;
    size_t query, n_blocks;
    double query_norm;
    kl_counters counters;
    kl_sparse sparse;
    kl_probe probe;
    kl_nearest nearest;
    /* For each block, or each listed document of a sparse query: the most similarity possible. */
    double *bounds;
    double *peaks;            /* by block: the highest counter */
    double *least_norms_from; /* by tile: the least in it or any later one */
    int64_t *promising;
    /* Documents waiting to be offered. */
    uint32_t positions[BATCH + KL_BLOCK];
    double sums[BATCH + KL_BLOCK];
    size_t n_waiting;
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
    kl_terms_find(&s->counters.terms, row);
    s->query_norm = kl_measure_norm(&s->corpus->measure, row);
    if (s->corpus->postings.n_documents < s->corpus->rows.n_rows) kl_probe_load(&s->probe, row);
}

/* Offer the waiting documents, whose sums are known. */
static void offer_waiting(search *s) {
    const kl_corpus *corpus = s->corpus;
    size_t n = s->n_waiting;
    double norms[BATCH + KL_BLOCK];
    int32_t rows[BATCH + KL_BLOCK];
    for (size_t i = 0; i < n; i++)
        norms[i] = corpus->norm_at[s->positions[i]], rows[i] = corpus->row_at[s->positions[i]];
    kl_kernels_active()->distances(corpus->measure.metric, s->sums, s->query_norm, norms, n,
                                   s->sums);
    for (size_t i = 0; i < n; i++)
        if (kl_corpus_admits(corpus, s->queries, s->query, rows[i]))
            kl_nearest_offer(&s->nearest, s->sums[i], rows[i]);
    s->n_waiting = 0;
}

/* Make the documents of one block whose bits are set wait. Returns whether a batch is ready. */
KL_INLINE bool enqueue(search *s, size_t block, uint64_t bits) {
    size_t n = s->n_waiting, n_documents = s->corpus->postings.n_documents;
    for (; bits; bits &= bits - 1) {
        size_t position = block * KL_BLOCK + (size_t)kl_lowest_bit(bits);
        s->positions[n] = (uint32_t)position;
        n += position < n_documents;
    }
    return (s->n_waiting = n) >= BATCH;
}

KL_INLINE double needed_at(const search *s, double norm) {
    double needed =
        kl_shared_needed(s->corpus->measure.metric, s->nearest.limit.distance, s->query_norm, norm);
    return KL_MAX(needed, ANYTHING);
}

/* How many promising documents to offer first, for a distance to beat, from among n bounds. */
static size_t count_lanes(const search *s, size_t n) {
    size_t n_lanes = (s->nearest.wanted * 3 / 2 + 8) / 8 * 8;
    return n_lanes > n ? 0 : n_lanes;
}

/* Turn n distances in `bounds` into similarities, and return how many are in `promising`. */
static size_t survey_bounds(search *s, size_t n) {
    size_t n_lanes = count_lanes(s, n);
    for (size_t i = 0; i < KL_BLOCK; i++) s->bounds[n + i] = i < (0 - n) % 8;
    kl_kernels_active()->survey(s->bounds, (n + 7) / 8 * 8, n_lanes, s->promising);
    return n_lanes;
}

/* A bit for each of 64 bounds that is within the limit. */
KL_INLINE uint64_t open_bounds(const search *s, size_t group) {
    double least = 1 - s->nearest.limit.distance;
    return kl_kernels_active()->wide.reaching(s->bounds, group, KL_MAX(least, ANYTHING));
}

/* Clearing their counters keeps the documents from being offered twice. */
static void offer_counted(search *s) {
    kl_counters_read(&s->counters, s->positions, s->n_waiting, s->sums);
    for (size_t i = 0; i < s->n_waiting; i++) kl_counters_clear(&s->counters, s->positions[i]);
    offer_waiting(s);
}

static void search_counters(search *s) {
    const kl_corpus *corpus = s->corpus;
    kl_counters *counters = &s->counters;
    counters->kernels->peaks(counters->values, s->n_blocks, s->peaks);
    for (size_t block = 0; block < s->n_blocks; block++)
        s->bounds[block] = kl_counters_most(counters, s->peaks[block]);
    kl_kernels_active()->distances(corpus->measure.metric, s->bounds, s->query_norm,
                                   corpus->least_norms, s->n_blocks, s->bounds);
    for (size_t lane = 0, n_lanes = survey_bounds(s, s->n_blocks); lane < n_lanes; lane++) {
        size_t block = (size_t)s->promising[lane];
        if (!(s->peaks[block] > 0)) continue;
        uint64_t bits = counters->kernels->reaching(counters->values, block, s->peaks[block]);
        if (enqueue(s, block, bits & (0 - bits))) offer_counted(s);
    }
    offer_counted(s);
    kl_nearest_trim(&s->nearest);
    for (size_t group = 0; group * KL_BLOCK < s->n_blocks; group++)
        for (uint64_t open = open_bounds(s, group); open; open &= open - 1) {
            size_t block = group * KL_BLOCK + (size_t)kl_lowest_bit(open);
            double needed = needed_at(s, corpus->least_norms[block]) / counters->unit;
            if (enqueue(s, block, counters->kernels->reaching(counters->values, block, needed)))
                offer_counted(s);
        }
    offer_counted(s);
}

KL_INLINE void enqueue_listed(search *s, size_t i) {
    s->positions[s->n_waiting] = s->sparse.positions[i];
    s->sums[s->n_waiting] = s->sparse.sums[i];
    if (++s->n_waiting == BATCH) offer_waiting(s);
}

static void search_listed(search *s) {
    const kl_corpus *corpus = s->corpus;
    size_t n = s->sparse.count;
    for (size_t i = 0; i < n; i++)
        s->bounds[i] = corpus->least_norms[s->sparse.positions[i] / KL_BLOCK];
    kl_kernels_active()->distances(corpus->measure.metric, s->sparse.sums, s->query_norm, s->bounds,
                                   n, s->bounds);
    for (size_t lane = 0, n_lanes = survey_bounds(s, n); lane < n_lanes; lane++) {
        size_t i = (size_t)s->promising[lane];
        if (!(s->bounds[i] > 0)) continue;
        enqueue_listed(s, i);
        s->bounds[i] = 0;
    }
    offer_waiting(s);
    kl_nearest_trim(&s->nearest);
    for (size_t group = 0; group * KL_BLOCK < n; group++)
        for (uint64_t open = open_bounds(s, group); open; open &= open - 1)
            enqueue_listed(s, group * KL_BLOCK + (size_t)kl_lowest_bit(open));
    offer_waiting(s);
}

static void offer_unlisted(search *s) {
    memset(s->sums, 0, s->n_waiting * sizeof *s->sums);
    kl_terms_add_layers(&s->counters.terms, s->positions, s->n_waiting, s->sums);
    offer_waiting(s);
}

static void search_unlisted(search *s) {
    if (!s->counters.terms.n_layers) return;
    kl_nearest_trim(&s->nearest);
    for (size_t tile = 0; tile < s->n_blocks / BLOCKS_PER_TILE; tile++) {
        uint64_t marks[BLOCKS_PER_TILE];
        double needed = needed_at(s, s->least_norms_from[tile]);
        if (!(s->sparse.weight_from[0] >= needed)) break;
        if (!kl_sparse_sieve(&s->sparse, tile, needed, marks)) continue;
        for (size_t i = 0; i < BLOCKS_PER_TILE; i++)
            if (enqueue(s, tile * BLOCKS_PER_TILE + i, marks[i])) {
                offer_unlisted(s);
                kl_nearest_trim(&s->nearest);
            }
    }
    offer_unlisted(s);
}

static void offer_indexed(search *s, double radius) {
    kl_counters *counters = &s->counters;
    bool narrow = kl_counters_are_narrow(counters, s->query_norm);
    if (kl_sparse_pays(&s->sparse, narrow)) {
        kl_sparse_sum(&s->sparse, counters->listed);
        search_listed(s);
        search_unlisted(s);
        return;
    }
    /* Estimates save time only if there is a limit by which to pass most documents over. */
    if (!narrow && (radius < 1 || count_lanes(s, s->n_blocks)))
        kl_counters_estimate(counters, s->query_norm);
    else
        kl_counters_sum(counters, s->query_norm);
    search_counters(s);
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
    kl_sparse_init(&s.sparse, &s.counters.terms, &arena);
    size_t most_bounds = KL_MAX(s.n_blocks, s.sparse.most_listed);
    s.bounds = kl_arena_take(&arena, most_bounds + KL_BLOCK, sizeof *s.bounds);
    s.promising = kl_arena_take(&arena, most_bounds, sizeof *s.promising);
    s.least_norms_from = kl_arena_take(&arena, s.n_blocks / BLOCKS_PER_TILE, sizeof(double));
    bool *taken = kl_arena_take(&arena, corpus->rows.n_rows, sizeof *taken);
    if (arena.failed) return kl_arena_release(&arena);
    double least = INFINITY;
    for (size_t block = s.n_blocks; block--;) {
        least = KL_MIN(least, corpus->least_norms[block]);
        s.least_norms_from[block / BLOCKS_PER_TILE] = least;
    }
    memset(taken, 0, corpus->rows.n_rows * sizeof *taken);

    size_t query = 0, written = 0;
    answers->offsets[0] = 0;
    for (; query < queries->count && written + wanted <= answers->capacity; query++) {
        int64_t own = queries->chosen[query];
        s.counters.terms.skips_own = queries->rows.columns == corpus->rows.columns &&
                                     (size_t)own < corpus->postings.n_documents &&
                                     !kl_corpus_admits(corpus, queries, query, own);
        search_begin(&s, query);
        kl_nearest_reset(&s.nearest, radius);
        offer_indexed(&s, radius);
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
    /* To write the distances in order and read them out of order is quicker than the reverse. */
    uint32_t *position_of = kl_arena_take(&arena, n_indexed, sizeof *position_of);
    if (arena.failed) return kl_arena_release(&arena);
    bool in_order = true;
    for (size_t i = 0; i < n_indexed; i++) {
        position_of[corpus->row_at[i]] = (uint32_t)i;
        in_order &= (size_t)corpus->row_at[i] == i;
    }
    for (size_t query = 0; query < queries->count; query++, distances += n_rows) {
        search_begin(&s, query);
        kl_counters_sum(&s.counters, s.query_norm);
        bool wide = s.counters.size == KL_WIDE;
        if (!wide)
            kernels->widen(s.counters.values, s.counters.size == KL_TINY, n_indexed, by_position);
        kernels->distances(corpus->measure.metric, wide ? s.counters.values : by_position,
                           s.query_norm, corpus->norm_at, n_indexed,
                           in_order ? distances : by_position);
        if (!in_order)
            for (size_t row = 0; row < n_indexed; row++)
                distances[row] = by_position[position_of[row]];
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
