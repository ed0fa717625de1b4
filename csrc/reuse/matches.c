#include "matches.h"

#include <stdlib.h>

enum {
    MOST_LINKS = KL_RARE_SEED + 2, /* that are followed from one place */
    MOST_ALIGNMENTS = 12,          /* of one word, which keeps work and output linear */
    /* Seeds form a chain if they are this close, and about as far apart in both texts. */
    WIDEST_GAP = 12,
    WIDEST_SHIFT = 8,
    LONGEST_CHAIN = 64,
    LEAST_COVERED = 7, /* words in a chain's seeds, for it to be worth aligning */
    OPEN_CHAINS = 8192,
    BLOCK = 64,
    LEAST_RARE_WORDS = 20, /* that make a passage a borrowing, however long it is */
};

typedef struct {
    uint32_t ours, theirs;
} seed;

typedef struct {
    seed first, last;
    uint32_t end, n_covered; /* in our text */
} chain;

/* An array that grows within an arena. */
typedef struct {
    void *items;
    size_t count, room;
} list;

typedef struct {
    kl_matcher matcher;
    kl_arena *arena;
    kl_span text;
    chain *open; /* by the distance between the two texts' places */
    list chains, alignments, matches;
    /* For each word of the text, the items of a list that cover it, and how many they are. */
    uint32_t (*covering)[MOST_ALIGNMENTS];
    uint8_t *n_covering;
} search;

static bool append(kl_arena *arena, list *to, const void *item, size_t size) {
    if (to->count == to->room) {
        void *larger = kl_arena_take(arena, 2 * to->room + 256, size);
        if (!larger) return false;
        if (to->count) memcpy(larger, to->items, to->count * size);
        to->items = larger;
        to->room = 2 * to->room + 256;
    }
    memcpy((char *)to->items + size * to->count++, item, size);
    return true;
}

static void close_chain(search *self, chain *closed) {
    if (closed->n_covered >= KL_MIN(LEAST_COVERED, (self->matcher.least_words + 1) / 2))
        append(self->arena, &self->chains, closed, sizeof *closed);
    *closed = (chain){0};
}

KL_INLINE chain *open_chain_at(const search *self, uint32_t distance) {
    return self->open + kl_slot_of(distance / (2 * WIDEST_SHIFT), OPEN_CHAINS - 1);
}

KL_INLINE bool continues(const chain *open, seed next) {
    int64_t shift = (int64_t)(next.ours - next.theirs) - (open->last.ours - open->last.theirs);
    return open->n_covered && next.ours <= open->end + WIDEST_GAP && llabs(shift) <= WIDEST_SHIFT &&
           next.ours < open->first.ours + LONGEST_CHAIN;
}

/* Returns the slot of a chain that the seed has begun, or else NULL. */
static chain *add_seed(search *self, seed next, uint32_t length) {
    uint32_t distance = next.ours - next.theirs, end = next.ours + length;
    chain *open = open_chain_at(self, distance - WIDEST_SHIFT);
    if (!continues(open, next)) open = open_chain_at(self, distance + WIDEST_SHIFT);
    if (continues(open, next)) {
        if (end > open->end) open->n_covered += end - KL_MAX(open->end, next.ours);
        open->end = KL_MAX(open->end, end);
        open->last = next;
        return NULL;
    }
    open = open_chain_at(self, distance);
    chain *begun = open->n_covered ? NULL : open;
    close_chain(self, open);
    *open = (chain){next, next, end, length};
    return begun;
}

static void find_chains(search *self) {
    const kl_seeds *seeds = self->matcher.seeds;
    uint16_t used[OPEN_CHAINS];
    size_t n_used = 0;
    for (uint32_t start = self->text.start; start < self->text.end; start += BLOCK) {
        /* Links lead all over memory. Following a block's side by side lets the waits overlap. */
        uint32_t places[MOST_LINKS + 1][BLOCK], n = KL_MIN(BLOCK, self->text.end - start);
        uint8_t lengths[MOST_LINKS][BLOCK];
        for (uint32_t i = 0; i < n; i++) places[0][i] = start + i;
        for (int link = 0; link < MOST_LINKS; link++) {
            for (uint32_t i = 0; i < n; i++) {
                places[link + 1][i] = seeds->earlier[places[link][i]];
                lengths[link][i] = seeds->lengths[places[link][i]];
            }
        }
        for (uint32_t i = 0; i < n; i++) {
            uint32_t length = KL_LONGEST_SEED;
            for (int link = 0; link < MOST_LINKS && places[link + 1][i]; link++) {
                length = KL_MIN(length, lengths[link][i]);
                if (places[link + 1][i] >= self->text.start) continue;
                chain *begun = add_seed(self, (seed){start + i, places[link + 1][i]}, length);
                if (begun) used[n_used++] = (uint16_t)(begun - self->open);
            }
        }
    }
    for (size_t i = 0; i < n_used; i++) close_chain(self, self->open + used[i]);
}

/* The greater merit comes first, and then the earlier source. */
KL_INLINE int rank(uint32_t merit, seed at, uint32_t other_merit, seed other) {
    if (merit != other_merit) return merit > other_merit ? -1 : 1;
    if (at.theirs != other.theirs) return at.theirs < other.theirs ? -1 : 1;
    return (at.ours > other.ours) - (at.ours < other.ours);
}

static int rank_chains(const void *left, const void *right) {
    const chain *a = left, *b = right;
    return rank(a->n_covered, a->first, b->n_covered, b->first);
}

