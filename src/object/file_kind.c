// Tells what a file is by its first bytes, whatever it is called.

#include "hilo/object.h"

FileKind file_kind(const Source *file) {
    if (strncmp(file->bytes, "\177ELF", 4) == 0) {
        return FILE_ELF;
    }
    bool is_archive =
        strncmp(file->bytes, "!<arch>\n", 8) == 0 || strncmp(file->bytes, "!<thin>\n", 8) == 0;
    return is_archive ? FILE_ARCHIVE : FILE_SOURCE;
}
