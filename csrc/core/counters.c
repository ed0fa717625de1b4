#include "counters.h"

enum {
    MOST_PLANES = 16,
    FEWEST_TO_COMPRESS = 7,
    PENDING = 1024,
    COLUMNS_AHEAD = 48,
    LISTS_AHEAD = 16
};

/* One shingle of the query, and one kind of its postings. A loop over one kind runs without the
 * branches that make a short list cost more than its entries. */
typedef struct kl_term {
    const uint32_t *words;
    uint32_t length; /* of a list */
    int32_t levels, column, count;
} term;

void kl_counters_init(kl_counters *counters, const kl_postings *postings, const kl_measure *measure,
                      double largest_norm, size_t longest_query, kl_arena *arena) {
    size_t width = kl_postings_width(postings);
    size_t n_bitmaps = kl_start_bitmap(*kl_postings_starts(postings, postings->n_columns));
    size_t most_layers = KL_MIN(KL_MOST_LEVELS, n_bitmaps) * longest_query + MOST_PLANES;
    *counters =
        (kl_counters){.postings = postings, .measure = measure, .largest_norm = largest_norm};
    counters->values = kl_arena_take(arena, width, sizeof(double));
    counters->places = kl_arena_take(arena, longest_query + 1, sizeof(uint32_t));
    counters->terms = kl_arena_take(arena, 3 * (longest_query + 1), sizeof(term));
    counters->layers = kl_arena_take(arena, most_layers, sizeof(kl_layer));
    counters->ones = kl_arena_take(arena, most_layers, sizeof *counters->ones);
    counters->planes = kl_arena_take(arena, (MOST_PLANES + 1) * (width / 32), sizeof(uint32_t));
}

/* Add the bitmaps of weight 1 to the layers: if they are many, as the few bit planes of their sum.
 */
static size_t append_ones(kl_counters *counters, size_t n_ones, size_t n_layers) {
    size_t n_words = kl_postings_width(counters->postings) / 32, n_planes = 3;
    if (n_ones < FEWEST_TO_COMPRESS || n_ones >> MOST_PLANES) {
        for (size_t i = 0; i < n_ones; i++)
            counters->layers[n_layers++] = (kl_layer){counters->ones[i], 1};
        return n_layers;
    }
    while (n_ones >> n_planes) n_planes++;
    uint32_t *nothing = counters->planes, *planes = nothing + n_words;
    memset(nothing, 0, (n_planes + 1) * n_words * sizeof *planes);
    for (size_t i = 0; i < 8; i++) counters->ones[n_ones + i] = nothing;
    const kl_kernels *kernels = kl_kernels_active();
    for (size_t first = 0; first < n_ones; first += 8)
        kernels->add_eight(counters->ones + first, n_words, n_planes, planes);
    for (size_t place = 0; place < n_planes; place++)
        counters->layers[n_layers++] = (kl_layer){planes + place * n_words, 1 << place};
    return n_layers;
}

/* Floats, by way of narrow counters, which are twice as quick: as many layers at a time as fit. */
KL_INLINE void fill_single(const kl_layer *layers, size_t n_layers, size_t width,
                           float *restrict values) {
    uint16_t *restrict narrow = (uint16_t *)(values + width);
    memset(values, 0, width * sizeof *values);
    for (size_t first = 0, last = 0; first < n_layers; first = last) {
        double total = layers[last++].weight;
        while (last < n_layers && (total += layers[last].weight) <= UINT16_MAX) last++;
        kl_kernels_active()->narrow.fill(layers + first, last - first, width, narrow);
        for (size_t i = 0; i < width; i++) values[i] += narrow[i];
    }
}

typedef struct {
    term *terms;
    size_t count;
} selection;

KL_INLINE void select_if(selection *chosen, term t, bool wanted) {
    chosen->terms[chosen->count] = t;
    chosen->count += wanted;
}

/* What a document gains from having the shingle `more` times and not just `fewer`. */
KL_INLINE double gain_of(const kl_measure *measure, const term *t, int32_t fewer, int32_t more,
                         bool counted, bool whole) {
    int32_t count = counted ? t->count : 1;
    if (whole)
        return (double)(kl_whole_term(measure->metric, count, more) -
                        kl_whole_term(measure->metric, count, fewer));
    double weight = kl_measure_weight(measure, t->column);
    return kl_measure_term(measure, count, more, weight) -
           kl_measure_term(measure, count, fewer, weight);
}

