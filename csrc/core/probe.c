#include "probe.h"

enum { STRIDE = 256 };

static size_t filter_size(size_t n) {
    return kl_power_of_two(KL_MAX(8 * n, KL_MIN(64 * n, (size_t)1 << 15)));
}

static size_t table_size(size_t n) { return kl_power_of_two(4 * n); }

void kl_probe_init(kl_probe *probe, const kl_measure *measure, size_t longest_query,
                   kl_arena *arena) {
    *probe = (kl_probe){.measure = measure};
    probe->filter = kl_arena_take(arena, filter_size(longest_query), 1);
    probe->slots = kl_arena_take(arena, table_size(longest_query), sizeof(uint32_t));
}

void kl_probe_load(kl_probe *probe, kl_row query) {
    probe->query = query;
    probe->filter_mask = filter_size(query.size) - 1;
    probe->slot_mask = table_size(query.size) - 1;
    memset(probe->filter, 0, probe->filter_mask + 1);
    memset(probe->slots, 0, (probe->slot_mask + 1) * sizeof(uint32_t));
    for (size_t i = 0; i < query.size; i++) {
        if (query.columns[i] < 0) continue;
        uint32_t column = (uint32_t)query.columns[i];
        size_t slot = kl_slot_of(column, probe->slot_mask);
        while (probe->slots[slot]) slot = (slot + 1) & probe->slot_mask;
        probe->slots[slot] = (uint32_t)i + 1;
        probe->filter[column & probe->filter_mask] = 1;
    }
}

double kl_probe_shared(const kl_probe *shared_probe, kl_row document) {
    const kl_probe probe = *shared_probe;
    const kl_measure measure = *probe.measure;
    double shared = 0;
    for (size_t first = 0; first < document.size; first += STRIDE) {
        uint32_t passed[STRIDE];
        size_t n_passed = 0, last = KL_MIN(first + STRIDE, document.size);
        for (size_t i = first; i < last; i++) {
            passed[n_passed] = (uint32_t)i;
            n_passed += probe.filter[(uint32_t)document.columns[i] & probe.filter_mask];
        }
        for (size_t i = 0; i < n_passed; i++) {
            int32_t column = document.columns[passed[i]];
            size_t slot = kl_slot_of((uint32_t)column, probe.slot_mask);
            uint32_t place;
            while ((place = probe.slots[slot]) && probe.query.columns[place - 1] != column)
                slot = (slot + 1) & probe.slot_mask;
            if (place)
                shared += kl_measure_term(&measure, kl_row_count(probe.query, place - 1),
                                          kl_row_count(document, passed[i]),
                                          kl_measure_weight(&measure, column));
        }
    }
    return shared;
}
