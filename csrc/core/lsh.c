#include "lsh.h"

#include "hashes.h"

enum { NO_KEY = 0, MOST_VOTES = 255, ROWS_AHEAD = 4 };

typedef struct {
    uint32_t *telling, *keys;
} sketcher;

static sketcher sketcher_make(const kl_lsh *lsh, size_t longest_row, kl_arena *arena) {
    uint32_t *telling = kl_arena_take(arena, longest_row + 1, sizeof *telling);
    return (sketcher){telling, kl_arena_take(arena, lsh->permutations.count, sizeof(uint32_t))};
}

/* Leave each band's key in s.keys: NO_KEY throughout if the row has no telling shingle. */
static void sketch(const kl_lsh *lsh, kl_row row, uint8_t least_holders, sketcher s) {
    size_t n = 0, n_known = 0;
    for (size_t i = 0; i < row.size; i++) {
        uint32_t column = (uint32_t)row.columns[i];
        kl_prefetch(lsh->holders + KL_MIN(column, lsh->n_columns));
        s.telling[n_known] = column;
        n_known += column < lsh->n_columns;
    }
    for (size_t i = 0; i < n_known; i++) {
        s.telling[n] = s.telling[i];
        n += lsh->holders[s.telling[i]] >= least_holders;
    }
    kl_kernels_active()->sign(&lsh->permutations, s.telling, n, s.keys);
    for (size_t band = 0; band < lsh->n_bands; band++) {
        uint32_t key = 0;
        for (size_t i = 0; i < lsh->band_rows; i++)
            key = kl_scramble(key + s.keys[band * lsh->band_rows + i]);
        s.keys[band] = n ? key + (key == NO_KEY) : NO_KEY;
    }
}

kl_status kl_lsh_sketch(const kl_lsh *lsh, const kl_rows *rows, size_t first, size_t last) {
    size_t longest = 0;
    for (size_t row = first; row < last; row++)
        longest = KL_MAX(longest, kl_rows_at(rows, row).size);
    kl_arena arena = {0};
    sketcher s = sketcher_make(lsh, longest, &arena);
    for (size_t row = first; row < last && !arena.failed; row++) {
        sketch(lsh, kl_rows_at(rows, row), 2, s);
        for (size_t band = 0; band < lsh->n_bands; band++)
            lsh->entries[band * lsh->n_documents + row] = s.keys[band];
    }
    return kl_arena_release(&arena);
}

/* One more than the rows' bits can hold: multiplying by it shifts a key's tag into place. */
KL_INLINE uint32_t tag_unit(const kl_lsh *lsh) {
    return (uint32_t)kl_power_of_two(lsh->n_documents);
}

KL_INLINE size_t slot_of(const kl_lsh *lsh, uint32_t key) {
    return (uint64_t)key * lsh->n_slots >> 32;
}

kl_status kl_lsh_arrange(const kl_lsh *lsh, size_t band) {
    uint32_t *starts = lsh->directory + band * (lsh->n_slots + 1);
    uint32_t *entries = lsh->entries + band * lsh->n_documents, unit = tag_unit(lsh);
    kl_arena arena = {0};
    uint32_t *keys = kl_arena_take(&arena, lsh->n_documents, sizeof *keys);
    if (arena.failed) return kl_arena_release(&arena);
    memcpy(keys, entries, lsh->n_documents * sizeof *keys);
    memset(starts, 0, (lsh->n_slots + 1) * sizeof *starts);
    for (size_t row = 0; row < lsh->n_documents; row++)
        starts[slot_of(lsh, keys[row])] += keys[row] != NO_KEY;
    for (size_t slot = 0; slot < lsh->n_slots; slot++) starts[slot + 1] += starts[slot];
    for (uint32_t row = (uint32_t)lsh->n_documents; row--;)
        if (keys[row] != NO_KEY)
            entries[--starts[slot_of(lsh, keys[row])]] = keys[row] * unit | row;
    return kl_arena_release(&arena);
}

