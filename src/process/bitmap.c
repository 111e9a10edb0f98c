// MARS's bitmap display. It is only a view of memory, so it costs a running program nothing.

#include "hilo/process.h"

#include <ctype.h>
#include <stdlib.h>

const Bitmap DEFAULT_BITMAP = {512, 256, 1, 1, 0x10010000};

// Reads a number that follows `mark`, if that is what comes next.
static bool take_number(const char **text, const char *mark, int base, uint32_t *value) {
    size_t length = strlen(mark);
    if (strncmp(*text, mark, length) != 0 || !isdigit((unsigned char)(*text)[length])) {
        return false;
    }
    char *end = NULL;
    unsigned long long number = strtoull(*text + length, &end, base);
    *value = number < UINT32_MAX ? number : UINT32_MAX;
    *text = end;
    return true;
}

const char *bitmap_parse(const char *text, Bitmap *bitmap) {
    enum { LARGEST_SIDE = 4096 };
    *bitmap = DEFAULT_BITMAP;
    bool has_size =
        take_number(&text, "", 10, &bitmap->width) && take_number(&text, "x", 10, &bitmap->height);
    if (take_number(&text, ":", 10, &bitmap->unit_width)) {
        bitmap->unit_height = bitmap->unit_width;
        take_number(&text, "x", 10, &bitmap->unit_height);
    }
    take_number(&text, "@", 0, &bitmap->base);
    if (!has_size || *text) {
        return "the form is WIDTHxHEIGHT[:UNIT][@BASE], as in 256x256:8@0x10008000";
    }
    if (bitmap->width - 1 >= LARGEST_SIDE || bitmap->height - 1 >= LARGEST_SIDE) {
        return "each side must be from 1 to 4096 pixels";
    }
    if (!bitmap->unit_width || !bitmap->unit_height || bitmap->width % bitmap->unit_width ||
        bitmap->height % bitmap->unit_height) {
        return "each side must be a whole number of units";
    }
    return bitmap->base % 4 ? "the base must be a multiple of 4" : NULL;
}

// Memory that was never touched is black, and looking does not touch it.
void bitmap_draw(const Bitmap *bitmap, const Machine *machine, uint8_t *pixels) {
    uint32_t columns = bitmap->width / bitmap->unit_width;
    for (uint32_t y = 0; y < bitmap->height; y++) {
        uint32_t row = bitmap->base + 4 * columns * (y / bitmap->unit_height);
        for (uint32_t x = 0; x < bitmap->width; x++, pixels += 4) {
            uint32_t colour = machine_peek_data(machine, row + 4 * (x / bitmap->unit_width));
            write_number(pixels, 4, true, colour << 8 | 0xff);
        }
    }
}
