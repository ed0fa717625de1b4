#include "pool.h"

#include <math.h>

#include "../core/kernels.h"

/* Cells are taken KL_LANES at a time. Sums run down each lane and then across in a fixed order, so
 * every instruction set gives the same bits. */
typedef kl_lanes lanes;

/* The linear part of a score is worked out as one more unit, after the hidden ones. */
enum { LINEAR = KL_HIDDEN, UNITS = KL_SUMS };
_Static_assert(UNITS == KL_HIDDEN + 1, "The kernels serve all units at once.");

/* Scores this far below the highest are raised, to keep clear of slow subnormal numbers. */
#define LOWEST_SCORE (-40.0f)

typedef struct {
    kl_cells cells;
    size_t n_tiles, n_settings;
    lanes *features, *units;        /* by tile, then by feature or unit */
    lanes *scores, *real, *allowed; /* by tile; `real` is 1 for a cell and 0 for padding */
    float *weights;                 /* by feature, then unit */
    float *settings;
    /* The loss's slopes, in lanes until they are totalled. */
    lanes *weight_lanes, *setting_lanes;
    float *setting_slopes;
} workspace;

static void *zeros(kl_arena *arena, size_t count, size_t size) {
    void *taken = kl_arena_take(arena, count, size);
    return taken ? memset(taken, 0, count * size) : NULL;
}

static void workspace_init(workspace *w, const kl_cells *cells, kl_arena *arena) {
    size_t n_tiles = (cells->n_cells + KL_LANES - 1) / KL_LANES, n_features = cells->n_features;
    *w = (workspace){*cells, n_tiles, .n_settings = n_features + 2 * KL_HIDDEN};
    w->features = zeros(arena, n_tiles * n_features, sizeof(lanes));
    w->units = zeros(arena, n_tiles * UNITS, sizeof(lanes));
    w->scores = zeros(arena, n_tiles, sizeof(lanes));
    w->real = zeros(arena, n_tiles, sizeof(lanes));
    w->allowed = zeros(arena, n_tiles, sizeof(lanes));
    w->weights = zeros(arena, n_features * UNITS, sizeof(float));
    w->settings = zeros(arena, w->n_settings, sizeof(float));
    w->weight_lanes = zeros(arena, n_features * UNITS, sizeof(lanes));
    w->setting_lanes = zeros(arena, w->n_settings, sizeof(lanes));
    w->setting_slopes = zeros(arena, w->n_settings, sizeof(float));
    for (size_t cell = 0; cell < cells->n_cells && !arena->failed; cell++)
        w->real[cell / KL_LANES][cell % KL_LANES] = 1;
}

KL_INLINE float total_of(const lanes values) {
    float half[8], quarter[4];
    for (int i = 0; i < 8; i++) half[i] = values[i] + values[i + 8];
    for (int i = 0; i < 4; i++) quarter[i] = half[i] + half[i + 4];
    return (quarter[0] + quarter[2]) + (quarter[1] + quarter[3]);
}

KL_INLINE void total_each(lanes *restrict values, size_t n, float *restrict totals) {
    for (size_t i = 0; i < n; i++) totals[i] = total_of(values[i]);
}

/* For x from LOWEST_SCORE to 0, within a few parts in a million. */
KL_INLINE float exponential(float x) {
    float shifted = x * 1.44269504f + 0x1.8p23f, r = x - (shifted - 0x1.8p23f) * 0.69314718f, power;
    uint32_t bits;
    memcpy(&bits, &shifted, sizeof bits);
    bits = (bits + 127) << 23;
    memcpy(&power, &bits, sizeof bits);
    float tail = 1.f / 24 + r * (1.f / 120 + r * (1.f / 720));
    return power * (1 + r * (1 + r * (1.f / 2 + r * (1.f / 6 + r * tail))));
}

