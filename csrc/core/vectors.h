/* One register of bits or of floats, VECTOR_BYTES long, and the operations on it. They are spelled
 * as intrinsics because MSVC has no operators on vectors. Addresses need not be aligned. */
#if VECTOR_BYTES == 64
typedef __m512i bits_t;
typedef __m512 floats;
#define bits_load(address) _mm512_loadu_si512(address)
#define bits_store(address, a) _mm512_storeu_si512(address, a)
#define bits_all(word) _mm512_set1_epi32((int)(word))
#define bits_and _mm512_and_si512
#define bits_or _mm512_or_si512
#define bits_xor _mm512_xor_si512
#define floats_load _mm512_loadu_ps
#define floats_store _mm512_storeu_ps
#define floats_all _mm512_set1_ps
#define floats_add _mm512_add_ps
#define floats_multiply _mm512_mul_ps

#elif VECTOR_BYTES == 32
typedef __m256i bits_t;
typedef __m256 floats;
#define bits_load(address) _mm256_loadu_si256((const __m256i *)(address))
#define bits_store(address, a) _mm256_storeu_si256((__m256i *)(address), a)
#define bits_all(word) _mm256_set1_epi32((int)(word))
#define bits_and _mm256_and_si256
#define bits_or _mm256_or_si256
#define bits_xor _mm256_xor_si256
#define floats_load _mm256_loadu_ps
#define floats_store _mm256_storeu_ps
#define floats_all _mm256_set1_ps
#define floats_add _mm256_add_ps
#define floats_multiply _mm256_mul_ps

#elif defined(VECTORS_ARE_NEON)
typedef uint32x4_t bits_t;
typedef float32x4_t floats;
#define bits_load(address) vreinterpretq_u32_u8(vld1q_u8((const uint8_t *)(address)))
#define bits_store(address, a) vst1q_u8((uint8_t *)(address), vreinterpretq_u8_u32(a))
#define bits_all vdupq_n_u32
#define bits_and vandq_u32
#define bits_or vorrq_u32
#define bits_xor veorq_u32
#define floats_load vld1q_f32
#define floats_store vst1q_f32
#define floats_all vdupq_n_f32
#define floats_add vaddq_f32
#define floats_multiply vmulq_f32

#else
#ifdef __GNUC__
typedef uint32_t bits_t __attribute__((vector_size(VECTOR_BYTES), aligned(4), may_alias));
typedef float floats __attribute__((vector_size(VECTOR_BYTES), aligned(4), may_alias));
#define bits_all(word) ((bits_t){word, word, word, word})
#define floats_all(value) ((floats){value, value, value, value})
#else
typedef uint32_t bits_t;
typedef float floats;
#define bits_all(word) (word)
#define floats_all(value) (value)
#endif
#define bits_load(address) (*(const bits_t *)(address))
#define bits_store(address, a) (*(bits_t *)(address) = (a))
#define bits_and(a, b) ((a) & (b))
#define bits_or(a, b) ((a) | (b))
#define bits_xor(a, b) ((a) ^ (b))
#define floats_load(address) (*(const floats *)(address))
#define floats_store(address, a) (*(floats *)(address) = (a))
#define floats_add(a, b) ((a) + (b))
#define floats_multiply(a, b) ((a) * (b))
#endif

enum { WORDS_PER_VECTOR = sizeof(bits_t) / 4, FLOATS_PER_VECTOR = sizeof(floats) / 4 };
