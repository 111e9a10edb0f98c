#!/bin/sh
# configure-libzip.sh FOLDER
#
# Writes the three files that CMake would write, into libzip's FOLDER of sources. They ask for
# Deflate alone, and for no encryption.
set -eu
cd "$1"

cat > lib/config.h <<'END'
#include "zipconf.h"
#define HAVE_FSEEKO
#define HAVE_FTELLO
#define HAVE_SNPRINTF
#define HAVE_STDBOOL_H
#define HAVE_STRCASECMP
#define HAVE_STRDUP
#define HAVE_STRINGS_H
#define HAVE_UNISTD_H
#define SIZEOF_OFF_T 8
#define SIZEOF_SIZE_T 8
#ifdef _WIN32
#define HAVE__SNWPRINTF_S
#define HAVE_MEMCPY_S
#define HAVE_STRERROR_S
#define HAVE_STRNCPY_S
#endif
END

# shellcheck disable=SC2016 # These are CMake's variables.
sed -e '/^#cmakedefine/d; /LIBZIP_VERSION_/d; s/${libzip_VERSION}/1/' \
    -e 's/${ZIP_NULLABLE_DEFINES}/#define _Nullable\n#define _Nonnull/' \
    -e 's/${LIBZIP_TYPES_INCLUDE}/#include <inttypes.h>/' \
    -e 's/${ZIP_\(U*INT[0-9]*_T\)}/\L\1/' ./*zipconf.h.in > lib/zipconf.h

# table HEADER ROW prints ROW for each error there, with its kind as \1 and its text as \2.
table() {
    sed -n "s|^#define ZIP_ER_.*/\* \([A-Z]\) \(.*\) \*/\$|$2,|p" "lib/$1"
}

{
    echo '#include "zipint.h"'
    echo 'enum { N = ZIP_ET_NONE, S = ZIP_ET_SYS, Z = ZIP_ET_ZLIB };'
    if grep -q _zip_err_details lib/zipint.h; then # As in Debian 13.
        echo 'enum { L = ZIP_ET_LIBZIP, E = ZIP_DETAIL_ET_ENTRY, G = ZIP_DETAIL_ET_GLOBAL };'
        echo "const struct _zip_err_info _zip_err_str[] = {$(table zip.h '{\1, "\2"}')};"
        echo "const struct _zip_err_info _zip_err_details[] = {$(table zipint.h '{\1, "\2"}')};"
        echo 'const int _zip_err_str_count = sizeof _zip_err_str / sizeof *_zip_err_str;'
        echo 'const int _zip_err_details_count = sizeof _zip_err_details / sizeof *_zip_err_details;'
    else
        echo "const char *const _zip_err_str[] = {$(table zip.h '"\2"')};"
        echo "const int _zip_err_type[] = {$(table zip.h '\1')};"
        echo 'const int _zip_nerr_str = sizeof _zip_err_str / sizeof *_zip_err_str;'
    fi
} > lib/zip_err_str.c
