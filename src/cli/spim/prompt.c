// SPIM's own prompt, with its commands and its output, on the debugger's engine.

#include "cli/debugger/debugging.h"
#include "cli/spim/spim.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct {
    const SpimSettings *settings;
    Spim spim;
    Debugging debugging;
    bool is_loaded;     // What has been read so far.
    bool showed_a_stop; // At the breakpoint where the program stands.
    uint32_t first_stack_pointer;
    bool is_over;
    int status;
    Buffer repeated; // What an empty line means.
    Buffer text;
    Arena arena;
} SpimPrompt;

typedef void SpimAction(SpimPrompt *prompt, const char *operands);

#define say(prompt, ...) buffer_format(&(prompt)->text, __VA_ARGS__)
#define UNUSED __attribute__((unused))

static Machine *machine_of(const SpimPrompt *prompt) {
    return prompt->spim.run.session.machine;
}

// ---- The program ----

static void open_program(SpimPrompt *prompt) {
    prompt->is_over = !spim_open(&prompt->spim, prompt->settings);
    prompt->status = prompt->is_over ? STATUS_NO_HANDLER : 0;
    prompt->is_loaded = false;
    debugging_init(&prompt->debugging, &prompt->spim.run, !is_terminal(HANDLE_INPUT));
}

static void close_program(SpimPrompt *prompt) {
    debugging_free(&prompt->debugging);
    spim_close(&prompt->spim);
}

// SPIM's programs never end for good, and starting one again leaves memory as it was.
static void resume_at(SpimPrompt *prompt, uint32_t address) {
    debugger_detach(prompt->debugging.debugger);
    prompt->spim.run.session.process.state.status = PROCESS_RUNNING;
    machine_jump(machine_of(prompt), address);
    debugging_attach(&prompt->debugging);
    prompt->showed_a_stop = false;
}

// The loader has run the startup routine, but here the user steps through it.
static bool load_if_needed(SpimPrompt *prompt) {
    if (!prompt->is_loaded) {
        debugger_detach(prompt->debugging.debugger);
        prompt->is_loaded = spim_load(&prompt->spim);
        if (prompt->is_loaded) {
            uint32_t *registers = machine_of(prompt)->processor.registers;
            registers[REGISTER_RA] = registers[REGISTER_V0] = registers[REGISTER_A0] = 0;
            machine_write(machine_of(prompt), registers[REGISTER_SP], 8, 0); // argc and argv[0]
            prompt->first_stack_pointer = registers[REGISTER_SP];
            resume_at(prompt, prompt->spim.run.program.image->entry);
        }
    }
    return prompt->is_loaded;
}

static const char *unquote(SpimPrompt *prompt, const char *text) {
    return *text == '"' ? arena_copy(&prompt->arena, text + 1, strcspn(text + 1, "\"")) : NULL;
}

static void read_file(SpimPrompt *prompt, const char *operands) {
    const char *path = unquote(prompt, operands);
    if (!path) {
        fputs("Must supply a filename to read\n", stderr);
    } else if (spim_read(&prompt->spim, path)) {
        prompt->is_loaded = false;
    }
}

static void read_typed_code(SpimPrompt *prompt, const char *operands) {
    size_t number = prompt->spim.run.program.sources.files.count;
    spim_read_text(&prompt->spim, arena_format(&prompt->arena, "<typed %zu>", number), operands);
    prompt->is_loaded = false;
}

static void reinitialize(SpimPrompt *prompt, const char *operands UNUSED) {
    close_program(prompt);
    open_program(prompt);
}

static void leave(SpimPrompt *prompt, const char *operands UNUSED) {
    prompt->is_over = true;
}

static bool read_address(SpimPrompt *prompt, const char *text, uint32_t *address) {
    TypedValue value = {0};
    bool is_known = !debugger_evaluate(prompt->debugging.debugger, text, &value);
    if (!is_known) {
        fprintf(stderr, "Unknown label: %s\n", text);
    }
    *address = value.bits;
    return is_known;
}

// ---- Breakpoints ----

// Returns its number, or 0.
static unsigned breakpoint_at(const SpimPrompt *prompt, uint32_t address) {
    const Breakpoint *each = NULL;
    for (size_t i = 0; (each = debugger_breakpoint(prompt->debugging.debugger, i)); i++) {
        if (each->address == address) {
            return each->number;
        }
    }
    return 0;
}

static bool read_breakpoint(SpimPrompt *prompt, const char *text, uint32_t *address) {
    if (!*text) {
        fputs("Must supply an address for breakpoint\n", stderr);
    }
    return *text && read_address(prompt, text, address);
}