/* For x of at least 1, within a few parts in ten million. */
KL_INLINE float logarithm(float x) {
    /* x is a power of two times a number between the square roots of 1/2 and 2. */
    const uint32_t root_of_half = 0x3F3504F3;
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    uint32_t exponent = (bits - root_of_half) >> 23;
    bits -= exponent << 23;
    memcpy(&x, &bits, sizeof bits);
    float s = (x - 1) / (x + 1), t = s * s;
    float series = 2 + t * (2.f / 3 + t * (2.f / 5 + t * (2.f / 7)));
    return (float)(int32_t)exponent * 0.69314718f + s * series;
}

KL_INLINE void arcsinh_inline(const float *restrict values, size_t n, float *restrict results) {
    for (size_t i = 0; i < n; i++) {
        float x = values[i];
        results[i] = copysignf(logarithm(fabsf(x) + sqrtf(x * x + 1)), x);
    }
}

KL_VECTORIZED(arcsinh, (const float *values, size_t n, float *results), arcsinh_inline,
              (values, n, results))

void kl_arcsinh(const float *values, size_t n, float *results) { arcsinh(values, n, results); }

KL_INLINE void load_row(const float *row, size_t n_cells, lanes *tiles, size_t stride) {
    size_t first = 0;
    for (; first + KL_LANES <= n_cells; first += KL_LANES, tiles += stride)
        memcpy(tiles, row + first, sizeof(lanes));
    for (size_t i = 0; first + i < n_cells; i++) (*tiles)[i] = row[first + i];
}

/* Load a text's features, and start its scores at its offsets. */
KL_INLINE void load(const workspace *w, size_t text) {
    size_t n_cells = w->cells.n_cells, n_features = w->cells.n_features;
    const float *features = w->cells.features + text * n_features * n_cells;
    for (size_t f = 0; f < n_features; f++)
        load_row(features + f * n_cells, n_cells, w->features + f, n_features);
    load_row(w->cells.offsets + text * n_cells, n_cells, w->scores, 1);
}

/* Add `share` of one network's scores. `upcoming` features are fetched meanwhile. */
KL_INLINE void score(const workspace *w, const float *network, size_t text, float share,
                     const float *upcoming) {
    size_t n_features = w->cells.n_features;
    const float *context = w->cells.context + text * w->cells.n_measures;
    float *restrict settings = memset(w->settings, 0, w->n_settings * sizeof(float));
    for (size_t m = 0; m < w->cells.n_measures; m++, network += w->n_settings)
        for (size_t i = 0; i < w->n_settings; i++) settings[i] += context[m] * network[i];
    const float *biases = settings + n_features, *mixing = biases + KL_HIDDEN;
    for (size_t f = 0; f < n_features; f++) {
        memcpy(w->weights + f * UNITS, network + f * KL_HIDDEN, KL_HIDDEN * sizeof(float));
        w->weights[f * UNITS + LINEAR] = settings[f];
    }
    for (size_t tile = 0; tile < w->n_tiles; tile++) {
        lanes sum, *restrict units = w->units + tile * UNITS;
        for (size_t j = 0; j < UNITS; j++) {
            float bias = j == LINEAR ? 0 : biases[j];
            KL_EACH_LANE(l) units[j][l] = bias;
        }
        for (size_t f = 0; f < n_features; f++)
            kl_prefetch(
                (const void *)((uintptr_t)upcoming + (tile * n_features + f) * sizeof(lanes)));
        kl_kernels_active()->add_scaled(w->weights, w->features + tile * n_features, n_features,
                                        units);
        memcpy(sum, units[LINEAR], sizeof sum);
        for (size_t j = 0; j < KL_HIDDEN; j++) {
            float weight = mixing[j];
            KL_EACH_LANE(l) sum[l] += weight * KL_MAX(units[j][l], 0);
        }
        KL_EACH_LANE(l) w->scores[tile][l] += share * sum[l];
    }
}