static int rank_alignments(const void *left, const void *right) {
    const kl_alignment *a = left, *b = right;
    return rank(a->score, (seed){a->ours.start, a->theirs.start}, b->score,
                (seed){b->ours.start, b->theirs.start});
}

static void cover(search *self, kl_span span, size_t item) {
    for (size_t word = span.start - self->text.start; word < span.end - self->text.start; word++)
        if (self->n_covering[word] < MOST_ALIGNMENTS)
            self->covering[word][self->n_covering[word]++] = (uint32_t)item;
}

/* A seed's words may have only their consonants in common. Move to the first that agree. */
static bool find_agreement(const kl_matcher *matcher, seed *at) {
    const uint32_t *words = matcher->sequences->words;
    for (int i = 0; i < KL_SHORTEST_SEED; i++, at->ours++, at->theirs++)
        if (kl_words_agree(matcher->spellings, words[at->ours], words[at->theirs])) return true;
    return false;
}

static void align_if_new(search *self, seed at) {
    if (!find_agreement(&self->matcher, &at)) return;
    size_t word = at.ours - self->text.start;
    if (self->n_covering[word] == MOST_ALIGNMENTS) return;
    for (size_t i = 0; i < self->n_covering[word]; i++) {
        kl_span known = ((kl_alignment *)self->alignments.items)[self->covering[word][i]].theirs;
        if (known.start <= at.theirs && at.theirs < known.end) return;
    }
    kl_alignment found =
        kl_align(self->matcher.sequences->words, self->matcher.spellings, at.ours, at.theirs);
    if (append(self->arena, &self->alignments, &found, sizeof found))
        cover(self, found.ours, self->alignments.count - 1);
}

static void align_chains(search *self) {
    chain *chains = self->chains.items;
    qsort(chains, self->chains.count, sizeof *chains, rank_chains);
    memset(self->n_covering, 0, self->text.end - self->text.start);
    for (size_t i = 0; i < self->chains.count; i++) {
        /* A chain may span a gap that an alignment does not, so both its ends are tried. */
        align_if_new(self, chains[i].first);
        align_if_new(self, chains[i].last);
    }
}

static uint32_t count_common_words(const uint8_t *common, kl_span span) {
    uint32_t count = 0, run_end = 0;
    for (uint32_t place = span.start; place < span.end; place++) {
        if (common[place]) run_end = place + KL_FORMULA_RUN;
        count += place < run_end;
    }
    return count;
}

static bool is_formula(const uint8_t *common, const kl_alignment *found) {
    uint32_t ours = count_common_words(common, found->ours);
    uint32_t theirs = count_common_words(common, found->theirs);
    return KL_MAX(ours, theirs) + KL_MIN(LEAST_RARE_WORDS, found->n_matched / 2) > found->n_matched;
}

/* Whether a better match says the same: it has the same source, or is the same formula. */
static bool is_redundant(const search *self, const kl_match *match) {
    size_t word = (match->ours.start + match->ours.end) / 2 - self->text.start;
    uint32_t their_middle = (match->theirs.start + match->theirs.end) / 2;
    for (size_t i = 0; i < self->n_covering[word]; i++) {
        const kl_match *kept = (kl_match *)self->matches.items + self->covering[word][i];
        if (kept->theirs.start <= their_middle && their_middle < kept->theirs.end) return true;
        if (match->is_formula && kept->is_formula && kl_spans_coincide(kept->ours, match->ours))
            return true;
    }
    return self->n_covering[word] == MOST_ALIGNMENTS;
}

static void keep_matches(search *self) {
    kl_alignment *found = self->alignments.items, *end = found + self->alignments.count;
    qsort(found, self->alignments.count, sizeof *found, rank_alignments);
    memset(self->n_covering, 0, self->text.end - self->text.start);
    for (; found < end; found++) {
        size_t ours = found->ours.end - found->ours.start;
        size_t theirs = found->theirs.end - found->theirs.start;
        if (KL_MIN(ours, theirs) < self->matcher.least_words) continue;
        kl_match match = {found->ours, found->theirs, found->n_matched,
                          is_formula(self->matcher.seeds->common, found)};
        if (!is_redundant(self, &match) &&
            append(self->arena, &self->matches, &match, sizeof match))
            cover(self, match.ours, self->matches.count - 1);
    }
}

kl_match *kl_matcher_find(const kl_matcher *matcher, size_t first, size_t end, kl_arena *arena,
                          size_t *count) {
    const int64_t *starts = matcher->sequences->starts;
    size_t longest = 0;
    for (size_t text = first; text < end; text++)
        longest = KL_MAX(longest, (size_t)(starts[text + 1] - starts[text]));
    search self = {.matcher = *matcher, .arena = arena};
    self.open = kl_arena_take(arena, OPEN_CHAINS, sizeof *self.open);
    self.covering = kl_arena_take(arena, longest, sizeof *self.covering);
    self.n_covering = kl_arena_take(arena, longest, sizeof *self.n_covering);
    if (!arena->failed) memset(self.open, 0, OPEN_CHAINS * sizeof *self.open);
    for (size_t text = first; text < end && !arena->failed; text++) {
        self.text = (kl_span){(uint32_t)starts[text], (uint32_t)starts[text + 1] - 1};
        self.chains.count = self.alignments.count = 0;
        find_chains(&self);
        if (self.chains.count) align_chains(&self);
        if (self.alignments.count) keep_matches(&self);
    }
    *count = self.matches.count;
    return self.matches.items;
}
