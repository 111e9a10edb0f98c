// What hilo needs from the operating system. Only the front ends use it. src/platform/posix/ and
// src/platform/windows/ each provide all of it, with the help of the files beside those folders.
//
// On every system, text is UTF-8, a path's parts are separated by '/', and files keep their bytes.
// A function that fails returns false, NULL or -1, and sets errno.

#ifndef HILO_PLATFORM_H
#define HILO_PLATFORM_H

#include "hilo/base.h"
#include "hilo/host.h"

#include <stdio.h>

// ---- This process ----

// Call it first. After it, a closed pipe is reported like any other failure to write.
void platform_start(int *argc, char ***argv);
const char *started_as(const char *first_argument); // "spim", for /usr/bin/spim or SPIM.EXE.
char *executable_path(void);                        // The caller frees it.
const char *environment_value(const char *name);    // Or NULL.
const char *error_text(int error);
unsigned count_cores(void);
uint64_t random_seed(void);

// Loads a shared library, and finds a function there; or NULL. Windows has no need of it.
void *shared_function(const char *library, const char *name);

enum { NANOSECONDS = 1000000000 };

int64_t calendar_time(void);        // In nanoseconds since 1970.
int64_t steady_time(void);          // In nanoseconds. It never goes back.
double processor_time(void);        // In seconds, used by this process.
int sleep_for(int64_t nanoseconds); // An interruption ends it early, with EINTR.

// ---- Paths ----

// A path that the user typed, in hilo's spelling. The result is never freed.
const char *typed_path(const char *word);
// Appends that, or the files that it matches if the system's shell leaves * and ? to the program.
void add_typed_paths(Names *paths, const char *word);

// One word for the system's shell. A path still works if the shell cannot quote all of it.
void format_shell_word(Buffer *out, const char *word);
bool shell_can_quote(const char *word);

// These return absolute paths, which the caller frees.
char *real_path(const char *path);       // Every link and ".." in it is followed.
char *resolve_folders(const char *path); // All but its last part, which need not exist.
char *resolve_path(const char *path);    // Where it leads, whether or not the file exists yet.

// For the results of those three.
bool same_path(Slice first, Slice second);
bool is_within(const char *path, const char *folder); // A folder is within itself.

char *parent_folder(Arena *arena, const char *path);
char *join_path(Arena *arena, const char *folder, const char *name); // `folder` may be empty.

// ---- Files by name ----

// One file may have many names, but has only one of these.
typedef struct {
    uint64_t device, inode;
} FileId;

typedef enum { ENTRY_FILE, ENTRY_FOLDER, ENTRY_LINK, ENTRY_DEVICE } EntryKind; // Or a pipe.

typedef struct {
    EntryKind kind;
    FileId id;
    int64_t size;
    int64_t modified;     // In seconds since 1970.
    unsigned permissions; // As chmod takes them.
} FileFacts;

bool examine_path(const char *path, FileFacts *facts);
bool examine_name(const char *path, FileFacts *facts); // A link at its end is not followed.
bool examine_descriptor(int descriptor, FileFacts *facts);
bool path_exists(const char *path);
bool is_folder(const char *path);
bool is_ordinary_file(const char *path);
bool may_write(const char *resolved_path); // And may make files beside it.

// The names in it, in order, without "." and "..". The array and its names belong to `arena`.
Names list_folder(const char *folder, Arena *arena);
int change_folder(const char *folder); // The working one.
int make_folder(const char *path, unsigned permissions);
int remove_folder(const char *path); // An empty one.
int set_permissions(const char *path, unsigned permissions);
int set_modified(const char *path, int64_t seconds); // Since 1970.
int remove_file(const char *path);
int rename_file(const char *path, const char *new_path); // Replaces any file there, in one step.

// Such as /dev/stdout. If that is a pipe, reading it would wait for ever for hilo itself to write.
bool names_own_output(const char *path);
// Appends the file to `contents` and returns NULL, or returns why it cannot be read.
const char *read_whole_file(const char *path, Buffer *contents);

// ---- Open files. Descriptors 0 to 2 are HANDLE_INPUT, HANDLE_OUTPUT and HANDLE_ERRORS ----

enum { OPEN_NO_LINK = 64 }; // One more OpenFlag: the path must not end in a link.

int descriptor_open(const char *path, unsigned flags, unsigned permissions); // Never 0 to 2.
int descriptor_copy(int descriptor);
int descriptor_close(int descriptor);
// Waits for some bytes. An interruption ends the wait, with EAGAIN.
int64_t descriptor_read(int descriptor, void *bytes, size_t size);
// The same for a file on disk, which copies of this process may be reading too.
int64_t descriptor_read_at(int descriptor, void *bytes, size_t size, int64_t offset);
int64_t descriptor_write(int descriptor, const void *bytes, size_t size); // May write fewer.
int64_t descriptor_seek(int descriptor, int64_t offset, int whence);
int descriptor_truncate(int descriptor, int64_t size);
bool input_is_ready(int descriptor, int patience_milliseconds); // -1 has no limit.