static void set_breakpoint(SpimPrompt *prompt, const char *operands) {
    uint32_t address = 0;
    if (!read_breakpoint(prompt, operands, &address) || breakpoint_at(prompt, address)) {
        return;
    }
    if (address % 4 == 0 && memory_permissions(machine_of(prompt)->memory, address) & MAY_EXECUTE) {
        debugger_break_at(prompt->debugging.debugger, address);
    } else {
        fprintf(stderr, "Cannot put a breakpoint at address 0x%08x\n", address);
    }
}

static void delete_breakpoint(SpimPrompt *prompt, const char *operands) {
    uint32_t address = 0;
    if (read_breakpoint(prompt, operands, &address) &&
        !debugger_delete(prompt->debugging.debugger, breakpoint_at(prompt, address))) {
        fprintf(stderr, "No breakpoint to delete at 0x%08x\n", address);
    }
}

static void list_breakpoints(SpimPrompt *prompt, const char *operands UNUSED) {
    size_t count = 0;
    while (debugger_breakpoint(prompt->debugging.debugger, count)) {
        count++;
    }
    say(prompt, "%s", count ? "" : "No breakpoints set\n");
    while (count-- > 0) {
        say(prompt, "Breakpoint at 0x%08x\n",
            debugger_breakpoint(prompt->debugging.debugger, count)->address);
    }
}

// ---- Running ----

static void announce_breakpoint(SpimPrompt *prompt) {
    say(prompt, "Breakpoint encountered at 0x%08x\n", machine_of(prompt)->processor.pc);
    prompt->showed_a_stop = true;
}

static StopReason move(SpimPrompt *prompt, MotionKind kind) {
    Debugger *debugger = prompt->debugging.debugger;
    prompt->is_over |= !print_buffer(&prompt->text) || prompt->spim.run.host.output_failed;
    prompt->showed_a_stop = false;
    debugger_start(debugger, (Motion){.kind = kind});
    StopReason reason = REASON_NONE;
    while (reason == REASON_NONE || reason == REASON_NEEDS_INPUT) {
        bool must_stop = pending_interruption() || prompt->spim.run.host.output_failed;
        reason =
            (must_stop ? debugger_interrupt(debugger) : debugger_advance(debugger, DEBUG_BUDGET))
                ->reason;
    }
    if (reason == REASON_INTERRUPTED) {
        clear_interruption();
        fputs("\nExecution interrupted\n", stderr);
    } else if (reason == REASON_ENDED) {
        spim_report_stop(&prompt->spim);
        bool has_exited = prompt->spim.run.session.process.state.ending == ENDING_EXIT;
        resume_at(prompt, machine_of(prompt)->processor.pc - (has_exited ? 4 : 0));
    }
    return reason;
}

static void go_on(SpimPrompt *prompt, const char *operands UNUSED) {
    if (move(prompt, prompt->showed_a_stop ? MOTION_CONTINUE : MOTION_RUN) == REASON_BREAKPOINT) {
        announce_breakpoint(prompt);
    }
}

static void run(SpimPrompt *prompt, const char *operands) {
    uint32_t address = prompt->spim.run.program.image->entry;
    if (!*operands || read_address(prompt, operands, &address)) {
        spim_list_undefined(&prompt->spim);
        machine_of(prompt)->processor.registers[REGISTER_SP] = prompt->first_stack_pointer;
        resume_at(prompt, address);
        go_on(prompt, "");
    }
}

static void step(SpimPrompt *prompt, const char *operands) {
    uint64_t count = strtoull(operands, NULL, 0);
    for (uint64_t i = 0; i < (count ? count : 1) && !prompt->is_over; i++) {
        uint32_t pc = machine_of(prompt)->processor.pc;
        bool stops = breakpoint_at(prompt, pc) && !prompt->showed_a_stop;
        say(prompt, "%s", stops ? "*" : "");
        spim_format_instruction(&prompt->text, &prompt->spim, pc);
        if (stops) {
            announce_breakpoint(prompt);
            return;
        }
        StopReason reason = move(prompt, MOTION_STEP_INSTRUCTION);
        if (reason == REASON_ENDED || reason == REASON_INTERRUPTED) {
            return;
        }
    }
}

// ---- Printing ----

static void repeat_as(SpimPrompt *prompt, const char *line) {
    prompt->repeated.length = 0;
    buffer_append_text(&prompt->repeated, line);
}

