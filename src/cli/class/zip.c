// A zip file as a Download. Only its list of entries is kept in memory, however large it is.

#include "cli/class/downloads.h"
#include "cli/class/libzip.h"

#include <errno.h>
#include <stdlib.h>

typedef struct {
    Download download;
    const Libzip *library;
    zip_t *archive;
    Buffer bytes; // For one in memory. The rest is for one on disk.
    int descriptor;
    uint64_t size, position;
    zip_error_t error;
} Zip;

static const char *describe_error(const Zip *zip, const zip_error_t *error, const char *otherwise) {
    switch (zip->library->zip_error_code_zip(error)) {
    case ZIP_ER_NOPASSWD:
    case ZIP_ER_ENCRNOTSUPP:
        return "it is locked with a password";
    case ZIP_ER_COMPNOTSUPP:
        return "it is compressed in an unusual way; zip it again with the method Deflate";
    case ZIP_ER_MEMORY:
        out_of_memory();
    default:
        return otherwise;
    }
}

// ---- Entries ----

// It reads no more than the size that the zip file states, which the caller has judged. The last
// read, which must find nothing, makes libzip compare the checksum.
static const char *read_entry(Download *download, size_t entry, Buffer *contents) {
    static const char DAMAGED[] = "it is damaged in the zip file";
    Zip *zip = (Zip *)download;
    const Libzip *library = zip->library;
    zip_file_t *file = library->zip_fopen_index(zip->archive, entry, 0);
    if (!file) {
        return describe_error(zip, library->zip_get_error(zip->archive), DAMAGED);
    }
    uint64_t size = download->entries.items[entry].size;
    char extra = 0;
    bool is_whole =
        library->zip_fread(file, buffer_extend(contents, size), size) == (int64_t)size &&
        library->zip_fread(file, &extra, 1) == 0;
    library->zip_fclose(file);
    return is_whole ? NULL : DAMAGED;
}

static void close_zip(Download *download) {
    Zip *zip = (Zip *)download;
    if (zip->archive) {
        zip->library->zip_discard(zip->archive);
    }
    if (zip->descriptor >= 0) {
        descriptor_close(zip->descriptor);
    }
    array_free(&download->entries);
    buffer_free(&zip->bytes);
    free(zip);
}

// libzip gives names in UTF-8. It reads those of old zip files as code page 437.
static const char *list_entries(Zip *zip, zip_source_t *source) {
    static const char NO_ZIP[] = "it is not a zip file, or it is damaged or cut short";
    const Libzip *library = zip->library;
    zip->archive = source ? library->zip_open_from_source(source, ZIP_RDONLY, &zip->error) : NULL;
    if (!zip->archive) {
        library->zip_source_free(source);
        return describe_error(zip, &zip->error, NO_ZIP);
    }
    int64_t count = library->zip_get_num_entries(zip->archive, 0);
    if (count > MOST_DOWNLOAD_ENTRIES) {
        return TOO_MANY_ENTRIES;
    }
    for (int64_t i = 0; i < count; i++) {
        zip_stat_t facts;
        if (library->zip_stat_index(zip->archive, i, ZIP_FL_ENC_GUESS, &facts) != 0) {
            return NO_ZIP;
        }
        array_push(&zip->download.entries, (DownloadEntry){facts.name, facts.size});
    }
    return NULL;
}

// ---- Opening ----

// Workers share one descriptor, and so its position. So this keeps a position of its own.
static zip_int64_t serve_file(void *context, void *data, zip_uint64_t length,
                              zip_source_cmd_t command) {
    Zip *zip = context;
    int64_t result = 0;
    switch (command) {
    case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_SEEKABLE;
    case ZIP_SOURCE_STAT:
        ((zip_stat_t *)data)->size = zip->size;
        ((zip_stat_t *)data)->valid |= ZIP_STAT_SIZE;
        return sizeof(zip_stat_t);
    case ZIP_SOURCE_TELL:
        return (int64_t)zip->position;
    case ZIP_SOURCE_SEEK:
        result = zip->library->zip_source_seek_compute_offset(zip->position, zip->size, data,
                                                              length, &zip->error);
        if (result < 0) {
            return -1;
        }
        zip->position = result;
        return 0;
    case ZIP_SOURCE_READ:
        result = descriptor_read_at(zip->descriptor, data, length, (int64_t)zip->position);
        if (result < 0) {
            zip->library->zip_error_set(&zip->error, ZIP_ER_READ, errno);
            return -1;
        }
        zip->position += result;
        return result;
    case ZIP_SOURCE_ERROR:
        return zip->library->zip_error_to_data(&zip->error, data, length);
    default: // Opening, closing and freeing are done elsewhere.
        return 0;
    }
}

static Zip *new_zip(const char *name, const char **problem) {
    const Libzip *library = find_libzip();
    if (!library) {
        *problem = "hilo needs the library libzip for zip files, and it is not installed";
        return NULL;
    }
    Zip *zip = allocate(sizeof *zip);
    *zip = (Zip){{name, .read = read_entry, .unzip = open_zip_bytes, .close = close_zip},
                 library,
                 .descriptor = -1};
    return zip;
}

static Download *finish_opening(Zip *zip, const char *problem) {
    if (problem) {
        close_zip(&zip->download);
        return NULL;
    }
    return &zip->download;
}

Download *open_zip_file(const char *path, const char **problem) {
    Zip *zip = new_zip(base_name(path), problem);
    if (!zip) {
        return NULL;
    }
    FileFacts facts;
    zip->descriptor = descriptor_open(path, OPEN_READ, 0);
    if (zip->descriptor < 0 || !examine_descriptor(zip->descriptor, &facts)) {
        *problem = error_text(errno);
    } else {
        zip->size = facts.size;
        *problem = list_entries(
            zip, zip->library->zip_source_function_create(serve_file, zip, &zip->error));
    }
    return finish_opening(zip, *problem);
}

Download *open_zip_bytes(Buffer *bytes, const char **problem) {
    Zip *zip = new_zip("", problem);
    if (!zip) {
        return NULL;
    }
    zip->bytes = *bytes;
    *bytes = (Buffer){0};
    *problem = list_entries(zip, zip->library->zip_source_buffer_create(
                                     buffer_text(&zip->bytes), zip->bytes.length, 0, &zip->error));
    return finish_opening(zip, *problem);
}
