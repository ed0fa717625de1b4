#include "counters.h"

enum {
    MOST_PLANES = 24,
    FEWEST_TO_COMPRESS = 7,
    KEPT_DIGITS = 4,
    MOST_ESTIMATED_LAYERS = 1 << 14,
    /* Working out one document's sum takes about as long as filling this many wide counters. */
    COST_OF_READING = 8
};

void kl_counters_init(kl_counters *counters, const kl_postings *postings, const kl_measure *measure,
                      double largest_norm, size_t longest_query, kl_arena *arena) {
    size_t width = kl_postings_width(postings);
    *counters = (kl_counters){.largest_norm = largest_norm};
    kl_terms_init(&counters->terms, postings, measure, longest_query, arena);
    size_t most_layers = counters->terms.most_layers;
    counters->values = kl_arena_take(arena, width, sizeof(double));
    counters->listed = kl_arena_take(arena, width, sizeof(double));
    counters->mapped = kl_arena_take(arena, width, sizeof(double));
    counters->whole_weights = kl_arena_take(arena, most_layers, sizeof(uint32_t));
    counters->addends = kl_arena_take(arena, most_layers + 16, sizeof *counters->addends);
    counters->planes = kl_arena_take(arena, (MOST_PLANES + 3) * (width / 32), sizeof(uint32_t));
}

KL_INLINE size_t binary_digits(uint64_t number) { return (size_t)kl_highest_bit(2 * number + 1); }

/* Add up the layers, each `whole_weights` times, as bit planes: one bitmap for each binary digit of
 * the sums. A layer is added once for each digit 1 in its weight. No sum may pass `most`.
 * Returns the number of planes. They follow one empty bitmap. */
static size_t sum_as_planes(kl_counters *counters, uint32_t most) {
    const kl_layer *layers = counters->terms.layers;
    const uint32_t *weights = counters->whole_weights, **addends = counters->addends;
    size_t n_layers = counters->terms.n_layers;
    size_t n_words = kl_postings_width(counters->terms.postings) / 32;
    uint64_t total = 0, total_so_far = 0;
    uint32_t in_use = 0;
    for (size_t i = 0; i < n_layers; i++) total += weights[i], in_use |= weights[i];
    size_t n_planes = binary_digits(KL_MIN(total, most));
    uint32_t *nothing = counters->planes, *planes = nothing + n_words;
    memset(nothing, 0, (n_planes + 3) * n_words * sizeof *planes);
    const kl_kernels *kernels = kl_kernels_active();
    for (size_t place = 0; place < n_planes; place++) {
        if (!(in_use >> place & 1)) continue;
        size_t n = 0;
        for (size_t i = 0; i < n_layers; i++) {
            addends[n] = layers[i].bits;
            n += weights[i] >> place & 1;
        }
        for (size_t i = 0; i < 16; i++) addends[n + i] = nothing;
        total_so_far += (uint64_t)n << place;
        size_t n_reached = KL_MIN(binary_digits(total_so_far), n_planes) - place;
        for (size_t first = 0; first < n; first += 8)
            kernels->add_eight(addends + first, n_words, n_reached, planes + place * n_words);
    }
    return n_planes;
}

/* Set counters to the sum of the layers, each `whole_weights` times. */
static void fill_by_planes(kl_counters *counters, uint32_t most, size_t width, void *values) {
    size_t n_planes = sum_as_planes(counters, most);
    size_t n_words = kl_postings_width(counters->terms.postings) / 32;
    const uint32_t *planes[MOST_PLANES];
    kl_layer layers[MOST_PLANES];
    for (size_t place = 0; place < MOST_PLANES; place++) {
        planes[place] = counters->planes + (place < n_planes ? place + 1 : 0) * n_words;
        layers[place] = (kl_layer){planes[place], 1 << place};
    }
    const kl_kernels *kernels = kl_kernels_active();
    if (counters->size == KL_NARROW && kernels->transpose)
        kernels->transpose(planes, n_planes, width, values);
    else
        counters->kernels->fill(layers, n_planes, width, values);
}

/* No sum passes the query's norm or, for products, the Cauchy-Schwarz bound. */
static double highest_sum(const kl_counters *counters, double query_norm) {
    const kl_terms *terms = &counters->terms;
    bool products = terms->postings->counted && !kl_takes_minimum(terms->measure->metric);
    return products ? sqrt(query_norm * counters->largest_norm) : query_norm;
}

/* Set counters to what the layers give. */
static void fill(kl_counters *counters, double highest, size_t width, void *values) {
    const kl_terms *terms = &counters->terms;
    if (!kl_measure_is_whole(terms->measure) || terms->n_layers < FEWEST_TO_COMPRESS ||
        !(highest < 1 << MOST_PLANES)) {
        counters->kernels->fill(terms->layers, terms->n_layers, width, values);
        return;
    }
    for (size_t i = 0; i < terms->n_layers; i++)
        counters->whole_weights[i] = (uint32_t)(int32_t)terms->layers[i].weight;
    fill_by_planes(counters, (uint32_t)highest, width, values);
}

/* Wide counters are slow to fill, so in a small corpus skip the unused end of the tile. */
static size_t wide_width(const kl_counters *counters) {
    return (counters->terms.postings->n_documents + KL_WIDE_TILE - 1) / KL_WIDE_TILE * KL_WIDE_TILE;
}

static void sum_lists(const kl_counters *counters, size_t width, double *sums) {
    memset(sums, 0, width * sizeof *sums);
    kl_terms_add_lists(&counters->terms, sums, KL_WIDE);
}

bool kl_counters_are_narrow(const kl_counters *counters, double query_norm) {
    return kl_measure_is_whole(counters->terms.measure) &&
           highest_sum(counters, query_norm) < UINT16_MAX;
}

