#include <math.h>

#include "../core/kernels.h"
#include "smoothing.h"

/* Each lane serves one query, so no sum runs across lanes and every instruction set rounds alike.
 * A chunk's weights and attributes stay in the first-level cache. */
enum { LANES = 8, CHUNK = 32, FEW_CATEGORIES = 10 };
typedef double lanes[LANES];
#define EACH_QUERY(lane) \
    KL_KEEP_LOOP         \
    for (size_t lane = 0; lane < LANES; lane++)

/* Beside the heaviest weight, which is 1, less than this changes no sum. Dropping such weights
 * avoids subnormal numbers and ends most series of squarings early. */
#define NEGLIGIBLE 1e-24
#define LOG_NEGLIGIBLE (-55.0)

/* exp(x) for x <= 0, without calls or branches so that loops over it are vectorised. */
KL_INLINE double exp_of_negative(double x) {
    const double rounder = 6755399441055744.0; /* 1.5 * 2^52 leaves an integer in the low bits */
    const double clamped = x > LOG_NEGLIGIBLE ? x : LOG_NEGLIGIBLE;
    const double shifted = clamped * 1.4426950408889634 + rounder;
    const double r = clamped - (shifted - rounder) * 0.6931471805599453;
    const double r2 = r * r, r4 = r2 * r2;
    const double low = r + r2 * (1.0 / 2 + r * (1.0 / 6));
    const double middle = (1.0 / 24 + r * (1.0 / 120)) + r2 * (1.0 / 720 + r * (1.0 / 5040));
    const double high = (1.0 / 40320 + r * (1.0 / 362880)) +
                        r2 * (1.0 / 3628800 + r * (1.0 / 39916800)) + r4 * (1.0 / 479001600);
    uint64_t bits;
    double power_of_two;
    memcpy(&bits, &shifted, sizeof bits);
    bits = (bits + 1023) << 52;
    memcpy(&power_of_two, &bits, sizeof bits);
    const double value = (1.0 + (low + r4 * (middle + r4 * high))) * power_of_two;
    return x > LOG_NEGLIGIBLE ? value : 0.0;
}

typedef struct {
    size_t rows[LANES]; /* the last query stands in the spare lanes too */
    lanes *peaks;       /* by rate: the logarithm of the heaviest weight */
    lanes *totals;      /* by rate */
    lanes *sums;        /* by rate, then column */
    lanes *values;      /* by column, then neighbour of the chunk */
} workspace;

/* Set the queries' rows side by side. */
KL_INLINE void interleave(const double *matrix, size_t width, const size_t *rows, size_t first,
                          size_t count, lanes *restrict out) {
    for (size_t j = 0; j < count; j++)
        for (size_t lane = 0; lane < LANES; lane++)
            out[j][lane] = matrix[rows[lane] * width + first + j];
}

KL_INLINE void find_peaks(const kl_sweep *sweep, const workspace *w) {
    lanes least, penalties[CHUNK], offsets[CHUNK], *restrict peaks = w->peaks;
    EACH_QUERY(l) least[l] = INFINITY;
    for (size_t g = 0; g < sweep->n_rates; g++)
        EACH_QUERY(l) peaks[g][l] = -INFINITY;
    for (size_t first = 0; first < sweep->width; first += CHUNK) {
        size_t count = KL_MIN(sweep->width - first, CHUNK);
        interleave(sweep->penalties, sweep->width, w->rows, first, count, penalties);
        for (size_t j = 0; j < count; j++)
            EACH_QUERY(l) least[l] = KL_MIN(least[l], penalties[j][l]);
        if (!sweep->offsets) continue;
        interleave(sweep->offsets, sweep->width, w->rows, first, count, offsets);
        for (size_t j = 0; j < count; j++)
            for (size_t g = 0; g < sweep->n_rates; g++) {
                double rate = sweep->rates[g];
                EACH_QUERY(l)
                    peaks[g][l] = KL_MAX(offsets[j][l] - rate * penalties[j][l], peaks[g][l]);
            }
    }
    for (size_t g = 0; !sweep->offsets && g < sweep->n_rates; g++)
        EACH_QUERY(l) peaks[g][l] = -(sweep->rates[g] * least[l]);
}

