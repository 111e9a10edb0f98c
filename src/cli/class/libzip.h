// The functions of libzip that hilo calls.

#ifndef HILO_CLI_LIBZIP_H
#define HILO_CLI_LIBZIP_H

#include <zip.h>

#define LIBZIP_FUNCTIONS(X)                                                                        \
    X(zip_source_buffer_create)                                                                    \
    X(zip_source_function_create)                                                                  \
    X(zip_source_seek_compute_offset)                                                              \
    X(zip_source_free)                                                                             \
    X(zip_error_to_data)                                                                           \
    X(zip_error_code_zip)                                                                          \
    X(zip_error_set)                                                                               \
    X(zip_open_from_source)                                                                        \
    X(zip_get_num_entries)                                                                         \
    X(zip_stat_index)                                                                              \
    X(zip_get_error)                                                                               \
    X(zip_fopen_index)                                                                             \
    X(zip_fread)                                                                                   \
    X(zip_fclose)                                                                                  \
    X(zip_discard)

typedef struct {
#define DECLARE(name) __typeof__(name) *(name);
    LIBZIP_FUNCTIONS(DECLARE)
#undef DECLARE
} Libzip;

const Libzip *find_libzip(void); // NULL if it is not installed.

#endif
