#include "approximate.h"

enum { MOST_VOTES = 255, ROWS_AHEAD = 4, FIRST_ROUND = 8 };
/* Only this many of a seconder's shingles are used, to bound the cost of a huge document. */
enum { SECONDER_SHINGLES = 4096 };

typedef struct {
    uint32_t row;
    uint32_t votes : 31, closed : 1; /* closed: ranked already, or not admitted */
} entry;

typedef struct {
    const kl_lsh *lsh;
    const kl_corpus *corpus;
    const kl_queries *queries;
    size_t query;
    double query_norm;
    kl_sketcher sketcher;
    kl_probe probe;
    kl_nearest nearest;
    /* Votes are counted in a hash table, so a query costs nothing in the size of the corpus. */
    uint32_t *votes, *slots, *chosen;
    entry *tally;
    size_t room, n_votes, n_counted, n_tallied, mask;
} election;

static void election_init(election *e, kl_lsh_request request, kl_arena *arena) {
    size_t longest = kl_queries_longest(e->queries);
    /* Past this many votes, exact search is quicker. */
    e->room = KL_MAX(e->lsh->n_documents, (size_t)1 << 16);
    e->sketcher = kl_sketcher_make(e->lsh, KL_MAX(longest, SECONDER_SHINGLES), arena);
    kl_probe_init(&e->probe, &e->corpus->measure, longest, arena);
    kl_nearest_init(&e->nearest, request.wanted, arena);
    e->votes = kl_arena_take(arena, e->room, sizeof *e->votes);
    e->slots = kl_arena_take(arena, kl_power_of_two(4 * e->room), sizeof *e->slots);
    e->tally = kl_arena_take(arena, e->room, sizeof *e->tally);
    e->chosen = kl_arena_take(arena, request.n_candidates + 1, sizeof *e->chosen);
}

/* The slot that holds a row's place in the tally, from 1, or else a free one. */
KL_INLINE uint32_t *slot_for(const election *e, uint32_t row) {
    size_t slot = kl_slot_of(row, e->mask);
    for (;; slot = (slot + 1) & e->mask) {
        /* Entry 0 is a dummy, so that taken and free slots need no branch between them. */
        uint32_t place = e->slots[slot];
        if (place * (uint64_t)(e->tally[place].row ^ row) == 0) return e->slots + slot;
    }
}

static void cast(election *e, kl_row row, uint8_t least_holders) {
    e->n_votes += kl_lsh_matches(e->lsh, row, least_holders, e->sketcher, e->votes + e->n_votes,
                                 e->room - 1 - e->n_votes);
}

static void count(election *shared) {
    election e = *shared;
    size_t most = e.n_tallied + e.n_votes - e.n_counted;
    e.mask = kl_power_of_two(4 * most) - 1;
    memset(e.slots, 0, (e.mask + 1) * sizeof *e.slots);
    memset(e.tally + e.n_tallied + 1, 0, (most - e.n_tallied) * sizeof *e.tally);
    for (uint32_t place = 1; place <= e.n_tallied; place++)
        *slot_for(&e, e.tally[place].row) = place;
    for (; e.n_counted < e.n_votes; e.n_counted++) {
        uint32_t row = e.votes[e.n_counted], *slot = slot_for(&e, row), is_new = !*slot;
        e.n_tallied += is_new;
        *slot |= (uint32_t)e.n_tallied & (0 - is_new);
        e.tally[*slot].row = row;
        e.tally[*slot].votes++;
    }
    *shared = e;
}

