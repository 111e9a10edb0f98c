// Writes findings: one for each kind and line, at the user's own line, with the calls that led
// there. What only follows from an earlier finding is left out.

#include "check/checker.h"

const char *finding_name(FindingKind kind) {
    static const char *const NAMES[FINDING_KIND_COUNT] = {
        "uninitialized", "clobbered",      "callee-saved", "stack",       "return-address",
        "bounds",        "divide-by-zero", "overflow",     "overrun",     "unterminated",
        "fall-through",  "wrong-type",     "lost-result",  "endless-loop"};
    return NAMES[kind];
}

FindingKind finding_named(Slice name) {
    FindingKind kind = 0;
    while (kind < FINDING_KIND_COUNT && !slice_is(name, finding_name(kind))) {
        kind++;
    }
    return kind;
}

// Nothing calls an exception handler, so it answers for its own lines, wherever it came from.
static bool has_users_line(const Checker *checker, uint32_t address) {
    return (address >= STACK_END || !is_built_in_code(checker, address)) &&
           image_position(checker->image, address).line;
}

// What goes wrong inside a library belongs to the line that called it.
uint32_t find_user_address(const Checker *checker, uint32_t address) {
    uint32_t found = address;
    for (size_t i = checker->calls.count; !has_users_line(checker, found);) {
        if (i == 0) {
            return address;
        }
        found = checker->calls.items[--i].site;
    }
    return found;
}

static bool was_reported(const Checker *checker, FindingSite site, bool anywhere_on_line) {
    for (size_t i = 0; i < checker->reported.count; i++) {
        FindingSite earlier = checker->reported.items[i];
        if (earlier.kind == site.kind &&
            (earlier.address == site.address ||
             (anywhere_on_line && on_same_line(checker, earlier.address, site.address)))) {
            return true;
        }
    }
    return false;
}

bool was_found(const Checker *checker, FindingKind kind, uint32_t address) {
    return was_reported(checker, (FindingSite){.kind = kind, .address = address}, false);
}

// ---- Consequences ----

static bool is_hint(const Checker *checker, FindingKind kind) {
    return checker->options.hinted >> kind & 1;
}

// What the program does from here on shows nothing new, until this call or an outer one returns as
// it should.
void derail(Checker *checker) {
    Activations *calls = &checker->calls;
    if (!is_hint(checker, checker->current.kind)) {
        checker->state.derailed_depth = calls->count + 1;
        for (size_t i = 1; i <= 2 && i <= calls->count; i++) {
            calls->items[calls->count - i].is_watched = true;
        }
    }
}

// One return can break several rules, each by a mistake of its own.
static bool is_about_return(FindingKind kind) {
    return kind == FINDING_CALLEE_SAVED || kind == FINDING_STACK || kind == FINDING_RETURN_ADDRESS;
}

static bool is_about_size(FindingKind kind) {
    return kind == FINDING_BOUNDS || kind == FINDING_OVERRUN || kind == FINDING_UNTERMINATED;
}

// An endless loop is always reported, because it is why the program stops. So is each line that
// stores past a buffer, because each destroys something.
static bool is_consequence(const Checker *checker, FindingSite site) {
    if (site.kind == FINDING_ENDLESS_LOOP ||
        (checker->options.keeps_consequences && site.kind < FINDING_OVERRUN)) {
        return false;
    }
    bool follows_bad_stack = checker->calls.count && array_last(&checker->calls)->has_stack_finding;
    if (checker->state.derailed_depth || (follows_bad_stack && is_about_return(site.kind))) {
        return true;
    }
    for (size_t i = 0; i < checker->reported.count; i++) {
        FindingSite earlier = checker->reported.items[i];
        if (!earlier.time || (is_hint(checker, earlier.kind) && !is_hint(checker, site.kind))) {
            continue;
        }
        bool is_same_step = earlier.time == site.time && earlier.address == site.address;
        bool is_same_kind =
            earlier.kind == site.kind || (is_about_size(earlier.kind) && is_about_size(site.kind));
        if ((is_same_step && !is_about_return(site.kind)) ||
            (is_same_kind && site.subject && earlier.subject == site.subject &&
             site.kind != FINDING_BOUNDS)) {
            return true;
        }
    }
    return false;
}

// ---- Writing a finding ----

bool begin_finding_about(Checker *checker, FindingKind kind, uint32_t address, uint32_t subject) {
    FindingSite site = {kind, address, subject, checker->machine->processor.instructions + 1};
    if (!is_wanted(checker, kind) || checker->findings->warning_count > MAX_DIAGNOSTICS ||
        (is_hint(checker, kind) && checker->reported.count > MAX_DIAGNOSTICS) ||
        was_reported(checker, site, false)) {
        return false;
    }
    // Linux's loader is not the user's work.
    if (checker->image->dynamic.loader && address >= checker->image->dynamic.loader_address &&
        is_built_in_code(checker, address)) {
        return false;
    }
    checker->current = site;
    site.address = checker->user_address = find_user_address(checker, address);
    if (was_reported(checker, site, false)) {
        return false;
    }
    bool is_new = !was_reported(checker, site, true) && !is_consequence(checker, site);
    if (!is_new) {
        site.time = 0;
    }
    // A macro can give one line any number of addresses, and each search reads the whole list.
    if (is_new || checker->reported.count < 2 * MAX_DIAGNOSTICS) {
        array_push(&checker->reported, site);
    }
    return is_new;
}

