// The textbook's single-cycle and pipelined datapaths: what is on each wire in one cycle, and a
// picture of that. The values are worked out from a timing model's recent instructions.

#ifndef HILO_TIMING_DATAPATH_H
#define HILO_TIMING_DATAPATH_H

#include "hilo/timing.h"

typedef enum {
    AS_NUMBER, // In decimal if it is small, and otherwise in hex.
    AS_WORD,
    AS_REGISTER,
    AS_BUNDLE, // Several signals or numbers together. It has no one value.
    AS_SIGNAL, // This and those after it are control signals.
    AS_TWO_BITS,
    AS_OPERATION
} WireNotation;

// A wire that passes through a pipeline register has a row for each side of it.
#define WIRES(ROW)                                                                                 \
    ROW(PC, "PC", AS_NUMBER)                                                                       \
    ROW(PC_PLUS_4, "PC + 4", AS_NUMBER)                                                            \
    ROW(INSTRUCTION, "Instruction", AS_WORD)                                                       \
    ROW(ID_PC_PLUS_4, "IF/ID's PC + 4", AS_NUMBER)                                                 \
    ROW(OPCODE, "Opcode", AS_NUMBER)                                                               \
    ROW(RS, "Read register 1", AS_REGISTER)                                                        \
    ROW(RT, "Read register 2", AS_REGISTER)                                                        \
    ROW(READ_1, "Read data 1", AS_NUMBER)                                                          \
    ROW(READ_2, "Read data 2", AS_NUMBER)                                                          \
    ROW(IMMEDIATE, "Immediate", AS_NUMBER)                                                         \
    ROW(EXTENDED, "Extended immediate", AS_NUMBER)                                                 \
    ROW(NUMBERS, "The numbers rs, rt and rd", AS_BUNDLE)                                           \
    ROW(JUMP_FIELD, "Jump field", AS_NUMBER)                                                       \
    ROW(JUMP_TARGET, "Jump target", AS_NUMBER)                                                     \
    ROW(BRANCH_BASE, "The branch's PC + 4", AS_NUMBER)                                             \
    ROW(BRANCH_WORDS, "Branch offset in words", AS_NUMBER)                                         \
    ROW(BRANCH_BYTES, "Branch offset in bytes", AS_NUMBER)                                         \
    ROW(BRANCH_TARGET, "Branch target", AS_NUMBER)                                                 \
    ROW(MEM_BRANCH_TARGET, "EX/MEM's branch target", AS_NUMBER)                                    \
    ROW(COMPARED_1, "Comparator input 1", AS_NUMBER)                                               \
    ROW(COMPARED_2, "Comparator input 2", AS_NUMBER)                                               \
    ROW(MEM_TO_COMPARED_1, "From EX/MEM to comparator input 1", AS_NUMBER)                         \
    ROW(MEM_TO_COMPARED_2, "From EX/MEM to comparator input 2", AS_NUMBER)                         \
    ROW(EX_READ_1, "ID/EX's read data 1", AS_NUMBER)                                               \
    ROW(EX_READ_2, "ID/EX's read data 2", AS_NUMBER)                                               \
    ROW(MEM_TO_A, "From EX/MEM to operand A", AS_NUMBER)                                           \
    ROW(MEM_TO_B, "From EX/MEM to operand B", AS_NUMBER)                                           \
    ROW(WB_TO_A, "From MEM/WB to operand A", AS_NUMBER)                                            \
    ROW(WB_TO_B, "From MEM/WB to operand B", AS_NUMBER)                                            \
    ROW(REGISTER_B, "Register operand B", AS_NUMBER)                                               \
    ROW(IMMEDIATE_B, "Immediate operand B", AS_NUMBER)                                             \
    ROW(FUNCT, "Function field", AS_NUMBER)                                                        \
    ROW(ALU_A, "ALU input A", AS_NUMBER)                                                           \
    ROW(ALU_B, "ALU input B", AS_NUMBER)                                                           \
    ROW(ALU_RESULT, "ALU result", AS_NUMBER)                                                       \
    ROW(EX_STORED, "Data to store", AS_NUMBER)                                                     \
    ROW(EX_RT, "Destination rt", AS_REGISTER)                                                      \
    ROW(EX_RD, "Destination rd", AS_REGISTER)                                                      \
    ROW(EX_DESTINATION, "Chosen destination", AS_REGISTER)                                         \
    ROW(ADDRESS, "Memory address", AS_NUMBER)                                                      \
    ROW(WB_TO_STORED, "From MEM/WB to the memory", AS_NUMBER)                                      \
    ROW(STORED, "Memory write data", AS_NUMBER)                                                    \
    ROW(LOADED, "Memory read data", AS_NUMBER)                                                     \
    ROW(MEM_RESULT, "EX/MEM's ALU result", AS_NUMBER)                                              \
    ROW(MEM_DESTINATION, "EX/MEM's destination", AS_REGISTER)                                      \
    ROW(WB_LOADED, "MEM/WB's read data", AS_NUMBER)                                                \
    ROW(WB_RESULT, "The ALU result to write", AS_NUMBER)                                           \
    ROW(WRITE_REGISTER, "Write register", AS_REGISTER)                                             \
    ROW(WRITE_DATA, "Write data", AS_NUMBER)                                                       \
    ROW(SEQUENTIAL, "The next address in order", AS_NUMBER)                                        \
    ROW(NO_JUMP, "The next PC, unless it jumps", AS_NUMBER)                                        \
    ROW(NEXT_PC, "Next PC", AS_NUMBER)                                                             \
    ROW(ID_CONTROL, "The signals for EX, MEM and WB", AS_BUNDLE)                                   \
    ROW(EX_CONTROL, "The signals in ID/EX", AS_BUNDLE)                                             \
    ROW(MEM_CONTROL, "The signals in EX/MEM", AS_BUNDLE)                                           \
    ROW(REG_DST, "RegDst", AS_SIGNAL)                                                              \
    ROW(ALU_SRC, "ALUSrc", AS_SIGNAL)                                                              \
    ROW(MEM_TO_REG, "MemtoReg", AS_SIGNAL)                                                         \
    ROW(REG_WRITE, "RegWrite", AS_SIGNAL)                                                          \
    ROW(MEM_READ, "MemRead", AS_SIGNAL)                                                            \
    ROW(MEM_WRITE, "MemWrite", AS_SIGNAL)                                                          \
    ROW(BRANCH, "Branch", AS_SIGNAL)                                                               \
    ROW(JUMP, "Jump", AS_SIGNAL)                                                                   \
    ROW(ALU_OP, "ALUOp", AS_TWO_BITS)                                                              \
    ROW(ALU_CONTROL, "ALU control", AS_OPERATION)                                                  \
    ROW(ZERO, "Zero", AS_SIGNAL)                                                                   \
    ROW(EQUAL, "Equal", AS_SIGNAL)                                                                 \
    ROW(PC_SRC, "PCSrc", AS_SIGNAL)                                                                \
    ROW(FORWARD_A, "ForwardA", AS_TWO_BITS)                                                        \
    ROW(FORWARD_B, "ForwardB", AS_TWO_BITS)                                                        \
    ROW(EX_MEM_READ, "ID/EX.MemRead", AS_SIGNAL)                                                   \
    ROW(PC_WRITE, "PCWrite", AS_SIGNAL)                                                            \
    ROW(IF_ID_WRITE, "IF/IDWrite", AS_SIGNAL)                                                      \
    ROW(BUBBLE, "Bubble", AS_SIGNAL)                                                               \
    ROW(IF_FLUSH, "IF.Flush", AS_SIGNAL)

