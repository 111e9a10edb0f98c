// Reads compiled code from top to bottom for signs of its byte order, and keeps track of what each
// register holds. Here is printf("%f", x), with x in $f0:
//
//     addiu $4, $4, %lo($LC0)     $4 is the address of "%f", so $6 and $7 will be one double
//     mfc1  $7, $f0               $7 is the low half of x
//     mfhc1 $6, $f0               $6 is its high half
//     jal   printf                the high half comes first, so this code is big-endian
//
// The arithmetic shows which half of a 64-bit integer is which: the carry goes into the high one.

#include "asm/clues.h"

// ---- Words and their halves ----

static WordIndex new_word(Tracker *tracker, Word word) {
    if (word.value.origin == NOWHERE) {
        word.value = (Place){FROM_WORD, tracker->words.count, 0};
    }
    return array_push(&tracker->words, word);
}

static void compare_homes(Tracker *tracker, WordIndex low, WordIndex high) {
    Place low_home = tracker->words.items[low].home;
    Place high_home = tracker->words.items[high].home;
    if (is_ahead_by(4, high_home, low_home) && high_home.offset % 8 == 0) {
        add_clue(tracker->clues, CLUE_HALVES, true);
    } else if (is_ahead_by(4, low_home, high_home) && low_home.offset % 8 == 0) {
        add_clue(tracker->clues, CLUE_HALVES, false);
    }
}

static void pair_up(Tracker *tracker, WordIndex low, WordIndex high) {
    Word *words = tracker->words.items;
    if (low && high && low != high && words[low].partner != high) {
        words[low].partner = high;
        words[low].is_high = false;
        words[high].partner = low;
        words[high].is_high = true;
        compare_homes(tracker, low, high);
    }
}

static void move_home(Tracker *tracker, WordIndex index, Place home) {
    Word *word = &tracker->words.items[index];
    word->home = home;
    if (word->partner && word->is_high) {
        compare_homes(tracker, word->partner, index);
    } else if (word->partner) {
        compare_homes(tracker, index, word->partner);
    }
}

// After a jump or a call. The registers that a callee must keep are left as they were.
static void forget_temporaries(Tracker *tracker) {
    for (Register number = REGISTER_AT; number < (Register)TRACKED_REGISTERS; number++) {
        bool is_saved = (number >= REGISTER_S0 && number < REGISTER_T8) ||
                        (number >= REGISTER_GP && number <= REGISTER_FP);
        if (!is_saved) {
            tracker->registers[number] = 0;
            tracker->written_at[number] = 0;
        }
    }
    memset(tracker->stacked, 0, sizeof tracker->stacked);
}

static Place place_of_register(const Tracker *tracker, Register number) {
    return (Place){AMONG_REGISTERS, tracker->stretch, 4 * number};
}

// A register that nothing has written holds an argument or a result.
static WordIndex read_register(Tracker *tracker, Register number) {
    if (!tracker->registers[number]) {
        Word word = {0};
        if (number >= REGISTER_V0 && number <= REGISTER_A3) {
            word.home = place_of_register(tracker, number);
        }
        tracker->registers[number] = new_word(tracker, word);
    }
    return tracker->registers[number];
}

// A call or a jump has taken effect, after its delay slot. Arguments and results go in pairs of
// registers, in the order that they have in memory.
static void leave(Tracker *tracker, Instruction jump, Place target) {
    bool is_call = jump.operation == OP_JAL || jump.operation == OP_JALR ||
                   (jump.operation == OP_JR && jump.rs == REGISTER_T9);
    bool is_examined = target.origin == FROM_SYMBOL &&
                       examine_call(tracker, tracker->object->symbols.items[target.index].name);
    Register first = is_call ? REGISTER_A0 : REGISTER_V0;
    Register last = is_call ? REGISTER_A3 : REGISTER_V1;
    tracker->stretch++;
    for (Register number = first; number <= last && !is_examined; number++) {
        move_home(tracker, read_register(tracker, number), place_of_register(tracker, number));
    }
    tracker->stretch++;
    forget_temporaries(tracker);
    WordIndex low = read_register(tracker, REGISTER_F0); // Of a double that was returned.
    pair_up(tracker, low, read_register(tracker, REGISTER_F0 + 1));
}