bool begin_finding(Checker *checker, FindingKind kind, uint32_t address) {
    return begin_finding_about(checker, kind, address, 0);
}

PRINTF_LIKE(2) static void add_finding(Checker *checker, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report_v(checker->findings,
             is_hint(checker, checker->current.kind) ? SEVERITY_NOTE : SEVERITY_WARNING,
             finding_name(checker->current.kind),
             image_position(checker->image, checker->user_address), format, arguments);
    va_end(arguments);
}

// The line of a macro that an instruction came from, which is the one to change; or else its own.
static Position innermost_position(const Checker *checker, uint32_t address) {
    const Section *section = image_section_at(checker->image, address);
    const Line *found = NULL;
    for (size_t i = 0; section && i < section->expanded_lines.count; i++) {
        const Line *line = &section->expanded_lines.items[i];
        if (section->address + line->offset <= address &&
            (!found || line->offset > found->offset)) {
            found = line;
        }
    }
    if (!found || !on_same_line(checker, section->address + found->offset, address)) {
        return image_position(checker->image, address);
    }
    return (Position){.file = checker->image->files.items[found->file], .line = found->line};
}

void describe_finding(Checker *checker, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(&checker->words, format, arguments);
    va_end(arguments);
    add_finding(checker, "%s [%s]", message, finding_name(checker->current.kind));
    Position inner = innermost_position(checker, checker->user_address);
    if (inner.line != image_position(checker->image, checker->user_address).line) {
        report_note_at(checker->findings, inner, "it happens at this line of the macro");
    }
}

void note_line(Checker *checker, uint32_t address, const char *format, ...) {
    if (has_users_line(checker, address)) {
        va_list arguments;
        va_start(arguments, format);
        report_note_at(checker->findings, innermost_position(checker, address), "%s",
                       arena_vformat(&checker->words, format, arguments));
        va_end(arguments);
    }
}

// The machine's chain has already followed a call or return that the shadow stack has not.
static void report_calls(Checker *checker) {
    CallChain *chain = &checker->machine->processor.chain;
    const Transfer *transfer = &checker->state.transfer;
    uint32_t depth = chain->depth;
    const Call *left = &chain->calls[call_slot(depth)];
    if (transfer->kind == TRANSFER_CALL && depth > 0) {
        chain->depth--;
    } else if (transfer->kind == TRANSFER_RETURN && transfer->through == REGISTER_RA &&
               checker->calls.count && left->procedure == array_last(&checker->calls)->procedure) {
        chain->depth++;
    }
    process_report_calls(checker->process, checker->current.address, checker->findings);
    chain->depth = depth;
}

void finish_finding(Checker *checker, const char *advice) {
    Diagnostics *findings = checker->findings;
    if (!image_position(checker->image, checker->user_address).line) {
        report_note(findings, "the program is at 0x%08x", checker->current.address);
    }
    report_note(findings, "%s", advice);
    report_calls(checker);
    arena_free(&checker->words);
    if (checker->listener.found && !findings->dropping) {
        checker->listener.found(checker->listener.context, array_last(&findings->list));
    }
}

// ---- Pieces of text ----

static const char *keep_text(Checker *checker, Buffer *text) {
    const char *kept = arena_copy_text(&checker->words, buffer_text(text));
    buffer_free(text);
    return kept;
}

void list_register(RegisterList *list, Register number) {
    if (!memchr(list->items, number, list->count)) {
        list->items[list->count++] = number;
    }
}

const char *registers_text(Checker *checker, const RegisterList *list) {
    Buffer text = {0};
    for (unsigned i = 0; i < list->count; i++) {
        buffer_append_text(&text, i == 0 ? "" : i + 1 < list->count ? ", " : " and ");
        buffer_append_text(&text, register_name(list->items[i]));
    }
    return keep_text(checker, &text);
}

const char *subject_text(Checker *checker) {
    for (size_t i = checker->calls.count;
         checker->user_address != checker->current.address && i-- > 0;) {
        if (checker->calls.items[i].site == checker->user_address) {
            return name_text(checker, checker->calls.items[i].procedure);
        }
    }
    return has_users_line(checker, checker->user_address) ? "this line" : "the program";
}

const char *line_text(Checker *checker, uint32_t address) {
    if (!has_users_line(checker, address)) {
        return name_text(checker, address);
    }
    Position position = image_position(checker->image, address);
    const char *file = image_position(checker->image, checker->user_address).file;
    return file && strcmp(file, position.file) == 0
               ? arena_format(&checker->words, "line %u", position.line)
               : arena_format(&checker->words, "%s:%u", position.file, position.line);
}

const char *name_text(Checker *checker, uint32_t address) {
    Buffer text = {0};
    if (!image_format_address(&text, checker->image, address)) {
        buffer_format(&text, "0x%08x", address);
    }
    return keep_text(checker, &text);
}

const char *bytes_text(Checker *checker, uint32_t count) {
    return arena_format(&checker->words, count == 1 ? "%u byte" : "%u bytes", count);
}
