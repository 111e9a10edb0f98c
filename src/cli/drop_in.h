// What the two drop-ins share.

#ifndef HILO_CLI_DROP_IN_H
#define HILO_CLI_DROP_IN_H

#include "cli/running.h"
#include "hilo/drop_ins.h"

// Like run_to_stop, but with both simulators' treatment of a branch in a delay slot.
void drop_in_run(Run *run);
// The program's own status if it exited, and `on_error` if a fault or a limit stopped it.
int drop_in_status(const Run *run, int on_error);
// For an ending that the simulator being copied has no words for.
void format_hilo_explanation(Buffer *out, Run *run);
bool asks_for_help(int argc, char **argv);

// Both simulators disassemble with numbered registers, but write numbers in their own ways.
typedef struct {
    const char *separator;
    void (*format_number)(Buffer *out, Operand operand, int32_t value, uint32_t address);
} DisassemblyStyle;

void disassemble_in_style(Buffer *out, const DisassemblyStyle *style, uint32_t word,
                          uint32_t address);
// Whether the word at `address` is the first of those that its line of source became.
bool begins_source_line(const Object *image, uint32_t address);
void pad_to_column(Buffer *out, size_t line_start, size_t column);

#endif
