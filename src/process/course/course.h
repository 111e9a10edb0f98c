// The parts of the course personality, on which the others build.

#ifndef HILO_PROCESS_COURSE_H
#define HILO_PROCESS_COURSE_H

#include "process/services.h"

// ---- Loading (course.c, arguments.c) ----

void course_lay_out(Process *process, const LoadOptions *options); // Memory and registers.
void course_run_startup(Process *process); // Up to the program's own first instruction.
void place_arguments(Process *process, const LoadOptions *options);

// ---- Exceptions (exceptions.c), all for a process that has just faulted ----

void course_exception(Process *process);
bool exception_is_fatal(const Process *process); // Whether or not there is a handler.
bool exception_reaches_handler(const Process *process);
Exception coded_exception(const Process *process); // With the code that the dialect gives it.

// ---- Syscalls ----

void course_syscall(Process *process);

// Each table gives NULL for a number that is not its own.
Service *find_course_service(const Process *process, uint32_t number);  // From these three:
Service *find_basic_service(uint32_t number);                           // 1 to 17
Service *find_extended_service(uint32_t number);                        // 30 to 59
Service *find_library_service(const Process *process, uint32_t number); // Not for the user's code.

enum { SYSCALL_READ_CHARACTER = 12, SYSCALL_OPEN = 13 };
enum { MARS_READ = 0, MARS_WRITE = 1, MARS_APPEND = 9 }; // Flags for opening a file.

// Syscall 13, with every flag taken as x86-64 Linux takes it.
void open_with_host_flags(Process *process);

// Print as the syscalls do, for the dialogs too.
void print_text(Process *process, const char *text, size_t length);
void print_integer(Process *process, int64_t value);
void print_float_argument(Process *process, FloatFormat format);
// Numbers as the read syscalls take them. False if `text` is malformed; the
// value is then that of as much of it as made sense.
bool parse_integer_input(const char *text, uint32_t *value);
bool parse_float_input(const char *text, FloatFormat format, uint64_t *bits);
// Takes a line, and returns it without its line end; or NULL. `ended` says there was none.
const char *read_line(Process *process, bool may_be_empty, bool *ended);
// The same, for a syscall that fails where there is none. `wanted` is "a number", say.
const char *read_line_for(Process *process, const char *wanted, bool may_be_empty);
// Fails the syscall if the line is not valid, and the dialect minds.
bool accept_input(Process *process, bool is_valid, const char *wanted, const char *line);
// Stores as much of a line as fits with its NUL, and a newline if that fits too.
bool store_line(Process *process, const char *line, Register buffer, int32_t size);

#endif
