// Register allocation. MIPS has 32 registers, and x86-64 has only twelve to spare. So twelve guest
// registers at a time are pinned to them. The others stay in the Frame, where an x86
// instruction can use them directly. With $t0 in ebx and $t1 in edx, but $s5 not pinned:
//
//     addu $t0, $t0, $t1    add ebx, edx
//     addu $t0, $t0, $s5    add ebx, [where $s5 is]
//
// The Plan pins the twelve that the whole program uses most, so nothing is saved or loaded at a
// call. A loop swaps some of them for the ones that it uses more. So does a single instruction, if
// its operand is about to be used several times: it takes the pin that will be idle for longest.
//
// Floating-point registers are pinned in pairs, because a double lies in a pair, and never swapped.

#include "translate/compiler.h"

const HostRegister PINNED_HOST_REGISTERS[PIN_COUNT] = {RBX, RBP, RSI, RDI, RDX, R8,
                                                       R9,  R10, R11, R12, R13, R15};

enum { FIRST_FLOAT_PIN = XMM5, FLOAT_PINS = 11 };

// ---- For the whole program ----

int pin_of(const Pins *pins, Register number) {
    for (int pin = 0; pin < PIN_COUNT; pin++) {
        if (pins->guests[pin] == number) {
            return pin;
        }
    }
    return -1;
}

static bool is_integer(Register number) {
    return number < GENERAL_REGISTERS || number == REGISTER_HI || number == REGISTER_LO;
}

static Register busiest_not_pinned(const Pins *pins, const Weights *weights) {
    Register best = REGISTER_ZERO;
    for (Register number = REGISTER_AT; number <= REGISTER_LO; number++) {
        if (is_integer(number) && (!best || weights->of[number] > weights->of[best]) &&
            pin_of(pins, number) < 0) {
            best = number;
        }
    }
    return best;
}

static void choose_float_pins(Plan *plan, const Weights *weights) {
    const float *of = &weights->of[REGISTER_F0];
    memset(plan->float_pins, 0, sizeof plan->float_pins);
    for (unsigned pin = FIRST_FLOAT_PIN; pin < FIRST_FLOAT_PIN + FLOAT_PINS; pin++) {
        unsigned best = 0;
        float most = 0;
        for (unsigned pair = 0; pair < 32; pair += 2) {
            if (!plan->float_pins[pair] && of[pair] + of[pair + 1] > most) {
                most = of[pair] + of[pair + 1];
                best = pair;
            }
        }
        if (most > 0) {
            plan->float_pins[best] = pin;
        }
    }
}

void choose_pins(Plan *plan, const Weights *weights) {
    plan->pins = (Pins){0};
    for (unsigned i = 0; i < PIN_COUNT; i++) {
        plan->pins.guests[i] = busiest_not_pinned(&plan->pins, weights);
    }
    choose_float_pins(plan, weights);
}

// ---- For a loop ----

// A swap is a store and a load. The host can often overlap them with other work.
static const float COST_OF_SWAP = 2.5F;

// Sooner or later the pin must be swapped back to what the Plan says, unless this swap does that,
// or an earlier one has made it necessary already.
static float cost_of_swap(const Compiler *compiler, const Pins *pins, unsigned pin, Register to) {
    Register planned = compiler->plan.pins.guests[pin];
    return COST_OF_SWAP * (float)(1 + (to != planned) - (pins->guests[pin] != planned));
}

void improve_pins(Compiler *compiler, const Weights *weights) {
    Pins pins = compiler->now.pins;
    for (unsigned swaps = 0; swaps < PIN_COUNT; swaps++) {
        Register wanted = busiest_not_pinned(&pins, weights);
        int best = -1;
        float best_gain = 0;
        for (unsigned pin = 0; pin < PIN_COUNT; pin++) {
            float gain = weights->of[wanted] - weights->of[pins.guests[pin]] -
                         cost_of_swap(compiler, &pins, pin, wanted);
            if (gain > best_gain) {
                best_gain = gain;
                best = (int)pin;
            }
        }
        if (best < 0) {
            break;
        }
        pins.guests[best] = wanted;
    }
    change_pins(compiler, &pins);
}

// ---- Swapping ----

static void save_pin(Compiler *compiler, unsigned pin) {
    if (!(compiler->known.clean_pins & 1U << pin)) {
        x86_move(CODE, register_home(compiler->now.pins.guests[pin]),
                 in_register(PINNED_HOST_REGISTERS[pin]));
    }
    compiler->known.clean_pins &= ~(1U << pin);
}

static void load_pin(Compiler *compiler, unsigned pin, Register number) {
    x86_move(CODE, in_register(PINNED_HOST_REGISTERS[pin]), register_home(number));
    compiler->known.clean_pins |= 1U << pin;
}

