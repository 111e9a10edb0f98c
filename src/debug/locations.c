// From addresses to source lines, and following the program from one line to the next.

#include "debug/debugger.h"

Position debugger_position(const Debugger *debugger, uint32_t address) {
    const Object *image = debugger->target.process->image;
    const Section *section = image_section_at(image, address);
    return section && section_is_code(section) && !section->is_built_in
               ? section_position(image, section, address - section->address)
               : (Position){0};
}

static bool is_same_line(Position a, Position b) {
    return a.line == b.line && a.file == b.file;
}

Access debugger_line_extent(const Debugger *debugger, uint32_t address) {
    Position line = debugger_position(debugger, address);
    Access extent = {address, 4};
    while (line.file && is_same_line(line, debugger_position(debugger, extent.address - 4))) {
        extent = (Access){extent.address - 4, extent.size + 4};
    }
    while (line.file &&
           is_same_line(line, debugger_position(debugger, extent.address + extent.size))) {
        extent.size += 4;
    }
    return extent;
}

// ---- Following the program from line to line ----

// In code that has no lines, the program is still in the line that called it.
static LineTracker find_present_line(const Debugger *debugger) {
    const Processor *processor = &debugger->machine->processor;
    uint32_t address = processor->pc;
    if (!debugger_position(debugger, address).file && machine_in_delay_slot(debugger->machine)) {
        address = processor->next_pc; // The chain has lost a call by the slot of its return.
    }
    const Call *call = call_chain_at(&processor->chain, processor->chain.depth - 1);
    for (; call && !debugger_position(debugger, address).file;
         call = call_chain_at(&processor->chain, call->depth - 1)) {
        address = call->site;
    }
    return (LineTracker){debugger_position(debugger, address), address};
}

void line_tracker_start(Debugger *debugger) {
    debugger->tracker = find_present_line(debugger);
}

bool line_tracker_sees_start(Debugger *debugger) {
    LineTracker before = debugger->tracker;
    uint32_t pc = debugger->machine->processor.pc;
    Position line = debugger_position(debugger, pc);
    if (!line.file) {
        return !debugger->has_lines;
    }
    debugger->tracker = (LineTracker){line, pc};
    if (!is_same_line(line, before.line)) {
        return true;
    }
    // A line that jumps back to its own start has begun again.
    return pc <= before.address && !is_same_line(line, debugger_position(debugger, pc - 4));
}

const char *present_file(const Debugger *debugger) {
    const Object *image = debugger->target.process->image;
    const char *file = find_present_line(debugger).line.file;
    const Symbol *start = object_find_symbol(image, slice_of("main"));
    return file ? file : debugger_position(debugger, start ? start->value : image->entry).file;
}
