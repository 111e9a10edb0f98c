// The real computer's files.

#include "hilo/platform.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

enum { LARGEST_INPUT = 256 << 20 };

const char *read_whole_file(const char *path, Buffer *contents) {
    static const char TOO_LARGE[] = "it is larger than the limit of 256 MiB";
    enum { CHUNK = 1 << 16 };
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return strerror(errno);
    }
    // The size is only a hint, since a pipe has none.
    struct stat status = {0};
    fstat(fileno(file), &status);
    const char *problem = status.st_size > LARGEST_INPUT ? TOO_LARGE : NULL;
    for (size_t wanted = status.st_size + 1; !problem && !feof(file); wanted = CHUNK) {
        size_t count = fread(buffer_extend(contents, wanted), 1, wanted, file);
        contents->length -= wanted - count;
        if (ferror(file)) {
            problem = strerror(errno);
        } else if (contents->length > LARGEST_INPUT) {
            problem = TOO_LARGE;
        }
    }
    fclose(file);
    return problem;
}
