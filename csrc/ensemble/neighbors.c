#include "neighbors.h"

#include "../core/kernels.h"
#include "../core/nearest.h"

enum { N_PEAKS = 4 * KL_NEIGHBORS, N_HALVINGS = 14 };

/* Deal the candidates out in N_PEAKS piles. Find each pile's peak, and a positive level that
 * KL_NEIGHBORS peaks reach if there is one. Similarities order like their bits. */
KL_INLINE void survey_inline(const float *similarities, const int64_t *folds, int64_t own, size_t n,
                             int32_t *restrict bits, int32_t *restrict peaks, int32_t *level) {
    memcpy(bits, similarities, n * sizeof *bits);
    if (folds)
        for (size_t i = 0; i < n; i++) bits[i] = folds[i] == own ? 0 : bits[i];
    memset(bits + n, 0, N_PEAKS * sizeof *bits);
    memset(peaks, 0, N_PEAKS * sizeof *peaks);
    for (size_t first = 0; first < n; first += N_PEAKS)
        for (size_t i = 0; i < N_PEAKS; i++) peaks[i] = KL_MAX(peaks[i], bits[first + i]);
    int32_t low = 1;
    for (int32_t step = 1 << 29, round = 0; round < N_HALVINGS; round++, step /= 2) {
        int32_t reaching = 0;
        for (size_t i = 0; i < N_PEAKS; i++) reaching += peaks[i] >= low + step;
        low += reaching >= KL_NEIGHBORS ? step : 0;
    }
    *level = low;
}

KL_VECTORIZED(survey,
              (const float *similarities, const int64_t *folds, int64_t own, size_t n,
               int32_t *bits, int32_t *peaks, int32_t *level),
              survey_inline, (similarities, folds, own, n, bits, peaks, level))

kl_status kl_neighbors_choose(const kl_neighbors *neighbors, const kl_candidates *candidates) {
    size_t n = candidates->width;
    kl_arena arena = {0};
    kl_nearest nearest;
    kl_nearest_init(&nearest, KL_NEIGHBORS, &arena);
    int32_t *bits = kl_arena_take(&arena, n + N_PEAKS, sizeof *bits), peaks[N_PEAKS], level;
    size_t *places = kl_arena_take(&arena, n + 1, sizeof *places), piles[N_PEAKS];
    for (size_t text = 0; text < neighbors->n_texts && !arena.failed; text++) {
        const float *similarities = candidates->similarities + text * n;
        size_t start = text * candidates->rows_stride, n_piles = 0, n_places = 0;
        const int64_t *rows = candidates->rows + start, *folds = candidates->folds;
        survey(similarities, folds ? folds + start : NULL, folds ? candidates->own_folds[text] : 0,
               n, bits, peaks, &level);
        for (size_t i = 0; i < N_PEAKS; i++) piles[n_piles] = i, n_piles += peaks[i] >= level;
        for (size_t first = 0; first < n; first += N_PEAKS)
            for (size_t i = 0; i < n_piles; i++) {
                places[n_places] = first + piles[i];
                n_places += bits[first + piles[i]] >= level;
            }
        kl_nearest_reset(&nearest, 1);
        for (size_t i = 0; i < n_places; i++)
            kl_nearest_offer(&nearest, 1 - KL_MIN((double)similarities[places[i]], 1),
                             rows[places[i]]);
        kl_nearest_sort(&nearest);
        for (size_t i = 0; i < n && nearest.count < KL_NEIGHBORS; i++)
            if (!bits[i]) nearest.items[nearest.count++] = (kl_neighbor){1, rows[i]};
        for (size_t i = 0; i < KL_NEIGHBORS; i++) {
            kl_neighbor found = i < nearest.count ? nearest.items[i] : (kl_neighbor){1, 0};
            neighbors->rows[text * KL_NEIGHBORS + i] = found.row;
            neighbors->similarities[text * KL_NEIGHBORS + i] = (float)(1 - found.distance);
        }
    }
    return kl_arena_release(&arena);
}

typedef float square[KL_NEIGHBORS][KL_NEIGHBORS];

void kl_order_for_sampling(int32_t *columns, size_t n) {
    for (int32_t bit = 1; bit < 1 << KL_MOST_SHIFT; bit *= 2) {
        size_t n_kept = 0;
        for (size_t i = 0; i < n; i++) {
            int32_t column = columns[i];
            columns[i] = columns[n_kept];
            columns[n_kept] = column;
            n_kept += !(column & bit);
        }
        n = n_kept;
    }
}

/* The document's columns that are multiples of `step`, a power of two. */
static kl_row sample_of(kl_row document, int32_t step) {
    size_t size = 0;
    for (size_t rest = document.size; rest; rest /= 2)
        size += document.columns[size + rest / 2] & (step - 1) ? 0 : rest - rest / 2;
    return (kl_row){document.columns, NULL, size};
}

