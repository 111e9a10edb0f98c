// The two kinds of Download: a zip file (zip.c) and a folder (folder.c).

#ifndef HILO_CLI_DOWNLOADS_H
#define HILO_CLI_DOWNLOADS_H

#include "cli/cli.h"
#include "hilo/class.h"

enum { MOST_DOWNLOAD_ENTRIES = 1000000 };

#define TOO_MANY_ENTRIES "it has more than the limit of 1,000,000 files"

// Each returns NULL after setting `problem`. Workers may read from the result at the same time.
Download *open_zip_file(const char *path, const char **problem);
Download *open_zip_bytes(Buffer *bytes, const char **problem); // It takes the bytes.
// Leaves out the files and folders in `omitted`.
Download *open_folder(const char *path, const Names *omitted, const char **problem);

#endif