KL_INLINE void add_products(const double *restrict weights, const double *restrict values,
                            size_t count, double *restrict sums) {
    lanes products = {0};
    for (size_t j = 0; j < count * LANES; j += LANES)
        EACH_QUERY(l) products[l] += weights[j + l] * values[j + l];
    EACH_QUERY(l) sums[l] += products[l];
}

/* One pass adds the weights to `totals` and their product with the first column to `sums`, and
 * squares them for the doubled rate. Returns whether any weight was left. */
KL_INLINE bool add_and_square(const double *restrict weights, const double *restrict values,
                              size_t count, double *restrict totals, double *restrict sums,
                              double *restrict squares) {
    lanes total = {0}, products = {0};
    for (size_t j = 0; j < count * LANES; j += LANES)
        EACH_QUERY(l) {
            const double weight = weights[j + l], squared = weight * weight;
            total[l] += weight;
            products[l] += weight * values[j + l];
            squares[j + l] = squared > NEGLIGIBLE ? squared : 0.0;
        }
    uint64_t any = 0;
    EACH_QUERY(l) totals[l] += total[l], sums[l] += products[l], any |= kl_load64(total + l);
    return any;
}

KL_INLINE void add_chunk(const kl_sweep *sweep, const workspace *w, size_t first, size_t count) {
    const size_t n_rates = sweep->n_rates, n_columns = sweep->n_columns;
    /* A few categories are quicker as columns of noughts and ones. */
    const bool scattered = sweep->codes && n_columns > FEW_CATEGORIES;
    lanes penalties[CHUNK], offsets[CHUNK], room[2][CHUNK];
    size_t cells[CHUNK * LANES];
    interleave(sweep->penalties, sweep->width, w->rows, first, count, penalties);
    if (sweep->offsets)
        interleave(sweep->offsets, sweep->width, w->rows, first, count, offsets);
    else
        memset(offsets, 0, count * sizeof *offsets);
    for (size_t c = 0; sweep->codes && c < (scattered ? 1 : n_columns); c++)
        memset(w->values + c * CHUNK, 0, count * sizeof(lanes));
    for (size_t lane = 0; lane < LANES; lane++) {
        const int64_t *ids = sweep->ids + w->rows[lane] * sweep->ids_stride + first;
        for (size_t j = 0; scattered && j < count; j++)
            cells[j * LANES + lane] = (size_t)sweep->codes[ids[j]] * LANES + lane;
        for (size_t j = 0; sweep->codes && !scattered && j < count; j++)
            w->values[(size_t)sweep->codes[ids[j]] * CHUNK + j][lane] = 1;
        for (size_t c = 0; sweep->points && c < n_columns; c++)
            for (size_t j = 0; j < count; j++)
                w->values[c * CHUNK + j][lane] = sweep->points[(size_t)ids[j] * n_columns + c];
    }

    /* Doubling the rate squares the weights, so only the first period needs exponentials. */
    const size_t period = sweep->offsets ? n_rates : sweep->period;
    for (size_t start = 0; start < period && start < n_rates; start++) {
        const double rate = sweep->rates[start], *peak = w->peaks[start];
        for (size_t j = 0; j < count; j++)
            EACH_QUERY(l)
                room[0][j][l] = exp_of_negative(offsets[j][l] - rate * penalties[j][l] - peak[l]);
        double *weights = (double *)room[0], *squares = (double *)room[1];
        const double *values = (const double *)w->values;
        for (size_t g = start; g < n_rates; g += period) {
            double *sums = (double *)(w->sums + g * n_columns), *spent = weights;
            if (!add_and_square(weights, values, count, w->totals[g], sums, squares)) break;
            for (size_t c = 1; !scattered && c < n_columns; c++)
                add_products(weights, values + c * CHUNK * LANES, count, sums + c * LANES);
            for (size_t i = 0; scattered && i < count * LANES; i++) sums[cells[i]] += weights[i];
            weights = squares;
            squares = spent;
        }
    }
}

