// Converts between columns in bytes and columns in UTF-16 units.
//
//     text     a   é      😀
//     bytes    1   2 3    4 5 6 7    8
//     units    0   1      2 3        4

#include "hilo/editor.h"

// A byte that is not part of UTF-8 is a character by itself, as an editor shows Latin-1.
static size_t character_size(Slice line, size_t at) {
    uint8_t first = line.start[at];
    size_t size = first < 0xc2 ? 1 : first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
    for (size_t i = 1; i < size; i++) {
        if (at + i >= line.length || (line.start[at + i] & 0xc0) != 0x80) {
            return 1;
        }
    }
    return size;
}

uint32_t column_to_utf16(Slice line, uint32_t column) {
    uint32_t units = 0;
    for (size_t at = 0; at + 1 < column && at < line.length;) {
        size_t size = character_size(line, at);
        units += size == 4 ? 2 : 1;
        at += size;
    }
    return units;
}

uint32_t column_from_utf16(Slice line, uint32_t units) {
    size_t at = 0;
    for (uint32_t passed = 0; passed < units && at < line.length;) {
        size_t size = character_size(line, at);
        passed += size == 4 ? 2 : 1;
        at += size;
    }
    return at + 1;
}
