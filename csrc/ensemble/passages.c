#include "passages.h"

/* Bounds the work on a text that repeats one formula over and over. */
enum { MOST_OCCURRENCES = 4 };

/* Where each pair of words stands in a text. Places count from 1, and 0 is none. */
typedef struct {
    const uint64_t *words;
    uint32_t *firsts, *nexts;
    size_t mask;
} pair_table;

static uint32_t *first_of(const pair_table *table, const uint64_t *pair) {
    for (size_t slot = (size_t)(3 * pair[0] + pair[1]);; slot++) {
        uint32_t *first = table->firsts + (slot & table->mask);
        if (!*first || !memcmp(table->words + *first - 1, pair, 2 * sizeof *pair)) return first;
    }
}

/* Go through their text, taking at each place the longest run that ours has too. */
static size_t find_runs(const pair_table *table, kl_words ours, kl_words theirs, kl_passage *runs) {
    size_t n_runs = 0;
    for (size_t place = 0; place + 1 < theirs.count;) {
        size_t longest = 0, next = *first_of(table, theirs.words + place);
        for (int tried = 0; next && tried < MOST_OCCURRENCES; tried++, next = table->nexts[next]) {
            size_t first = next - 1, length = 2;
            size_t most = KL_MIN(ours.count - first, theirs.count - place);
            while (length < most && ours.words[first + length] == theirs.words[place + length])
                length++;
            if (length <= longest) continue;
            longest = length;
            runs[n_runs] = (kl_passage){(int64_t)first, (int64_t)place, (int64_t)length};
        }
        n_runs += longest > 0;
        place += longest ? longest - 1 : 1;
    }
    return n_runs;
}

static size_t choose(kl_passage *runs, size_t n_runs, kl_passage *chosen, size_t most) {
    size_t count = 0;
    for (; n_runs && count < most; count++) {
        kl_passage best = runs[0];
        for (const kl_passage *run = runs; run < runs + n_runs; run++)
            if (run->length > best.length || (run->length == best.length && run->ours < best.ours))
                best = *run;
        chosen[count] = best;
        size_t n_apart = 0;
        for (const kl_passage *run = runs; run < runs + n_runs; run++)
            if (run->ours + run->length <= best.ours || best.ours + best.length <= run->ours)
                runs[n_apart++] = *run;
        n_runs = n_apart;
    }
    return count;
}

kl_status kl_shared_passages(kl_words ours, kl_words theirs, kl_passage *passages, size_t *count) {
    kl_arena arena = {0};
    pair_table table = {.words = ours.words, .mask = kl_power_of_two(4 * ours.count) - 1};
    table.firsts = kl_arena_take(&arena, table.mask + 1, sizeof *table.firsts);
    table.nexts = kl_arena_take(&arena, ours.count, sizeof *table.nexts);
    kl_passage *runs = kl_arena_take(&arena, theirs.count, sizeof *runs);
    if (arena.failed) return kl_arena_release(&arena);
    memset(table.firsts, 0, (table.mask + 1) * sizeof *table.firsts);
    for (size_t place = ours.count; place-- > 1;) {
        uint32_t *first = first_of(&table, ours.words + place - 1);
        table.nexts[place] = *first;
        *first = (uint32_t)place;
    }
    *count = choose(runs, find_runs(&table, ours, theirs, runs), passages, *count);
    return kl_arena_release(&arena);
}