KL_INLINE void write_means(const kl_sweep *sweep, const workspace *w, double *means) {
    size_t n_values = sweep->n_rates * sweep->n_columns;
    for (size_t g = 0, i = 0; g < sweep->n_rates; g++)
        for (size_t c = 0; c < sweep->n_columns; c++, i++) {
            lanes mean;
            EACH_QUERY(l) mean[l] = w->sums[i][l] / w->totals[g][l];
            for (size_t lane = 0; lane < LANES; lane++)
                means[w->rows[lane] * n_values + i] = mean[lane];
        }
}

KL_INLINE void write_verdicts(const kl_sweep *sweep, const workspace *w, double *verdicts) {
    lanes truth;
    for (size_t lane = 0; lane < LANES; lane++) truth[lane] = (double)sweep->truth[w->rows[lane]];
    for (size_t g = 0; g < sweep->n_rates; g++) {
        lanes squares = {0}, true_share = {0}, winner = {0}, highest = {0};
        for (size_t c = 0; c < sweep->n_columns; c++) {
            const double *sums = w->sums[g * sweep->n_columns + c], column = (double)c;
            EACH_QUERY(l) squares[l] += sums[l] * sums[l];
            EACH_QUERY(l) true_share[l] += truth[l] == column ? sums[l] : 0;
            EACH_QUERY(l) winner[l] = KL_MAX(winner[l], sums[l] > highest[l] ? column : 0);
            EACH_QUERY(l) highest[l] = KL_MAX(highest[l], sums[l]);
        }
        EACH_QUERY(l) squares[l] /= w->totals[g][l] * w->totals[g][l];
        EACH_QUERY(l) true_share[l] /= w->totals[g][l];
        size_t plane = sweep->n_rows * sweep->n_rates;
        for (size_t lane = 0; lane < LANES; lane++) {
            double *out = verdicts + w->rows[lane] * sweep->n_rates + g;
            out[0] = squares[lane], out[plane] = true_share[lane], out[2 * plane] = winner[lane];
        }
    }
}

KL_INLINE void sweep_inline(const kl_sweep *sweep, workspace *w, double *out) {
    for (size_t row = 0; row < sweep->n_rows; row += LANES) {
        for (size_t lane = 0; lane < LANES; lane++)
            w->rows[lane] = KL_MIN(row + lane, sweep->n_rows - 1);
        find_peaks(sweep, w);
        memset(w->totals, 0, sweep->n_rates * sizeof(lanes));
        memset(w->sums, 0, sweep->n_rates * sweep->n_columns * sizeof(lanes));
        for (size_t first = 0; first < sweep->width; first += CHUNK)
            add_chunk(sweep, w, first, KL_MIN(sweep->width - first, CHUNK));
        sweep->truth ? write_verdicts(sweep, w, out) : write_means(sweep, w, out);
    }
}

KL_VECTORIZED(sweep_all, (const kl_sweep *sweep, workspace *w, double *out), sweep_inline,
              (sweep, w, out))

kl_status kl_sweep_run(const kl_sweep *sweep, double *out) {
    kl_arena arena = {0};
    workspace w;
    w.peaks = kl_arena_take(&arena, sweep->n_rates, sizeof(lanes));
    w.totals = kl_arena_take(&arena, sweep->n_rates, sizeof(lanes));
    w.sums = kl_arena_take(&arena, sweep->n_rates * sweep->n_columns, sizeof(lanes));
    w.values = kl_arena_take(&arena, sweep->n_columns * CHUNK, sizeof(lanes));
    if (!arena.failed) sweep_all(sweep, &w, out);
    return kl_arena_release(&arena);
}
