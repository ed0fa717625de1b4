#include "measure.h"

double kl_measure_norm(const kl_measure *measure, kl_row row) {
    if (kl_measure_is_whole(measure)) {
        if (!row.counts) return (double)row.size;
        /* The common case, and whole numbers vectorise. A row's counts add up to under 2^31. */
        uint64_t sum = 0, squares = 0;
        for (size_t i = 0; i < row.size; i++) {
            sum += (uint32_t)row.counts[i];
            squares += (uint64_t)(uint32_t)row.counts[i] * (uint32_t)row.counts[i];
        }
        return (double)(kl_takes_minimum(measure->metric) ? sum : squares);
    }
    double norm = 0;
    for (size_t i = 0; i < row.size; i++) {
        int32_t count = kl_row_count(row, i);
        norm += kl_measure_term(measure, count, count, kl_measure_weight(measure, row.columns[i]));
    }
    return norm;
}
