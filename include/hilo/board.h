// A board: the memories and devices around a bare processor, and its state after a reset. It is
// plain data, read from YAML. docs/boards.md gives the keys.

#ifndef HILO_BOARD_H
#define HILO_BOARD_H

#include "hilo/link.h"
#include "hilo/machine.h"

#define BUILT_IN_BOARDS "textbook|compact|mips32"

enum { MOST_MEMORIES = 8, MOST_DEVICES = 32, HOLDS_DATA = MAY_READ | MAY_WRITE };

typedef struct {
    uint32_t address;
    uint64_t size;
    unsigned permissions; // MAY_EXECUTE, HOLDS_DATA, or both.
} BoardMemory;

typedef enum {
    DEVICE_CONSOLE,
    DEVICE_EXIT,
    DEVICE_TIMER,
    DEVICE_REGISTER,
    DEVICE_ACKNOWLEDGE // A store to it ends the interrupt that --interrupt-at raised.
} DeviceKind;

enum { TIMER_CONTROL = 0, TIMER_PRESET = 4, TIMER_COUNT = 8, TIMER_BYTES = 12 };

typedef struct {
    DeviceKind kind;
    uint32_t address, size;
    uint32_t value;    // Of each of a register's words, after a reset.
    bool is_read_only; // A register that ignores stores.
    uint32_t line;     // A timer's bit in Cause.
} BoardDevice;

typedef struct Board {
    char name[64];
    BoardMemory memories[MOST_MEMORIES];
    Mirror mirrors[MOST_MIRRORS];
    BoardDevice devices[MOST_DEVICES];
    size_t memory_count, mirror_count, device_count;

    uint32_t text;        // The processor starts here.
    uint32_t data;        // May be AFTER_TEXT.
    uint32_t vector;      // Or 0, for none.
    bool has_boot_vector; // Status.BEV chooses the vector, as the architecture says.
    bool delay_slots, big_endian;
    DialectName dialect; // For sources that show no sign of a later one.

    uint32_t registers[32], status; // After a reset.
    uint32_t status_writable;       // 0 for the architecture's bits.
    uint32_t interrupt_line;        // The bit in Cause that --interrupt-at raises, or 0.
    bool lists_instructions;
    bool lacks[OPERATION_COUNT];
} Board;

// Reads a built-in board, or the file `name` in `folder`, which is empty or ends with a slash.
// Returns NULL after reporting what is wrong. The board belongs to `sources`.
const Board *board_open(const char *name, const char *folder, Sources *sources,
                        Diagnostics *diagnostics);

bool is_board_file(Source *file); // Rather than a suite, by its keys.

// ---- Addresses. Each of these may be in a mirror ----

uint32_t board_home(const Board *board, uint32_t address); // Where the mirror leads.
// The memory that holds all the bytes and has the permission, or NULL.
const BoardMemory *board_memory_at(const Board *board, uint32_t address, uint64_t size,
                                   Permission needed);
const BoardDevice *board_device_at(const Board *board, uint32_t address); // Or NULL.

// Whether one address can have both an instruction and other data, as in a Harvard machine.
bool board_has_two_spaces(const Board *board);
bool board_has_short_addresses(const Board *board); // Each fits in a load's offset.
Layout board_layout(const Board *board);
// Writes "the board textbook has data memory from 0x00000000 to 0x0000ffff".
void board_format_memories(Buffer *out, const Board *board, Permission needed);

#endif
