"""Builds Linux programs with gcc's defaults, and runs them on QEMU."""
from harness import Result, Workspace

NAMES = """dirent dlfcn errno fcntl math poll setjmp signal stdio stdlib string sys/ioctl sys/mman
           sys/select sys/stat sys/time termios time ucontext unistd"""
HEADERS = "#define _GNU_SOURCE\n" + "".join(f"#include <{name}.h>\n" for name in NAMES.split())
TRY = '#define TRY(call) printf("%s: %d\\n", #call, (long)(call) == -1 ? errno : 0)\n'


def compile_c(work: Workspace, source: str, *options: str) -> None:
    """Makes `main`. The first line of `source` is line 1 of main.c."""
    work.write("headers.h", HEADERS + TRY)
    work.write("main.c", source)
    work.tool("mipsel-linux-gnu-gcc", "-w", "-include", "headers.h", "main.c", "-o", "main",
              *options)


def on_qemu(work: Workspace, *arguments: str, stdin: str = "") -> Result:
    return work.execute("qemu-mipsel", "-L", "/usr/mipsel-linux-gnu", "main", *arguments,
                        stdin=stdin)