/* Turn the scores into odds, and return their sum. */
KL_INLINE float to_odds(const workspace *w) {
    lanes highest, sum = {0}, *restrict scores = w->scores, *restrict real = w->real;
    KL_EACH_LANE(l) highest[l] = scores[0][0];
    for (size_t tile = 0; tile < w->n_tiles; tile++)
        KL_EACH_LANE(l) {
            scores[tile][l] += (real[tile][l] - 1) * 1e30f;
            highest[l] = KL_MAX(highest[l], scores[tile][l]);
        }
    float top = highest[0];
    KL_EACH_LANE(l) top = KL_MAX(top, highest[l]);
    for (size_t tile = 0; tile < w->n_tiles; tile++)
        KL_EACH_LANE(l) {
            scores[tile][l] =
                exponential(KL_MAX(scores[tile][l] - top, LOWEST_SCORE)) * real[tile][l];
            sum[l] += scores[tile][l];
        }
    return total_of(sum);
}

KL_INLINE void predict_inline(const workspace *w, const float *networks, size_t n_networks,
                              size_t text, double *probabilities) {
    load(w, text);
    for (size_t i = 0; i < n_networks; i++)
        score(w, networks + i * kl_pool_size(&w->cells), text, 1 / (float)n_networks, networks);
    double scale = 1.0 / to_odds(w);
    const float *odds = (const float *)w->scores;
    for (size_t cell = 0; cell < w->cells.n_cells; cell++) probabilities[cell] = odds[cell] * scale;
}

KL_VECTORIZED(predict,
              (const workspace *w, const float *networks, size_t n_networks, size_t text,
               double *probabilities),
              predict_inline, (w, networks, n_networks, text, probabilities))

kl_status kl_pool_predict(const float *networks, size_t n_networks, const kl_cells *cells,
                          const int64_t *texts, size_t n_texts, double *probabilities) {
    kl_arena arena = {0};
    workspace w;
    workspace_init(&w, cells, &arena);
    for (size_t i = 0; i < n_texts && !arena.failed; i++)
        predict(&w, networks, n_networks, (size_t)texts[i], probabilities + i * cells->n_cells);
    return kl_arena_release(&arena);
}

/* Turn the scores into `weight` times the loss's slope in each of them. */
KL_INLINE void to_slopes(const workspace *w, size_t text, float weight) {
    load_row(w->cells.allowed + text * w->cells.n_cells, w->cells.n_cells, w->allowed, 1);
    float all = weight / to_odds(w);
    lanes sum = {0}, *restrict odds = w->scores, *restrict allowed = w->allowed;
    for (size_t tile = 0; tile < w->n_tiles; tile++)
        KL_EACH_LANE(l) sum[l] += odds[tile][l] * allowed[tile][l];
    float agreeing = weight / (total_of(sum) + 1e-30f);
    for (size_t tile = 0; tile < w->n_tiles; tile++)
        KL_EACH_LANE(l) odds[tile][l] *= all - allowed[tile][l] * agreeing;
}

/* Carry the scores' slopes back to the settings and the inner weights. */
KL_INLINE void propagate(const workspace *w) {
    size_t n_features = w->cells.n_features;
    const float *mixing = w->settings + n_features + KL_HIDDEN;
    lanes *restrict slopes = w->scores, *restrict units = w->units;
    for (size_t j = 0; j < KL_HIDDEN; j++) {
        lanes by_bias = {0}, by_mixing = {0};
        float weight = mixing[j];
        for (size_t tile = 0; tile < w->n_tiles; tile++) {
            lanes unit, slope;
            memcpy(unit, units[tile * UNITS + j], sizeof unit);
            memcpy(slope, slopes[tile], sizeof slope);
            KL_EACH_LANE(l) by_mixing[l] += KL_MAX(unit[l], 0) * slope[l];
            KL_EACH_LANE(l) slope[l] = unit[l] > 0 ? slope[l] * weight : 0;
            KL_EACH_LANE(l) by_bias[l] += slope[l];
            memcpy(units[tile * UNITS + j], slope, sizeof slope);
        }
        memcpy(w->setting_lanes[n_features + j], by_bias, sizeof(lanes));
        memcpy(w->setting_lanes[n_features + KL_HIDDEN + j], by_mixing, sizeof(lanes));
    }
    for (size_t tile = 0; tile < w->n_tiles; tile++)
        memcpy(units[tile * UNITS + LINEAR], slopes[tile], sizeof(lanes));
    for (size_t f = 0; f < n_features; f++) {
        lanes *sums = w->weight_lanes + f * UNITS;
        memset(sums[LINEAR], 0, sizeof(lanes));
        kl_kernels_active()->add_products(units, w->features + f, n_features, w->n_tiles, sums);
        memcpy(w->setting_lanes[f], sums[LINEAR], sizeof(lanes));
    }
    total_each(w->setting_lanes, w->n_settings, w->setting_slopes);
}

