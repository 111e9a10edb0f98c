// Allocation. Most of what a stage makes lives exactly as long as its result does, so it comes
// from an arena and is freed in one call.

#include "hilo/base.h"

#include <stdalign.h>
#include <stdlib.h>

enum { SMALLEST_BLOCK = 1024, LARGEST_BLOCK = 256 * 1024 };

struct ArenaBlock {
    struct ArenaBlock *previous;
    size_t size;
    alignas(max_align_t) char bytes[];
};

__attribute__((weak)) void out_of_memory(void) {
    abort();
}

static void *must_have(void *block) {
    if (!block) {
        out_of_memory();
    }
    return block;
}

void *allocate(size_t size) {
    return must_have(calloc(1, size ? size : 1));
}

void *reallocate(void *block, size_t size) {
    return must_have(realloc(block, size ? size : 1));
}

void *grow_items(void *items, size_t *capacity, size_t needed, size_t item_size) {
    size_t doubled = *capacity ? *capacity * 2 : 8;
    *capacity = doubled > needed ? doubled : needed;
    return reallocate(items, *capacity * item_size);
}

void release_items(void *items) {
    free(items);
}

// Blocks double in size, so that a thousand small objects do not each hold a large one.
static void add_block(Arena *arena, size_t needed) {
    size_t size = arena->blocks ? arena->blocks->size * 2 : SMALLEST_BLOCK;
    if (size > LARGEST_BLOCK) {
        size = LARGEST_BLOCK;
    }
    if (size < needed) {
        size = needed;
    }
    struct ArenaBlock *block = allocate(sizeof *block + size);
    block->previous = arena->blocks;
    block->size = size;
    *arena = (Arena){.blocks = block, .next = block->bytes, .remaining = size};
}

void *arena_allocate(Arena *arena, size_t size) {
    size = align_up(size ? size : 1, alignof(uint64_t));
    if (!arena->next || size > arena->remaining) {
        add_block(arena, size);
    }
    char *start = arena->next;
    arena->next += size;
    arena->remaining -= size;
    return start;
}

char *arena_copy(Arena *arena, const void *bytes, size_t length) {
    char *copy = arena_allocate(arena, length + 1);
    return length ? memcpy(copy, bytes, length) : copy;
}

char *arena_copy_text(Arena *arena, const char *text) {
    return arena_copy(arena, text, strlen(text));
}

char *arena_vformat(Arena *arena, const char *format, va_list arguments) {
    Buffer text = {0};
    buffer_vformat(&text, format, arguments);
    char *copy = arena_copy(arena, text.bytes, text.length);
    buffer_free(&text);
    return copy;
}

char *arena_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

void arena_adopt(Arena *arena, Arena *other) {
    struct ArenaBlock **end = &arena->blocks;
    while (*end) {
        end = &(*end)->previous;
    }
    *end = other->blocks;
    *other = (Arena){0};
}

void arena_free(Arena *arena) {
    while (arena->blocks) {
        struct ArenaBlock *block = arena->blocks;
        arena->blocks = block->previous;
        free(block);
    }
    *arena = (Arena){0};
}