KL_INLINE void add_at(void *values, uint32_t position, double gain, kl_counter_size size) {
    if (size == KL_TINY) ((uint8_t *)values)[position] += (uint8_t)(int64_t)gain;
    if (size == KL_NARROW) ((uint16_t *)values)[position] += (uint16_t)(int64_t)gain;
    if (size == KL_WIDE) ((double *)values)[position] += gain;
    if (size == KL_SINGLE) ((float *)values)[position] += (float)gain;
}

/* Short lists are copied end to end, a fixed length at a time, and added in one loop. */
typedef struct {
    uint32_t positions[PENDING + KL_LIST_PADDING];
    uint16_t whole[PENDING + KL_LIST_PADDING];
    double wide[PENDING + KL_LIST_PADDING];
} pending;

KL_INLINE void add_pending(void *values, const pending *p, size_t n, kl_counter_size size) {
    for (size_t i = 0; i < n; i++)
        add_at(values, p->positions[i], size >= KL_WIDE ? p->wide[i] : p->whole[i], size);
}

typedef struct {
    selection mapped, listed, paired;
} selections;

KL_INLINE selections select_terms(const kl_counters *counters, kl_row query, bool counted) {
    kl_postings postings = *counters->postings;
    postings.counted = counted;
    const double *weights = counters->measure->weights;
    const size_t skips_own = counters->skips_own, room = query.size + 1;
    uint32_t *known = counters->places;
    size_t n_known = 0;
    for (uint32_t place = 0; place < query.size; place++) {
        uint32_t column = (uint32_t)query.columns[place];
        known[n_known] = place;
        n_known += column < postings.n_columns;
    }
    selections s = {
        {counters->terms, 0}, {counters->terms + room, 0}, {counters->terms + 2 * room, 0}};
    for (size_t i = 0; i < KL_MIN(n_known, COLUMNS_AHEAD); i++)
        kl_prefetch(kl_postings_starts(&postings, (size_t)query.columns[known[i]]));
    for (size_t i = 0; i < n_known; i++) {
        const uint64_t *later = kl_postings_starts(
            &postings, (size_t)query.columns[known[KL_MIN(i + COLUMNS_AHEAD, n_known - 1)]]);
        kl_prefetch(later);
        if (counted) kl_prefetch(later + 2);
        int32_t number = query.columns[known[i]], count = counted ? query.counts[known[i]] : 1;
        kl_column column = kl_postings_column(&postings, (size_t)number);
        uint32_t n_singles = (uint32_t)(column.pairs - column.singles);
        uint32_t n_paired = (uint32_t)((size_t)(column.end - column.pairs) / 2);
        if (i < LISTS_AHEAD) kl_prefetch(column.singles);
        if (weights) kl_prefetch(weights + number);
        bool shared = (counted & (column.levels > 0)) | (n_singles + n_paired > skips_own);
        select_if(&s.mapped, (term){column.bitmaps, 0, column.levels, number, count},
                  column.levels > 0);
        select_if(&s.listed, (term){column.singles, n_singles, column.levels, number, count},
                  shared & (n_singles > 0));
        if (counted)
            select_if(&s.paired, (term){column.pairs, n_paired, column.levels, number, count},
                      shared & (n_paired > 0));
    }
    return s;
}

/* Level by level, since how many levels a shingle has is unpredictable too. */
KL_INLINE size_t stack_layers(kl_counters *counters, selection mapped, bool counted, bool whole) {
    const kl_measure measure = *counters->measure;
    size_t n_layers = 0, n_ones = 0, stride = kl_postings_width(counters->postings) / 32;
    const uint32_t **ones = counters->ones;
    kl_layer *layers = counters->layers;
    for (int32_t level = 0; mapped.count; level++) {
        selection deeper = {mapped.terms, 0};
        for (const term *t = mapped.terms; t < mapped.terms + mapped.count; t++) {
            const uint32_t *bits = t->words + (size_t)level * stride;
            double gain = gain_of(&measure, t, level, level + 1, counted, whole);
            kl_prefetch(bits);
            ones[n_ones] = bits;
            n_ones += gain == 1;
            if (counted || !whole) {
                layers[n_layers] = (kl_layer){bits, gain};
                n_layers += (gain != 1) & (gain != 0);
            }
            if (counted) select_if(&deeper, *t, (t->levels > level + 1) & (gain != 0 || !whole));
        }
        mapped = deeper;
    }
    return append_ones(counters, n_ones, n_layers);
}

