// hilo as a library, for a CPU's testbench or a grading script. docs/embedding.md is its manual.
//
//     hilo_simulator *mips = hilo_new();
//     const char *files[] = {"sum.s"};
//     if (hilo_copy_file(mips, "sum.s") && hilo_build(mips, files, 1) && hilo_load(mips)) {
//         hilo_run(mips, 1000000);
//         printf("%s", hilo_output(mips, NULL));
//     }
//     fputs(hilo_message(mips), stderr);
//     hilo_free(mips);
//
// A function that returns false leaves the reason in hilo_message. Text that a function returns
// belongs to the simulator, and is good until the next call. Simulators share nothing, so each
// thread may have its own.

#ifndef HILO_H
#define HILO_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct hilo_simulator hilo_simulator;

const char *hilo_version(void);
hilo_simulator *hilo_new(void);
void hilo_free(hilo_simulator *simulator); // Takes NULL.

// What hilo has to say about the latest call that could fail, or about the latest run: errors,
// warnings, the checker's findings and the fault, as the command prints them. It may be empty.
const char *hilo_message(hilo_simulator *simulator);

// ---- Building and loading ----

// Takes an option of `hilo run` or `hilo sim` without its dashes, such as "dialect" and "mars", or
// "delay-slots" and "on". It holds from the next build or load on.
bool hilo_set(hilo_simulator *simulator, const char *name, const char *value);
void hilo_add_argument(hilo_simulator *simulator, const char *argument); // For the program's argv.

// A simulator has its own files, in memory. They are all that a build or a program can reach.
void hilo_put_file(hilo_simulator *simulator, const char *name, const void *bytes, size_t size);
bool hilo_copy_file(hilo_simulator *simulator, const char *path); // From the real disk.
// NULL if there is no such file. The bytes are followed by a NUL. `size` may be NULL.
const char *hilo_get_file(hilo_simulator *simulator, const char *name, size_t *size);

// Assembles and links those of its files: sources, objects, archives or one executable.
bool hilo_build(hilo_simulator *simulator, const char *const *names, size_t count);
// Starts the built program afresh, with no input or output yet. Its files stay as they are.
bool hilo_load(hilo_simulator *simulator);
// Builds and loads a program of just these instructions, with every register 0.
bool hilo_load_words(hilo_simulator *simulator, uint32_t address, const uint32_t *words,
                     size_t count);

// ---- Running ----

typedef enum {
    HILO_RUNNING, // It has run as many instructions as it was asked to.
    HILO_PAUSED,  // By hilo_pause.
    HILO_EXITED,  // After these three it does not run again until the next load.
    HILO_FAULTED, // So too if no program is loaded.
    HILO_LIMITED
} hilo_status;

hilo_status hilo_run(hilo_simulator *simulator, uint64_t instructions); // At most that many.
hilo_status hilo_step(hilo_simulator *simulator);
// For an observer or a device: ends the run once the present instruction is complete.
void hilo_pause(hilo_simulator *simulator);

int hilo_exit_status(const hilo_simulator *simulator); // As `hilo run` would give it.
uint64_t hilo_instructions(const hilo_simulator *simulator);
uint64_t hilo_cycles(const hilo_simulator *simulator); // 0 unless an option of `hilo sim` was set.

// Adds to what the program will read. Past that, its input has ended.
void hilo_add_input(hilo_simulator *simulator, const void *bytes, size_t size);
// All that the program has printed, followed by a NUL. `size` may be NULL.
const char *hilo_output(hilo_simulator *simulator, size_t *size);
const char *hilo_error_output(hilo_simulator *simulator, size_t *size);

// ---- Registers and memory ----

// The integer registers are 0 to 31. HILO_F0 + 12 is $f12, and HILO_CP0 + 14 is EPC.
enum { HILO_F0 = 32, HILO_HI = 64, HILO_LO, HILO_PC, HILO_FCSR, HILO_CP0 = 96 };

int hilo_register_number(const char *name); // Of "$t0", "$8", "$f2", "$hi" or "$pc"; or -1.
const char *hilo_register_name(int number); // NULL for coprocessor 0's, and for no register.
uint32_t hilo_register(const hilo_simulator *simulator, int number); // 0 for no register.
bool hilo_set_register(hilo_simulator *simulator, int number, uint32_t value);

// These copy everything, or nothing if some of it is not the program's memory. They can write text,
// and never reach a device. A word is in the program's byte order.
bool hilo_read_memory(hilo_simulator *simulator, uint32_t address, void *bytes, uint32_t size);
bool hilo_write_memory(hilo_simulator *simulator, uint32_t address, const void *bytes,
                       uint32_t size);
bool hilo_read_word(hilo_simulator *simulator, uint32_t address, uint32_t *word);
bool hilo_write_word(hilo_simulator *simulator, uint32_t address, uint32_t word);
// Gives the loaded program more memory to read and write, in whole pages of 4 KiB.
bool hilo_map_memory(hilo_simulator *simulator, uint32_t address, uint32_t size);

bool hilo_find_label(hilo_simulator *simulator, const char *name, uint32_t *address);
// The source line that an address came from, or 0. `file` may be NULL.
unsigned hilo_find_line(const hilo_simulator *simulator, uint32_t address, const char **file);
const char *hilo_disassemble(hilo_simulator *simulator, uint32_t word, uint32_t address);

// ---- Observing ----

// An instruction that has just run. Registers and memory are as it left them, but for HILO_PC.
typedef struct hilo_event hilo_event;
typedef void hilo_observer(void *context, const hilo_event *event);

// Calls `observer` after each instruction, in this and later loads. NULL stops that.
void hilo_observe(hilo_simulator *simulator, hilo_observer *observer, void *context);

uint32_t hilo_event_address(const hilo_event *event);
uint32_t hilo_event_word(const hilo_event *event);
bool hilo_event_trapped(const hilo_event *event); // To the program's handler. It wrote nothing.
// The number of each register that it wrote, by `index` from 0; -1 after the last.
int hilo_event_register(const hilo_event *event, unsigned index);
// Whether it was a load, or a store; and if so, of which bytes.
bool hilo_event_load(const hilo_event *event, uint32_t *address, uint32_t *size);
bool hilo_event_store(const hilo_event *event, uint32_t *address, uint32_t *size);

// ---- Memory-mapped devices ----

// `offset` is from the device's first address, and `size` is 1, 2 or 4.
typedef uint32_t hilo_device_read(void *context, uint32_t offset, unsigned size);
typedef void hilo_device_write(void *context, uint32_t offset, unsigned size, uint32_t value);

// Sends the program's loads and stores in that range to the two functions, from the next load on.
// Either may be NULL. The rest of a device's page reads as 0.
bool hilo_add_device(hilo_simulator *simulator, uint32_t address, uint32_t size,
                     hilo_device_read *read, hilo_device_write *write, void *context);

#ifdef __cplusplus
}
#endif

#endif