kl_status kl_lsh_check(const kl_lsh *lsh) {
    uint32_t row_bits = tag_unit(lsh) - 1, highest_row = 0;
    bool sound = true;
    for (size_t band = 0; band < lsh->n_bands; band++) {
        const uint32_t *starts = lsh->directory + band * (lsh->n_slots + 1);
        const uint32_t *entries = lsh->entries + band * lsh->n_documents;
        for (size_t slot = 0; slot < lsh->n_slots; slot++)
            sound &= starts[slot] <= starts[slot + 1];
        if (!sound || starts[lsh->n_slots] > lsh->n_documents) return KL_INCONSISTENT;
        for (size_t i = 0; i < starts[lsh->n_slots]; i++)
            highest_row = KL_MAX(highest_row, entries[i] & row_bits);
    }
    return highest_row < lsh->n_documents ? KL_OK : KL_INCONSISTENT;
}

typedef struct {
    uint32_t row, votes;
} vote;

/* Votes are counted in a hash table, so a query costs nothing in the size of the corpus. */
typedef struct {
    uint32_t *firsts, *lasts, *voted, *slots;
    vote *tally, *candidates;
    size_t most_read, n_read, n_tallied, mask;
} ballot;

static ballot ballot_make(const kl_lsh *lsh, size_t n_candidates, kl_arena *arena) {
    /* Past this, exact search would be quicker. */
    ballot b = {.most_read = KL_MAX(lsh->n_documents, (size_t)1 << 16)};
    b.firsts = kl_arena_take(arena, lsh->n_bands, sizeof *b.firsts);
    b.lasts = kl_arena_take(arena, lsh->n_bands, sizeof *b.lasts);
    b.voted = kl_arena_take(arena, b.most_read + 1, sizeof *b.voted);
    b.slots = kl_arena_take(arena, kl_power_of_two(4 * b.most_read), sizeof *b.slots);
    b.tally = kl_arena_take(arena, b.most_read + 1, sizeof *b.tally);
    b.candidates = kl_arena_take(arena, n_candidates + 1, sizeof *b.candidates);
    return b;
}

/* The slot that holds a row's place in the tally, from 1, or else a free one. */
KL_INLINE uint32_t *ballot_slot(const ballot *b, uint32_t row) {
    size_t slot = kl_slot_of(row, b->mask);
    while (b->slots[slot] && b->tally[b->slots[slot] - 1].row != row) slot = (slot + 1) & b->mask;
    return b->slots + slot;
}

/* Each band votes for the rows that have the query's key. */
static void ballot_cast(ballot *b, const kl_lsh *lsh, const uint32_t *keys) {
    uint32_t unit = tag_unit(lsh);
    size_t n_voted = 0;
    b->n_read = b->n_tallied = 0;
    for (size_t band = 0; band < lsh->n_bands; band++)
        kl_prefetch(lsh->directory + band * (lsh->n_slots + 1) + slot_of(lsh, keys[band]));
    for (size_t band = 0; band < lsh->n_bands; band++) {
        const uint32_t *starts =
            lsh->directory + band * (lsh->n_slots + 1) + slot_of(lsh, keys[band]);
        b->firsts[band] = starts[0], b->lasts[band] = starts[1];
        b->n_read += starts[1] - starts[0];
        kl_prefetch(lsh->entries + band * lsh->n_documents + starts[0]);
        kl_prefetch(lsh->entries + band * lsh->n_documents + starts[1]);
    }
    bool usable = keys[0] != NO_KEY && b->n_read <= b->most_read;
    for (size_t band = 0; usable && band < lsh->n_bands; band++) {
        const uint32_t *entries = lsh->entries + band * lsh->n_documents;
        uint32_t tag = keys[band] * unit, last = b->lasts[band];
        for (uint32_t i = b->firsts[band]; i < last; i++) {
            uint32_t row = entries[i] ^ tag;
            b->voted[n_voted] = row;
            n_voted += row < unit;
        }
    }
    b->mask = kl_power_of_two(4 * n_voted) - 1;
    memset(b->slots, 0, (b->mask + 1) * sizeof *b->slots);
    for (size_t i = 0; i < n_voted; i++) {
        uint32_t *slot = ballot_slot(b, b->voted[i]);
        if (!*slot) {
            b->tally[b->n_tallied] = (vote){b->voted[i], 0};
            *slot = (uint32_t)++b->n_tallied;
        }
        b->tally[*slot - 1].votes++;
    }
}