KL_INLINE void add_lists(const kl_counters *counters, selection listed, bool counted, bool whole,
                         kl_counter_size size) {
    const kl_measure measure = *counters->measure;
    void *values = counters->values;
    pending p;
    size_t n_pending = 0;
    for (size_t i = 0; i < listed.count; i++) {
        const term t = listed.terms[i],
                   *later = listed.terms + KL_MIN(i + LISTS_AHEAD, listed.count - 1);
        int32_t levels = counted ? t.levels : 0;
        double gain = gain_of(&measure, &t, levels, levels + 1, counted, whole);
        kl_prefetch(later->words);
        kl_prefetch(later->words + KL_LIST_PADDING - 1);
        if (t.length > KL_LIST_PADDING) {
            for (size_t j = 2; j < 9; j++)
                kl_prefetch(later->words + KL_MIN(16 * j, later->length));
            for (size_t j = 0; j < t.length; j++) add_at(values, t.words[j], gain, size);
            continue;
        }
        memcpy(p.positions + n_pending, t.words, KL_LIST_PADDING * sizeof(uint32_t));
        KL_KEEP_LOOP
        for (size_t j = 0; j < KL_LIST_PADDING; j++)
            if (size < KL_WIDE)
                p.whole[n_pending + j] = (uint16_t)(int64_t)gain;
            else
                p.wide[n_pending + j] = gain;
        n_pending += t.length;
        if (n_pending > PENDING) add_pending(values, &p, n_pending, size), n_pending = 0;
    }
    add_pending(values, &p, n_pending, size);
}

/* Constant arguments let the compiler drop what a metric does not use. */
KL_INLINE void sum(kl_counters *counters, kl_row query, bool counted, bool whole,
                   kl_counter_size size) {
    counters->size = size;
    selections s = select_terms(counters, query, counted);
    size_t n_layers = stack_layers(counters, s.mapped, counted, whole);
    /* Wide counters are slow to fill, so in a small corpus skip the unused end of the tile. */
    size_t width = kl_postings_width(counters->postings), n = counters->postings->n_documents;
    size_t used = size == KL_WIDE ? (n + KL_WIDE_TILE - 1) / KL_WIDE_TILE * KL_WIDE_TILE : width;
    void *values = counters->values;
    if (size == KL_SINGLE)
        fill_single(counters->layers, n_layers, used, values);
    else
        counters->kernels->fill(counters->layers, n_layers, used, values);
    memset((double *)values + used, 0, (width - used) * sizeof(double));
    add_lists(counters, s.listed, counted, whole, size);
    const kl_measure measure = *counters->measure;
    for (size_t i = 0; i < s.paired.count; i++) {
        const term t = s.paired.terms[i];
        for (const uint32_t *at = t.words; at < t.words + 2 * (size_t)t.length; at += 2)
            add_at(values, at[0], gain_of(&measure, &t, t.levels, (int32_t)at[1], counted, whole),
                   size);
    }
}

KL_INLINE void sum_in(kl_counters *counters, kl_row query, kl_counter_size size) {
    bool counted = counters->postings->counted;
    if (size == KL_SINGLE)
        sum(counters, query, false, false, KL_SINGLE);
    else if (size == KL_WIDE && counted && kl_measure_is_whole(counters->measure))
        sum(counters, query, true, true, KL_WIDE);
    else if (size == KL_WIDE)
        sum(counters, query, counted, false, KL_WIDE);
    else if (size == KL_TINY)
        counted ? sum(counters, query, true, true, KL_TINY)
                : sum(counters, query, false, true, KL_TINY);
    else
        counted ? sum(counters, query, true, true, KL_NARROW)
                : sum(counters, query, false, true, KL_NARROW);
}

KL_VECTORIZED(sum_vectorized, (kl_counters * counters, kl_row query, kl_counter_size size), sum_in,
              (counters, query, size))

void kl_counters_sum(kl_counters *counters, kl_row query, double query_norm) {
    /* No sum passes the query's norm or, for products, the Cauchy-Schwarz bound. */
    bool products = counters->postings->counted && counters->measure->metric != KL_OVERLAP;
    double bound = products ? sqrt(query_norm * counters->largest_norm) : query_norm;
    const kl_kernels *kernels = kl_kernels_active();
    bool wide = !kl_measure_is_whole(counters->measure) || !(bound < UINT16_MAX);
    bool tiny = bound < UINT8_MAX && kernels->tiny;
    counters->kernels = wide ? &kernels->wide : tiny ? kernels->tiny : &kernels->narrow;
    sum_vectorized(counters, query, wide ? KL_WIDE : tiny ? KL_TINY : KL_NARROW);
}

const float *kl_counters_sum_single(kl_counters *counters, kl_row query) {
    sum_vectorized(counters, query, KL_SINGLE);
    return counters->values;
}
