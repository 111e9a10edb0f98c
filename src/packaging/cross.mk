# make CROSS=TARGET builds build/TARGET/hilo, which needs nothing installed where it runs.
# This file says how each target's compiler is called; dist.mk lists the targets.

# What nothing calls is left out. The linker warns of a function that would load a shared library.
CROSS_FLAGS := -ffunction-sections -fdata-sections -DYAML_DECLARE_STATIC -DPCRE2_STATIC -DZIP_STATIC
CROSS_LINK := -static -Wl,--gc-sections,--fatal-warnings -lm
PLATFORM := posix

ifeq ($(CROSS),linux-x86_64)
TOOLS := x86_64-linux-gnu-
else ifeq ($(CROSS),linux-arm64)
TOOLS := aarch64-linux-gnu-
else ifeq ($(CROSS),windows-x86_64)
TOOLS := x86_64-w64-mingw32-
PLATFORM := windows
EXE := .exe
# Windows gives a program 1 MiB of stack, where Linux and macOS give 8.
CROSS_LINK += -Wl,--stack,8388608 -lws2_32 -lshell32 -ladvapi32
else ifeq ($(CROSS),macos-arm64)
ZIG_TARGET := aarch64-macos.11.0
else ifeq ($(CROSS),macos-x86_64)
ZIG_TARGET := x86_64-macos.11.0
else
$(error there is no target called $(CROSS); docs/installing.md lists them)
endif

ifdef ZIG_TARGET
CC := $(ZIG) cc -target $(ZIG_TARGET)
AR := $(ZIG) ar
# Unlike other compilers, zig adds UBSan and debugging information unless it is told not to.
CROSS_FLAGS += -fno-sanitize=undefined -g0
CROSS_LINK := -Wl,-dead_strip
else
CC := $(TOOLS)gcc
AR := $(TOOLS)ar
endif