/* Choose the admitted rows with most votes, and return how many there are. */
static size_t ballot_choose(ballot *b, const kl_corpus *corpus, const kl_queries *queries,
                            size_t query, size_t n_candidates) {
    size_t with_votes[MOST_VOTES + 1] = {0}, n_above = 0, n = 0;
    for (vote *v = b->tally; v < b->tally + b->n_tallied; v++) {
        v->votes =
            kl_corpus_admits(corpus, queries, query, v->row) ? KL_MIN(v->votes, MOST_VOTES) : 0;
        with_votes[v->votes]++;
    }
    uint32_t cut = MOST_VOTES;
    while (cut > 1 && n_above + with_votes[cut] < n_candidates) n_above += with_votes[cut--];
    size_t room_at_cut = n_candidates - n_above;
    for (const vote *v = b->tally; v < b->tally + b->n_tallied; v++) {
        bool at_cut = (v->votes == cut) & (room_at_cut > 0);
        b->candidates[n] = *v;
        room_at_cut -= at_cut;
        n += (v->votes > cut) | at_cut;
    }
    return n;
}

static double support_of(const ballot *b, const kl_lsh *lsh, const kl_nearest *nearest) {
    double reciprocals = 0;
    for (size_t i = 0; i < nearest->count; i++) {
        size_t row = (size_t)nearest->items[i].row;
        bool sketched = row < lsh->n_documents;
        reciprocals += 1.0 / (sketched ? b->tally[*ballot_slot(b, (uint32_t)row) - 1].votes : 1);
    }
    return (double)nearest->count / reciprocals;
}

kl_status kl_lsh_search(const kl_lsh *lsh, const kl_corpus *corpus, const kl_queries *queries,
                        kl_lsh_request request, double *distances, int64_t *rows, double *support,
                        int64_t *entries_read) {
    size_t longest = kl_queries_longest(queries);
    kl_arena arena = {0};
    kl_probe probe;
    kl_nearest nearest;
    sketcher s = sketcher_make(lsh, longest, &arena);
    ballot b = ballot_make(lsh, request.n_candidates, &arena);
    kl_probe_init(&probe, &corpus->measure, longest, &arena);
    kl_nearest_init(&nearest, request.wanted, &arena);
    for (size_t query = 0; query < queries->count && !arena.failed; query++) {
        kl_row row = kl_queries_at(queries, query);
        sketch(lsh, row, request.least_holders, s);
        ballot_cast(&b, lsh, s.keys);
        size_t n = ballot_choose(&b, corpus, queries, query, request.n_candidates);
        entries_read[query] = (int64_t)b.n_read;
        support[query] = 0;
        if (n < request.wanted) continue;

        for (size_t i = 0; i < n; i++) kl_prefetch(corpus->rows.offsets + b.candidates[i].row);
        kl_probe_load(&probe, row);
        double query_norm = kl_measure_norm(&corpus->measure, row);
        kl_nearest_reset(&nearest, 1);
        for (size_t i = 0; i < n + ROWS_AHEAD; i++) {
            if (i < n) kl_corpus_prefetch(corpus, b.candidates[i].row);
            if (i < ROWS_AHEAD) continue;
            int64_t candidate = b.candidates[i - ROWS_AHEAD].row;
            kl_nearest_offer(&nearest, kl_corpus_distance(corpus, &probe, query_norm, candidate),
                             candidate);
        }
        kl_corpus_offer_from(corpus, queries, query, &probe, query_norm, lsh->n_documents,
                             &nearest);
        kl_nearest_sort(&nearest);
        if (nearest.count < request.wanted) continue;

        support[query] = support_of(&b, lsh, &nearest);
        for (size_t i = 0; i < request.wanted; i++) {
            distances[query * request.wanted + i] = nearest.items[i].distance;
            rows[query * request.wanted + i] = nearest.items[i].row;
        }
    }
    return kl_arena_release(&arena);
}