#define WIRE_NUMBER(NAME, name, notation) WIRE_##NAME,
typedef enum { WIRES(WIRE_NUMBER) WIRE_COUNT } WireName;
#undef WIRE_NUMBER

typedef struct {
    const char *name;
    WireNotation notation;
} WireForm;

extern const WireForm WIRE_FORMS[WIRE_COUNT];

enum { DONT_CARE = 0xff }; // The value of a signal that the book's table gives as X.

typedef struct {
    uint32_t value;
    bool has_value;
    bool is_active; // Its value is used, or it is a signal that is not 0.
} Wire;

typedef struct {
    enum {
        OCCUPANT_NONE,
        OCCUPANT_BUBBLE,
        OCCUPANT_WORKING,
        OCCUPANT_STALLED,
        OCCUPANT_WRONG_PATH,
        OCCUPANT_UNDRAWN // The drawing has no path for it.
    } kind;
    const char *text; // The instruction, or a word or two that say why there is none.
    uint64_t number;  // From 1, unless it is on the wrong path.
} Occupant;

typedef struct {
    const TimingConfig *config;
    bool is_pipelined;
    // It shows `length` cycles from `cycle`: more than one if nothing moves in them. The cycle is 0
    // if nothing has run.
    uint64_t cycle, length;
    // The cycles that the latest instruction added: up to its last one in IF or, at the end of a
    // run, until the pipeline is empty. Any later one depends on instructions that have not run.
    uint64_t first_new, last_new;
    Occupant stages[STAGE_COUNT]; // A single-cycle datapath has one instruction in all of them.
    Wire wires[WIRE_COUNT];
    bool extends_with_zeros, inverts_zero; // The parts that change for some instructions.
    Names notes; // Sentences on stalls, forwarding, flushes and what is not drawn.
    Arena arena;
} Datapath;

bool has_datapath(const TimingConfig *config); // Single-cycle, or a pipeline that issues one.

enum { LATEST_FETCH = 0, DATAPATH_HISTORY = 64 };

// The model must have a datapath, and keep a history. Takes LATEST_FETCH, or a cycle of the latest
// DATAPATH_HISTORY instructions. For any other cycle, it gives the nearest.
Datapath datapath_make(const Timing *timing, Machine *machine, const Object *image, uint64_t cycle,
                       bool has_ended);
void datapath_free(Datapath *datapath);

void wire_format(Buffer *out, WireName name, Wire wire);            // Its value, if it has one.
bool datapath_labels_wire(const Datapath *datapath, WireName name); // The picture gives its value.
void datapath_format_cycle(Buffer *out, const Datapath *datapath);  // "Cycles 5 to 14", say.
// With `has_caption`, the cycle and the notes go below the drawing.
void datapath_format_svg(Buffer *out, const Datapath *datapath, bool has_caption);

#endif
