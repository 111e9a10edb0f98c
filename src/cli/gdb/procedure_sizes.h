// What gdb needs to find in an executable that was linked from assembly.

#ifndef HILO_CLI_GDB_PROCEDURE_SIZES_H
#define HILO_CLI_GDB_PROCEDURE_SIZES_H

#include "hilo/object.h"

// Gives a size to each label that starts a procedure and has none.
void image_size_procedures(Object *image);

#endif
