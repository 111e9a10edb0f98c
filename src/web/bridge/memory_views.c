// Memory as text, as data, as a stack of frames and as a picture.

#include "web/bridge/workbench.h"

enum { MOST_LANDMARKS = 2000 };

// ---- Text ----

void describe_instruction(Workbench *workbench, uint32_t address) {
    Buffer *json = &workbench->answer;
    uint32_t word = machine_word(workbench->session.machine, address);
    Buffer target = {0};
    Buffer text = {0};
    bool is_named = image_format_address(&target, workbench->project->image,
                                         instruction_decode(word, address).immediate);
    disassemble(&text, word, address, is_named ? buffer_text(&target) : NULL);
    buffer_free(&target);
    json_number(json, "address", address);
    json_number(json, "word", word);
    json_take(json, "instruction", &text);
    json_place(json, "place", debugger_position(workbench->debugger, address));
}

static const char *label_at(const Object *image, uint32_t address) {
    const Symbol *symbol = image_symbol_at(image, address);
    return symbol && symbol->value == address ? symbol->name : NULL;
}

EXPORT("text") const char *page_text(Workbench *workbench, uint32_t address, uint32_t count) {
    Buffer *json = begin_answer(workbench, '[');
    for (; count--; address += 4) {
        const Section *section = image_section_at(workbench->project->image, address);
        if (!section || !section_is_code(section)) {
            continue;
        }
        json_open(json, NULL, '{');
        describe_instruction(workbench, address);
        json_text(json, "label", label_at(workbench->project->image, address));
        Position position = debugger_position(workbench->debugger, address);
        if (position.file &&
            debugger_line_extent(workbench->debugger, address).address == address) {
            json_slice(json, "source",
                       sources_line(&workbench->project->sources, position.file, position.line));
        }
        json_close(json, '}');
    }
    return end_answer(workbench);
}

EXPORT("landmarks") const char *page_landmarks(Workbench *workbench) {
    const Object *image = workbench->project->image;
    Buffer *json = begin_answer(workbench, '[');
    for (size_t i = 0, count = 0; i < image->symbols.count && count < MOST_LANDMARKS; i++) {
        const Symbol *symbol = &image->symbols.items[i];
        const Section *section =
            symbol->section >= 0 ? &image->sections.items[symbol->section] : NULL;
        if (section && !section->is_built_in && symbol->type != SYMBOL_INTERNAL) {
            json_open(json, NULL, '{');
            json_text(json, "name", symbol->name);
            json_number(json, "address", symbol->value);
            json_flag(json, "isCode", section_is_code(section));
            json_close(json, '}');
            count++;
        }
    }
    return end_answer(workbench);
}

// ---- Data and the stack ----

// Leaves the word's object open.
static void open_word(Workbench *workbench, uint32_t address) {
    Buffer *json = &workbench->answer;
    uint64_t value = 0;
    json_open(json, NULL, '{');
    json_number(json, "address", address);
    if (machine_read(workbench->session.machine, address, 4, &value)) {
        json_number(json, "value", value);
    }
}

static void describe_labels(Workbench *workbench, uint32_t address) {
    Buffer *json = &workbench->answer;
    json_open(json, "labels", '[');
    for (uint32_t offset = 0; offset < 4; offset++) {
        const char *name = label_at(image_data(workbench->project->image), address + offset);
        if (name) {
            json_open(json, NULL, '{');
            json_text(json, "name", name);
            json_number(json, "offset", offset);
            json_close(json, '}');
        }
    }
    json_close(json, ']');
}

EXPORT("data")
const char *page_data(Workbench *workbench, uint32_t address, uint32_t count) {
    Buffer *json = begin_answer(workbench, '[');
    for (; count--; address += 4) {
        open_word(workbench, address);
        describe_labels(workbench, address);
        json_close(json, '}');
    }
    return end_answer(workbench);
}

static const char *register_saved_at(const StackFrame *frame, uint32_t address) {
    for (size_t i = 0; i < frame->saved_count; i++) {
        if (frame->saved[i].address == address) {
            return register_name(frame->saved[i].number);
        }
    }
    return NULL;
}

// The lowest address above `address` where the frame has saved a register, or else its top.
static uint32_t next_saved(const StackFrame *frame, uint32_t address) {
    uint32_t next = frame->top;
    for (size_t i = 0; i < frame->saved_count; i++) {
        if (frame->saved[i].address > address && frame->saved[i].address < next) {
            next = frame->saved[i].address;
        }
    }
    return next;
}

// Past its first `most_words`, a frame shows only the registers that it has saved.
static void describe_frame(Workbench *workbench, const StackFrame *frame, uint32_t most_words) {
    Buffer *json = &workbench->answer;
    json_open(json, NULL, '{');
    json_text(json, "procedure", frame->procedure ? frame->procedure->name : "the program");
    json_place(json, "place", debugger_position(workbench->debugger, frame->frame.address));
    json_number(json, "bottom", frame->bottom);
    json_number(json, "top", frame->top);
    json_number(json, "skipped", frame->frame.skipped);
    json_open(json, "words", '[');
    uint32_t count = 0;
    for (uint64_t address = frame->bottom & ~3U; address < frame->top;) {
        open_word(workbench, address);
        json_text(json, "saved", register_saved_at(frame, address));
        json_close(json, '}');
        if (++count < most_words) {
            address += 4;
        } else {
            address = next_saved(frame, address);
        }
    }
    json_close(json, ']');
    json_close(json, '}');
}

EXPORT("stack")
const char *page_stack(Workbench *workbench, uint32_t most_frames, uint32_t most_words) {
    const uint32_t *registers = workbench->session.machine->processor.registers;
    StackFrames frames = {0};
    debugger_frames(workbench->debugger, &frames);
    Buffer *json = begin_answer(workbench, '{');
    size_t outer = 0;
    json_open(json, "frames", '[');
    for (size_t i = 0; i < frames.count; i++) {
        if (i < most_frames) {
            describe_frame(workbench, &frames.items[i], most_words);
        } else {
            outer += 1 + frames.items[i].frame.skipped;
        }
    }
    json_close(json, ']');
    json_number(json, "outerFrames", outer);
    json_number(json, "stackPointer", registers[REGISTER_SP]);
    json_number(json, "framePointer", registers[REGISTER_FP]);
    array_free(&frames);
    return end_answer(workbench);
}

// ---- The bitmap display ----

// The page does the enlarging, so the picture has one pixel for each unit. The answer gives the
// address of the pixels, which the worker must release.
EXPORT("picture") const char *page_picture(Workbench *workbench, const char *setting) {
    Bitmap bitmap;
    const char *problem = bitmap_parse(setting, &bitmap);
    if (problem) {
        return answer_problem(workbench, problem);
    }
    if (bitmap.unit_width == bitmap.unit_height) {
        uint32_t unit = bitmap.unit_width;
        bitmap = (Bitmap){bitmap.width / unit, bitmap.height / unit, 1, 1, bitmap.base};
    }
    uint8_t *pixels = reallocate(NULL, 4 * bitmap.width * bitmap.height);
    bitmap_draw(&bitmap, workbench->session.machine, pixels);
    Buffer *json = begin_answer(workbench, '{');
    json_number(json, "width", bitmap.width);
    json_number(json, "height", bitmap.height);
    json_number(json, "address", (uintptr_t)pixels);
    return end_answer(workbench);
}
