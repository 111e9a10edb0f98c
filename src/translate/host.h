// All that the translator needs from the operating system and from the host's own processor.

#ifndef HILO_TRANSLATE_HOST_H
#define HILO_TRANSLATE_HOST_H

#include "machine/internals.h"
#include "translate/state.h"

#if defined(__x86_64__) && defined(__LP64__) && defined(__linux__) && !defined(HILO_NO_TRANSLATOR)
#define HOST_CAN_TRANSLATE 1
#else
#define HOST_CAN_TRANSLATE 0
#endif

enum {
    CODE_CAPACITY = 256 << 20,
    LONGEST_RUN = 1 << 22, // In instructions, and so also in calls that are open at once.
    FRAME_BYTES = PAGE_BYTES
};

// What a guest call puts on the host's stack.
typedef struct {
    const uint8_t *return_address;
    uint32_t stack_pointer; // The guest's.
    uint32_t procedure;     // Only if it was not known when the call was translated.
} HostCall;

// All that C and translated code share.
typedef struct Frame {
    // While the code runs, these stand in for the Processor's.
    uint32_t registers[REGISTER_W0];
    uint32_t last_branch, thread_pointer, call_depth;
    bool link_broken;

    Machine *machine;
    const Page *pages;
    uint32_t jump_target; // Of a jump whose delay slot changes its register.
    // For each guest word, the offset in `code` of the block that starts there, or 0.
    uint32_t *entries;
    uint8_t *code;
    int64_t budget;
    struct Tally *tallies;
    // Translated code has a stack of its own, which grows down from `stack`.
    const HostCall *stack;
    const uint8_t *stack_on_leaving, *stack_of_c;
    int32_t exit;
    uint32_t pinned[PIN_COUNT];
    uint32_t float_operation;   // The latest Operation that sets the FPU's cause, or OP_INVALID,
    uint64_t float_operands[3]; // and its fs, ft and fr.
    uint32_t (*read_float_control)(struct Frame *frame, unsigned number);
} Frame;

// If the code from `start` on faults, it leaves by that exit.
typedef struct {
    uint32_t start, exit;
} FaultSite;

// One reservation of addresses. The host provides memory only for the parts that are touched.
typedef struct {
    Frame *frame; // NULL until reserved.
    Backing backing;
    Array(FaultSite) fault_sites; // By position.
    uint32_t way_out;             // The code that leaves by the exit in RCX.
    unsigned fault_count;
    bool has_movbe;
} AddressSpace;

bool space_reserve(AddressSpace *space);
void space_free(AddressSpace *space);
// Copies code in. It is never writable and executable at once.
bool space_write_code(AddressSpace *space, uint32_t offset, const Buffer *bytes);
// Call this before running code that has FaultSites.
bool space_catch_faults(void);
// Calls the gateway at `offset` for a guest address, and returns the one at which it left off.
uint32_t space_run(AddressSpace *space, uint32_t offset, uint32_t address);

// Gives the host's FPU the guest's rounding, and no flag that the guest's lacks. Returns what to
// pass to host_floats_end.
uint32_t host_floats_begin(const FloatStatus *status);
unsigned host_float_flags(void); // As FloatFlags.
void host_floats_end(const FloatStatus *status, uint32_t saved);

#endif
