// --screenshot: the bitmap display as a PNG file.

#include "cli/running.h"

#include <png.h>
#include <stdlib.h>

bool save_screenshot(const Run *run) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = run->program.settings.bitmap.width,
                       .height = run->program.settings.bitmap.height,
                       .format = PNG_FORMAT_RGBA};
    uint8_t *pixels = allocate(PNG_IMAGE_SIZE(image));
    bitmap_draw(&run->program.settings.bitmap, run->session.machine, pixels);

    Buffer contents = {0};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    char *room = buffer_extend(&contents, size);
    bool encoded = png_image_write_to_memory(&image, room, &size, false, pixels, 0, NULL);
    contents.length = size;
    if (!encoded) {
        complain("cannot make %s: %s", run->screenshot_path, image.message);
    }
    bool saved = encoded && save_file(run->screenshot_path, &contents, OUTPUT_RESULTS);
    buffer_free(&contents);
    free(pixels);
    return saved;
}
