// What the checker's unit tests share: a program under the checker, and random instructions.

#ifndef HILO_TESTS_CHECK_BENCH_H
#define HILO_TESTS_CHECK_BENCH_H

#include "../support/unit.h"
#include "hilo/check.h"
#include "hilo/program.h"

static const CheckOptions BENCH_OPTIONS = {.keeps_consequences = true};

typedef struct {
    Sources sources;
    Object *image;
    Machine *machine;
    Process process;
    Diagnostics findings;
    Checker *checker;
} Bench;

static inline int64_t refuse(void *context, const HostRequest *request) {
    (void)context;
    (void)request;
    return -1;
}

static inline void bench_load(Bench *bench) {
    LoadOptions options = {.limits = DEFAULT_LIMITS, .host.serve = refuse};
    process_load(&bench->process, bench->machine, bench->image, &options);
    bench->checker = checker_new(&bench->process, BENCH_OPTIONS, &bench->findings);
}

static inline void bench_unload(Bench *bench) {
    checker_free(bench->checker);
    process_free(&bench->process);
    diagnostics_free(&bench->findings);
}

static inline void bench_open(Bench *bench, const char *text, bool big_endian) {
    *bench = (Bench){.machine = machine_new()};
    Source *file = sources_add(&bench->sources, "test.s", text, strlen(text));
    BuildOptions options = {.assembly.big_endian = big_endian, .link.layout = DEFAULT_LAYOUT};
    bench->image =
        program_build(&(SourceList){&file, 1, 1}, &bench->sources, &options, &bench->findings);
    assert_non_null(bench->image);
    diagnostics_free(&bench->findings);
    bench_load(bench);
}

static inline void bench_close(Bench *bench) {
    bench_unload(bench);
    machine_free(bench->machine);
    object_free(bench->image);
    sources_free(&bench->sources);
}

enum { USED_REGISTERS = 8, FRAME_BYTES = 16 };

static inline void add_random_instruction(Buffer *text, uint64_t *seed) {
    static const char *const THREE[] = {"addu", "subu", "and",  "or",   "xor", "nor",  "slt",
                                        "sllv", "srav", "srlv", "movz", "mul", "movn", "rotrv"};
    static const char *const IMMEDIATE[] = {"addiu", "andi", "ori", "xori", "sltiu"};
    static const char *const SHIFTS[] = {"sll", "srl", "sra", "rotr"};
    static const char *const TWO[] = {"seb", "seh", "wsbh", "clz", "move"};
    static const struct {
        const char *mnemonic;
        unsigned size;
    } ACCESSES[] = {{"lw", 4},  {"lh", 2}, {"lhu", 2}, {"lb", 1}, {"lbu", 1}, {"lwl", 1},
                    {"lwr", 1}, {"sw", 4}, {"sh", 2},  {"sb", 1}, {"swl", 1}, {"swr", 1}};
    unsigned rd = random_below(seed, USED_REGISTERS);
    unsigned rs = random_below(seed, USED_REGISTERS);
    unsigned rt = random_below(seed, USED_REGISTERS);
    unsigned pick = random_below(seed, 1 << 16);
    unsigned number = random_below(seed, 1 << 15) & (pick & 0x100 ? 0xff : 0xffff);
    switch (random_below(seed, 8)) {
    case 0:
        buffer_format(text, "%s $t%u, $t%u, $t%u\n", THREE[pick % COUNT_OF(THREE)], rd, rs, rt);
        break;
    case 1:
        buffer_format(text, "%s $t%u, $t%u, %u\n", IMMEDIATE[pick % COUNT_OF(IMMEDIATE)], rd, rs,
                      number);
        break;
    case 2:
        buffer_format(text, "%s $t%u, $t%u, %u\n", SHIFTS[pick % COUNT_OF(SHIFTS)], rd, rs,
                      number % 32);
        break;
    case 3:
        buffer_format(text, "%s $t%u, $t%u\n", TWO[pick % COUNT_OF(TWO)], rd, rs);
        break;
    case 4:
        buffer_format(text, "li $t%u, %u\n", rd, number << pick % 17);
        break;
    default:
        pick %= COUNT_OF(ACCESSES);
        buffer_format(text, "%s $t%u, %u($sp)\n", ACCESSES[pick].mnemonic, rd,
                      number % FRAME_BYTES & -ACCESSES[pick].size);
    }
}

#endif