void kl_counters_sum(kl_counters *counters, double query_norm) {
    const kl_kernels *kernels = kl_kernels_active();
    double highest = highest_sum(counters, query_norm);
    counters->estimated = false, counters->unit = 1;
    if (kl_counters_are_narrow(counters, query_norm)) {
        bool tiny = highest < UINT8_MAX && kernels->tiny;
        counters->size = tiny ? KL_TINY : KL_NARROW;
        counters->kernels = tiny ? kernels->tiny : &kernels->narrow;
        fill(counters, highest, kl_postings_width(counters->terms.postings), counters->values);
        kl_terms_add_lists(&counters->terms, counters->values, counters->size);
        return;
    }
    /* The two parts are summed apart, as kl_counters_read does it, so that even sums too large to
     * be exact come out the same both ways. */
    counters->size = KL_WIDE, counters->kernels = &kernels->wide;
    double *restrict values = counters->values;
    sum_lists(counters, kl_postings_width(counters->terms.postings), values);
    size_t width = wide_width(counters);
    fill(counters, highest, width, counters->mapped);
    const double *restrict mapped = counters->mapped;
    for (size_t i = 0; i < width; i++) values[i] += mapped[i];
}

/* The least whole number above `weight` that has only zeros after its first few binary digits, so
 * that its layer is added few times. It is at most 9/8 of the weight, plus 1. */
KL_INLINE uint32_t round_up(double weight) {
    uint32_t whole = (uint32_t)(int32_t)KL_MIN(weight, UINT16_MAX);
    size_t dropped = binary_digits(whole >> KEPT_DIGITS);
    return ((whole >> dropped) + 1) << dropped;
}

KL_INLINE void add_rounded_up(const double *restrict sums, double scale, size_t width,
                              uint16_t *restrict estimates) {
    const double most = (UINT16_MAX - 0.5) / scale;
    for (size_t i = 0; i < width; i++) {
        uint16_t added = (uint16_t)((int32_t)(KL_MIN(sums[i], most) * scale) + 1);
        uint16_t room = (uint16_t)~estimates[i];
        estimates[i] += KL_MIN(added, room);
    }
}

KL_VECTORIZED(add_listed, (const double *sums, double scale, size_t width, uint16_t *estimates),
              add_rounded_up, (sums, scale, width, estimates))

void kl_counters_estimate(kl_counters *counters, double query_norm) {
    const kl_terms *terms = &counters->terms;
    if (terms->n_layers > MOST_ESTIMATED_LAYERS) {
        kl_counters_sum(counters, query_norm);
        return;
    }
    /* The layers must not overflow a counter, however they are rounded. The lists may, in the few
     * documents that share more with the query than it does with itself. To allow for those would
     * let one long book coarsen every estimate. */
    double all_layers = 0;
    for (size_t i = 0; i < terms->n_layers; i++) all_layers += terms->layers[i].weight;
    double highest = KL_MIN(KL_MAX(all_layers, query_norm), highest_sum(counters, query_norm));
    double scale = (UINT16_MAX - (double)terms->n_layers) * 7 / 8 / KL_MAX(highest, 1);
    /* The unit is raised a little for the errors of the arithmetic itself. */
    counters->estimated = true, counters->unit = (1 + 0x1p-30) / scale, counters->n_read = 0;
    counters->size = KL_NARROW, counters->kernels = &kl_kernels_active()->narrow;
    for (size_t i = 0; i < terms->n_layers; i++)
        counters->whole_weights[i] = round_up(terms->layers[i].weight * scale);
    fill_by_planes(counters, UINT16_MAX, kl_postings_width(terms->postings), counters->values);
    sum_lists(counters, wide_width(counters), counters->listed);
    add_listed(counters->listed, scale, wide_width(counters), counters->values);
}

static void read_estimated(kl_counters *counters, const uint32_t *positions, size_t n,
                           double *sums) {
    const kl_terms *terms = &counters->terms;
    size_t most = terms->postings->n_documents / COST_OF_READING, before = counters->n_read;
    for (size_t i = 0; i < n; i++) sums[i] = counters->listed[positions[i]];
    if ((counters->n_read += n) <= most) {
        kl_terms_add_layers(terms, positions, n, sums);
        return;
    }
    if (before <= most)
        kl_kernels_active()->wide.fill(terms->layers, terms->n_layers, wide_width(counters),
                                       counters->mapped);
    for (size_t i = 0; i < n; i++) sums[i] += counters->mapped[positions[i]];
}

void kl_counters_read(kl_counters *counters, const uint32_t *positions, size_t n, double *sums) {
    const void *values = counters->values;
    if (counters->estimated)
        read_estimated(counters, positions, n, sums);
    else
        for (size_t i = 0; i < n; i++)
            sums[i] = counters->size == KL_TINY     ? ((const uint8_t *)values)[positions[i]]
                      : counters->size == KL_NARROW ? ((const uint16_t *)values)[positions[i]]
                                                    : ((const double *)values)[positions[i]];
}

/* Floats, by way of narrow counters, which are twice as quick: as many layers at a time as fit. */
KL_INLINE void fill_single_inline(const kl_layer *layers, size_t n_layers, size_t width,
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

KL_VECTORIZED(fill_single, (const kl_layer *layers, size_t n_layers, size_t width, float *values),
              fill_single_inline, (layers, n_layers, width, values))

const float *kl_counters_sum_single(kl_counters *counters, kl_row query) {
    kl_terms *terms = &counters->terms;
    kl_terms_find(terms, query);
    fill_single(terms->layers, terms->n_layers, kl_postings_width(terms->postings),
                counters->values);
    kl_terms_add_lists(terms, counters->values, KL_SINGLE);
    return counters->values;
}