// ---- Instructions ----

// `lwl` names a word's most significant byte, and `lwr` its least.
static void examine_partial(Tracker *tracker, Instruction instruction, Place address) {
    Instruction other = tracker->partial;
    bool is_left = instruction.operation == OP_LWL || instruction.operation == OP_SWL;
    bool was_left = other.operation == OP_LWL || other.operation == OP_SWL;
    bool is_second = is_ahead_by(3, tracker->partial_address, address);
    if (other.rt == instruction.rt && is_left != was_left &&
        (is_second || is_ahead_by(3, address, tracker->partial_address))) {
        add_clue(tracker->clues, CLUE_CERTAIN, is_second ? was_left : is_left);
    }
    tracker->partial = instruction;
    tracker->partial_address = address;
}

static WordIndex add_words(Tracker *tracker, WordIndex left, WordIndex right) {
    WordIndex sum = new_word(tracker, (Word){.terms = {left, right}});
    Word *words = tracker->words.items;
    for (unsigned i = 0; i < 2; i++) {
        const Word *term = &words[words[sum].terms[i]];
        if (term->carry_of) {
            pair_up(tracker, term->carry_of, sum);
        } else if (term->is_high && !words[sum].partner) {
            pair_up(tracker, term->partner, sum); // As in a 64-bit product.
        } else if (term->value.origin == FROM_SYMBOL) {
            words[sum].value = term->value; // One element of an array is as good as another.
        }
    }
    return sum;
}

// A sum has carried if it is less than one of its terms.
static WordIndex compare_words(Tracker *tracker, WordIndex left, WordIndex right) {
    const Word *words = tracker->words.items;
    Word result = {0};
    if (words[left].terms[0] == right || words[left].terms[1] == right) {
        result.carry_of = left;
    } else if (words[right].terms[0] == left) {
        result.carry_of = right;
    }
    return new_word(tracker, result);
}

// A 64-bit shift joins bits of both halves: `high << 5 | low >> 27`.
static void join_words(Tracker *tracker, WordIndex one, WordIndex other) {
    Word left = tracker->words.items[one];
    Word right = tracker->words.items[other];
    if (left.shift - right.shift == 32) {
        pair_up(tracker, right.shifted, left.shifted);
    }
}

// `address` is rs plus the immediate. Returns 0 if nothing is known of the result.
static WordIndex result_of(Tracker *tracker, Instruction instruction, Place address,
                           const RegisterUse *use) {
    switch (instruction.operation) {
    case OP_MFHC1: {
        WordIndex low = read_register(tracker, use->reads[0] - 1);
        WordIndex high = read_register(tracker, use->reads[0]);
        pair_up(tracker, low, high);
        return high;
    }
    case OP_MFC1:
    case OP_MFHI:
    case OP_MFLO:
    case OP_MTC1:
    case OP_MTHC1:
        return read_register(tracker, use->reads[0]);
    case OP_OR:
    case OP_ADDU:
    case OP_SUBU: {
        WordIndex left = read_register(tracker, instruction.rs);
        if (instruction.rt == REGISTER_ZERO) {
            return left;
        }
        WordIndex right = read_register(tracker, instruction.rt);
        if (instruction.operation != OP_OR) {
            return add_words(tracker, left, right);
        }
        join_words(tracker, left, right);
        join_words(tracker, right, left);
        return 0;
    }
    case OP_SLL:
    case OP_SRL: {
        int shift = instruction.operation == OP_SLL ? instruction.sa : -instruction.sa;
        WordIndex shifted = read_register(tracker, instruction.rt);
        return new_word(tracker, (Word){.shifted = shifted, .shift = shift});
    }
    case OP_SLTU: {
        WordIndex left = read_register(tracker, instruction.rs);
        return compare_words(tracker, left, read_register(tracker, instruction.rt));
    }
    case OP_ADDIU:
        return new_word(tracker,
                        (Word){.value = address, .terms = {tracker->registers[instruction.rs]}});
    case OP_ORI:
        return address.origin == FROM_ZERO ? new_word(tracker, (Word){.value = address}) : 0;
    case OP_LUI:
        return new_word(tracker, (Word){.value = {FROM_ZERO, 0, instruction.immediate << 16}});
    case OP_LW:
    case OP_LWC1:
        return new_word(tracker, (Word){.home = address});
    case OP_SRA: {
        WordIndex low = read_register(tracker, instruction.rt);
        WordIndex sign = new_word(tracker, (Word){0});
        if (instruction.sa == 31 && !tracker->words.items[low].partner) {
            pair_up(tracker, low, sign);
        }
        return sign;
    }
    default:
        return 0;
    }
}

