/* The core without Python, for other processors and for leak detection: texts to neighbours,
 * against counts kept in a plain dense table. */
#include <stdio.h>
#include <stdlib.h>

#include "approximate.h"
#include "exact.h"
#include "hashes.h"
#include "shingles.h"
#include "vocabulary.h"

#define CHECK(condition) \
    ((condition) ? (void)0 : (printf("line %d: %s\n", __LINE__, #condition), exit(1)))

enum { N = 1100, WORDS = 400, LONGEST = 60, ASKED = 80, WANTED = 7, BANDS = 64, SLOTS = N / 4 };

static char written[N][4 * LONGEST + 1];
static kl_text texts[N];
static int table[N][WORDS];
static int64_t offsets[N + 1], chosen[N];
static uint64_t fingerprints[N * LONGEST];
static int32_t columns[N * LONGEST], counts[N * LONGEST], frequencies[WORDS];
static uint32_t multipliers[BANDS], increments[BANDS];

static uint32_t draw(uint32_t below) {
    static uint32_t state;
    return kl_scramble(++state) % below;
}

/* Of all results on one set of kernels, to compare with other sets and other processors. */
static uint64_t checksum;

static void record(const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        checksum = (checksum ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001B3);
}

static void write_texts(void) {
    for (int row = 0; row < N; row++) {
        char *out = written[row];
        /* The short texts take the search without counters. */
        for (uint32_t length = draw(row % 2 ? LONGEST : 5); length; length--) {
            uint32_t word = draw(1 + draw(1 + draw(WORDS)));
            table[row][word]++;
            out += sprintf(out, "z%c%c ", 'a' + word / 26, 'a' + word % 26);
        }
        texts[row] = (kl_text){(const uint8_t *)written[row], (size_t)(out - written[row])};
        chosen[row] = row;
    }
    for (int i = 0; i < BANDS; i++)
        multipliers[i] = draw(UINT32_MAX) | 1, increments[i] = draw(UINT32_MAX);
}

static double naive_distance(kl_metric metric, bool counted, int first, int second) {
    double uv = 0, uu = 0, vv = 0;
    for (int word = 0; word < WORDS; word++) {
        int u = table[first][word], v = table[second][word];
        if (!counted) u = u > 0, v = v > 0;
        uv += metric == KL_OVERLAP ? KL_MIN(u, v) : u * v;
        uu += metric == KL_OVERLAP ? u : u * u;
        vv += metric == KL_OVERLAP ? v : v * v;
    }
    if (uv == 0) return 1;
    return 1 - uv / (metric == KL_COSINE     ? sqrt(uu * vv)
                     : metric == KL_TANIMOTO ? uu + vv - uv
                                             : KL_MIN(uu, vv));
}

static void test_text(void) {
    const char *text = "Do[mi]ni .xii. M\u00B0CC\u00B0 vi \u03BF\u0323\u0301 3.14";
    const char *expected = "Domini # # vi \u03CC # ";
    uint8_t joined[256];
    uint32_t spans[64];
    size_t size, count;
    kl_text given = {(const uint8_t *)text, strlen(text)};
    CHECK(kl_tokens_list((kl_text_rules){0}, given, joined, &size, spans, &count) == KL_OK);
    CHECK(count == 6 && size == strlen(expected) && !memcmp(joined, expected, size));
    CHECK(kl_sha1_hash32((const uint8_t *)"abc", 3) == 0x363E99A9u); /* FIPS 180's example */
    CHECK((uint32_t)kl_fingerprint(memcpy(joined, "in dei", 6), 6) == 2714027006u);
}

static void test_typography(void) {
    const char *text = "con-\nce\u017F\u017Fi & o\uFB03cium p\u1D43rte \u1F00\u03C0\u02BC";
    const char *expected = "concessi et officium parte \u03B1\u03C0 ";
    uint8_t joined[256];
    uint32_t spans[128];
    size_t size, count;
    kl_text given = {(const uint8_t *)text, strlen(text)};
    kl_text_rules rules = {.fold_typography = true};
    CHECK(kl_tokens_list(rules, given, joined, &size, spans, &count) == KL_OK);
    CHECK(count == 5 && size == strlen(expected) && !memcmp(joined, expected, size));
    CHECK(spans[0] == 0 && spans[1] == 10);
}

static void test_signatures(void) {
    kl_permutations permutations = {multipliers, increments, BANDS - 3};
    uint32_t signature[BANDS];
    kl_kernels_active()->sign(&permutations, (const uint32_t *)columns, 1500, signature);
    for (size_t j = 0; j < permutations.count; j++) {
        uint32_t least = UINT32_MAX;
        for (int i = 0; i < 1500; i++)
            least =
                KL_MIN(least, multipliers[j] * kl_scramble((uint32_t)columns[i]) + increments[j]);
        CHECK(signature[j] == least);
    }
    record(signature, permutations.count * sizeof *signature);
}

static void test_lsh(const kl_corpus *corpus, const kl_queries *queries, const double *matrix) {
    static uint32_t directory[BANDS][SLOTS + 1], entries[BANDS][N];
    uint8_t holders[WORDS];
    for (int i = 0; i < WORDS; i++)
        holders[i] = (uint8_t)(frequencies[i] < 200 ? frequencies[i] : 0);
    kl_lsh lsh = {
        {multipliers, increments, BANDS}, BANDS, 1, holders, WORDS, N, SLOTS, *directory, *entries};
    CHECK(kl_lsh_sketch(&lsh, &corpus->rows, 0, N) == KL_OK);
    for (size_t band = 0; band < BANDS; band++) CHECK(kl_lsh_arrange(&lsh, band) == KL_OK);
    CHECK(kl_lsh_check(&lsh) == KL_OK);
    double distances[ASKED * WANTED], support[ASKED];
    int64_t rows[ASKED * WANTED], read[ASKED], answered = 0;
    kl_lsh_request request = {WANTED, 50, 2, 2};
    CHECK(kl_approximate_search(&lsh, corpus, queries, request, distances, rows, support, read) ==
          KL_OK);
    for (int i = 0; i < ASKED * WANTED; i++) {
        if (support[i / WANTED] == 0) continue;
        CHECK(distances[i] == matrix[i / WANTED * N + rows[i]]);
        answered += distances[i] == 0;
    }
    CHECK(answered > ASKED / 4);
}

typedef enum { UNWEIGHTED, EQUAL_WEIGHTS, UNEQUAL_WEIGHTS } weighting;

static void test_search(kl_metric metric, bool counted, weighting how) {
    static double norms[3 * KL_TILE], least_norms[3 * KL_TILE / KL_BLOCK], matrix[ASKED * N];
    static int32_t row_at[N];
    /* A weight of 1.5 on every shingle changes no distance, and takes the wide counters. */
    double weights[WORDS + 1];
    for (uint32_t i = 0; i <= WORDS; i++)
        weights[i] = how == EQUAL_WEIGHTS ? 1.5 : 1 + kl_scramble(i) % 1000 / 77.0;
    uint64_t starts[2 * WORDS + 1] = {0};
    kl_corpus corpus = {.rows = {offsets, columns, counted ? counts : NULL, N},
                        .measure = {metric, NULL, how == UNWEIGHTED ? NULL : weights, WORDS},
                        .postings = {starts, NULL, WORDS, 0, N, counted},
                        .norms = norms,
                        .norm_at = norms,
                        .least_norms = least_norms,
                        .row_at = row_at};
    for (int row = 0; row < N; row++) {
        row_at[row] = row;
        norms[row] = kl_measure_norm(&corpus.measure, kl_rows_at(&corpus.rows, (size_t)row));
        corpus.largest_norm = KL_MAX(corpus.largest_norm, norms[row]);
        double *least = &least_norms[row / KL_BLOCK];
        *least = row % KL_BLOCK ? KL_MIN(*least, norms[row]) : norms[row];
    }
    CHECK(kl_postings_plan(&corpus.postings, &corpus.rows, frequencies, 30) == KL_OK);
    corpus.postings.words = calloc(corpus.postings.n_words, sizeof(uint32_t));
    kl_postings_fill(&corpus.postings, &corpus.rows, row_at, 0, N);
    CHECK(kl_postings_check(&corpus.postings, LONGEST) == KL_OK);

    kl_queries queries = {corpus.rows, chosen, ASKED, NULL, NULL};
    CHECK(kl_exact_distances(&corpus, &queries, matrix) == KL_OK);
    for (int i = 0; how != UNEQUAL_WEIGHTS && i < ASKED * N; i += 7)
        CHECK(fabs(matrix[i] - naive_distance(metric, counted, i / N, i % N)) < 1e-12);
    for (int query = 0; query < ASKED; query++) {
        double one_by_one[N];
        kl_queries one = {corpus.rows, chosen + query, 1, NULL, NULL};
        CHECK(kl_exact_distances_to(&corpus, &one, chosen, N, one_by_one) == KL_OK);
        CHECK(!memcmp(one_by_one, matrix + query * N, sizeof one_by_one));
    }
    record(matrix, sizeof matrix);

    int64_t found[ASKED + 1], rows[ASKED * WANTED];
    double distances[ASKED * WANTED];
    kl_answers answers = {found, rows, distances, ASKED * WANTED, 0};
    for (int64_t nth = 1;; nth++) {
        kl_arena_refuse(nth);
        kl_status status = kl_exact_search(&corpus, &queries, WANTED, 1, &answers);
        CHECK(kl_arena_refuse(0) == 0);
        if (status == KL_OK) break;
    }
    for (int i = 0; i < ASKED * WANTED; i++) {
        const double *all = matrix + i / WANTED * N;
        int rank = 0;
        for (int row = 0; row < N; row++)
            rank += all[row] < distances[i] || (all[row] == distances[i] && row < rows[i]);
        CHECK(rank == i % WANTED && distances[i] == all[rows[i]]);
    }
    record(rows, sizeof rows);
    test_lsh(&corpus, &queries, matrix);
    free(corpus.postings.words);
}

/* Small whole numbers, whose float sums are exact. */
static void test_float_kernels(void) {
    const kl_kernels *kernels = kl_kernels_active();
    kl_rows rows = {offsets, columns, NULL, N};
    uint32_t masks[WORDS][2] = {{0}};
    float ones[WORDS], shared[64];
    for (int word = 0; word < WORDS; word++) ones[word] = 1;
    for (size_t i = 0; i < 64; i++) {
        kernels->join_masks(kl_rows_at(&rows, i), ones, i, masks, 0, shared);
        for (size_t j = 0; j <= i; j++) {
            int both = 0;
            for (int word = 0; word < WORDS; word++) both += table[i][word] && table[j][word];
            CHECK(shared[j] == (float)both);
        }
    }
    float scales[2 * KL_SUMS];
    kl_lanes factors[2 * KL_SUMS], values[2], sums[KL_SUMS] = {{0}};
    for (int j = 0; j < 2 * KL_SUMS; j++) {
        scales[j] = (float)draw(9);
        for (int l = 0; l < KL_LANES; l++)
            factors[j][l] = (float)draw(9), values[j % 2][l] = (float)draw(9);
    }
    kernels->add_scaled(scales, values, 2, sums);
    kernels->add_products(factors, values, 1, 2, sums);
    for (int j = 0; j < KL_SUMS; j++)
        for (int l = 0; l < KL_LANES; l++)
            CHECK(sums[j][l] == (scales[j] + factors[j][l]) * values[0][l] +
                                    (scales[KL_SUMS + j] + factors[KL_SUMS + j][l]) * values[1][l]);

    /* Fractions, whose every rounding must be the same. */
    for (int word = 0; word < WORDS; word++) ones[word] = 1 / (float)(word + 3);
    kernels->join_masks(kl_rows_at(&rows, 63), ones, 63, masks, 0, shared);
    memcpy(scales, ones, sizeof scales), memcpy(values, ones + 1, sizeof values);
    for (int j = 0; j < 2 * KL_SUMS; j++) memcpy(factors[j], ones + j, sizeof *factors);
    memset(sums, 0, sizeof sums);
    kernels->add_scaled(scales, values, 2, sums);
    kernels->add_products(factors, values, 1, 2, sums);
    record(shared, sizeof shared), record(sums, sizeof sums);
}

static double counter_at(const void *counters, size_t size, size_t i) {
    return size == 1   ? ((const uint8_t *)counters)[i]
           : size == 2 ? ((const uint16_t *)counters)[i]
                       : ((const double *)counters)[i];
}

enum { WIDTH = 2 * KL_TILE, LAYERS = 16 };
static uint32_t bitmaps[LAYERS][WIDTH / 32];

static bool has(size_t layer, size_t i) { return bitmaps[layer][i / 32] >> i % 32 & 1; }

/* Counters of `size` bytes, with weights of up to 15 times `unit`. */
static void test_counter_kernels(const kl_counter_kernels *kernels, size_t size, double unit) {
    kl_arena arena = {0};
    void *counters = kl_arena_take(&arena, WIDTH, size);
    kl_layer layers[LAYERS];
    double peaks[WIDTH / KL_BLOCK];
    for (int i = 0; i < LAYERS; i++) layers[i] = (kl_layer){bitmaps[i], (15 - i % 7) * unit};
    kernels->fill(layers, LAYERS, WIDTH, counters);
    kernels->peaks(counters, WIDTH / KL_BLOCK, peaks);
    for (size_t block = 0; block < WIDTH / KL_BLOCK; block++) {
        double peak = 0, needed = 99.5 * unit;
        uint64_t reaching = kernels->reaching(counters, block, needed);
        for (size_t i = block * KL_BLOCK; i < (block + 1) * KL_BLOCK; i++) {
            double sum = 0;
            for (size_t layer = 0; layer < LAYERS; layer++)
                sum += has(layer, i) ? layers[layer].weight : 0;
            CHECK(counter_at(counters, size, i) == sum);
            CHECK((reaching >> i % KL_BLOCK & 1) == (sum >= needed));
            peak = KL_MAX(peak, sum);
        }
        CHECK(peaks[block] == peak);
    }
    kl_arena_release(&arena);
}

static void test_bitmap_kernels(void) {
    const kl_kernels *kernels = kl_kernels_active();
    if (kernels->tiny) test_counter_kernels(kernels->tiny, 1, 1);
    test_counter_kernels(&kernels->narrow, 2, 300);
    test_counter_kernels(&kernels->wide, 8, 0.1);

    static const uint32_t nothing[WIDTH / 32];
    kl_arena arena = {0};
    uint16_t *counters = kl_arena_take(&arena, WIDTH, sizeof *counters);
    for (size_t n_planes = 0; kernels->transpose && n_planes <= LAYERS; n_planes++) {
        const uint32_t *planes[LAYERS];
        for (size_t i = 0; i < LAYERS; i++) planes[i] = i < n_planes ? bitmaps[i] : nothing;
        kernels->transpose(planes, n_planes, WIDTH, counters);
        for (size_t i = 0; i < WIDTH; i++)
            for (size_t place = 0; place < LAYERS; place++)
                CHECK((counters[i] >> place & 1) == (place < n_planes && has(place, i)));
    }
    kl_arena_release(&arena);

    kl_layer layers[LAYERS];
    for (int i = 0; i < LAYERS; i++) layers[i] = (kl_layer){bitmaps[i], 1};
    const size_t ends[KL_SIEVE_DEPTH] = {2, 3, 6};
    for (size_t depth = 1; depth <= KL_SIEVE_DEPTH; depth++) {
        uint64_t marks[KL_TILE / 64];
        CHECK(kernels->sieve(layers, ends, depth, 1, bitmaps[LAYERS - 1], marks));
        for (size_t i = 0; i < KL_TILE; i++) {
            bool kept = !has(LAYERS - 1, KL_TILE + i);
            for (size_t d = 0, layer = 0, count = 0; d < depth; d++) {
                while (layer < ends[d]) count += has(layer++, KL_TILE + i);
                kept &= count > d;
            }
            CHECK((marks[i / 64] >> i % 64 & 1) == kept);
        }
    }
}

int main(void) {
    static kl_bucket buckets[N * LONGEST / KL_BUCKET_SLOTS];
    kl_vocabulary vocabulary = {buckets, sizeof buckets / sizeof *buckets, 0};
    kl_tokens_setup();
    write_texts();
    CHECK(kl_shingler_count(&(kl_shingler){.order = 1}, texts, N, offsets, fingerprints, counts) ==
          KL_OK);
    kl_vocabulary_add(&vocabulary, fingerprints, (size_t)offsets[N], columns);
    CHECK(kl_vocabulary_check(&vocabulary) == KL_OK);
    kl_count_frequencies(columns, (size_t)offsets[N], frequencies);
    for (size_t i = 0; i < LAYERS * WIDTH / 32; i++)
        bitmaps[i % LAYERS][i / LAYERS] = draw(UINT32_MAX);
    uint64_t portable = 0;
    for (size_t number = 0; kl_kernels_available(number); number++) {
        kl_kernels_activate(kl_kernels_available(number));
        checksum = 0;
        test_bitmap_kernels();
        test_text();
        test_typography();
        test_signatures();
        test_float_kernels();
        for (weighting how = UNWEIGHTED; how <= UNEQUAL_WEIGHTS; how++) {
            test_search(KL_TANIMOTO, false, how);
            for (kl_metric metric = KL_COSINE; metric <= KL_OVERLAP; metric++)
                test_search(metric, true, how);
        }
        if (!number) portable = checksum;
        CHECK(checksum == portable);
        printf("%s kernels agree with the reference\n", kl_kernels_active()->name);
    }
    printf("checksum %08x\n", (unsigned)(portable >> 32));
    return 0;
}
