#include "base.h"

#include <stdlib.h>

enum { CACHE_LINE = 64 };

static int64_t refused, attempts, unreleased;

void *kl_arena_take(kl_arena *arena, size_t count, size_t size) {
    bool possible = count <= SIZE_MAX / 2 / size && !(refused && ++attempts == refused);
    void **block = possible ? malloc(count * size + sizeof(void *) + CACHE_LINE) : NULL;
    if (!block) {
        arena->failed = true;
        return NULL;
    }
    if (refused) unreleased++;
    *block = arena->newest;
    arena->newest = block;
    char *room = (char *)(block + 1);
    return room + (CACHE_LINE - (uintptr_t)room % CACHE_LINE);
}

kl_status kl_arena_release(kl_arena *arena) {
    while (arena->newest) {
        void **block = arena->newest;
        arena->newest = *block;
        free(block);
        if (refused) unreleased--;
    }
    return arena->failed ? KL_NO_MEMORY : KL_OK;
}

int64_t kl_arena_refuse(int64_t nth) {
    int64_t leaked = unreleased;
    refused = nth;
    attempts = unreleased = 0;
    return leaked;
}