KL_INLINE void gradient_of(const workspace *w, const float *network, const int64_t *batch, size_t n,
                           float *restrict gradient) {
    size_t n_measures = w->cells.n_measures, n_features = w->cells.n_features;
    memset(gradient, 0, n_measures * w->n_settings * sizeof *gradient);
    memset(w->weight_lanes, 0, n_features * UNITS * sizeof(lanes));
    for (size_t first = 0, last = 0; first < n; first = last) {
        while (last < n && batch[last] == batch[first]) last++;
        size_t text = (size_t)batch[first], next = (size_t)batch[last % n];
        load(w, text);
        for (size_t cell = 0; cell < w->cells.n_cells; cell += KL_LANES) {
            kl_prefetch(w->cells.allowed + text * w->cells.n_cells + cell);
            kl_prefetch(w->cells.offsets + next * w->cells.n_cells + cell);
        }
        score(w, network, text, 1, w->cells.features + next * n_features * w->cells.n_cells);
        to_slopes(w, text, (float)(last - first) / (float)n);
        propagate(w);
        for (size_t m = 0; m < n_measures; m++) {
            float measure = w->cells.context[text * n_measures + m];
            for (size_t i = 0; i < w->n_settings; i++)
                gradient[m * w->n_settings + i] += measure * w->setting_slopes[i];
        }
    }
    gradient += n_measures * w->n_settings;
    for (size_t f = 0; f < n_features; f++)
        total_each(w->weight_lanes + f * UNITS, KL_HIDDEN, gradient + f * KL_HIDDEN);
}

KL_INLINE void train_inline(const workspace *w, float *restrict network, const kl_course *course,
                            float *restrict state) {
    size_t size = kl_pool_size(&w->cells);
    float *means = state, *squares = state + size, *start = state + 2 * size;
    float *gradient = state + 3 * size;
    memset(state, 0, 2 * size * sizeof *state);
    memcpy(start, network, size * sizeof *start);
    for (size_t step = 0; step < course->n_steps; step++) {
        const float *precisions = course->precisions, rate = course->rates[step];
        gradient_of(w, network, course->batches + step * course->batch_size, course->batch_size,
                    gradient);
        for (size_t i = 0; i < size; i++) {
            float slope = gradient[i] + precisions[i] * (network[i] - start[i]);
            means[i] += 0.1f * (slope - means[i]);
            squares[i] += 0.01f * (slope * slope - squares[i]);
            network[i] -= rate * means[i] / (sqrtf(squares[i]) + 1e-6f);
        }
    }
}

KL_VECTORIZED(train, (const workspace *w, float *network, const kl_course *course, float *state),
              train_inline, (w, network, course, state))

kl_status kl_pool_train(float *network, const kl_cells *cells, const kl_course *course) {
    kl_arena arena = {0};
    workspace w;
    workspace_init(&w, cells, &arena);
    float *state = kl_arena_take(&arena, 4 * kl_pool_size(cells), sizeof *state);
    if (!arena.failed) train(&w, network, course, state);
    return kl_arena_release(&arena);
}