static void examine_access(Tracker *tracker, Instruction instruction, Place address) {
    const Object *object = tracker->object;
    unsigned size = INSTRUCTION_FORMS[instruction.operation].bytes;
    WordPair pair;
    if (instruction.operation == OP_SH || instruction.operation == OP_SW) {
        Place value = tracker->words.items[tracker->registers[instruction.rt]].value;
        if (value.origin == FROM_ZERO) {
            examine_stored_number(tracker, (StoredNumber){address, size, value.offset});
        }
    }
    switch (instruction.operation) {
    case OP_LB:
    case OP_LBU:
    case OP_LH:
    case OP_LHU:
    case OP_LW:
        examine_load(tracker, address, size);
        break;
    case OP_LWL:
    case OP_LWR:
    case OP_SWL:
    case OP_SWR:
        examine_partial(tracker, instruction, address);
        break;
    case OP_LDC1:
        if (address.origin == FROM_SYMBOL &&
            read_word_pair(object, &object->symbols.items[address.index], address.offset, &pair)) {
            weigh_double(tracker->clues, pair);
        }
        break;
    case OP_SW:
    case OP_SWC1: {
        Register first = instruction.operation == OP_SW ? REGISTER_ZERO : REGISTER_F0;
        WordIndex stored = read_register(tracker, first + instruction.rt);
        move_home(tracker, stored, address);
        if (instruction.rs == REGISTER_SP && instruction.immediate / 4 < MOST_ARGUMENT_WORDS) {
            tracker->stacked[instruction.immediate / 4] = stored;
        }
        break;
    }
    default:
        break;
    }
}

static bool is_double(const uint8_t *registers) {
    return registers[0] >= REGISTER_F0 && registers[0] < REGISTER_HI && registers[0] % 2 == 0 &&
           registers[1] == registers[0] + 1;
}

// Returns the address that the instruction names.
static Place track(Tracker *tracker, Instruction instruction, uint32_t word,
                   const Relocation *relocation) {
    RegisterUse use = instruction_registers(instruction.operation, word);
    WordIndex base = read_register(tracker, instruction.rs);
    Place address = tracker->words.items[base].value;
    address.offset += instruction.immediate;
    WordIndex result = 0;
    if (relocation) {
        address = (Place){FROM_SYMBOL, relocation->symbol, relocation->addend};
    }
    if (relocation && relocation->type != RELOCATION_LOW &&
        relocation->type != RELOCATION_GP_RELATIVE) {
        result = new_word(tracker, (Word){.value = address});
    } else {
        examine_access(tracker, instruction, address);
        result = result_of(tracker, instruction, address, &use);
    }
    for (const uint8_t *read = use.reads; *read; read++) {
        if (is_double(read)) {
            WordIndex low = read_register(tracker, read[0]);
            pair_up(tracker, low, read_register(tracker, read[1]));
        }
    }
    for (const uint8_t *written = use.writes; *written; written++) {
        if (*written < TRACKED_REGISTERS) {
            tracker->registers[*written] = result ? result : new_word(tracker, (Word){0});
            tracker->written_at[*written] = ++tracker->time;
        }
    }
    if (is_double(use.writes)) {
        pair_up(tracker, tracker->registers[use.writes[0]], tracker->registers[use.writes[1]]);
    } else if (use.writes[0] == REGISTER_HI &&
               INSTRUCTION_FORMS[instruction.operation].class == CLASS_MULTIPLY) {
        pair_up(tracker, tracker->registers[REGISTER_LO], tracker->registers[REGISTER_HI]);
    }
    return address;
}

