// Any words as code, on the interpreter and on the translator, which must agree at every stop. The
// first word picks the machine's settings. The rest are the text, the data and the registers too.

#include "fuzz.h"
#include "hilo/drop_ins.h"
#include "hilo/translate.h"

enum {
    TEXT = 0x00400fc0, // So that it crosses into a second page.
    DATA = 0x10010000,
    MOST_WORDS = 256,
    STOPS = 48
};

typedef struct {
    bool big_endian, delay_slots, is_drop_in, writable_text, has_handler;
    DialectName dialect;
    uint32_t budget, float_control;
    const uint8_t *words;
    uint32_t count;
} Case;

static Case read_case(const uint8_t *data, size_t size) {
    uint32_t bits = read_number(data, 4, false);
    return (Case){.big_endian = bits & 1,
                  .delay_slots = bits & 2,
                  .is_drop_in = bits & 4,
                  .writable_text = bits & 8,
                  .has_handler = bits & 16,
                  .dialect = (bits >> 5 & 7) % DIALECT_COUNT,
                  // Mostly more than the part that translated code leaves to the interpreter.
                  .budget = 1 + 3 * (bits >> 8 & 0xff),
                  .float_control = bits >> 16,
                  .words = data + 4,
                  .count = size / 4 - 1 < MOST_WORDS ? size / 4 - 1 : MOST_WORDS};
}

static uint32_t word_at(const Case *test, uint32_t index) {
    return read_number(test->words + index % test->count * 4, 4, false);
}

static void place_words(Machine *machine, const Case *test, uint32_t address,
                        unsigned permissions) {
    memory_map(machine->memory, address, 4 * test->count, permissions);
    for (uint32_t i = 0; i < test->count; i++) {
        uint8_t bytes[4];
        write_number(bytes, 4, test->big_endian, word_at(test, i));
        memory_poke(machine->memory, address + 4 * i, bytes, 4);
    }
}

static void load(Machine *machine, const Case *test) {
    machine_reset(machine);
    machine->big_endian = test->big_endian;
    machine->delay_slots = test->delay_slots;
    machine->exception_vector = test->has_handler ? EXCEPTION_VECTOR : 0;
    machine->quirks = dialect_settings(test->dialect)->quirks;
    if (test->is_drop_in) {
        machine->quirks = test->dialect == DIALECT_MARS ? MARS_QUIRKS : SPIM_QUIRKS;
    }
    place_words(machine, test, TEXT, MAY_READ | MAY_EXECUTE | test->writable_text * MAY_WRITE);
    memory_map(machine->memory, DATA - 0x8000, 0x10000, MAY_READ | MAY_WRITE);
    place_words(machine, test, DATA, MAY_READ | MAY_WRITE);
    if (test->has_handler) {
        place_words(machine, test, EXCEPTION_VECTOR, MAY_READ | MAY_EXECUTE);
    }
    uint32_t *registers = machine->processor.registers;
    for (uint32_t i = 0; i < 32; i++) {
        // The first half hold numbers, and the rest point into the data and then into the text.
        registers[i] = i < 16 ? word_at(test, test->count * 32 - i) : i < 24 ? DATA + i - 16 : TEXT;
        set_float_register(machine, FORMAT_SINGLE, i, word_at(test, test->count * 32 - i));
    }
    registers[REGISTER_ZERO] = 0;
    machine_set_float_control(machine, FLOAT_CONTROL_STATUS, test->float_control);
    machine_jump(machine, TEXT);
}

static bool has_strayed(const Machine *machine, Stop stop) {
    return stop == STOP_EXCEPTION && machine->exception.needed == MAY_EXECUTE;
}

// Goes past whatever stopped it, and back into the text if it has strayed.
static void resume(Machine *machine, const Case *test, Stop stop, uint32_t turn) {
    if (has_strayed(machine, stop)) {
        machine_jump(machine, TEXT + turn % test->count * 4);
    } else if (stop == STOP_EXCEPTION && test->has_handler && turn % 4 == 0) {
        machine_trap(machine, machine->exception);
    } else if (stop != STOP_BUDGET) {
        machine_finish_syscall(machine);
    }
}

// Both began as zeros, padding and all.
static bool same_bytes(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

// An engine need keep last_branch only for a delay slot, and for a fetch that fails.
static void compare_processors(const Machine *one, const Machine *other, Stop stop) {
    Processor copy;
    memcpy(&copy, &other->processor, sizeof copy);
    if (!machine_in_delay_slot(one) && !machine_in_delay_slot(other) && !has_strayed(one, stop)) {
        copy.last_branch = one->processor.last_branch;
    }
    require(same_bytes(&one->processor, &copy, sizeof copy), "the processors agree");
}

static void compare_pages(const Memory *one, const Memory *other) {
    static const uint8_t ZEROS[PAGE_BYTES];
    const Regions *regions = memory_regions(one);
    for (size_t i = 0; i < regions->count; i++) {
        Region region = regions->items[i];
        for (uint32_t page = region.first_page; page < region.end_page; page++) {
            const uint8_t *a = memory_peek_page(one, page), *b = memory_peek_page(other, page);
            require(same_bytes(a ? a : ZEROS, b ? b : ZEROS, PAGE_BYTES), "the memories agree");
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static Machine *translated;
    if (!translated) {
        translated = machine_new();
        translator_attach(translated, true);
    }
    Case test = size < 4 ? (Case){0} : read_case(data, size);
    if (test.count == 0) {
        return 0;
    }
    Machine *interpreted = shared_machine();
    load(interpreted, &test);
    load(translated, &test);
    for (uint32_t turn = 0; turn < STOPS; turn++) {
        Stop stop = machine_run(interpreted, test.budget);
        require(machine_run(translated, test.budget) == stop, "the stops agree");
        compare_processors(interpreted, translated, stop);
        require(same_bytes(&interpreted->exception, &translated->exception, sizeof(Exception)),
                "the exceptions agree");
        resume(interpreted, &test, stop, turn);
        resume(translated, &test, stop, turn);
    }
    compare_pages(interpreted->memory, translated->memory);
    return 0;
}
