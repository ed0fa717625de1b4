#include "set_matcher.h"

#include "lookup.h"

/* Prefixes are longer than they must be by this share, so that a chance meeting costs nothing. */
static const double SPARE_SHARE = 0.05;

typedef struct {
    kl_lookup own, common;
    uint32_t *meetings, *met; /* by place */
} scratch;

size_t kl_set_matcher_prefix(const kl_set_matcher *matcher, size_t size) {
    double share = 1 - matcher->least * KL_BELOW_ROUNDING + SPARE_SHARE;
    return KL_MIN(size, (size_t)(share * (double)size) + 1);
}

KL_INLINE size_t level_of(const kl_set_matcher *matcher, uint64_t fingerprint) {
    return matcher->levels[kl_multiply_high(fingerprint, matcher->n_slots)] % KL_LEVELS;
}

static void list(kl_set_matcher *matcher, size_t place) {
    kl_set set = kl_sets_at(&matcher->wording.own, (size_t)matcher->rows[place]);
    size_t at_level[KL_LEVELS] = {0}, last = 0, n_left = kl_set_matcher_prefix(matcher, set.size);
    for (size_t i = 0; i < set.size; i++) at_level[level_of(matcher, set.fingerprints[i])]++;
    for (; at_level[last] < n_left; last++) n_left -= at_level[last];
    for (size_t i = 0; i < set.size; i++) {
        uint64_t fingerprint = set.fingerprints[i];
        size_t level = level_of(matcher, fingerprint);
        if (level > last || (level == last && !n_left)) continue;
        n_left -= level == last;
        uint32_t *head = matcher->heads + kl_multiply_high(fingerprint, matcher->n_heads);
        matcher->listings[++matcher->n_listings] =
            (kl_listing){(uint32_t)fingerprint, (uint32_t)place, *head};
        *head = (uint32_t)matcher->n_listings;
    }
}

void kl_set_matcher_list_all(kl_set_matcher *matcher) {
    while (matcher->n_done < matcher->n_rows) list(matcher, matcher->n_done++);
}

/* For the queries in these rows or, without any, in the first `n`. */
static scratch scratch_for(const kl_set_matcher *matcher, const kl_wording *queries,
                           const int64_t *rows, size_t n, kl_arena *arena) {
    size_t own = 0, common = 0;
    for (size_t i = 0; i < n; i++) {
        size_t row = rows ? (size_t)rows[i] : i;
        own = KL_MAX(own, kl_sets_at(&queries->own, row).size);
        common = KL_MAX(common, kl_sets_at(&queries->common, row).size);
    }
    scratch room = {0};
    room.own.slots = kl_arena_take(arena, kl_lookup_size(own), sizeof(uint64_t));
    room.common.slots = kl_arena_take(arena, kl_lookup_size(common), sizeof(uint64_t));
    room.meetings = kl_arena_take(arena, matcher->n_rows, sizeof(uint32_t));
    room.met = kl_arena_take(arena, matcher->n_rows, sizeof(uint32_t));
    if (!arena->failed) memset(room.meetings, 0, matcher->n_rows * sizeof(uint32_t));
    return room;
}

static size_t meet(const kl_set_matcher *matcher, kl_set set, scratch *room) {
    size_t n_met = 0;
    for (size_t i = 0; i < set.size; i++) {
        uint32_t at = matcher->heads[kl_multiply_high(set.fingerprints[i], matcher->n_heads)];
        for (; at; at = matcher->listings[at].next) {
            kl_listing listing = matcher->listings[at];
            if (listing.key == (uint32_t)set.fingerprints[i] && !room->meetings[listing.place]++)
                room->met[n_met++] = listing.place;
        }
    }
    return n_met;
}

static size_t count_shared(kl_lookup table, kl_set set) {
    size_t n_shared = 0;
    for (size_t i = 0; i < set.size; i++) n_shared += kl_lookup_has(table, set.fingerprints[i]);
    return n_shared;
}

KL_INLINE double measure(bool containment, size_t n_shared, size_t listed_size, size_t size) {
    return (double)n_shared / (double)(containment ? listed_size : listed_size + size - n_shared);
}

static kl_matched best_match(const kl_set_matcher *matcher, const kl_wording *queries, size_t row,
                             scratch *room) {
    kl_set own = kl_sets_at(&queries->own, row), common = kl_sets_at(&queries->common, row);
    const bool containment = matcher->containment;
    size_t n_met = meet(matcher, own, room), best = SIZE_MAX;
    double highest = matcher->least;
    bool loaded = false;
    for (size_t i = 0; i < n_met; i++) {
        size_t place = room->met[i], other = (size_t)matcher->rows[place];
        kl_set listed = kl_sets_at(&matcher->wording.own, other);
        size_t most =
            room->meetings[place] + listed.size - kl_set_matcher_prefix(matcher, listed.size);
        most = KL_MIN(most, KL_MIN(own.size, listed.size));
        room->meetings[place] = 0;
        if (measure(containment, most, listed.size, own.size) < highest) continue;
        if (!loaded) kl_lookup_load(&room->own, own), kl_lookup_load(&room->common, common);
        loaded = true;
        size_t n_shared = count_shared(room->own, listed);
        double similarity = measure(containment, n_shared, listed.size, own.size);
        if (!containment) {
            kl_set rest = kl_sets_at(&matcher->wording.common, other);
            double whole = measure(false, n_shared + count_shared(room->common, rest),
                                   listed.size + rest.size, own.size + common.size);
            similarity = KL_MIN(similarity, whole);
        }
        if (similarity > highest || (similarity == highest && place < best))
            best = place, highest = similarity;
    }
    return best == SIZE_MAX ? (kl_matched){-1, 0} : (kl_matched){matcher->rows[best], highest};
}

kl_status kl_set_matcher_list_unmatched(kl_set_matcher *matcher, size_t n_more, kl_matched *out) {
    kl_arena arena = {0};
    const int64_t *rows = matcher->rows + matcher->n_done;
    scratch room = scratch_for(matcher, &matcher->wording, rows, n_more, &arena);
    for (size_t i = 0; i < n_more && !arena.failed; i++, matcher->n_done++) {
        out[i] = best_match(matcher, &matcher->wording, (size_t)rows[i], &room);
        if (out[i].row < 0) list(matcher, matcher->n_done);
    }
    return kl_arena_release(&arena);
}

kl_status kl_set_matcher_match(const kl_set_matcher *matcher, const kl_wording *queries,
                               kl_matched *out) {
    kl_arena arena = {0};
    scratch room = scratch_for(matcher, queries, NULL, queries->own.n_rows, &arena);
    for (size_t row = 0; row < queries->own.n_rows && !arena.failed; row++)
        out[row] = best_match(matcher, queries, row, &room);
    return kl_arena_release(&arena);
}
