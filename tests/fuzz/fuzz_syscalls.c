// Any bytes as the syscalls that a program makes, Linux's or a course's. Each takes eight bytes:
// two choose it, and each of the other six chooses an argument.

#include "sandboxed.h"

static const char DATA[] = ".data\n"
                           "file: .asciiz \"a\"\n"
                           "folder: .asciiz \"d\"\n"
                           "inner: .asciiz \"d/../d/b\"\n"
                           "temporary: .asciiz \"/tmp/t\"\n"
                           "device: .asciiz \"/dev/zero\"\n"
                           "here: .asciiz \".\"\n"
                           "parts: .word room, 5, file, 1\n"
                           "action: .word 4, handler, 0, 0, 0, 0\n"
                           "times: .word 0, 1000, 0, 1000\n"
                           "ones: .word -1:16\n"
                           "room: .space 4096\n"
                           ".text\n"
                           "handler: jr $ra\n"
                           "main: addiu $sp, $sp, -32\n";

// $s0 has the result of the syscall before.
static const char *const OPERANDS[] = {
    "file",       "folder",     "inner",      "temporary", "device", "here",  "parts",  "action",
    "times",      "ones",       "room",       "handler",   "($s0)",  "($sp)", "-1",     "-100",
    "0x7fffffff", "0x80000000", "0x7ffff000", "0x102",     "0x802",  "0x812", "0x1000", "0x100000"};

static void add_syscall(Buffer *text, const uint8_t *bytes) {
    enum { LINUX_SYSCALLS = 450, COURSE_SYSCALLS = 64 };
    static const char *const REGISTERS[] = {"$a0", "$a1", "$a2", "$a3", "$t0", "$t1"};
    for (size_t i = 0; i < COUNT_OF(REGISTERS); i++) {
        unsigned choice = bytes[2 + i];
        if (choice < 128) {
            buffer_format(text, "li %s, %u\n", REGISTERS[i], choice % 48);
        } else {
            buffer_format(text, "la %s, %s\n", REGISTERS[i],
                          OPERANDS[(choice - 128) % COUNT_OF(OPERANDS)]);
        }
    }
    unsigned number = read_number(bytes, 2, false) % (LINUX_SYSCALLS + COURSE_SYSCALLS);
    buffer_format(text,
                  "sw $t0, 16($sp)\n sw $t1, 20($sp)\n li $v0, %u\n syscall\n move $s0, $v0\n",
                  number < LINUX_SYSCALLS ? 4000 + number : number - LINUX_SYSCALLS);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    enum { SYSCALL_BYTES = 8, MOST_SYSCALLS = 64 };
    Buffer text = {0};
    buffer_append_text(&text, DATA);
    for (size_t i = 0; i < least(size / SYSCALL_BYTES, MOST_SYSCALLS); i++) {
        add_syscall(&text, data + i * SYSCALL_BYTES);
    }
    Sources sources = {0};
    Source *file = sources_add(&sources, "fuzz.s", text.bytes, text.length);
    Object *image =
        build_image(&file, 1, &sources, (BuildOptions){.assembly.big_endian = size & 2});
    require(image != NULL, "the program builds");
    Settings settings = default_settings();
    settings.is_checked = size & 1;
    run_in_sandbox(image, &sources, settings);
    object_free(image);
    sources_free(&sources);
    buffer_free(&text);
    return 0;
}