// All the stores come first, since a register may be moving from one pin to another.
void change_pins(Compiler *compiler, const Pins *pins) {
    const uint8_t *old = compiler->now.pins.guests;
    for (unsigned pin = 0; pin < PIN_COUNT; pin++) {
        if (old[pin] != pins->guests[pin]) {
            save_pin(compiler, pin);
        }
    }
    for (unsigned pin = 0; pin < PIN_COUNT; pin++) {
        if (old[pin] != pins->guests[pin]) {
            load_pin(compiler, pin, pins->guests[pin]);
        }
    }
    compiler->now.pins = *pins;
}

void note_write(Compiler *compiler, Register number) {
    forget_postponed(compiler, number);
    int pin = pin_of(&compiler->now.pins, number);
    if (pin >= 0) {
        compiler->known.clean_pins &= ~(1U << pin);
    }
    if (number == compiler->now.unloaded) {
        compiler->now.unloaded = REGISTER_ZERO;
    }
}

// ---- For one instruction ----

// Gives each Register a bit for each pin that its value depends on.
static void map_pins(const Compiler *compiler, uint16_t bit_of[REGISTER_COUNT]) {
    for (unsigned pin = 0; pin < PIN_COUNT; pin++) {
        bit_of[compiler->now.pins.guests[pin]] = 1U << pin;
    }
    for (unsigned i = 0; i < compiler->postponed.count; i++) {
        const Postponed *value = &compiler->postponed.items[i];
        bit_of[value->number] |= bit_of[value->left] | bit_of[value->right];
    }
}

// Belady's rule: of the pins, take the one whose next use is furthest away. Returns -1 if `wanted`
// is not used enough before then. The pins of the operands of `in_use` are not taken.
static int pin_to_take(const Compiler *compiler, Register wanted, Postponed in_use) {
    const Decoded *const *upcoming = compiler->upcoming.next;
    const Pins *pins = &compiler->now.pins;
    uint16_t bit_of[REGISTER_COUNT] = {0};
    map_pins(compiler, bit_of);
    unsigned idle = ((1U << PIN_COUNT) - 1) & ~(bit_of[in_use.left] | bit_of[in_use.right]);
    float weight = 0;
    for (; *upcoming; upcoming++) {
        // To overlook a rare further operand can only cost time.
        const uint8_t *reads = (*upcoming)->registers.reads;
        const uint8_t *writes = (*upcoming)->registers.writes;
        unsigned used = bit_of[reads[0]] | bit_of[reads[1]] | bit_of[writes[0]];
        if (!(idle & ~used)) {
            break;
        }
        idle &= ~used;
        weight += (float)((reads[0] == wanted || reads[1] == wanted) + 2 * (writes[0] == wanted));
    }
    int best = -1;
    float least_cost = weight;
    for (unsigned pin = 0; pin < PIN_COUNT; pin++) {
        // If the list ran out, a call or a join may be near, and will want its own pins back.
        float cost = *upcoming ? 3 : cost_of_swap(compiler, pins, pin, wanted);
        if (idle & 1U << pin && cost < least_cost) {
            least_cost = cost;
            best = (int)pin;
        }
    }
    return best;
}

static void pin_operand(Compiler *compiler, Register number, bool is_read, Postponed in_use) {
    if (!compiler->upcoming.is_hot || !is_integer(number) ||
        pin_of(&compiler->now.pins, number) >= 0) {
        return;
    }
    int pin = pin_to_take(compiler, number, in_use);
    if (pin < 0) {
        return;
    }
    const Postponed *value = postponed_value(compiler, number);
    save_pin(compiler, pin);
    if (value ? depends_on(value, number) : is_read) {
        load_pin(compiler, pin, number);
    } else if (!value) {
        compiler->now.unloaded = number;
    }
    compiler->now.pins.guests[pin] = number;
}

void pin_result(Compiler *compiler, const Postponed *sum) {
    pin_operand(compiler, sum->number, depends_on(sum, sum->number), *sum);
}

// Whether the instruction can use the register's postponed value, and not look at the register.
static bool sees_through(const Compiler *compiler, const Decoded *decoded, Register number) {
    const Postponed *value = postponed_value(compiler, number);
    return value && !depends_on(value, number) &&
           (is_constant(value) || is_addition(compiler, &decoded->instruction) ||
            number == fused_operand(compiler, &decoded->instruction));
}

void pin_operands(Compiler *compiler, const Decoded *decoded) {
    const RegisterUse *use = &decoded->registers;
    for (const uint8_t *read = use->reads; *read; read++) {
        if (!sees_through(compiler, decoded, *read)) {
            pin_operand(compiler, *read, true, (Postponed){0});
        }
    }
    Register written = use->writes[0];
    if (written != REGISTER_ZERO && !can_postpone(compiler, decoded)) {
        work_out_dependants(compiler, written);
        pin_operand(compiler, written, lists(use->reads, written), (Postponed){0});
    }
}
