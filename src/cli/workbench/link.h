// Packs files into the end of a workbench link, as docs/workbench.md describes it.

#ifndef HILO_CLI_WORKBENCH_LINK_H
#define HILO_CLI_WORKBENCH_LINK_H

#include "cli/cli.h"

typedef enum { ROLE_DATA, ROLE_ASSEMBLED, ROLE_SHOWN, ROLE_LINKED } LinkRole;

typedef struct {
    const char *name;
    Slice contents;
    LinkRole role;
} LinkExtra;

// What a link has beside the files on disk.
typedef struct {
    const char *title; // Or NULL, for the first file's name.
    Array(LinkExtra) files;
    Names settings; // A name, its value, the next name and so on.
} LinkExtras;

// It takes the files that they include too. The result has only letters, digits and "#&=%-_.".
// Returns false after saying what is wrong with a file.
bool format_link(Buffer *out, const Names *paths, const LinkExtras *extras);

#endif