/* The cosine of each pair of the documents, below the diagonal. If they have more than `most`
 * shingles in all, it is that of a sample. */
static void compare_among(const kl_rows *documents, const int64_t *rows, size_t n, size_t most,
                          const float *const *weights, uint32_t (*masks)[2], square cosines) {
    kl_row samples[KL_NEIGHBORS];
    float scales[KL_NEIGHBORS];
    size_t n_entries = 0;
    for (size_t i = 0; i < n; i++) {
        samples[i] = kl_rows_at(documents, (size_t)rows[i]);
        n_entries += samples[i].size;
    }
    int shift = 0;
    while (n_entries >> shift > most && shift < KL_MOST_SHIFT) shift++;
    for (size_t i = 0; i < n && shift; i++) samples[i] = sample_of(samples[i], 1 << shift);
    for (size_t i = 0; i < n; i++) {
        kl_row next = samples[KL_MIN(i + 1, n - 1)];
        for (size_t j = 0; j < next.size; j += 16) kl_prefetch(next.columns + j);
        kl_kernels_active()->join_masks(samples[i], weights[shift], i, masks, shift, cosines[i]);
        scales[i] = cosines[i][i] > 0 ? 1 / sqrtf(cosines[i][i]) : 0;
        for (size_t j = 0; j < i; j++) cosines[i][j] *= scales[i] * scales[j];
    }
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < samples[i].size; j++)
            memset(masks[samples[i].columns[j] >> shift], 0, sizeof *masks);
}

kl_status kl_neighbors_compare(const int64_t *rows, size_t n_groups, size_t size,
                               const kl_rows *documents, const float *shingle_weights,
                               uint32_t (*masks)[2], float *cosines) {
    kl_arena arena = {0};
    float (*lower)[KL_NEIGHBORS] = kl_arena_take(&arena, 1, sizeof(square));
    for (size_t group = 0; group < n_groups && !arena.failed; group++, rows += size) {
        compare_among(documents, rows, size, SIZE_MAX, &shingle_weights, masks, lower);
        for (size_t i = 0; i < size; i++)
            for (size_t j = 0; j < size; j++)
                *cosines++ = i == j ? lower[i][i] > 0 : lower[KL_MAX(i, j)][KL_MIN(i, j)];
    }
    return kl_arena_release(&arena);
}

/* Symmetric elimination from the last row up, which keeps to the lower triangle. */
KL_INLINE void solve_inline(square system, size_t n, float *values) {
    for (size_t k = n; k-- > 0;) {
        float pivot[KL_NEIGHBORS], inverse = 1 / system[k][k];
        memcpy(pivot, system[k], sizeof pivot);
        for (size_t i = 0; i < k; i++) values[i] -= pivot[i] * inverse * values[k];
        for (size_t first = 0; first < k; first += KL_LANES)
            for (size_t i = first; i < k; i++) {
                float factor = pivot[i] * inverse;
                KL_EACH_LANE(lane) system[i][first + lane] -= factor * pivot[first + lane];
            }
    }
    for (size_t k = 0; k < n; k++) {
        values[k] /= system[k][k];
        for (size_t i = k + 1; i < n; i++) values[i] -= system[i][k] * values[k];
    }
}

KL_VECTORIZED(solve, (square system, size_t n, float *values), solve_inline, (system, n, values))

kl_status kl_neighbors_ridge(const kl_neighbors *neighbors, const kl_rows *documents,
                             const float *const *shingle_weights, const float *strengths,
                             uint32_t (*masks)[2], float *weights) {
    size_t n_places = neighbors->n_texts * KL_NEIGHBORS;
    kl_arena arena = {0};
    float (*system)[KL_NEIGHBORS] = kl_arena_take(&arena, 1, sizeof(square));
    memcpy(weights, neighbors->similarities, n_places * sizeof *weights);
    for (size_t first = 0; first < n_places && !arena.failed; first += KL_NEIGHBORS) {
        const int64_t *rows = neighbors->rows + first;
        size_t n = 0;
        while (n < KL_NEIGHBORS && weights[first + n] > 0) n++;
        compare_among(documents, rows, n, KL_MOST_SAMPLED, shingle_weights, masks, system);
        for (size_t i = 0; i < n; i++) system[i][i] = 1 + strengths[rows[i]];
        solve(system, n, weights + first);
    }
    return kl_arena_release(&arena);
}

void kl_neighbors_spread(const kl_neighbors *neighbors, const float *weights,
                         const kl_rows *target_cells, const float *target_values, size_t n_cells,
                         float *curves) {
    for (size_t i = 0; i < neighbors->n_texts * KL_NEIGHBORS; i++) {
        const int64_t *ends = target_cells->offsets + neighbors->rows[i];
        float *curve = curves + i / KL_NEIGHBORS * n_cells;
        for (int64_t j = ends[0]; j < ends[1]; j++)
            curve[target_cells->columns[j]] += weights[i] * target_values[j];
    }
}
