#include "parities.h"

void kl_parities_write(const kl_sets *sets, const int64_t *rows, size_t n_rows, size_t width,
                       uint64_t *parities) {
    memset(parities, 0, n_rows * width * sizeof *parities);
    for (size_t row = 0; row < n_rows; row++, parities += width) {
        kl_set set = kl_sets_at(sets, (size_t)rows[row]);
        for (size_t i = 0; i < set.size; i++)
            parities[kl_multiply_high(set.fingerprints[i], width)] ^= UINT64_C(1)
                                                                      << set.fingerprints[i] % 64;
    }
}
