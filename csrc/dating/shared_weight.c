#include "shared_weight.h"

void kl_shared_with_all(const kl_lists *holders, const float *weights, const int32_t *shingles,
                        size_t n_shingles, size_t n_totals, float *totals)
{
    for (size_t i = 0; i < n_shingles; i++) {
        const float weight = weights[shingles[i]];
        const int32_t *holder = holders->items + holders->offsets[shingles[i]];
        const int32_t *end = holders->items + holders->offsets[shingles[i] + 1];
        /* The list ascends, so one comparison clears four documents. */
        for (; end - holder >= 4 && (size_t)holder[3] < n_totals; holder += 4) {
            totals[holder[0]] += weight;
            totals[holder[1]] += weight;
            totals[holder[2]] += weight;
            totals[holder[3]] += weight;
        }
        for (; holder < end && (size_t)*holder < n_totals; holder++)
            totals[*holder] += weight;
    }
}

static float sum_at(const float *values, const int32_t *place, const int32_t *end)
{
    /* Four sums, so that no addition waits for the one before. */
    float sums[4] = {0, 0, 0, 0};
    for (; end - place >= 4; place += 4)
        for (int lane = 0; lane < 4; lane++)
            sums[lane] += values[place[lane]];
    for (; place < end; place++)
        sums[0] += values[*place];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

void kl_shared_with_chosen(const kl_lists *documents, const float *weights,
                           const int32_t *shingles, size_t n_shingles, const int64_t *chosen,
                           size_t n_chosen, float *scratch, float *totals)
{
    for (size_t i = 0; i < n_shingles; i++)
        scratch[shingles[i]] = weights[shingles[i]];
    for (size_t i = 0; i < n_chosen; i++)
        totals[i] = sum_at(scratch, documents->items + documents->offsets[chosen[i]],
                           documents->items + documents->offsets[chosen[i] + 1]);
    for (size_t i = 0; i < n_shingles; i++)
        scratch[shingles[i]] = 0;
}