FILE *stream_open(const char *path, unsigned flags);
FILE *stream_open_nameless(void); // For writing and reading back. It goes when it is closed.

// Makes a new file in `folder`, with a name that starts with `prefix`. Only its owner may read it,
// unless it is meant to replace the file `model`, which need not exist. It is then as private as
// that file is, or would be. `path` is set to a name in `arena`.
typedef struct {
    const char *folder, *prefix, *suffix, *model;
    bool is_executable;
} NewFile;

FILE *stream_create(const NewFile *wanted, Arena *arena, const char **path);

// ---- Standard input and output, as plain bytes with no buffering ----

bool standard_input_is_ready(int milliseconds);       // To be read, or it has ended.
size_t read_standard_input(void *bytes, size_t size); // Waits for some. 0 is the end.
bool write_standard_output(Slice bytes);

// ---- The terminal ----

bool is_terminal(int descriptor);
bool terminal_takes_escapes(int descriptor); // For colours, and for erasing a line.
bool measure_terminal(int descriptor, uint16_t *rows, uint16_t *columns);

// Makes a terminal give each key as it is pressed, until restore_terminal or the end of hilo.
// Returns false if it is not a terminal.
bool read_single_keys(int descriptor, bool echoes);
bool is_end_of_input_key(char key); // Such as Ctrl-D, an ordinary key while keys come singly.
void restore_terminal(void);

// Call it before keeping the last rows of standard output's terminal from scrolling. They are
// erased and given back by join_screen, by Ctrl-Z, or however hilo ends. False if they are kept
// already.
bool divide_screen(void);
void join_screen(void);

// Lists what `word` may become, or returns true if it is the name of a file.
typedef bool Completer(Slice before, Slice word, Names *candidates, Arena *arena);

void terminal_complete_with(Completer *completer); // May be NULL.
// Lets the user edit a line, which Ctrl-C abandons. A paste may come as several lines at once.
// Returns NULL at the end of the input; the caller frees it.
char *terminal_read_line(const char *prompt);
void terminal_remember_line(const char *line); // For the Up key.

// ---- Interruptions ----

typedef enum {
    INTERRUPTION_NONE,
    INTERRUPTION_CONTROL_C,
    INTERRUPTION_TIMEOUT,
    INTERRUPTION_TERMINATION
} Interruption;

void catch_interruptions(double timeout_seconds); // 0 for no timeout.
Interruption pending_interruption(void);
void clear_interruption(void);
void interrupt_self(void); // As Ctrl-C does.

// Makes a signal that would end hilo, such as timeout(1) sends, an interruption, so that the run's
// files are written first. complete_termination then lets the signal take effect.
void defer_termination(void);
int terminating_signal(void); // Or 0.
const char *terminating_signal_name(void);
void complete_termination(void);

// ---- Sockets, which only this computer can reach ----

typedef intptr_t Socket;
enum { NO_SOCKET = -1 };

Socket socket_listen(unsigned *port); // Port 0 is replaced by a free one.
Socket socket_accept(Socket listener);
int64_t socket_receive(Socket connection, void *bytes, size_t size);
int64_t socket_send(Socket connection, const void *bytes, size_t size); // May send fewer.
bool socket_is_ready(Socket connection);
// Waits until either has bytes, or there is an interruption. Returns true if the descriptor has.
bool await_input_or_socket(int descriptor, Socket connection);
void socket_close(Socket socket);

// ---- Copies of this process ----

// One side's view of the other. A zeroed one is not running.
typedef struct {
    intptr_t process, reading, writing;
} Peer;

typedef void CopyMain(void *context, Peer *parent);

// Starts a copy of this process, which calls `main` and exits. Where there is no fork, the copy
// runs the same command from the start, in silence, until it comes to this call. So nothing before
// the call may change a file, and the copy is refused unless it arrives with the same
// `fingerprint`.
bool copy_start(Peer *copy, CopyMain *main, void *context, uint64_t fingerprint);
// Both return false if the other side has gone.
bool peer_send(Peer *peer, const void *bytes, size_t size);
bool peer_receive(Peer *peer, void *bytes, size_t size);
// Waits until some of the copies have sent bytes or ended, and says which. NULLs are skipped.
void await_copies(Peer *const *copies, size_t count, bool *is_ready);

enum { COPY_WAS_KILLED = -1, COPY_CRASHED = -2 };

// Tells the copy that no more will be sent, and waits. Returns its exit status, or one of those.
int copy_stop(Peer *copy);

// ---- The browser ----

void format_file_url(Buffer *out, const char *resolved_path);
// A folder where the browser may read a new file, and then go on to `page`.
const char *folder_for_browser(Arena *arena, const char *page);
bool open_in_browser(const char *resolved_path); // The one that $BROWSER names, or the usual one.

#endif
