// The translator's dealings with x86-64 Linux: its addresses, its faults and its FPU's flags.
//
// The reservation is laid out as: entries, stack, frame, code, guest memory, and a page for a
// load that runs off the end.

#include "translate/host.h"

#if HOST_CAN_TRANSLATE

#include <asm/prctl.h>
#include <cpuid.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <xmmintrin.h>

// ---- Addresses ----

#define GUEST_BYTES ((size_t)PAGE_COUNT * PAGE_BYTES)
#define HUGE_PAGE_BYTES ((size_t)2 << 20)
// Huge pages suit a large array, but would cost milliseconds to clear for a little of the stack.
#define LARGEST_SPARSE_REGION ((size_t)8 << 20)
// It has room for a signal's handler too.
#define HOST_STACK_BYTES (LONGEST_RUN * sizeof(HostCall) + HUGE_PAGE_BYTES)
#define RESERVED_BYTES (2 * GUEST_BYTES + HOST_STACK_BYTES + CODE_CAPACITY + 2 * HUGE_PAGE_BYTES)

static bool protect_guest(uint8_t *start, uint64_t size, unsigned permissions) {
    int protection =
        (permissions & MAY_READ ? PROT_READ : 0) | (permissions & MAY_WRITE ? PROT_WRITE : 0);
    if (size > LARGEST_SPARSE_REGION) {
        madvise(start, size, permissions ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
    }
    return mprotect(start, size, protection) == 0 &&
           (permissions || madvise(start, size, MADV_DONTNEED) == 0);
}

// Linux leaves the register GS to the program, and each thread has its own. Translated code counts
// guest addresses from it.
static bool point_segment_at(const uint8_t *guest_memory) {
    static _Thread_local const uint8_t *present;
    if (present != guest_memory && syscall(SYS_arch_prctl, ARCH_SET_GS, guest_memory) == 0) {
        present = guest_memory;
    }
    return present == guest_memory;
}

// Sanitized builds pretend not to have it, so that the tests also run the code for older hosts.
static bool host_has_movbe(void) {
#ifdef HILO_SANITIZED
    return false;
#else
    unsigned ignored = 0;
    unsigned features = 0;
    __cpuid(1, ignored, ignored, features, ignored);
    return features & bit_MOVBE;
#endif
}

bool space_reserve(AddressSpace *space) {
    uint8_t *start =
        mmap(NULL, RESERVED_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) {
        return false;
    }
    uint8_t *code = start + GUEST_BYTES + HOST_STACK_BYTES;
    uint8_t *guest = code + CODE_CAPACITY + -(uintptr_t)start % HUGE_PAGE_BYTES;
    Frame *frame = (Frame *)(code - FRAME_BYTES);
    if (mprotect(start, code - start, PROT_READ | PROT_WRITE) != 0 || !point_segment_at(guest)) {
        munmap(start, RESERVED_BYTES);
        return false;
    }
    madvise(start, RESERVED_BYTES, MADV_NOHUGEPAGE);
    *frame = (Frame){.entries = (uint32_t *)start, .code = code, .stack = (HostCall *)frame - 1};
    *space = (AddressSpace){
        .frame = frame, .backing = {guest, protect_guest}, .has_movbe = host_has_movbe()};
    return true;
}

void space_free(AddressSpace *space) {
    if (space->frame) {
        munmap(space->frame->entries, RESERVED_BYTES);
    }
    array_free(&space->fault_sites);
}

bool space_write_code(AddressSpace *space, uint32_t offset, const Buffer *bytes) {
    uint8_t *first_page = space->frame->code + offset - offset % PAGE_BYTES;
    size_t size = offset % PAGE_BYTES + bytes->length;
    if (mprotect(first_page, size, PROT_READ | PROT_WRITE) != 0) {
        return false;
    }
    memcpy(space->frame->code + offset, bytes->bytes, bytes->length);
    return mprotect(first_page, size, PROT_READ | PROT_EXEC) == 0;
}

// ---- Faults ----

// A signal's handler is given no context, so these two cannot belong to a machine.
static _Thread_local AddressSpace *volatile running;
static struct sigaction earlier_action;

static uint32_t exit_for(const AddressSpace *space, uint32_t position) {
    size_t low = 0;
    for (size_t high = space->fault_sites.count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        if (space->fault_sites.items[middle].start <= position) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return space->fault_sites.items[low].exit;
}

static void handle_fault(int number, siginfo_t *information, void *context) {
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    AddressSpace *space = running;
    uintptr_t offset = space ? registers[REG_RIP] - (uintptr_t)space->frame->code : CODE_CAPACITY;
    bool was_sent = information->si_code <= 0;
    if (offset < CODE_CAPACITY && !was_sent && space->fault_sites.count) {
        registers[REG_RCX] = exit_for(space, offset);
        registers[REG_RIP] = (greg_t)(space->frame->code + space->way_out);
        space->fault_count++;
    } else if (earlier_action.sa_flags & SA_SIGINFO) {
        earlier_action.sa_sigaction(number, information, context);
    } else {
        sigaction(number, &earlier_action, NULL);
        raise(number);
    }
}

// Of several threads, only the first finds another handler, so they need no lock.
bool space_catch_faults(void) {
    struct sigaction action = {.sa_sigaction = handle_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    struct sigaction found;
    sigset_t faults;
    sigemptyset(&faults);
    sigaddset(&faults, SIGSEGV);
    if (sigprocmask(SIG_UNBLOCK, &faults, NULL) != 0 || sigaction(SIGSEGV, &action, &found) != 0) {
        return false;
    }
    if (found.sa_sigaction != handle_fault) {
        earlier_action = found;
    }
    return true;
}

uint32_t space_run(AddressSpace *space, uint32_t offset, uint32_t address) {
    typedef uint32_t Gateway(uint32_t address);
    Gateway *gateway = (Gateway *)(space->frame->code + offset);
    point_segment_at(space->backing.base);
    running = space;
    address = gateway(address);
    running = NULL;
    return address;
}

// ---- Floating point ----

// "Invalid" is not among these: it comes with a NaN, and NaNs are left to the interpreter.
static const struct {
    unsigned host, guest;
} FLAGS[] = {{_MM_EXCEPT_INEXACT, FLAG_INEXACT},
             {_MM_EXCEPT_UNDERFLOW, FLAG_UNDERFLOW},
             {_MM_EXCEPT_OVERFLOW, FLAG_OVERFLOW},
             {_MM_EXCEPT_DIV_ZERO, FLAG_DIVIDE_BY_ZERO}};

static unsigned control_for(const FloatStatus *status) {
    static const unsigned ROUNDINGS[] = {_MM_ROUND_NEAREST, _MM_ROUND_TOWARD_ZERO, _MM_ROUND_UP,
                                         _MM_ROUND_DOWN};
    return _MM_MASK_MASK | ROUNDINGS[status->rounding];
}

// Setting the host's control register is slow, and seldom needed.
uint32_t host_floats_begin(const FloatStatus *status) {
    unsigned harmless = _MM_EXCEPT_INVALID | _MM_EXCEPT_DENORM;
    for (size_t i = 0; i < COUNT_OF(FLAGS); i++) {
        if (status->flags & FLAGS[i].guest) {
            harmless |= FLAGS[i].host;
        }
    }
    unsigned saved = _mm_getcsr();
    if ((saved & ~harmless) != control_for(status)) {
        _mm_setcsr(control_for(status));
    }
    return saved;
}

unsigned host_float_flags(void) {
    unsigned control = _mm_getcsr();
    unsigned flags = 0;
    for (size_t i = 0; i < COUNT_OF(FLAGS); i++) {
        if (control & FLAGS[i].host) {
            flags |= FLAGS[i].guest;
        }
    }
    return flags;
}

void host_floats_end(const FloatStatus *status, uint32_t saved) {
    if ((saved & ~_MM_EXCEPT_MASK) != control_for(status)) {
        _mm_setcsr(saved);
    }
}

#endif
