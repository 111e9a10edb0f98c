// The code that hilo adds to every program.

#ifndef HILO_SYSTEM_BUILT_IN_H
#define HILO_SYSTEM_BUILT_IN_H

#include "hilo/asm.h"

// The word after the user's text: a syscall with a code of its own, which ends the program without
// counting as one of its instructions or changing a register.
#define END_OF_TEXT_WORD 0x03ffffccU
#define END_OF_TEXT_LABEL "__end_of_text"

enum { STARTUP_BYTES = 9 * 4 };

// Where the startup routine goes in place of main, in a program with constructors or destructors.
// It reaches the user's code within that many instructions.
#define CALL_MAIN_LABEL "__call_main"
enum { CALL_MAIN_INSTRUCTIONS = 40 };

// The caller frees these.
Object *assemble_built_in(const char *name, const char *text, SlotHandling slots, bool big_endian);
Object *make_startup(DialectName dialect, bool big_endian);
Object *make_end_of_text(bool big_endian);

// The syscalls that only the built-in library may make.
enum { SYSCALL_UNREAD = 3000, SYSCALL_PARSE_REAL, SYSCALL_FAIL };

#endif
