// Packs files into the end of a workbench link, as docs/workbench.md describes it.

#ifndef HILO_CLI_WORKBENCH_LINK_H
#define HILO_CLI_WORKBENCH_LINK_H

#include "cli/cli.h"

// It takes the files that they include too. The result has only letters, digits and "#&=%-_.".
// Returns false after saying what is wrong with a file.
bool format_link(Buffer *out, const Names *paths);

#endif