static void print_float(SpimPrompt *prompt, FloatFormat format, unsigned index) {
    say(prompt, "FP reg %u = ", index);
    format_spim_float(&prompt->text, "%g", format,
                      float_register(prompt->spim.run.session.machine, format, index));
    say(prompt, " (%s)\n", format == FORMAT_DOUBLE ? "double" : "single");
}

static void print_register(SpimPrompt *prompt, Register number) {
    const Machine *machine = machine_of(prompt);
    if (number < REGISTER_F0) {
        uint32_t value = machine->processor.registers[number];
        say(prompt, "Reg %u = 0x%08x (%d)\n", number, value, (int32_t)value);
        repeat_as(prompt, arena_format(&prompt->arena, "print $%u", (number + 1) % 32));
        return;
    }
    unsigned index = number - REGISTER_F0;
    if (index % 2 == 0) {
        print_float(prompt, FORMAT_DOUBLE, index);
    }
    print_float(prompt, FORMAT_SINGLE, index);
    repeat_as(prompt, arena_format(&prompt->arena, "print $f%u", (index + 2) % 32));
}

static bool print_special_register(SpimPrompt *prompt, const char *name) {
    static const char *const NAMES[][3] = {
        {"pc", "PC", "$pc"},          {"hi", "HI", "$hi"},
        {"lo", "LO", "$lo"},          {"status", "Status", "$status"},
        {"cause", "Cause", "$cause"}, {"badvaddr", "BadVAddr", "$badvaddr"},
        {"epc", "EPC", "$epc"},       {"fpcond", "FCSR", "$fcsr"}};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        uint32_t value = 0;
        if (strcasecmp(name + (*name == '$'), NAMES[i][0]) == 0 &&
            read_address(prompt, NAMES[i][2], &value)) {
            say(prompt, "%s = 0x%08x (%d)\n", NAMES[i][1], value, (int32_t)value);
            return true;
        }
    }
    return false;
}

static void print_memory(SpimPrompt *prompt, uint32_t address) {
    const Process *process = &prompt->spim.run.session.process;
    unsigned permissions = memory_permissions(process->machine->memory, address);
    uint32_t word = machine_word(process->machine, address);
    if (permissions & MAY_EXECUTE && !image_position(process->image, address).line) {
        say(prompt, "[0x%08x]\t<none>\n", address);
    } else if (permissions & MAY_EXECUTE) {
        say(prompt, "%s", breakpoint_at(prompt, address) ? "*" : "");
        spim_format_instruction(&prompt->text, &prompt->spim, address);
    } else if (permissions & MAY_READ) {
        const char *segment = address >= STACK_END              ? "Kernel Data"
                              : address >= process->stack_start ? "Stack"
                                                                : "Data";
        say(prompt, "%s seg @ 0x%08x (%d) = 0x%08x (%d)\n", segment, address, (int32_t)address,
            word, (int32_t)word);
    } else {
        fprintf(stderr, "Address 0x%08x (%d) to print_mem is out of bounds\n", address,
                (int32_t)address);
    }
    repeat_as(prompt, arena_format(&prompt->arena, "print 0x%x", address + 4));
}

static void print(SpimPrompt *prompt, const char *operands) {
    Register number = register_parse(slice_of(operands));
    uint32_t address = 0;
    if (!*operands) {
        fputs("Print what?\n", stderr);
    } else if (number < REGISTER_HI) {
        print_register(prompt, number);
    } else if (!print_special_register(prompt, operands) &&
               read_address(prompt, operands, &address)) {
        print_memory(prompt, address & ~3U);
    }
}

static void print_registers(SpimPrompt *prompt, const char *operands) {
    format_spim_registers(&prompt->text, machine_of(prompt), strcmp(operands, "hex") == 0);
}

static void print_symbols(SpimPrompt *prompt, const char *operands UNUSED) {
    const Object *image = prompt->spim.run.program.image;
    for (size_t i = 0; i < image->symbols.count; i++) {
        const Symbol *symbol = &image->symbols.items[i];
        if (symbol->binding != BINDING_LOCAL && symbol->section >= 0) {
            say(prompt, "g\t%s at 0x%08x\n", symbol->name, symbol->value);
        }
    }
}

