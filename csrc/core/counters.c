#include "counters.h"

enum { MOST_PLANES = 16, FEWEST_TO_COMPRESS = 7, PENDING = 1024 };

void kl_counters_init(kl_counters *counters, const kl_postings *postings, const kl_measure *measure,
                      double largest_norm, size_t longest_query, kl_arena *arena) {
    size_t width = kl_postings_width(postings);
    size_t n_bitmaps = kl_start_bitmap(*kl_postings_starts(postings, postings->n_columns));
    size_t most_layers = KL_MIN(KL_MOST_LEVELS, n_bitmaps) * longest_query + MOST_PLANES;
    *counters =
        (kl_counters){.postings = postings, .measure = measure, .largest_norm = largest_norm};
    counters->values = kl_arena_take(arena, width, sizeof(double));
    counters->places = kl_arena_take(arena, 4 * (longest_query + 1), sizeof(uint32_t));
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

/* Floats, by way of narrow counters, which are twice as quick. Some layers at a time share their
 * range, so each weight is out by at most 0.4% of the mean. */
static void fill_roughly(kl_layer *layers, size_t n_layers, size_t width, float *restrict values) {
    enum { AT_ONCE = 512 };
    uint16_t *restrict narrow = (uint16_t *)(values + width);
    memset(values, 0, width * sizeof *values);
    for (size_t first = 0; first < n_layers; first += AT_ONCE, layers += AT_ONCE) {
        size_t n = KL_MIN(n_layers - first, AT_ONCE);
        double total = 0;
        for (size_t i = 0; i < n; i++) total += layers[i].weight;
        double scale = (UINT16_MAX - AT_ONCE) / total;
        for (size_t i = 0; i < n; i++) layers[i].weight = layers[i].weight * scale + 0.5;
        kl_kernels_active()->narrow.fill(layers, n, width, narrow);
        float unit = (float)(1 / scale);
        for (size_t i = 0; i < width; i++) values[i] += unit * (float)narrow[i];
    }
}

/* The places in the query of shingles with each kind of postings. A loop over one kind runs
 * without the branches that make a short list cost more than its entries. */
typedef struct {
    uint32_t *places;
    size_t count;
} selection;

KL_INLINE void select_if(selection *chosen, uint32_t place, bool wanted) {
    chosen->places[chosen->count] = place;
    chosen->count += wanted;
}

/* One shingle of the query. */
typedef struct {
    kl_column column;
    int32_t count;
    double weight;
} term;

KL_INLINE term term_at(const kl_postings *postings, const kl_measure *measure, kl_row query,
                       uint32_t place) {
    int32_t column = query.columns[place];
    return (term){kl_postings_column(postings, (size_t)column), kl_row_count(query, place),
                  kl_measure_weight(measure, column)};
}

/* What a document gains from having the shingle `more` times and not just `fewer`. */
KL_INLINE double gain_of(const kl_measure *measure, term t, int32_t fewer, int32_t more,
                         bool whole) {
    if (whole)
        return (double)(kl_whole_term(measure->metric, t.count, more) -
                        kl_whole_term(measure->metric, t.count, fewer));
    return kl_measure_term(measure, t.count, more, t.weight) -
           kl_measure_term(measure, t.count, fewer, t.weight);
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

/* Constant arguments let the compiler drop what a metric does not use. */
KL_INLINE void sum(kl_counters *counters, kl_row query, bool counted, kl_counter_size size) {
    bool whole = size < KL_WIDE;
    counters->size = size;
    kl_postings postings = *counters->postings;
    kl_measure measure = *counters->measure;
    postings.counted = counted;
    query.counts = counted ? query.counts : NULL;
    measure.weights = whole ? NULL : measure.weights;
    void *values = counters->values;
    const size_t skips_own = counters->skips_own;
    size_t room = query.size + 1, stride = kl_postings_width(&postings) / 32;
    selection known = {counters->places, 0}, mapped = {known.places + room, 0};
    selection listed = {mapped.places + room, 0}, paired = {listed.places + room, 0};

    for (uint32_t place = 0; place < query.size; place++) {
        uint32_t column = (uint32_t)query.columns[place];
        kl_prefetch(kl_postings_starts(&postings, KL_MIN(column, postings.n_columns)));
        select_if(&known, place, column < postings.n_columns);
    }
    for (const uint32_t *place = known.places; place < known.places + known.count; place++) {
        kl_column column = kl_postings_column(&postings, (size_t)query.columns[*place]);
        kl_prefetch(column.singles);
        if (measure.weights) kl_prefetch(measure.weights + query.columns[*place]);
        select_if(&mapped, *place, column.levels > 0);
        size_t n_singles = (size_t)(column.pairs - column.singles),
               n_paired = (size_t)(column.end - column.pairs) / 2;
        bool shared = (column.levels > 0) | (n_singles + n_paired > skips_own);
        select_if(&listed, *place, counted ? shared & (n_singles > 0) : n_singles > skips_own);
        if (counted) select_if(&paired, *place, shared & (n_paired > 0));
    }

    /* Level by level, since how many levels a shingle has is unpredictable too. */
    size_t n_layers = 0, n_ones = 0;
    for (int32_t level = 0; mapped.count; level++) {
        selection deeper = {mapped.places, 0};
        for (size_t i = 0; i < mapped.count; i++) {
            term t = term_at(&postings, &measure, query, mapped.places[i]);
            const uint32_t *bits = t.column.bitmaps + (size_t)level * stride;
            double gain = gain_of(&measure, t, level, level + 1, whole);
            kl_prefetch(bits);
            counters->ones[n_ones] = bits;
            counters->layers[n_layers] = (kl_layer){bits, gain};
            n_ones += gain == 1;
            n_layers += (gain != 1) & (gain != 0);
            if (counted)
                select_if(&deeper, mapped.places[i],
                          (t.column.levels > level + 1) & (gain != 0 || !whole));
        }
        mapped = deeper;
    }
    n_layers = append_ones(counters, n_ones, n_layers);
    /* Wide counters are dear enough to spare a small corpus the empty part of its tile. */
    size_t used = size != KL_WIDE
                      ? 32 * stride
                      : (postings.n_documents + KL_WIDE_TILE - 1) / KL_WIDE_TILE * KL_WIDE_TILE;
    if (size == KL_SINGLE)
        fill_roughly(counters->layers, n_layers, used, values);
    else
        counters->kernels->fill(counters->layers, n_layers, used, values);
    memset((double *)values + used, 0, (32 * stride - used) * sizeof(double));

    pending p;
    size_t n_pending = 0;
    for (size_t i = 0; i < listed.count; i++) {
        term t = term_at(&postings, &measure, query, listed.places[i]);
        int32_t levels = counted ? t.column.levels : 0;
        double gain = gain_of(&measure, t, levels, levels + 1, whole);
        size_t length = (size_t)(t.column.pairs - t.column.singles);
        if (length > KL_LIST_PADDING) {
            kl_column later = kl_postings_column(
                &postings, (size_t)query.columns[listed.places[KL_MIN(i + 3, listed.count - 1)]]);
            for (size_t j = 1; j < 9; j++) kl_prefetch(KL_MIN(later.singles + 16 * j, later.pairs));
            for (size_t j = 0; j < length; j++) add_at(values, t.column.singles[j], gain, size);
            continue;
        }
        memcpy(p.positions + n_pending, t.column.singles, KL_LIST_PADDING * sizeof(uint32_t));
        for (size_t j = 0; j < KL_LIST_PADDING; j++)
            if (whole)
                p.whole[n_pending + j] = (uint16_t)(int64_t)gain;
            else
                p.wide[n_pending + j] = gain;
        n_pending += length;
        if (n_pending > PENDING) add_pending(values, &p, n_pending, size), n_pending = 0;
    }
    add_pending(values, &p, n_pending, size);

    for (size_t i = 0; i < paired.count; i++) {
        term t = term_at(&postings, &measure, query, paired.places[i]);
        for (const uint32_t *at = t.column.pairs; at < t.column.end; at += 2)
            add_at(values, at[0], gain_of(&measure, t, t.column.levels, (int32_t)at[1], whole),
                   size);
    }
}

void kl_counters_sum(kl_counters *counters, kl_row query, double query_norm) {
    /* No sum passes the query's norm or, for products, the Cauchy-Schwarz bound. */
    bool counted = counters->postings->counted;
    bool products = counted && counters->measure->metric != KL_OVERLAP;
    double bound = products ? sqrt(query_norm * counters->largest_norm) : query_norm;
    const kl_kernels *kernels = kl_kernels_active();
    if (!kl_measure_is_whole(counters->measure) || !(bound < UINT16_MAX)) {
        counters->kernels = &kernels->wide;
        sum(counters, query, counted, KL_WIDE);
    } else if (bound < UINT8_MAX && kernels->tiny) {
        counters->kernels = kernels->tiny;
        counted ? sum(counters, query, true, KL_TINY) : sum(counters, query, false, KL_TINY);
    } else {
        counters->kernels = &kernels->narrow;
        counted ? sum(counters, query, true, KL_NARROW) : sum(counters, query, false, KL_NARROW);
    }
}

const float *kl_counters_sum_roughly(kl_counters *counters, kl_row query) {
    sum(counters, query, false, KL_SINGLE);
    return counters->values;
}
