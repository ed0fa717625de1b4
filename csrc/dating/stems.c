#include "stems.h"

#include "../core/unicode.h"

KL_INLINE uint32_t key_at(const uint8_t *bytes) {
    uint32_t key;
    memcpy(&key, bytes, sizeof key);
    return key | 0x20202020;
}

bool kl_stems_add(kl_stems *stems, const uint8_t stem[4]) {
    uint32_t *slot = stems->slots + kl_slot_of(key_at(stem), 255);
    if (*slot) return false;
    *slot = key_at(stem);
    return true;
}

size_t kl_stems_find(const kl_stems *stems, kl_text text, uint32_t *places) {
    size_t count = 0;
    uint32_t characters = 0;
    for (size_t at = 0; at + 4 <= text.size; at++) {
        uint32_t key = key_at(text.bytes + at);
        if (stems->slots[kl_slot_of(key, 255)] == key) places[count++] = characters;
        characters += !kl_utf8_continues(text.bytes[at]);
    }
    return count;
}
