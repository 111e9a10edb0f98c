// The workbench's own file, and the assignments that are made from it.

#ifndef HILO_CLI_WORKBENCH_PAGE_H
#define HILO_CLI_WORKBENCH_PAGE_H

#include "cli/cli.h"

// Returns NULL after saying that it is missing. The caller frees it.
char *find_page(void);
// These return false after saying what is wrong.
bool write_assignment_page(const char *suite_path, const char *page_path);
// A link to the suite's visible tests. The student's files are `paths`, or else the starter's.
bool format_suite_link(Buffer *out, const char *suite_path, const Names *paths, bool is_private);

#endif
