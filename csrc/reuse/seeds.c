#include "seeds.h"

size_t kl_text_at(const kl_sequences *sequences, size_t place) {
    size_t text = 0;
    for (size_t n = sequences->n_texts; n > 1; n -= n / 2)
        text += (size_t)sequences->starts[text + n / 2] <= place ? n / 2 : 0;
    return text;
}

void kl_list_places(const kl_sequences *sequences, int64_t *firsts, uint32_t *places) {
    size_t size = (size_t)sequences->starts[sequences->n_texts];
    for (size_t place = 0; place < size; place++) firsts[sequences->words[place]]++;
    for (size_t word = 0; word < sequences->n_distinct; word++) firsts[word + 1] += firsts[word];
    for (size_t place = size; place--;) places[--firsts[sequences->words[place]]] = (uint32_t)place;
}

typedef struct {
    const kl_seeds *seeds;
    const kl_sequences *sequences;
    uint32_t *tallies; /* for each distinct word; all zero between uses */
    uint32_t *nexts, *moved;
} linker;

/* Bring together the places that have the same word at `offset`, and keep their order otherwise.
 * The last place of each group is flagged in `is_last`. */
static void group_by_word(const linker *self, uint32_t *places, size_t n, size_t offset,
                          bool *is_last) {
    const uint32_t placed = UINT32_C(1) << 31;
    uint32_t *tallies = self->tallies, *nexts = self->nexts, used = 0;
    for (size_t i = 0; i < n; i++) nexts[i] = self->sequences->words[places[i] + offset];
    for (size_t i = 0; i < n; i++) tallies[nexts[i]]++;
    memset(is_last, 0, n);
    for (size_t i = 0; i < n; i++) {
        uint32_t *tally = tallies + nexts[i];
        if (!(*tally & placed)) {
            uint32_t count = *tally;
            *tally = used | placed;
            used += count;
            is_last[used - 1] = true;
        }
        self->moved[(*tally)++ & ~placed] = places[i];
    }
    for (size_t i = 0; i < n; i++) tallies[nexts[i]] = 0;
    memcpy(places, self->moved, n * sizeof *places);
}

static void mark_if_common(const linker *self, const uint32_t *places, size_t n) {
    size_t n_texts = 0, wanted = self->seeds->formula_texts, text_end = 0;
    for (size_t i = 0; i < n && n_texts < wanted; i++) {
        if (places[i] < text_end) continue;
        text_end = (size_t)self->sequences->starts[kl_text_at(self->sequences, places[i]) + 1];
        n_texts++;
    }
    for (size_t i = 0; i < n && n_texts == wanted; i++) self->seeds->common[places[i]] = 1;
}

/* Link each place to the one before it if the seed is rare, and otherwise to the first. The first
 * keeps its link from a shorter seed. Returns whether a longer seed could find better sources. */
static bool link_places(const kl_seeds *seeds, const uint32_t *places, size_t n, size_t length) {
    size_t n_sources = 0;
    while (n_sources < n && places[n_sources] < seeds->sources_end) n_sources++;
    bool is_rare = n_sources <= KL_RARE_SEED;
    for (size_t i = 1; i < n && n_sources; i++) {
        seeds->earlier[places[i]] = places[is_rare ? KL_MIN(i, n_sources) - 1 : 0];
        seeds->lengths[places[i]] = (uint8_t)length;
    }
    return !is_rare && length < KL_LONGEST_SEED;
}

/* The same `length` words follow each of the places, which ascend. */
static void lengthen(const linker *self, uint32_t *places, size_t n, size_t length, bool linking,
                     bool *is_last) {
    bool may_be_common = n >= self->seeds->formula_texts;
    if (may_be_common && length == KL_FORMULA_RUN) mark_if_common(self, places, n);
    if (linking && length >= KL_SHORTEST_SEED)
        linking = link_places(self->seeds, places, n, length);
    if (!linking && !(may_be_common && length < KL_FORMULA_RUN)) return;
    group_by_word(self, places, n, length, is_last);
    for (size_t first = 0, end = 1; first < n; first = end++) {
        while (!is_last[end - 1]) end++;
        if (end - first > 1 && self->sequences->words[places[first] + length])
            lengthen(self, places + first, end - first, length + 1, linking, is_last + first);
    }
}

kl_status kl_seeds_link(const kl_seeds *seeds, const kl_sequences *sequences, const int64_t *firsts,
                        size_t n_words, uint32_t *places) {
    size_t most = 0;
    for (size_t i = 0; i < n_words; i++) most = KL_MAX(most, (size_t)(firsts[i + 1] - firsts[i]));
    kl_arena arena = {0};
    linker self = {.seeds = seeds, .sequences = sequences};
    self.tallies = kl_arena_take(&arena, sequences->n_distinct, sizeof *self.tallies);
    self.nexts = kl_arena_take(&arena, most, sizeof *self.nexts);
    self.moved = kl_arena_take(&arena, most, sizeof *self.moved);
    bool *is_last = kl_arena_take(&arena, most, sizeof *is_last);
    if (arena.failed) return kl_arena_release(&arena);
    memset(self.tallies, 0, sequences->n_distinct * sizeof *self.tallies);
    for (size_t i = 0; i < n_words; i++)
        lengthen(&self, places + firsts[i], (size_t)(firsts[i + 1] - firsts[i]), 1, true, is_last);
    return kl_arena_release(&arena);
}