static bool always_jumps(Instruction instruction) {
    return INSTRUCTION_FORMS[instruction.operation].class == CLASS_JUMP ||
           (instruction.operation == OP_BEQ && instruction.rs == instruction.rt);
}

// Nothing outweighs a certain sign of little-endian code. And the start of a huge section will do.
static bool has_seen_enough(const Tracker *tracker) {
    enum { MOST_WORDS = 1 << 18 };
    return tracker->clues->little[CLUE_CERTAIN] || tracker->words.count > MOST_WORDS;
}

static Branch *branch_to(Tracker *tracker, uint32_t target) {
    return &tracker->branches[target / 4 % MOST_BRANCHES];
}

static void remember_branch(Tracker *tracker, uint32_t target) {
    Branch *branch = branch_to(tracker, target);
    branch->target = target;
    memcpy(branch->registers, tracker->registers, sizeof tracker->registers);
}

// Only a branch reaches the code after a jump. Where two paths meet, each register takes the value
// that tells more, which is half of a pair.
static void arrive_at(Tracker *tracker, uint32_t offset, bool is_after_jump) {
    const Branch *branch = branch_to(tracker, offset);
    const Word *words = tracker->words.items;
    for (unsigned i = 0; branch->target == offset && i < TRACKED_REGISTERS; i++) {
        if (is_after_jump ||
            (words[branch->registers[i]].partner && !words[tracker->registers[i]].partner)) {
            tracker->registers[i] = branch->registers[i];
        }
    }
}

// Tracks the instructions from `start` up to `end`. With `repeats_loops`, it goes round each short
// loop twice more, to see where the results of one pass are put by the next.
static void track_range(Tracker *tracker, const Section *section, uint32_t start, uint32_t end,
                        size_t next_relocation, bool repeats_loops) {
    enum { LONGEST_LOOP = 256 };
    const Relocation *relocations = section->relocations.items;
    size_t next = next_relocation;
    while (next > 0 && relocations[next - 1].offset >= start) {
        next--;
    }
    Instruction previous = {0};
    Place target = {0};
    for (uint32_t offset = start; offset + 4 <= end && !has_seen_enough(tracker); offset += 4) {
        const Relocation *relocation = NULL;
        while (next < section->relocations.count && relocations[next].offset <= offset) {
            relocation = &relocations[next++];
        }
        uint32_t word = section_word(tracker->object, section, offset);
        Instruction instruction = instruction_decode(word, offset);
        Place address = track(tracker, instruction, word, relocation);
        bool is_branch = INSTRUCTION_FORMS[previous.operation].class == CLASS_BRANCH;
        if (repeats_loops && is_branch && previous.immediate < offset &&
            offset - previous.immediate < LONGEST_LOOP) {
            track_range(tracker, section, previous.immediate, offset + 4, next, false);
            track_range(tracker, section, previous.immediate, offset + 4, next, false);
        }
        if (is_branch && previous.immediate > offset) {
            remember_branch(tracker, previous.immediate);
        }
        bool has_left = always_jumps(previous) && (repeats_loops || offset + 4 < end);
        if (has_left) {
            leave(tracker, previous, target);
        }
        arrive_at(tracker, offset + 4, has_left);
        previous = instruction;
        target = address;
    }
}

void find_clues_in_code(Clues *clues, const Object *object, const Section *section) {
    Tracker tracker = {.clues = clues, .object = object};
    new_word(&tracker, (Word){0});
    tracker.registers[REGISTER_ZERO] = new_word(&tracker, (Word){.value = {FROM_ZERO, 0, 0}});
    track_range(&tracker, section, 0, section->bytes.length, 0, true);
    array_free(&tracker.words);
}
