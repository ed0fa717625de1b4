#include <math.h>

#include "../core/kernels.h"
#include "smoothing.h"

/* Sums are kept in this many lanes on every instruction set, so all of them round alike. */
#define LANES 8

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

KL_INLINE double sum_lanes(const double *lanes) {
    return ((lanes[0] + lanes[4]) + (lanes[2] + lanes[6])) +
           ((lanes[1] + lanes[5]) + (lanes[3] + lanes[7]));
}

KL_INLINE double dot(const double *weights, const double *values, size_t padded) {
    double lanes[LANES] = {0};
    for (size_t j = 0; j < padded; j += LANES) KL_KEEP_LOOP
    for (size_t lane = 0; lane < LANES; lane++) lanes[lane] += weights[j + lane] * values[j + lane];
    return sum_lanes(lanes);
}

/* One pass gives the weights' sum and their product with the first column, then squares them into
 * `squares` for the doubled rate. */
KL_INLINE double sum_and_square(const double *restrict weights, const double *restrict values,
                                size_t padded, double *restrict squares, double *product) {
    double totals[LANES] = {0}, products[LANES] = {0};
    for (size_t j = 0; j < padded; j += LANES) KL_KEEP_LOOP
    for (size_t lane = 0; lane < LANES; lane++) {
        const double weight = weights[j + lane], squared = weight * weight;
        totals[lane] += weight;
        products[lane] += weight * values[j + lane];
        squares[j + lane] = squared > NEGLIGIBLE ? squared : 0.0;
    }
    *product = sum_lanes(products);
    return sum_lanes(totals);
}

/* The logarithm of the heaviest weight at each rate. */
KL_INLINE void find_peaks(const kl_sweep *sweep, const double *penalties, const double *offsets,
                          size_t width, double *peaks) {
    if (!offsets) {
        double least = INFINITY;
        for (size_t j = 0; j < width; j++) least = penalties[j] < least ? penalties[j] : least;
        for (size_t g = 0; g < sweep->n_rates; g++) peaks[g] = -(sweep->rates[g] * least);
        return;
    }
    for (size_t g = 0; g < sweep->n_rates; g++) peaks[g] = -INFINITY;
    for (size_t j = 0; j < width; j++)
        for (size_t g = 0; g < sweep->n_rates; g++) {
            const double log_weight = offsets[j] - sweep->rates[g] * penalties[j];
            peaks[g] = log_weight > peaks[g] ? log_weight : peaks[g];
        }
}

KL_INLINE void add_chunk(const kl_sweep *sweep, const int64_t *ids, const double *row_penalties,
                         const double *row_offsets, size_t count, double *sums) {
    const size_t n_rates = sweep->n_rates, n_columns = sweep->n_columns;
    const size_t padded = (count + LANES - 1) / LANES * LANES;
    const double *points = sweep->points;
    double *peaks = sweep->scratch, *totals = peaks + n_rates, *columns = totals + n_rates;
    double penalties[KL_SWEEP_CHUNK], offsets[KL_SWEEP_CHUNK], room[2][KL_SWEEP_CHUNK];

    for (size_t j = 0; j < padded; j++) {
        penalties[j] = j < count ? row_penalties[j] : INFINITY;
        offsets[j] = j < count && row_offsets ? row_offsets[j] : 0.0;
    }
    for (size_t c = 0; c < (points ? n_columns : 1); c++)
        for (size_t j = 0; j < padded; j++)
            columns[c * padded + j] =
                points && j < count ? points[(size_t)ids[j] * n_columns + c] : 0.0;

    /* Doubling the rate squares the weights, so only the first period needs exponentials. */
    const size_t period = row_offsets ? n_rates : sweep->period;
    for (size_t first = 0; first < period && first < n_rates; first++) {
        const double rate = sweep->rates[first], peak = peaks[first];
        double *weights = room[0], *squares = room[1];
        for (size_t j = 0; j < padded; j++)
            weights[j] = exp_of_negative(offsets[j] - rate * penalties[j] - peak);
        for (size_t g = first; g < n_rates; g += period) {
            double product, *row = sums + g * n_columns, *spent = weights;
            const double total = sum_and_square(weights, columns, padded, squares, &product);
            if (total == 0) break;
            totals[g] += total;
            row[0] += product;
            for (size_t c = 1; points && c < n_columns; c++)
                row[c] += dot(weights, columns + c * padded, padded);
            for (size_t j = 0; !points && j < count; j++) row[sweep->codes[ids[j]]] += weights[j];
            weights = squares;
            squares = spent;
        }
    }
}

KL_INLINE void means_inline(const kl_sweep *sweep, const int64_t *ids, const double *penalties,
                            const double *offsets, size_t width, double *means) {
    double *peaks = sweep->scratch, *totals = peaks + sweep->n_rates;
    find_peaks(sweep, penalties, offsets, width, peaks);
    memset(totals, 0, sweep->n_rates * sizeof *totals);
    memset(means, 0, sweep->n_rates * sweep->n_columns * sizeof *means);
    for (size_t start = 0; start < width; start += KL_SWEEP_CHUNK) {
        const size_t count = width - start < KL_SWEEP_CHUNK ? width - start : KL_SWEEP_CHUNK;
        add_chunk(sweep, ids + start, penalties + start, offsets ? offsets + start : NULL, count,
                  means);
    }
    for (size_t g = 0; g < sweep->n_rates; g++) {
        const double total = totals[g] > 0 ? totals[g] : NAN;
        for (size_t c = 0; c < sweep->n_columns; c++) means[g * sweep->n_columns + c] /= total;
    }
}

KL_VECTORIZED(means_of,
              (const kl_sweep *sweep, const int64_t *ids, const double *penalties,
               const double *offsets, size_t width, double *means),
              means_inline, (sweep, ids, penalties, offsets, width, means))

void kl_sweep_means(const kl_sweep *sweep, const int64_t *ids, const double *penalties,
                    const double *offsets, size_t width, double *means) {
    means_of(sweep, ids, penalties, offsets, width, means);
}
