// Mirrors: addresses that lead to another place's bytes. A mirror's pages have no bytes and no fast
// pointers, so each access takes the slow path, which goes on from the home address. They do have
// decoded instructions of their own, because an instruction knows its address.

#include "machine/memory.h"

#include <stdlib.h>

void memory_set_mirrors(Memory *memory, const Mirror *mirrors, size_t count) {
    memcpy(memory->mirrors, mirrors, count * sizeof *mirrors);
    memory->mirror_count = count;
}

void memory_keep_code_apart(Memory *memory) {
    memory->code_is_apart = true;
}

size_t list_views(const Memory *memory, uint32_t home, uint32_t views[MOST_MIRRORS + 1]) {
    size_t count = 0;
    views[count++] = home;
    for (size_t i = 0; i < memory->mirror_count; i++) {
        const Mirror *mirror = &memory->mirrors[i];
        if (home - mirror->home < mirror->size) {
            views[count++] = home - mirror->home + mirror->address;
        }
    }
    return count;
}

void drop_mirrors(Memory *memory) {
    for (size_t i = 0; i < memory->mirrored_code.count; i++) {
        uint32_t number = memory->mirrored_code.items[i];
        memory_forget_code(memory, number << PAGE_BITS, PAGE_BYTES);
        free(memory->pages[number].code);
        memory->pages[number].code = NULL;
    }
    array_free(&memory->mirrored_code);
    memory->mirror_count = 0;
}
