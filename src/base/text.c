// Searching in text, and taking paths apart.

#include "hilo/base.h"

#include <ctype.h>

const char *slice_find(Slice text, const char *word) {
    size_t length = strlen(word);
    for (size_t start = 0; start + length <= text.length;) {
        const char *found = memchr(text.start + start, *word, text.length - length - start + 1);
        if (!found || memcmp(found, word, length) == 0) {
            return found;
        }
        start = found - text.start + 1;
    }
    return NULL;
}

const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool is_absolute_path(const char *path) {
    bool has_drive = isalpha((unsigned char)path[0]) && path[1] == ':';
    return path[0] == '/' || (has_drive && (path[2] == '/' || path[2] == '\\'));
}