static void dump_text(SpimPrompt *prompt, const char *operands, bool big_endian) {
    Program *program = &prompt->spim.run.program;
    const char *path = unquote(prompt, operands) ? unquote(prompt, operands) : "spim.dump";
    Excerpt text = {0};
    Diagnostics diagnostics = {0};
    if (image_excerpt(program->image, (SegmentChoice){0}, &text, &diagnostics)) {
        for (size_t offset = 0; offset < text.bytes.length; offset += 4) {
            write_number(text.bytes.bytes + offset, 4, big_endian,
                         spim_word(&prompt->spim, text.address + offset));
        }
        if (save_file(path, &text.bytes, OUTPUT_RESULTS)) {
            fprintf(stderr, "Dumped %zu words starting at 0x%08x to file %s\n",
                    text.bytes.length / 4, text.address, path);
        }
    }
    show_diagnostics(&diagnostics, &program->sources);
    buffer_free(&text.bytes);
}

static void dump(SpimPrompt *prompt, const char *operands) {
    dump_text(prompt, operands, true);
}

static void dump_native(SpimPrompt *prompt, const char *operands) {
    dump_text(prompt, operands, false);
}

// ---- Commands ----

static SpimAction help;

static const struct {
    const char *name;
    size_t shortest; // Prefix.
    SpimAction *action;
    bool needs_program;
    const char *operands, *summary;
} COMMANDS[] = {
    {"read", 2, read_file, false, "\"FILE\"", "Assemble a file, after those read so far"},
    {"load", 2, read_file, false, "\"FILE\"", "The same"},
    {".", 1, read_typed_code, false, "TEXT", "Assemble the rest of the line"},
    {"run", 2, run, true, "[ADDRESS]", "Start the program"},
    {"step", 1, step, true, "[N]", "Show and run N instructions"},
    {"continue", 1, go_on, true, "", "Run on from here"},
    {"print", 1, print, true, "REGISTER|ADDRESS", "Show it; an empty line shows the next"},
    {"print_symbols", 7, print_symbols, true, "", "List the global labels"},
    {"print_all_regs", 7, print_registers, true, "[hex]", "Show every register"},
    {"breakpoint", 1, set_breakpoint, true, "ADDRESS", "Stop there"},
    {"delete", 1, delete_breakpoint, true, "ADDRESS", "Stop there no longer"},
    {"list", 2, list_breakpoints, false, "", "List the breakpoints"},
    {"dump", 2, dump, true, "[\"FILE\"]", "Save the code as big-endian words, in spim.dump"},
    {"dumpnative", 5, dump_native, true, "[\"FILE\"]", "The same, little-endian"},
    {"reinitialize", 3, reinitialize, false, "", "Forget the program and the breakpoints"},
    {"help", 1, help, false, "", "Show this list"},
    {"?", 1, help, false, "", "The same"},
    {"exit", 2, leave, false, "", "Leave"},
    {"quit", 1, leave, false, "", "The same"},
};

static void help(SpimPrompt *prompt, const char *operands UNUSED) {
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        say(prompt, "%-15s%-18s%s\n", COMMANDS[i].name, COMMANDS[i].operands, COMMANDS[i].summary);
    }
    say(prompt, "\nAn ADDRESS is a number or a label. 'hilo debug' can also go backwards.\n");
}

static void obey(SpimPrompt *prompt, const char *line) {
    line += strspn(line, " \t");
    char *text = arena_copy_text(&prompt->arena, *line ? line : buffer_text(&prompt->repeated));
    for (size_t end = strlen(text); end && isspace((unsigned char)text[end - 1]); end--) {
        text[end - 1] = '\0';
    }
    repeat_as(prompt, text);
    size_t length = strcspn(text, " \t\"$");
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        if (length >= COMMANDS[i].shortest && strncmp(COMMANDS[i].name, text, length) == 0) {
            prompt->repeated.length *= COMMANDS[i].needs_program; // A file is not read twice.
            if (!COMMANDS[i].needs_program || load_if_needed(prompt)) {
                COMMANDS[i].action(prompt, text + length + strspn(text + length, " \t"));
            }
            return;
        }
    }
    fputs(*text ? "Unknown spim command\n" : "", stderr);
}

int spim_prompt(SpimSettings *settings) {
    static const char PROMPT[] = "(spim) ";
    SpimPrompt prompt = {.settings = settings};
    line_editor_start(NULL);
    open_program(&prompt);
    while (!prompt.is_over) {
        restore_terminal();
        say(&prompt, "%s", is_terminal(HANDLE_INPUT) ? "" : PROMPT);
        char *line = print_buffer(&prompt.text) ? line_editor_read(PROMPT) : NULL;
        prompt.is_over = !line;
        if (line) {
            obey(&prompt, line);
        }
        free(line);
        arena_free(&prompt.arena);
    }
    close_program(&prompt);
    buffer_free(&prompt.repeated);
    buffer_free(&prompt.text);
    return prompt.status;
}
