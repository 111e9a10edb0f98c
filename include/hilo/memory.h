// A machine's memory: 4 GiB of addresses in pages of 4 KiB, and what the program may do with each.
// How the pages are kept is private to src/machine.

#ifndef HILO_MEMORY_H
#define HILO_MEMORY_H

#include "hilo/isa.h"

typedef struct Memory Memory;

enum { PAGE_BITS = 12, PAGE_BYTES = 1 << PAGE_BITS, PAGE_COUNT = 1 << (32 - PAGE_BITS) };

// ---- Permissions ----

typedef enum {
    MAY_READ = 1,
    MAY_WRITE = 2,
    MAY_EXECUTE = 4,
    IS_DEVICE = 8,
    IS_DIVIDED = 16 // The machine's Wiring says what the program may do with each of its bytes.
} Permission;

typedef struct {
    uint32_t first_page, end_page;
    unsigned permissions;
} Region;

typedef Array(Region) Regions; // By address.

// Sets the Permissions of every page that the range touches, and keeps what is in them. New pages
// hold zeros. No permissions at all unmaps the pages, and what they held is lost.
void memory_map(Memory *memory, uint32_t address, uint64_t size, unsigned permissions);
unsigned memory_permissions(const Memory *memory, uint32_t address);
// How many bytes from `address`, up to `size`, have the permission.
uint32_t memory_extent(const Memory *memory, uint32_t address, uint32_t size,
                       Permission permission);
const Regions *memory_regions(const Memory *memory);
// Maps exactly these regions, as memory_map would, and unmaps all else.
void memory_set_regions(Memory *memory, const Regions *regions);

// ---- A board's ways with addresses ----

// A second place where the same bytes are seen, as in kseg0 and kseg1. It is whole pages.
typedef struct {
    uint32_t address, home;
    uint64_t size;
} Mirror;

enum { MOST_MIRRORS = 8 };

static inline uint32_t mirrored_address(const Mirror *mirrors, size_t count, uint32_t address) {
    for (size_t i = 0; i < count; i++) {
        if (address - mirrors[i].address < mirrors[i].size) {
            return address - mirrors[i].address + mirrors[i].home;
        }
    }
    return address;
}

// Only the homes are mapped and touched. Every function here that takes an address follows these.
void memory_set_mirrors(Memory *memory, const Mirror *mirrors, size_t count);
// Instructions come from another memory, so a store never changes one.
void memory_keep_code_apart(Memory *memory);

// ---- Reading and writing ----

// These copy everything, or nothing if the program itself could not. They never reach a device.
bool memory_read(Memory *memory, uint32_t address, void *bytes, uint32_t size);
bool memory_write(Memory *memory, uint32_t address, const void *bytes, uint32_t size);
// Writes whatever the permissions are: for the loader and the debugger.
void memory_poke(Memory *memory, uint32_t address, const void *bytes, uint32_t size);
// Appends the string at `address`, without its NUL. False if it runs into unreadable memory.
bool memory_read_string(Memory *memory, uint32_t address, Buffer *text);

// ---- Pages ----

// A page is "touched" when it is first read or written. Until then it costs the host nothing.
typedef Array(uint32_t) PageNumbers;

const PageNumbers *memory_touched_pages(const Memory *memory);
// The PAGE_BYTES of a page, whatever its permissions are, or NULL if it has not been touched.
const uint8_t *memory_peek_page(const Memory *memory, uint32_t number);
// From now on, a page that is first touched starts as a copy of the same page of `original`. This
// is not for a machine with a translator.
void memory_copy_on_touch(Memory *memory, const Memory *original);

// ---- Seeing writes ----

typedef struct {
    uint32_t start, size;
} Gap;

// Sees writes before they happen: for watchpoints, and for checkpoints that copy on write.
typedef struct {
    // Returns whether the rest of the page's writes may go unseen, until memory_guard_writes.
    bool (*before_write)(void *context, uint32_t address, uint32_t size);
    void *context;
    // Optional, for a page that it keeps: the bytes around this one whose writes may go unseen.
    Gap (*gap_around)(void *context, uint32_t address);
} WriteGuard;

void memory_set_guard(Memory *memory, WriteGuard guard); // One of zeros removes it.
// Shows the guard the next write to every page.
void memory_guard_writes(Memory *memory);

// ---- Decoded instructions ----

// Each word is decoded once, when it is first run.
typedef struct {
    Instruction instruction; // Its operation is OP_INVALID until then.
    RegisterUse registers;
    uint8_t class;                         // An InstructionClass.
    uint8_t bytes;                         // Loaded or stored.
    bool is_translated : 1, is_target : 1; // For the translator to set.
    int16_t hop; // How many places away a branch's target is, if in the same page; or 0.
    uint16_t route, lone_route; // Through the interpreter's quick loop.
} Decoded;

// Is shown instructions as memory forgets them: because they are overwritten, say.
typedef struct {
    void (*forgotten)(void *context, const Decoded *first, size_t count);
    void *context;
} CodeWatcher;

void memory_set_code_watcher(Memory *memory, CodeWatcher watcher); // One of zeros removes it.
// Forgets every decoded instruction, and returns how many there were. So the watcher is shown each
// instruction that has run since the last call.
size_t memory_forget_all_code(Memory *memory);

#endif