/* Choose up to `most` open entries with the most votes, and return how many. */
static size_t choose(election *e, size_t most) {
    uint32_t with_votes[MOST_VOTES + 1] = {0}, cut = MOST_VOTES;
    size_t n_above = 0, n = 0;
    for (entry *at = e->tally + 1; at <= e->tally + e->n_tallied; at++) {
        if (!kl_corpus_admits(e->corpus, e->queries, e->query, at->row)) at->closed = true;
        with_votes[KL_MIN(at->votes, MOST_VOTES)] += !at->closed;
    }
    while (cut > 1 && n_above + with_votes[cut] < most) n_above += with_votes[cut--];
    size_t room_at_cut = most - n_above;
    for (uint32_t place = 1; place <= e->n_tallied; place++) {
        uint32_t votes = KL_MIN(e->tally[place].votes, MOST_VOTES) * !e->tally[place].closed;
        bool at_cut = (votes == cut) & (room_at_cut > 0);
        e->chosen[n] = place;
        room_at_cut -= at_cut;
        n += (votes > cut) | at_cut;
    }
    return n;
}

/* Count the new votes, rank up to `most` more candidates, and return how many. */
static size_t rank(election *e, size_t most) {
    count(e);
    size_t n = choose(e, most);
    for (size_t i = 0; i < n; i++)
        kl_prefetch(e->corpus->rows.offsets + e->tally[e->chosen[i]].row);
    for (size_t i = 0; i < n + ROWS_AHEAD; i++) {
        if (i < n) kl_corpus_prefetch(e->corpus, e->tally[e->chosen[i]].row);
        if (i < ROWS_AHEAD) continue;
        entry *candidate = e->tally + e->chosen[i - ROWS_AHEAD];
        double distance = kl_corpus_distance(e->corpus, &e->probe, e->query_norm, candidate->row);
        kl_nearest_offer(&e->nearest, distance, candidate->row);
        candidate->closed = true;
    }
    return n;
}

/* Leave the nearest in order and return their support. */
static double elect(election *e, kl_lsh_request request) {
    kl_row query = kl_queries_at(e->queries, e->query);
    e->n_votes = e->n_counted = e->n_tallied = 0;
    e->tally[0] = (entry){0};
    cast(e, query, request.least_holders);
    if (!e->n_votes) return 0;
    e->query_norm = kl_measure_norm(&e->corpus->measure, query);
    kl_probe_load(&e->probe, query);
    kl_nearest_reset(&e->nearest, 1);

    size_t n_ranked = 0;
    if (request.n_seconders) {
        n_ranked = rank(e, KL_MIN(FIRST_ROUND, request.n_candidates));
        kl_nearest_sort(&e->nearest);
        for (size_t i = 0; i < KL_MIN(request.n_seconders, e->nearest.count); i++) {
            kl_row seconder = kl_rows_at(&e->corpus->rows, (size_t)e->nearest.items[i].row);
            seconder.size = KL_MIN(seconder.size, SECONDER_SHINGLES);
            cast(e, seconder, 2);
        }
    }
    rank(e, request.n_candidates - n_ranked);
    kl_corpus_offer_from(e->corpus, e->queries, e->query, &e->probe, e->query_norm,
                         e->lsh->n_documents, &e->nearest);
    kl_nearest_sort(&e->nearest);
    if (e->nearest.count < request.wanted) return 0;

    double reciprocals = 0;
    for (size_t i = 0; i < request.wanted; i++)
        reciprocals +=
            1.0 / KL_MAX(1, e->tally[*slot_for(e, (uint32_t)e->nearest.items[i].row)].votes);
    return (double)request.wanted / reciprocals;
}

kl_status kl_approximate_search(const kl_lsh *lsh, const kl_corpus *corpus,
                                const kl_queries *queries, kl_lsh_request request,
                                double *distances, int64_t *rows, double *support,
                                int64_t *n_votes) {
    kl_arena arena = {0};
    election e = {.lsh = lsh, .corpus = corpus, .queries = queries};
    election_init(&e, request, &arena);
    for (; e.query < queries->count && !arena.failed; e.query++) {
        support[e.query] = elect(&e, request);
        n_votes[e.query] = (int64_t)e.n_votes;
        for (size_t i = 0; support[e.query] > 0 && i < request.wanted; i++) {
            distances[e.query * request.wanted + i] = e.nearest.items[i].distance;
            rows[e.query * request.wanted + i] = e.nearest.items[i].row;
        }
    }
    return kl_arena_release(&arena);
}
