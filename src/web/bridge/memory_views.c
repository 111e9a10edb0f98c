// Memory as text, as data, as a stack of frames and as a picture.

#include "web/bridge/workbench.h"

enum { MOST_FRAMES = 40, MOST_FRAME_WORDS = 64, MOST_LANDMARKS = 2000 };

// ---- Text ----

void describe_instruction(Workbench *workbench, uint32_t address) {
    Buffer *json = &workbench->answer;
    uint32_t word = machine_word(workbench->machine, address);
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

static const char *label_at(const Workbench *workbench, uint32_t address) {
    const Symbol *symbol = image_symbol_at(workbench->project->image, address);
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
        json_text(json, "label", label_at(workbench, address));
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

// Its names are the registers that `frame` saved there, or with no frame its labels.
static void describe_word(Workbench *workbench, uint32_t address, const StackFrame *frame) {
    Buffer *json = &workbench->answer;
    uint64_t value = 0;
    json_open(json, NULL, '{');
    json_number(json, "address", address);
    if (machine_read(workbench->machine, address, 4, &value)) {
        json_number(json, "value", value);
    }
    json_open(json, "names", '[');
    for (size_t i = 0; frame && i < frame->saved_count; i++) {
        if (frame->saved[i].address == address) {
            json_text(json, NULL, register_name(frame->saved[i].number));
        }
    }
    for (uint32_t byte = 0; !frame && byte < 4; byte++) {
        json_text(json, NULL, label_at(workbench, address + byte));
    }
    json_close(json, ']');
    json_close(json, '}');
}

static void describe_words(Workbench *workbench, uint32_t address, uint32_t count,
                           const StackFrame *frame) {
    json_open(&workbench->answer, "words", '[');
    for (uint32_t i = 0; i < count; i++) {
        describe_word(workbench, address + 4 * i, frame);
    }
    json_close(&workbench->answer, ']');
}

EXPORT("data")
const char *page_data(Workbench *workbench, uint32_t address, uint32_t count) {
    json_flag(begin_answer(workbench, '{'), "isBigEndian", workbench->machine->big_endian);
    describe_words(workbench, address, count, NULL);
    return end_answer(workbench);
}

static void describe_frame(Workbench *workbench, const StackFrame *frame) {
    Buffer *json = &workbench->answer;
    uint32_t size = frame->top > frame->bottom ? frame->top - frame->bottom : 0;
    json_open(json, NULL, '{');
    json_text(json, "procedure", frame->procedure ? frame->procedure->name : "the program");
    json_place(json, "place", debugger_position(workbench->debugger, frame->frame.address));
    json_number(json, "size", size);
    describe_words(workbench, frame->bottom & ~3U,
                   size / 4 < MOST_FRAME_WORDS ? size / 4 : MOST_FRAME_WORDS, frame);
    json_close(json, '}');
}

EXPORT("stack") const char *page_stack(Workbench *workbench) {
    const uint32_t *registers = workbench->machine->processor.registers;
    StackFrames frames = {0};
    debugger_frames(workbench->debugger, &frames);
    Buffer *json = begin_answer(workbench, '{');
    size_t depth = 0;
    json_open(json, "frames", '[');
    for (size_t i = 0; i < frames.count; i++) {
        depth += 1 + frames.items[i].frame.skipped;
        if (i < MOST_FRAMES) {
            describe_frame(workbench, &frames.items[i]);
        }
    }
    json_close(json, ']');
    json_number(json, "depth", depth);
    json_number(json, "stackPointer", registers[REGISTER_SP]);
    json_number(json, "framePointer", registers[REGISTER_FP]);
    json_flag(json, "isBigEndian", workbench->machine->big_endian);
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
    bitmap_draw(&bitmap, workbench->machine, pixels);
    Buffer *json = begin_answer(workbench, '{');
    json_number(json, "width", bitmap.width);
    json_number(json, "height", bitmap.height);
    json_number(json, "address", (uintptr_t)pixels);
    return end_answer(workbench);
}
