#include "lists.h"

enum { FILTER_BYTES_PER_ENTRY = 8 };

typedef struct {
    uint32_t key, number; /* of its shingle, from 1 */
} slot;

typedef struct {
    uint32_t n_listed, is_searched;
    uint32_t start; /* of its positions among the words, or 0 if nothing searches them */
} shingle;

typedef struct {
    kl_entry *entry;
    uint32_t shingle, n_earlier;
} member;

typedef struct {
    kl_entry *first, *last;
} span;

KL_INLINE span span_of(kl_chunk chunk, size_t partition) {
    return (span){chunk.entries + chunk.bounds[partition],
                  chunk.entries + chunk.bounds[partition + 1]};
}

/* The entries whose key may occur twice. All others get the key 0. `seen` is 0, 1, or 3 for more.
 */
static size_t keep_repeated(const kl_chunk *chunks, size_t n_chunks, size_t partition,
                            uint8_t *seen, size_t mask, member *members) {
    memset(seen, 0, mask + 1);
    for (size_t chunk = 0; chunk < n_chunks; chunk++) {
        if (chunk + 1 < n_chunks) {
            span next = span_of(chunks[chunk + 1], partition);
            for (ptrdiff_t i = 0; i < KL_MIN(next.last - next.first, 512); i += 8)
                kl_prefetch(next.first + i);
        }
        span own = span_of(chunks[chunk], partition);
        for (kl_entry *entry = own.first; entry < own.last; entry++) {
            uint8_t *count = seen + (entry->key & mask);
            *count = (*count << 1 | 1) & 3;
        }
    }
    size_t n = 0;
    for (size_t chunk = 0; chunk < n_chunks; chunk++) {
        span own = span_of(chunks[chunk], partition);
        for (kl_entry *entry = own.first; entry < own.last; entry++) {
            uint32_t repeated = seen[entry->key & mask] >> 1;
            entry->key *= repeated;
            members[n].entry = entry;
            n += repeated;
        }
    }
    return n;
}

/* Whether a key is new cannot be predicted, so nothing here branches on that. */
static size_t group_by_key(member *members, size_t n_members, slot *table, shingle *shingles) {
    size_t mask = kl_power_of_two(2 * n_members) - 1;
    uint32_t n_shingles = 0;
    memset(table, 0, (mask + 1) * sizeof *table);
    for (member *at = members; at < members + n_members; at++) {
        uint32_t key = at->entry->key;
        size_t place = kl_slot_of(key, mask);
        while (KL_MIN(table[place].number, table[place].key ^ key)) place = (place + 1) & mask;
        uint32_t is_new = !table[place].number;
        n_shingles += is_new;
        table[place] = (slot){key, table[place].number + is_new * n_shingles};
        at->shingle = table[place].number - 1;
    }
    memset(shingles, 0, n_shingles * sizeof *shingles);
    for (member *at = members; at < members + n_members; at++) {
        shingle *own = shingles + at->shingle;
        at->n_earlier = own->n_listed;
        own->is_searched = own->n_listed > 0;
        own->n_listed += at->entry->listed;
    }
    return n_shingles;
}

kl_status kl_lists_build(const kl_chunk *chunks, size_t n_chunks, size_t partition, uint32_t *words,
                         size_t *n_words) {
    size_t n = 0;
    for (size_t chunk = 0; chunk < n_chunks; chunk++)
        n += (size_t)(chunks[chunk].bounds[partition + 1] - chunks[chunk].bounds[partition]);
    size_t filter_size = kl_power_of_two(FILTER_BYTES_PER_ENTRY * n);
    kl_arena arena = {0};
    uint8_t *seen = kl_arena_take(&arena, filter_size, 1);
    member *members = kl_arena_take(&arena, n, sizeof *members);
    shingle *shingles = kl_arena_take(&arena, n, sizeof *shingles);
    slot *table = kl_arena_take(&arena, kl_power_of_two(2 * n), sizeof *table);
    if (arena.failed) return kl_arena_release(&arena);

    size_t n_members = keep_repeated(chunks, n_chunks, partition, seen, filter_size - 1, members);
    size_t n_shingles = group_by_key(members, n_members, table, shingles);
    uint32_t used = 0;
    for (shingle *at = shingles; at < shingles + n_shingles; at++) {
        words[used] = at->n_listed;
        at->start = at->is_searched * (used + 1);
        used += at->is_searched * (at->n_listed + 1);
    }
    for (member *at = members; at < members + n_members; at++) {
        const shingle *own = shingles + at->shingle;
        /* An entry that is in no list is written past them all, which spares a branch. */
        const uint32_t places[2] = {used, own->start + at->n_earlier};
        words[places[own->is_searched & at->entry->listed]] = at->entry->position;
        at->entry->key = own->start * (at->n_earlier > 0);
    }
    *n_words = used;
    return kl_arena_release(&arena);
}

void kl_lists_assign(kl_chunk chunk, size_t first, size_t last, const int64_t *starts,
                     size_t n_partitions, const uint32_t *words, int64_t *offsets, int64_t *lists,
                     int64_t *lengths) {
    memset(offsets, 0, (last - first + 1) * sizeof *offsets);
    memset(lengths, 0, (last - first) * sizeof *lengths);
    int64_t n = 0;
    for (size_t partition = 0, i = 0; partition < n_partitions; partition++) {
        for (size_t end = (size_t)chunk.bounds[partition + 1]; i < end; i++) {
            chunk.entries[n] = chunk.entries[i];
            n += chunk.entries[i].key > 0;
        }
        chunk.bounds[partition + 1] = n;
    }
    for (int64_t i = 0; i < n; i++) offsets[chunk.entries[i].position - first]++;
    /* Each offset starts at the end of its row, and falls to the beginning as the row fills. */
    for (size_t i = 0; i < last - first; i++) offsets[i + 1] += offsets[i];
    for (size_t partition = 0; partition < n_partitions; partition++) {
        span own = span_of(chunk, partition);
        for (kl_entry *entry = own.first; entry < own.last; entry++) {
            int64_t list = starts[partition] + entry->key;
            lists[--offsets[entry->position - first]] = list;
            lengths[entry->position - first] += words[list - 1];
        }
    }
}

void kl_lists_find_runs(const uint32_t *words, size_t n_words, const int32_t *cluster_at,
                        uint32_t *runs) {
    for (size_t head = 0; head < n_words; head += words[head] + 1) {
        int32_t following = -1;
        uint32_t run = 0;
        for (size_t at = head + words[head]; at > head; at--) {
            int32_t cluster = cluster_at[words[at]];
            runs[at] = run = cluster == following ? run + 1 : 1;
            following = cluster;
        }
    }
}
